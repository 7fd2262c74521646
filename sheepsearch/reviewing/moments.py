"""The moments that decided a game: the costliest moves, and the greatest strokes of luck."""

from collections.abc import Sequence

from ..engine.reasons import spoken
from .judgements import MARKS, ReviewedMove

_MOST = 3


def deciding_moves(moves: Sequence[ReviewedMove]) -> tuple[int, ...]:
    """Their numbers, in order. Of equal swings the later ones count, since nothing undid them."""
    swung = [move for move in moves if _swing(move) >= MARKS["inaccuracy"]]
    greatest = sorted(swung, key=lambda move: (_swing(move), move.number))[-_MOST:]
    return tuple(sorted(move.number for move in greatest))


def _luck(move: ReviewedMove) -> float:
    return move.luck.get(move.player, 0.0)


def _swing(move: ReviewedMove) -> float:
    return max(move.cost, abs(_luck(move)))


def is_own_doing(move: ReviewedMove) -> bool:
    return move.cost >= abs(_luck(move))


def moment_words(move: ReviewedMove) -> str:
    """They do not give the better move away."""
    played, points = f"{move.player}'s {spoken(move.played)}", f"{100 * _swing(move):.0f} points"
    if not is_own_doing(move):
        source = move.then[0] if move.then else "what was seen"
        return f"after {played}, the luck of {source} {'gave' if _luck(move) > 0 else 'cost'} {move.player} {points}."
    if move.proven_before and move.proven_after and move.proven_before != move.proven_after:
        return f"{played} turned a proven {move.proven_before} into a {move.proven_after}."
    return f"{played} cost {points}."
