"""What `solve` and `best` get from the solver."""

import contextlib
from dataclasses import asdict

from sheepsearch.engine import mcts
from sheepsearch.engine.analysis import Analysis, Ranked, Tuning
from sheepsearch.engine.run import Run
from sheepsearch.engine.strategy import SolveOptions
from sheepsearch.errors import MalformedError
from sheepsearch.position import Position
from sheepsearch.results import Solution
from sheepsearch.text.cells import PLAYERS
from sheepsearch_kernels.battle_sheep.rules.moves import MAX_SHEEP
from sheepsearch_kernels.battle_sheep.solver.bounds import hexes_in

from ..game import BattleSheep
from .jobs import Solver
from .scores import Bounds, Scorer

_SHARES = {"win": 1.0, "draw": 0.5, "loss": 0.0}
_RESULT_SHARE, _MARGIN_SHARE = 0.4, 0.8  # of the limits of `best`


def solve(game: BattleSheep, run: Run, options: SolveOptions) -> Solution:
    margin, every_move = options.margin, options.all_moves
    solver = Solver(run, game.turn.mover)
    if run.limits.depth and run.limits.depth < (game.moves_left if game.is_sliding else game.players * MAX_SHEEP):
        solver.share = 0.0  # a proof looks to the end of the game
    with contextlib.ExitStack() as opened:
        scorer = _scorer(game, solver, options, opened)
        bounds = scorer.narrow(game, Bounds(), margin)
        by_move = _score_moves(game, scorer, margin) if every_move else {}
    unfinished = bounds.result == "unknown" or (margin and not bounds.is_exact)
    line = scorer.line(game, bounds) if bounds.result != "unknown" else ()
    return Solution(
        **asdict(bounds.verdict(line[0] if line else None, margin)),
        player=PLAYERS[game.turn.mover],
        line=line,
        candidates=tuple(each.verdict(move, margin) for move, each in by_move.items()) if every_move else None,
        margin_bounds=(hexes_in(bounds.lower), hexes_in(bounds.upper)) if unfinished else None,
        refuted=bounds.refuted if unfinished else None,
        nodes=run.nodes,
        seconds=run.seconds,
    )


def _scorer(game: BattleSheep, solver: Solver, options: SolveOptions, opened: contextlib.ExitStack) -> Scorer:
    checkpoint, cluster = None, None
    if options.checkpoint:
        from .checkpoint import Checkpoint

        checkpoint = opened.enter_context(contextlib.closing(Checkpoint(options.checkpoint, str(Position(game, None)))))
    if options.cluster:
        try:
            from .cluster import Cluster
        except ModuleNotFoundError as error:
            raise MalformedError(f"cluster: {error}") from None
        cluster = opened.enter_context(contextlib.closing(Cluster(options.cluster, solver)))
        cluster.connect()
    return Scorer(solver, checkpoint, cluster)


def _score_moves(game: BattleSheep, scorer: Scorer, margin: bool) -> dict[str, Bounds]:
    """The bounds after each move, the best first. All the results come before any margin."""
    children = {move: game.after(code) for move, code in game.moves.items()}
    found = {move: scorer.narrow(child, Bounds(), False) for move, child in children.items()}
    for move, child in children.items() if margin else ():
        scorer.narrow(child, found[move], True)
    return dict(sorted(found.items(), key=lambda item: (-item[1].lower, -item[1].upper)))


def settle(game: BattleSheep, tuning: Tuning, run: Run, top: int) -> Analysis | None:
    """The result if it comes quickly, and then the move that takes the most hexes.

    With three or four players only a win counts: the others need not join forces to make the mover lose.
    """
    solver = Solver(run, game.turn.mover)
    scorer, solver.share = Scorer(solver), _RESULT_SHARE
    bounds = scorer.narrow(game, Bounds(), False)
    if bounds.result == "unknown" or (game.players > 2 and bounds.result != "win"):
        return None
    others = _score_moves(game, scorer, False) if top > 1 else {}
    solver.share = _MARGIN_SHARE
    scorer.narrow(game, bounds, True)
    if bounds.result == "loss" and hexes_in(bounds.lower) < hexes_in(bounds.upper):  # no move is known to lose by least
        bounds.move = game.move_name(mcts.search(game, tuning, run, 1).ranking[0].choice)
    line = scorer.line(game, bounds)
    ranking = [
        Ranked(game.moves[move], _SHARES[each.result], proven=True)
        for move, each in [(line[0], bounds), *others.items()]
        if each.result == "win" or (game.players == 2 and each.result != "unknown")
    ]
    codes = []
    for move in line:
        codes.append(game.moves[move])
        game = game.after(codes[-1])
    return Analysis("solver", ranking, codes, True, 0)
