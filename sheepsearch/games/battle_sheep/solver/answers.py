"""What `solve` gets from the solver."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

from sheepsearch.engine.run import Run
from sheepsearch.engine.spelling import is_whole
from sheepsearch.engine.strategy import SolveOptions
from sheepsearch.errors import IllegalError, MalformedError
from sheepsearch.results import Solution, Verdict
from sheepsearch.text.cells import PLAYERS

from ..game import BattleSheep
from .jobs import Solver, name_of
from .scores import Bounds, Scorer


def solve(game: BattleSheep, run: Run, options: SolveOptions) -> Solution:
    margin, every_move = options.margin, options.all_moves
    if options.proof:
        _check_proof(game, options, options.proof)
    solver = Solver(run, game.turn.mover)
    if run.limits.depth and run.limits.depth < game.moves_left:
        solver.share = 0.0  # a proof looks to the end of the game
    with contextlib.ExitStack() as opened:
        scorer = _scorer(game, solver, options, opened)
        bounds = scorer.narrow(game, Bounds(), margin)
        line = scorer.line(game, bounds, whole=True) if bounds.result != "unknown" else ()
        verdict = bounds.verdict(line[0] if line else None, margin)
        unfinished = bounds.result == "unknown" or (margin and not bounds.is_exact)
        is_written = options.proof and not unfinished and _write_proof(options.proof, game, verdict, scorer)
        candidates = tuple(_candidates(game, scorer, margin)) if every_move else None
    return Solution(
        **asdict(replace(verdict, line=line)),
        player=PLAYERS[game.turn.mover],
        line_complete=is_whole(game, line) if line else None,
        candidates=candidates,
        proof=str(options.proof) if is_written else None,
        margin_bounds=bounds.hexes if unfinished else None,
        refuted=bounds.refuted if unfinished else None,
        nodes=run.nodes,
        seconds=run.seconds,
    )


def _candidates(game: BattleSheep, scorer: Scorer, margin: bool) -> Iterator[Verdict]:
    for move, bounds in scorer.score_moves(game, margin).items():
        line = (move,) if bounds.result == "unknown" else scorer.line(game, bounds, move, whole=True)
        yield replace(bounds.verdict(move, margin), line=line)


def _write_proof(path: Path, game: BattleSheep, verdict: Verdict, scorer: Scorer) -> bool:
    from sheepsearch.verifying.claims import Claim

    from .certificate import write_proof

    return write_proof(path, Claim(name_of(game), verdict.result, verdict.margin, verdict.flock_margin), game, scorer)


def _check_proof(game: BattleSheep, options: SolveOptions, path: Path) -> None:
    """Before the search, which may be long."""
    if game.players > 2:
        raise IllegalError(f"proof files are for two players, and this game has {game.players}")
    if options.checkpoint and os.path.realpath(options.checkpoint) == os.path.realpath(path):
        raise MalformedError("the proof and the checkpoint must be two files")
    if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113 - Path's raise for too long a name
        raise MalformedError(f"cannot write {path}: a proof must be a plain file")
    if not os.access(path.parent, os.W_OK | os.X_OK):
        raise MalformedError(f"cannot write {path}: its folder does not exist, or is not writable")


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
