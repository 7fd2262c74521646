"""Closing in on a position's score, one target after another."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from sheepsearch.engine.run import Describe
from sheepsearch.results import Result, Verdict
from sheepsearch_kernels.battle_sheep.rules.moves import HEX_SCORE, MAX_SHEEP
from sheepsearch_kernels.battle_sheep.solver.bounds import hexes_in
from sheepsearch_kernels.battle_sheep.solver.job import IMAGES

from ..game import BattleSheep
from . import planning
from .estimates import Estimator, in_words
from .jobs import TOP_SHARE, Solver, contradiction, name_of
from .outcomes import DearOutcomes, Outcomes
from .planning import DRAW, WIN
from .proof import Proof

if TYPE_CHECKING:
    from .cluster import Cluster

_HIGHEST = (HEX_SCORE + 1) * MAX_SHEEP
_LINE_NODES = 3000  # for a quick try at each move of a line
_REMEMBERED_FROM = 22  # moves left. In a smaller proof, writing positions down would take longer than solving them.

Note = Callable[[Proof, dict[str, Any]], str]  # how a test stands in words, given the estimates


@dataclass
class Bounds:
    """What is proven of the root player's score."""

    lower: int = -_HIGHEST
    upper: int = _HIGHEST
    move: str | None = None  # if the root player is to move, one that gets `lower`; until then, the least bad
    refuted: tuple[str, ...] = ()  # moves that do not win
    nodes: int = 0  # that it took

    @property
    def result(self) -> Result:
        if self.lower >= WIN:
            return "win"
        if self.upper < DRAW:
            return "loss"
        return "draw" if self.is_exact else "unknown"

    @property
    def is_exact(self) -> bool:
        return self.lower == self.upper

    @property
    def hexes(self) -> tuple[int, int]:
        """The least and the most that the margin can be."""
        return hexes_in(self.lower), hexes_in(self.upper)

    def verdict(self, move: str | None, margin: bool) -> Verdict:
        known = Verdict(move, self.result, certain=self.result != "unknown")
        if not (margin and self.is_exact):
            return known
        hexes = hexes_in(self.lower)
        return replace(known, margin=hexes, flock_margin=self.lower - HEX_SCORE * hexes)

    def next_target(self, win_first: bool = True) -> int:
        """First the result, then the hexes, then the flocks. Targets close to what is proven cost the least."""
        if self.result == "unknown":
            tries_win = self.upper >= WIN and (win_first or self.lower >= DRAW)  # a good guess saves a second test
            return WIN if tries_win else DRAW
        low, high = self.hexes
        if low == high:
            return (self.lower + self.upper + 1) // 2
        hexes = low + 1 if self.lower >= WIN else high
        return HEX_SCORE * hexes - HEX_SCORE // 2


class Scorer:
    """Runs proofs for one root player, here or on a cluster."""

    def __init__(self, solver: Solver, checkpoint: Outcomes | None = None, cluster: "Cluster | None" = None) -> None:
        self.solver = solver
        self.run = solver.run
        self._has_checkpoint = checkpoint is not None
        self._tree_bytes = self.run.most_bytes * TOP_SHARE / 2  # the other half is for the outcomes
        self.memory = checkpoint or DearOutcomes(self._tree_bytes)
        self.cluster = cluster

    def narrow(self, game: BattleSheep, bounds: Bounds, margin: bool) -> Bounds:
        """Tighten the bounds until the result, or with `margin` the score, is known, or until a limit runs out."""
        nodes_before = self.run.nodes
        while bounds.result == "unknown" or (margin and not bounds.is_exact):
            if not self._test(game, bounds):
                break
            if bounds.lower > bounds.upper:
                raise contradiction(name_of(game))
        bounds.nodes += self.run.nodes - nodes_before
        return bounds

    def score_moves(self, game: BattleSheep, margin: bool) -> dict[str, Bounds]:
        """The bounds after each move, the best first. All the results come before any margin."""
        children = {move: game.after(code) for move, code in game.moves.items()}
        found = {move: self.narrow(child, Bounds(), False) for move, child in children.items()}
        for move, child in children.items() if margin else ():
            self.narrow(child, found[move], True)
        return dict(sorted(found.items(), key=lambda item: (-item[1].lower, -item[1].upper)))

    def _test(self, game: BattleSheep, bounds: Bounds) -> bool:
        """Prove or refute the next target, and tighten the bounds by that. False if a limit ran out first."""
        if self.run.is_spent(self.solver.share):
            return False
        win_first = bounds.result == "unknown" and self._starts_with_win(game)
        tree = self._prove(game, bounds.next_target(win_first), partial(_note, bounds))
        root = tree.root
        if tree.target in (DRAW, WIN):
            refuted = (child.move for child in root.children or () if child.score is not None and child.score < WIN)
            bounds.refuted = tuple(dict.fromkeys([*bounds.refuted, *refuted]))
        if root.score is None:
            return False
        if root.score >= tree.target:
            bounds.lower = root.score
            bounds.move = root.best
        else:
            bounds.upper = root.score
            if bounds.lower == -_HIGHEST:
                bounds.move = root.best
            if root.score < WIN:
                bounds.refuted = tuple(game.moves)
        return True

    def _starts_with_win(self, game: BattleSheep) -> bool:
        """Whether to test for a win first. A checkpoint goes on with the test that it began."""
        if self._has_checkpoint:
            name = name_of(game)
            for target, _ in [*self.memory.of(name), *self.memory.doubted(name)]:
                return target >= WIN
        return planning.expects_win(self.solver, game)

    def _prove(self, game: BattleSheep, target: int, note: Note) -> Proof:
        """The proof's root has a score, unless a limit ran out first."""
        is_kept = self._has_checkpoint or self.cluster or not game.is_sliding or game.moves_left >= _REMEMBERED_FROM
        memory = self.memory if is_kept else None
        takes_images = bool(self.solver.prunings & IMAGES)
        tree = Proof(game, self.solver.root_player, target, memory, self._tree_bytes, self.run.credit, takes_images)
        estimator = Estimator(tree, self.run, self._has_checkpoint)

        def describe() -> dict[str, Any]:
            fields = estimator.progress()
            return fields | {"note": note(tree, fields)}

        if self.cluster:
            self.cluster.prove(tree, describe)
        else:
            self._run_jobs(tree, describe)
        return tree

    def _run_jobs(self, tree: Proof, describe: Describe) -> None:
        while (node := next(tree.jobs(), None)) and not self.run.is_spent(self.solver.share):
            if not tree.resume(node):
                outcome = planning.run_job(self.solver, tree.task(node), planning.JOB_NODES, describe)
                if outcome is None:
                    return
                tree.finish(node, outcome)
            self.run.report(describe)

    def line(self, game: BattleSheep, bounds: Bounds, first: str | None = None, whole: bool = False) -> tuple[str, ...]:
        """Moves by which both sides hold the bounds. `first` is a move that gets them.

        It ends where a move does not come cheaply. A `whole` line goes on to the end of the game, or of the limits.
        """
        moves: list[str] = []
        move = first or bounds.move
        while move:
            moves.append(move)
            game = game.play(move)[1]
            if not game.turn.codes:
                break
            is_root_players = game.turn.mover == self.solver.root_player
            may_avoid_loss = bounds.upper >= DRAW
            holds_lower = is_root_players if bounds.is_exact else may_avoid_loss
            target = bounds.lower if holds_lower else bounds.upper + 1
            score, move = self.answer(game, target, whole)
            if score is not None and (score >= target) != holds_lower:
                raise contradiction(name_of(game))
        return tuple(moves)

    def answer(self, game: BattleSheep, target: int, at_any_cost: bool) -> tuple[int | None, str | None]:
        """A bound that settles the target, and its move. A checkpoint keeps them, to give the same line again."""
        if game.is_sliding and not self._has_checkpoint:
            outcome = self.solver.attempt(game, target, _LINE_NODES)
            if outcome.score is not None or not at_any_cost:
                return outcome.score, outcome.move
        root = self._prove(game, target, lambda *_: "proven; finding the line").root
        return (None, None) if root.score is None else (root.score, root.best)


def _note(bounds: Bounds, tree: Proof, estimate: dict[str, Any]) -> str:
    """As in `12% done, about 8 minutes left; guess: a win`."""
    test = f"testing {_target_in_words(tree.target)}"
    if bounds.result != "unknown":
        test = f"a {bounds.result}; {test}"
    if not estimate:
        return test
    if bounds.result == "unknown":
        test = f"guess: {_guess(bounds, tree)}"
    return f"{int(100 * estimate['share_done'])}% done, {in_words(estimate['seconds_left'])} left; {test}"


def _guess(bounds: Bounds, tree: Proof) -> str:
    """What will be known of the result if the test ends as expected."""
    is_reached = tree.root.chance >= 1 / 2
    expected = replace(bounds, lower=tree.target) if is_reached else replace(bounds, upper=tree.target - 1)
    if expected.result != "unknown":
        return f"a {expected.result}"
    return "a win or a draw" if is_reached else "a draw or a loss"


def _target_in_words(target: int) -> str:
    if target == WIN:
        return "a win"
    if target == DRAW:
        return "at least a draw"
    hexes = hexes_in(target)
    flock = target - HEX_SCORE * hexes
    margin = f"a margin of {hexes:+}"
    return f"{margin} with a flock margin of {flock:+}" if abs(flock) <= MAX_SHEEP else margin
