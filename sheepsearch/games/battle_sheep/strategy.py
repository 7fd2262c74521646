"""How the engine plays Battle Sheep: MCTS on the network, and the solver once the end is in reach."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sheepsearch.engine.alphabeta import AlphaBeta
from sheepsearch.engine.chances import as_estimate
from sheepsearch.engine.mcts import Mcts
from sheepsearch.engine.root_move import RootMove
from sheepsearch.engine.run import Run
from sheepsearch.engine.searcher import Searcher, Tuning
from sheepsearch.engine.strategy import SolveOptions, Strategy
from sheepsearch.results import Best, Candidate, Solution

from . import endings, reasons
from .game import BattleSheep
from .prospects import prospects_of, sharpened
from .searchers import FOR_SHEEP, FOR_TILES, ScoredMcts

# `best` tries the solver with up to _REACH + log2(its nodes) moves left.
_SOLVER_SPEED = 1.5e6  # nodes a second, roughly
_REACH = 4
_REACH_LOST_TO_A_RIVAL = 3


class _Solving(Searcher[BattleSheep]):
    name = "solver"
    is_exact = True

    def rank(self, top: int) -> list[RootMove]:
        if not (self.game.is_sliding and self.game.moves_left <= self._reach()):
            return []
        from .solver.settling import settle  # late, for most searches never need it

        self.is_proven = True
        return settle(self, top)

    def _reach(self) -> float:
        """The most moves left at which the solver is worth a try."""
        limits = self.run.limits
        nodes_in_time = (limits.time or math.inf) * _SOLVER_SPEED * self.run.threads
        nodes = min(limits.nodes or math.inf, nodes_in_time)
        reach = _REACH + math.log2(nodes) - _REACH_LOST_TO_A_RIVAL * (self.game.players - 2)
        return min(reach, limits.depth or math.inf)


class BattleSheepStrategy(Strategy[BattleSheep]):
    samples = (
        "battle-sheep board=3A../.../..3B",
        "battle-sheep board=3A../3C../..3B",
        "battle-sheep sheep=2 tiles=2",
    )
    default_solve_time = None
    solve_options = ("margin", "all_moves", "checkpoint", "cluster", "proof")
    review_effort = 0.4  # each search builds on the tree and the proofs of the one before it

    def searchers(self, game: BattleSheep) -> Sequence[type[Searcher[Any]]]:
        return _Solving, Mcts if game.tiles_left else ScoredMcts, AlphaBeta

    def tuning(self, game: BattleSheep) -> Tuning:
        return FOR_TILES if game.tiles_left else FOR_SHEEP

    def evaluate(self, game: BattleSheep, viewer: int) -> Sequence[float]:
        chances = prospects_of(game)["chances"]
        return [as_estimate(chance) for chance in sharpened(chances[: game.players]).tolist()]

    def solve(self, game: BattleSheep, run: Run, options: SolveOptions) -> Solution:
        from .solver.answers import solve

        return solve(game, run, options)

    def foresee(self, game: BattleSheep, move: RootMove, searcher: Searcher[BattleSheep]) -> RootMove:
        return endings.foresee(game, move, searcher)

    def extras_of_given(self, game: BattleSheep, move: str, reply: RootMove | None) -> endings.Ending:
        return endings.before(game, move, endings.ending_of(reply)) if reply else endings.final(game, move)

    def reason(self, game: BattleSheep, move: RootMove, is_given: bool) -> str:
        return reasons.reason(game, move, with_reply=is_given)

    def candidate(self, game: BattleSheep, move: RootMove, is_given: bool) -> Candidate:
        lead = endings.rounded(endings.ending_of(move).leads[move.player])
        return replace(super().candidate(game, move, is_given), line=move.line, lead=lead)

    def completed(self, game: BattleSheep, move: RootMove, answer: Best) -> Best:
        return endings.ending_of(move).written_into(answer)
