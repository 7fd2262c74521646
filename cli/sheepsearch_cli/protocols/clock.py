"""How long to think."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sheepsearch import Position

LEAST = 1.0  # all times here are in milliseconds

_MOVES_LEFT_AT_TILES = 50
_SOLVED_HEXES = 10  # with this few free, moves take no time
_LEAST_MOVES_LEFT = 4
_INCREMENT_SHARE = 0.75
_MOST_SHARE = 1 / 3


def allot(position: "Position", left: float, increment: float, overhead: float) -> float:
    """The time for one move. Each move still to come keeps back the overhead that its increment does not cover."""
    if len(position.moves()) == 1:
        return LEAST
    both_sides = position.most_moves_left
    if both_sides is None:
        moves_left: float = _MOVES_LEFT_AT_TILES
    else:
        moves_left = max(_LEAST_MOVES_LEFT, (both_sides - _SOLVED_HEXES) / 2)
    spare = left - overhead
    even = spare / moves_left + increment * _INCREMENT_SHARE - max(0.0, overhead - increment)
    return max(LEAST, min(even, spare * _MOST_SHARE))
