"""The top of a proof, as a tree of independent jobs.

Every position is first a job. One that outgrows its budget is split into a job for each move. So no job is large,
whatever the size of the proof, and little is lost when one is.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from sheepsearch.position import Position

from ..game import BattleSheep
from .jobs import Outcome

JOB_NODES = 1_000_000  # for each thread that works on it
_WIDENING = 4  # each move that fails opens this many times more moves at once
_LEVELS_SHOWN = 3  # in a progress note


class Outcomes:
    """Finished jobs, kept in memory."""

    def __init__(self) -> None:
        self.jobs: dict[str, list[tuple[int, Outcome]]] = defaultdict(list)  # targets and outcomes, by position

    def recall(self, position: str, target: int) -> Outcome | None:
        """An outcome that settles this target, or else word that the position had to be split for it."""
        split = None
        for tested, outcome in self.jobs.get(position, ()):
            if outcome.score is None:
                if tested == target:
                    split = outcome
            elif (outcome.score >= tested) == (outcome.score >= target):
                return outcome
        return split

    def keep(self, position: str, target: int, outcome: Outcome) -> None:
        self.jobs[position].append((target, outcome))


@dataclass(eq=False)
class Node:
    game: BattleSheep
    parent: "Node | None" = None
    move: str = ""  # that leads here
    score: int | None = None
    best: str | None = None
    untried: list[str] | None = None  # None until it is split
    children: list["Node"] = field(default_factory=list)

    @cached_property
    def position(self) -> str:
        return str(Position(self.game, None))


class Proof:
    """Whether the root player's score reaches the target. `order` lists a position's moves, the best first."""

    def __init__(
        self,
        game: BattleSheep,
        root_player: int,
        target: int,
        order: Callable[[BattleSheep], list[str]],
        memory: Outcomes | None,
    ) -> None:
        self.root = Node(game)
        self.root_player = root_player
        self.target = target
        self.set_ups: list[tuple[str, Outcome]] = []  # the positions before the first slide that it has settled
        self._order = order
        self._memory = memory
        self._recall(self.root)

    def jobs(self) -> Iterator[Node]:
        """The jobs that are worth running now, the most useful first. Start afresh after each `finish`."""
        return self._jobs_under(self.root)

    def finish(self, node: Node, outcome: Outcome) -> None:
        if self._memory:
            self._memory.keep(node.position, self.target, outcome)
        if not node.game.is_sliding:
            self.set_ups.append((node.position, outcome))
        self._apply(node, outcome)

    def is_needed(self, node: Node | None) -> bool:
        return node is None or (node.score is None and self.is_needed(node.parent))

    def _jobs_under(self, node: Node) -> Iterator[Node]:
        if node.untried is None and node.score is None:
            yield node
        place = 0
        while node.score is None and node.untried is not None:
            failures = sum(child.score is not None for child in node.children)
            if place == len(node.children):
                open_moves = place - failures
                if not node.untried or open_moves >= _WIDENING**failures:
                    return
                move = node.untried.pop(0)
                node.children.append(Node(node.game.play(move)[1], node, move))
                self._recall(node.children[-1])  # which may settle this node
            else:
                yield from self._jobs_under(node.children[place])
                place += 1

    def _recall(self, node: Node) -> None:
        game = node.game
        known = self._memory.recall(node.position, self.target) if self._memory else None
        if known:
            self._apply(node, known)
        elif game.turn.codes and not game.is_sliding:
            node.untried = self._order(game)

    def _apply(self, node: Node, outcome: Outcome) -> None:
        if outcome.score is None:
            node.untried = self._order(node.game)
            return
        node.score, node.best = outcome.score, outcome.move
        parent = node.parent
        if parent is None or parent.score is not None:
            return
        is_root_players = parent.game.turn.mover == self.root_player
        reaches_target = outcome.score >= self.target
        if reaches_target != is_root_players:  # this move fails, so all must
            if parent.untried or any(child.score is None for child in parent.children):
                return
            choose = max if is_root_players else min
            node = choose(parent.children, key=lambda child: child.score or 0)
        self.finish(parent, Outcome(node.score, node.move, 0, 0.0))
        if parent is not self.root:
            parent.children = []

    def standing(self) -> str:
        """How many moves have failed at each level of the branch in hand."""
        levels = []
        node = self.root
        while node.untried is not None:
            waiting = [child for child in node.children if child.score is None]
            if not waiting:
                break
            refuted = len(node.children) - len(waiting)
            levels.append(f"{waiting[0].move} ({refuted}/{len(node.game.moves)} refuted)")
            node = waiting[0]
        return " ".join(levels[:_LEVELS_SHOWN])
