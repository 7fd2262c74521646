"""Closing in on a position's score, one target after another."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from sheepsearch.position import Position
from sheepsearch.results import Result, Verdict
from sheepsearch_kernels.battle_sheep.rules.moves import HEX_SCORE, MAX_SHEEP
from sheepsearch_kernels.battle_sheep.solver.bounds import hexes_in

from ..game import BattleSheep
from . import proof
from .jobs import Solver
from .ordering import MoveOrders
from .proof import Outcomes, Proof

if TYPE_CHECKING:
    from .cluster import Cluster

_HIGHEST = (HEX_SCORE + 1) * MAX_SHEEP
_LINE_NODES = 3000  # for each move of the line, which ends where that is not enough
_WIN = 1  # the least score that wins
_DRAW = 0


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
        if self.lower >= _WIN:
            return "win"
        if self.upper < _DRAW:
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

    def next_target(self, hopeful: bool = True) -> int:
        """First the result, then the hexes, then the flocks. Targets close to what is proven cost the least."""
        if self.result == "unknown":
            tries_win = self.upper >= _WIN and (hopeful or self.lower >= _DRAW)  # a good guess saves the second test
            return _WIN if tries_win else _DRAW
        low, high = self.hexes
        if low == high:
            return (self.lower + self.upper + 1) // 2
        hexes = low + 1 if self.lower >= _WIN else high
        return HEX_SCORE * hexes - HEX_SCORE // 2


class Scorer:
    """Runs proofs for one root player, here or on a cluster."""

    def __init__(self, solver: Solver, memory: Outcomes | None = None, cluster: "Cluster | None" = None) -> None:
        self.solver = solver
        self.run = solver.run
        self._memory = memory
        self._cluster = cluster
        self._orders = MoveOrders(solver)
        self._set_ups = Outcomes()  # the solver's table holds only slides, and the line needs the moves before them

    def narrow(self, game: BattleSheep, bounds: Bounds, margin: bool) -> Bounds:
        """Tighten the bounds until the result, or with `margin` the score, is known, or until a limit runs out."""
        nodes_before = self.run.nodes
        while bounds.result == "unknown" or (margin and not bounds.is_exact):
            if not self._test(game, bounds):
                break
            assert bounds.lower <= bounds.upper, "two proofs contradict each other"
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
        hopeful = bounds.result == "unknown" and self.solver.is_hopeful(game)
        tree = Proof(game, self.solver.root_player, bounds.next_target(hopeful), self._orders.of, self._memory)

        def describe() -> dict[str, Any]:
            proven = "" if bounds.result == "unknown" else f"a {bounds.result}; "
            return {"note": f"{proven}testing {_in_words(tree.target)}  {tree.standing()}"}

        if self._cluster:
            self._cluster.prove(tree, describe)
        else:
            self._prove(tree, describe)
        for position, outcome in tree.set_ups:
            self._set_ups.keep(position, tree.target, outcome)
        root = tree.root
        if tree.target in (_DRAW, _WIN):
            settled = {child.move: child.score for child in root.children if child.score is not None}
            bounds.refuted = tuple(move for move, score in settled.items() if score < _WIN)
        if root.score is None:
            return False
        if root.score >= tree.target:
            bounds.lower = root.score
            bounds.move = root.best
        else:
            bounds.upper = root.score
            if bounds.lower == -_HIGHEST:
                bounds.move = root.best
            if root.score < _WIN:
                bounds.refuted = tuple(game.moves)
        return True

    def _prove(self, tree: Proof, describe: Callable[[], dict[str, Any]]) -> None:
        budget = proof.JOB_NODES * self.run.threads
        while True:
            node = next(tree.jobs(), None)
            if node is None or self.run.is_spent(self.solver.share):
                return
            outcome = self.solver.attempt(node.game, tree.target, budget, describe)
            if outcome.score is not None or outcome.nodes >= budget:
                tree.finish(node, outcome)
            self.run.report(describe)

    def line(self, game: BattleSheep, bounds: Bounds, first: str | None = None) -> tuple[str, ...]:
        """Moves by which both sides hold the bounds, as far as they come cheaply. `first` is a move that gets them."""
        moves: list[str] = []
        move = first or bounds.move
        while move:
            moves.append(move)
            game = game.play(move)[1]
            if not game.turn.codes:
                break
            is_root_players = game.turn.mover == self.solver.root_player
            may_avoid_loss = bounds.upper >= _DRAW
            holds_lower = is_root_players if bounds.is_exact else may_avoid_loss
            target = bounds.lower if holds_lower else bounds.upper + 1
            move = self._move_for(game, target)
        return tuple(moves)

    def _move_for(self, game: BattleSheep, target: int) -> str | None:
        if game.is_sliding:
            return self.solver.attempt(game, target, _LINE_NODES).move
        outcome = (self._memory or self._set_ups).recall(str(Position(game, None)), target)
        return outcome.move if outcome else None


def _in_words(target: int) -> str:
    if target == _WIN:
        return "a win"
    if target == _DRAW:
        return "at least a draw"
    hexes = hexes_in(target)
    flock = target - HEX_SCORE * hexes
    margin = f"a margin of {hexes:+}"
    return f"{margin} with a flock margin of {flock:+}" if abs(flock) <= MAX_SHEEP else margin
