"""What `best` gets from the solver."""

from dataclasses import replace

from sheepsearch.engine.root_move import RootMove
from sheepsearch.engine.searcher import Searcher
from sheepsearch_kernels.battle_sheep.rules.moves import HEX_SCORE, MAX_SHEEP

from ..endings import Ending
from ..game import BattleSheep
from .jobs import Solver
from .scores import Bounds, Scorer

_SHARES = {"win": 1.0, "draw": 0.5, "loss": 0.0}
_RESULT_SHARE, _MARGIN_SHARE = 0.4, 0.8  # of the limits
_EARLY_SHARE = 0.3  # for both. The margin is seldom in reach then, and so MCTS must still estimate it.
_EQUAL_NODES = 1000  # to show that one more move is as good as the best


def settle(searcher: Searcher[BattleSheep], top: int, is_early: bool) -> list[RootMove]:
    """The result if it comes quickly, and then the move that takes the most hexes.

    With three or four players only a win counts: the others need not join forces to make the mover lose.
    """
    game = searcher.game
    solver = Solver(searcher.run, game.turn.mover)
    scorer, solver.share = Scorer(solver), _EARLY_SHARE if is_early else _RESULT_SHARE
    bounds = scorer.narrow(game, Bounds(), False)
    if bounds.result == "unknown" or (game.players > 2 and bounds.result != "win"):
        return []
    by_move = scorer.score_moves(game, False) if top > 1 else {move: Bounds() for move in game.moves}
    solver.share = _EARLY_SHARE if is_early else _MARGIN_SHARE
    scorer.narrow(game, bounds, True)
    assert bounds.move
    del by_move[bounds.move]
    for move, each in by_move.items():
        each.upper = min(each.upper, bounds.upper)
        if top > 1:
            scorer.narrow(game.after(game.moves[move]), each, True)
    others = sorted(by_move.items(), key=lambda item: (-item[1].lower, -item[1].upper))
    proven = {move: each for move, each in [(bounds.move, bounds), *others] if _is_proven(game, each)}

    # The lines come now, for a search that follows may take the solver's table away.
    lines = {move: scorer.line(game, proven[move], move) for move in list(proven)[:top]}
    first, *rest = (_root_move(searcher, lines.get(move, (move,)), each) for move, each in proven.items())
    return [replace(first, equals=_count_equals(game, solver, bounds)), *rest]


def _is_proven(game: BattleSheep, bounds: Bounds) -> bool:
    return bounds.result == "win" or (game.players == 2 and bounds.result != "unknown")


def _root_move(searcher: Searcher[BattleSheep], line: tuple[str, ...], bounds: Bounds) -> RootMove:
    """Rivals who each play for themselves may leave the mover more than the solver's margin."""
    game = searcher.game
    least, most = bounds.hexes
    move = searcher.root_move(game.moves[line[0]], _SHARES[bounds.result], [game.turn.mover], bounds.nodes)
    return replace(move, line=line, extras=Ending(lead_bounds=(least, most if game.players == 2 else MAX_SHEEP)))


def _count_equals(game: BattleSheep, solver: Solver, bounds: Bounds) -> int:
    """The other moves that are quickly proven to keep both the result and the margin in hexes."""
    if not bounds.is_exact:
        return 0
    hexes, _ = bounds.hexes
    target = HEX_SCORE * hexes - HEX_SCORE // 2
    if bounds.result != "loss":
        target = max(target, min(bounds.lower, 1))
    others = (game.after(code) for move, code in game.moves.items() if move != bounds.move)
    scores = (solver.attempt(child, target, _EQUAL_NODES).score for child in others)
    return sum(score is not None and score >= target for score in scores)
