"""What `solve` gets from the solver."""

import contextlib
from dataclasses import asdict

from sheepsearch.engine.run import Run
from sheepsearch.engine.spelling import is_whole
from sheepsearch.engine.strategy import SolveOptions
from sheepsearch.errors import MalformedError
from sheepsearch.results import Solution
from sheepsearch.text.cells import PLAYERS
from sheepsearch_kernels.battle_sheep.rules.moves import MAX_SHEEP

from ..game import BattleSheep
from .jobs import Solver, name_of
from .scores import Bounds, Scorer


def solve(game: BattleSheep, run: Run, options: SolveOptions) -> Solution:
    margin, every_move = options.margin, options.all_moves
    solver = Solver(run, game.turn.mover)
    if run.limits.depth and run.limits.depth < (game.moves_left if game.is_sliding else game.players * MAX_SHEEP):
        solver.share = 0.0  # a proof looks to the end of the game
    with contextlib.ExitStack() as opened:
        scorer = _scorer(game, solver, options, opened)
        bounds = scorer.narrow(game, Bounds(), margin)
        line = scorer.line(game, bounds, whole=True) if bounds.result != "unknown" else ()
        by_move = scorer.score_moves(game, margin) if every_move else {}
    unfinished = bounds.result == "unknown" or (margin and not bounds.is_exact)
    return Solution(
        **asdict(bounds.verdict(line[0] if line else None, margin)),
        player=PLAYERS[game.turn.mover],
        line=line,
        line_complete=is_whole(game, line) if line else None,
        candidates=tuple(each.verdict(move, margin) for move, each in by_move.items()) if every_move else None,
        margin_bounds=bounds.hexes if unfinished else None,
        refuted=bounds.refuted if unfinished else None,
        nodes=run.nodes,
        seconds=run.seconds,
    )


def _scorer(game: BattleSheep, solver: Solver, options: SolveOptions, opened: contextlib.ExitStack) -> Scorer:
    checkpoint, cluster = None, None
    if options.checkpoint:
        from .checkpoint import Checkpoint

        checkpoint = opened.enter_context(Checkpoint(options.checkpoint, name_of(game)))
    if options.cluster:
        try:
            from .cluster import Cluster
        except ModuleNotFoundError as error:
            raise MalformedError(f"cluster: {error}") from None
        cluster = opened.enter_context(contextlib.closing(Cluster(options.cluster, solver)))
        cluster.connect()
    return Scorer(solver, checkpoint, cluster)
