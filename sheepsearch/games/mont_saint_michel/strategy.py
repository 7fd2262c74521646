"""How the engine plays Mont Saint-Michel: expectimax from the mover's view, with beliefs about the sheep."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

import numpy as np

from sheepsearch.engine.analysis import Analysis, Outlook, Ranked, Tuning
from sheepsearch.engine.chances import as_estimate
from sheepsearch.engine.run import Run
from sheepsearch.engine.strategy import SolveOptions, Strategy
from sheepsearch.results import Solution
from sheepsearch.text.cells import cell_name
from sheepsearch_kernels.contract import MAX_PLAYERS
from sheepsearch_kernels.lowlevel import jit
from sheepsearch_kernels.mont_saint_michel.views import evaluate_view

from . import beliefs, expectimax, reasons
from .baseline import walker
from .game import MontSaintMichel
from .notation import MONT
from .snapshot import to_state
from .workload import WORKLOAD

_WITH_A_CLUE = "mont-saint-michel hands=ILLTX,IIILL green=n seen=n,- moves=b1:ew,draw:I"


class MontSaintMichelStrategy(Strategy[MontSaintMichel]):
    workload = WORKLOAD
    samples = (workload.position, _WITH_A_CLUE)
    baselines = MappingProxyType({"walker": walker})

    def tuning(self, game: MontSaintMichel) -> Tuning:
        # The priors weigh more moves than the evaluation does, so only a clear result should overrule them.
        return Tuning(exploration=3.0, caution=0.02, reduction=0.0, worlds=4, handicaps=expectimax.handicaps(game))

    def checked_odds(self, view: MontSaintMichel, odds: Mapping[str, float]) -> Mapping[str, float]:
        return beliefs.checked_odds(view, odds)

    def informed(self, view: MontSaintMichel, odds: Mapping[str, float] | None = None) -> MontSaintMichel:
        return beliefs.informed(view, odds)

    def evaluate(self, game: MontSaintMichel, viewer: int) -> Sequence[float]:
        shares = np.zeros(MAX_PLAYERS)
        evaluate_view(game.rules, game.state, game.trail.clues(game.rules), viewer, shares)
        return [as_estimate(share) for share in shares[: game.players].tolist()]

    def beliefs(self, game: MontSaintMichel) -> dict[str, float]:
        return beliefs.beliefs_of(game)

    def search(self, game: MontSaintMichel, tuning: Tuning, run: Run, top: int) -> Analysis:
        return expectimax.search(game, run, top)

    def win_chances(self, game: MontSaintMichel, run: Run) -> tuple[str, list[float]]:
        if run.limits.depth:  # it counts moves, and this search counts turns
            return super().win_chances(game, run)
        return expectimax.NAME, expectimax.win_chances(game, run)

    def reason(self, game: MontSaintMichel, outlook: Outlook, equals: int, with_reply: bool) -> str:
        return reasons.reason(game, outlook.line[0])

    def settle(self, game: MontSaintMichel, tuning: Tuning, run: Run, top: int) -> Analysis | None:
        """A walk into the entrance that is known to be green."""
        if game.phase != "walk":
            return None
        green_entrance = f"-{cell_name(MONT)}:{game.snapshot.green}"
        for move, code in game.moves.items():
            if move.endswith(green_entrance):
                return Analysis("alphabeta", [Ranked(code, 1.0, proven=True)], [code], proven=True, depth=1)
        return None

    def solve(self, game: MontSaintMichel, run: Run, options: SolveOptions) -> Solution:
        """With all secrets open. A depth counts turns: the game is taken to end after them, with no winner."""
        rules, horizon = jit.copy(game.rules), None
        turns = run.limits.depth
        if turns and game.snapshot.turns + turns < rules["turn_limit"]:
            horizon = turns
            rules["turn_limit"] = game.snapshot.turns + turns
        run.limits = replace(run.limits, depth=None)
        shortened = MontSaintMichel(rules, to_state(game.snapshot, rules))
        return replace(super().solve(shortened, run, options), horizon=horizon)
