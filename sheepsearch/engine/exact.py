"""`solve` for any game: alpha-beta with nothing left out, until no value rests on a guess."""

from sheepsearch_kernels.contract import MAX_MOVES

from ..game import Game
from ..results import Result, Solution, Verdict
from ..text.cells import PLAYERS
from .alphabeta import ExactAlphaBeta
from .root_move import RootMove, by_first_move
from .run import Run
from .searcher import Tuning
from .spelling import is_whole, spell_line

_DIGITS = 12  # hides the rounding in sums of probabilities


def solve_by_alphabeta(game: Game, tuning: Tuning, run: Run, every_move: bool) -> Solution:
    searcher = ExactAlphaBeta(game, tuning, run)
    moves = searcher.rank(MAX_MOVES if every_move else 1)
    verdicts = [_verdict(each, searcher if each is not moves[0] else None) for each in by_first_move(moves).values()]
    verdicts = verdicts or [Verdict(move, "unknown", line=(move,)) for move in game.moves]
    line = moves[0].line if moves else ()
    return Solution(
        verdicts[0].move if moves else None,
        verdicts[0].result,
        win_chance=verdicts[0].win_chance,
        certain=verdicts[0].certain,
        player=PLAYERS[game.turn.mover],
        line=line,
        line_complete=is_whole(game, line) if line else None,
        candidates=tuple(verdicts) if every_move else None,
        nodes=run.nodes,
        seconds=run.seconds,
    )


def _verdict(move: RootMove, tracer: ExactAlphaBeta[Game] | None) -> Verdict:
    """The first move comes with its line, and the others' are traced."""
    line = spell_line(tracer.game, tracer.line_from(move.choice)) if tracer else move.line
    chance = move.win_chance
    result: Result = "win" if chance == 1 else "loss" if chance == 0 else "draw"
    return Verdict(move.move, result, win_chance=round(chance, _DIGITS), certain=chance in (0, 1), line=line)
