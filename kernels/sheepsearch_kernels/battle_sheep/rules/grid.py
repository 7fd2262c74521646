"""The pasture on a rectangular bitboard of many words, for questions about the ground around it.

Bit `(row + MARGIN) * stride + column + MARGIN` is a hex. The margin keeps a step from wrapping onto pasture:

    . . . . . . .       one step:    - stride    1 - stride
     . . x x . . .                 - 1       x        + 1
      . . x x x . .               stride - 1    + stride
       . . . . . . .
"""

import numpy as np

from sheepsearch_kernels.lowlevel.bits import NONE, ONE, WORD_BITS, bit, has
from sheepsearch_kernels.lowlevel.jit import inline, routine
from sheepsearch_kernels.lowlevel.memory import address, advance, scratch
from sheepsearch_kernels.lowlevel.records import Array, Bits, Int16, Pointer, Record, shape

MAX_SIDE = 256  # columns or rows
MARGIN = 4  # a tile reaches three hexes from the pasture
_WORDS = (MAX_SIDE + 2 * MARGIN) ** 2 // WORD_BITS + 1
_GUARD = 16  # zero words at each end, further than any step or tile reaches
PLANE_WORDS = _WORDS + 2 * _GUARD


class Grid(Record):
    stride: int
    words: int
    pasture: Array[Bits] = shape(PLANE_WORDS)


@inline
def cleared(grid: Grid, plane: Pointer[Bits]) -> Pointer[Bits]:
    """Zero a plane of PLANE_WORDS, and return the start of its bits."""
    for word in range(grid.words + 2 * _GUARD):
        plane[word] = NONE
    return advance(plane, _GUARD)


@inline
def pasture(grid: Grid) -> Pointer[Bits]:
    return advance(address(grid.pasture), _GUARD)


@inline
def place_of(grid: Grid, column: int, row: int) -> int:
    return (row + MARGIN) * grid.stride + column + MARGIN


@inline
def window(plane: Pointer[Bits], place: int) -> Bits:
    """The 64 bits from any place on."""
    word = place >> 6
    shift = np.uint64(place & (WORD_BITS - 1))
    return (plane[word] >> shift) | ((plane[word + 1] << ONE) << (np.uint64(WORD_BITS - 1) - shift))


@inline
def beside(grid: Grid, plane: Pointer[Bits], place: int) -> Bits:
    """Which of the 64 places from this one have a neighbour in the plane."""
    found = NONE
    for offset in (1, grid.stride, grid.stride - 1):
        found |= window(plane, place + offset) | window(plane, place - offset)
    return found


@routine
def draw(grid: Grid, columns: Array[Int16], rows: Array[Int16], count: int) -> None:
    width = height = 0
    for cell in range(count):
        width = max(width, columns[cell] + 1)
        height = max(height, rows[cell] + 1)
    grid.stride = width + 2 * MARGIN
    grid.words = grid.stride * (height + 2 * MARGIN) // WORD_BITS + 1
    plane = cleared(grid, address(grid.pasture))
    for cell in range(count):
        place = place_of(grid, columns[cell], rows[cell])
        plane[place >> 6] |= bit(place)


@routine
def outside_border(grid: Grid, columns: Array[Int16], rows: Array[Int16], count: int) -> Bits:
    """The hexes, by number, that touch the unbounded ground around the pasture."""
    outside = cleared(grid, scratch(np.uint64, PLANE_WORDS))
    outside[0] = ONE
    growing = True
    while growing:
        growing = False
        for word in range(grid.words):
            fresh = beside(grid, outside, word * WORD_BITS) & ~pasture(grid)[word] & ~outside[word]
            outside[word] |= fresh
            growing |= fresh != NONE
    border = NONE
    for cell in range(count):
        if has(beside(grid, outside, place_of(grid, columns[cell], rows[cell])), 0):
            border |= bit(cell)
    return border
