"""How the engine plays one game. Each game's `strategy.py` has a subclass."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from sheepsearch_kernels import steps
from sheepsearch_kernels.contract import MAX_PLAYERS

from .. import registry
from ..errors import IllegalError
from ..game import Game
from ..results import Solution
from . import alphabeta, mcts
from .analysis import Analysis, Outlook, Ranked, Tuning
from .chances import as_estimate, final_chances, shared_out, sure_losers
from .exact import solve_by_alphabeta
from .run import Run
from .workload import Workload

G = TypeVar("G", bound=Game)
Baseline = Callable[[Any, random.Random], Sequence[str]]  # from the mover's view, one or more of their moves


@dataclass(frozen=True, kw_only=True)
class SolveOptions:
    margin: bool = False
    all_moves: bool = False
    checkpoint: Path | None = None
    cluster: str | None = None


class Strategy(Generic[G]):
    workload: ClassVar[Workload]
    samples: ClassVar[Sequence[str]] = ()  # for `compile`: positions that together need all of the game's kernels
    baselines: ClassVar[Mapping[str, Baseline]] = {}  # simple opponents for matches
    default_solve_time: ClassVar[float | None] = 10.0  # for `solve` with no limit; None for as long as it takes
    has_margins: ClassVar[bool] = False
    has_long_proofs: ClassVar[bool] = False  # whether `solve` takes a checkpoint and a cluster
    review_effort: ClassVar[float] = 1.0  # scales the time that `review` takes when it is given no limit

    def tuning(self, game: G) -> Tuning:
        return Tuning()

    def checked_odds(self, view: G, odds: Mapping[str, float]) -> Mapping[str, float]:
        """The user's odds on a secret, ready for `informed`."""
        raise IllegalError(f"odds: {view.name} has no secrets to give odds on")

    def informed(self, view: G, odds: Mapping[str, float] | None = None) -> G:
        """A view as the searchers take it: with what its player believes of the secrets, or with the user's odds."""
        return view

    def evaluate(self, game: G, viewer: int) -> Sequence[float]:
        """Each player's win chance with no search. A game with secrets uses only what the viewer knows."""
        game = self.informed(game.view(viewer))
        tuning = self.tuning(game)
        if tuning.chances_at_once:
            return tuning.chances_at_once(game)
        shares = np.zeros(MAX_PLAYERS)
        steps.evaluate(game.rules, game.state, shares)
        return [tuning.win_chance(as_estimate(share)) for share in shares[: game.players].tolist()]

    def beliefs(self, game: G) -> dict[str, float] | None:
        """Those that `informed` put in."""
        return None

    def search(self, game: G, tuning: Tuning, run: Run, top: int) -> Analysis:
        """What `auto` runs."""
        return (alphabeta if tuning.searcher == "alphabeta" else mcts).search(game, tuning, run, top)

    def win_chances(self, game: G, run: Run) -> tuple[str, list[float]]:
        """A searcher's name, and each player's chance by it, whoever is to move. Only a proof gives 0 or 1."""
        return "mcts", mcts.win_chances(game, self.tuning(game), run)

    def settle(self, game: G, tuning: Tuning, run: Run, top: int) -> Analysis | None:
        """An exact answer for `best`, if one is in reach. A try that fails should leave most of the run's limits.

        It ranks only what it has proven, which may be fewer than the `top` choices.
        """
        return None

    def outlook(self, game: G, analysis: Analysis, ranked: Ranked) -> Outlook:
        """What is expected after one of the analysis's choices."""
        losers = ranked.losers | sure_losers(game.after(ranked.choice)) if game.players > 2 else ranked.losers
        chances = shared_out(game, game.turn.mover, ranked.win_chance, analysis.shares, losers)
        return Outlook(chances, ranked.proven and ranked.win_chance == 1, tuple(game.spell(ranked.choice)))

    def final_outlook(self, game: G, move: str) -> Outlook:
        """After a move that ends the game."""
        return Outlook(final_chances(game.play(move)[1]), True, (move,))

    def outlook_before(self, game: G, move: str, later: Outlook) -> Outlook:
        """The outlook of a move, from that of the best choice after it."""
        return replace(later, line=(move,))

    def reason(self, game: G, outlook: Outlook, equals: int, with_reply: bool) -> str | None:
        """What the first move of the outlook's line does, in words. `equals` other moves are as good."""
        return None

    def solve(self, game: G, run: Run, options: SolveOptions) -> Solution:
        return solve_by_alphabeta(game, self.tuning(game), run, options.all_moves)

    def check_options(self, game: G, options: SolveOptions) -> None:
        if (options.checkpoint or options.cluster) and not self.has_long_proofs:
            raise IllegalError(f"{game.name} has no checkpoints or clusters: its proofs are short")
        if options.margin and not self.has_margins:
            others = registry.games_with(lambda spec: spec.strategy.has_margins)
            raise IllegalError(f"{game.name} has no margins: they are for {others}")


def strategy_of(game: Game) -> Strategy[Any]:
    return registry.spec(game.name).strategy
