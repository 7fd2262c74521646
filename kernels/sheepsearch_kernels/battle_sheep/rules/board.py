"""The shape of a finished board, and floods and slides on it.

Hexes are numbered row by row with no gaps, so any shape of up to 64 hexes fits one word:

        0   1   2               4   5          Directions 0 to 2 lead to higher numbers,
      3   4       5            3  x  0         and their opposites 3 to 5 to lower ones.
        6   7   8               2   1

A step in one direction keeps hexes in order. So the n-th hex that has an east neighbour steps onto the n-th hex
that has a west neighbour, and a whole set takes a step with one `pext` and one `pdep`.
"""

import numpy as np

from sheepsearch_kernels.contract import MAX_PLAYERS
from sheepsearch_kernels.lowlevel.bits import (
    ALL,
    NONE,
    ONE,
    bit,
    each,
    has_fast_pext,
    highest,
    lowest,
    lowest_bit,
    pdep,
    pext,
    popcount,
)
from sheepsearch_kernels.lowlevel.jit import Bits, Record, inline, kernel, layout, routine
from sheepsearch_kernels.lowlevel.memory import blank

from . import grid

MAX_HEXES = 64
DIRECTIONS = 6
EAST, SOUTH_EAST, SOUTH_WEST, WEST, NORTH_WEST, NORTH_EAST = range(DIRECTIONS)
COLUMN_STEP = (1, 0, -1, -1, 0, 1)
ROW_STEP = (0, 1, 1, 0, -1, -1)

BOARD = layout(
    ("players", "i8"),
    ("next_player", "u1", MAX_PLAYERS),
    ("sheep", "i8"),  # in a starting stack
    ("weights", "u8"),  # the address of the evaluation's weights
    ("hexes", "u8"),
    ("border", "u8"),  # the outside border
    ("can_step", "u8", DIRECTIONS),  # the hexes with a neighbour in each direction
    ("around", "u8", MAX_HEXES),
    ("next_to", "u8", (MAX_HEXES, DIRECTIONS)),
    ("lines", "u8", MAX_HEXES),  # all of a hex's rays
    ("rays", "u8", (MAX_HEXES, 8)),  # from a hex through each of its neighbours, lowest first, to the pasture's edge
    ("column", "i2", MAX_HEXES),
    ("row", "i2", MAX_HEXES),
)


@inline
def step(board: Record, hexes: Bits, direction: int) -> Bits:
    """Every hex moved one step. Those that would leave the pasture drop out."""
    if direction == EAST:
        return (hexes & board.can_step[EAST]) << ONE
    if direction == WEST:
        return (hexes & board.can_step[WEST]) >> ONE
    if has_fast_pext():
        return pdep(pext(hexes, board.can_step[direction]), board.can_step[(direction + WEST) % DIRECTIONS])
    moved = NONE
    for cell in each(hexes):
        moved |= board.next_to[cell, direction]
    return moved


@inline
def neighbours(board: Record, hexes: Bits) -> Bits:
    found = NONE
    if has_fast_pext():
        for direction in range(DIRECTIONS):
            found |= step(board, hexes, direction)
    else:
        for cell in each(hexes):
            found |= board.around[cell]
    return found


@inline
def flood(board: Record, start: Bits, within: Bits) -> Bits:
    """`start`, and all that it is joined to through `within`."""
    reached, edge = start, start
    while edge:
        edge = neighbours(board, edge) & within & ~reached
        reached |= edge
    return reached


@routine
def largest_flock(board: Record, hexes: Bits) -> int:
    largest = 0
    while popcount(hexes) > largest:
        flock = flood(board, lowest_bit(hexes), hexes)
        largest = max(largest, popcount(flock))
        hexes ^= flock
    return largest


@inline
def run(board: Record, free: Bits, origin: int, exit_bit: Bits) -> Bits:
    """The hexes that sheep cross when they leave `origin` through the free neighbour `exit_bit`, the last included."""
    ray = board.rays[np.uint64(origin), np.uint64(popcount(board.around[np.uint64(origin)] & (exit_bit - ONE)))]
    blockers = ray & ~free
    rising = lowest_bit(blockers) - ONE
    falling = free & (ALL << np.uint64(highest(blockers | ONE)))
    return ray & (rising if exit_bit > bit(origin) else falling)


@inline
def end_of(crossed: Bits, origin: int) -> int:
    """Where a run from `origin` ends."""
    return highest(crossed) if crossed > bit(origin) else lowest(crossed)


@inline
def slide(board: Record, free: Bits, origin: int, exit_bit: Bits) -> int:
    return end_of(run(board, free, origin, exit_bit), origin)


@inline
def bottlenecks(board: Record, free: Bits) -> Bits:
    """The hexes whose free neighbours form two or more arcs. Only such a hex can cut a region in two."""
    once = NONE
    twice = NONE
    before = step(board, free, DIRECTIONS - 1)
    for direction in range(DIRECTIONS):
        beside = step(board, free, direction)
        twice |= once & beside & ~before
        once |= beside & ~before
        before = beside
    return twice


@inline
def _find(board: Record, count: int, column: int, row: int) -> Bits:
    found = NONE
    for cell in range(count):
        if board.column[cell] == column and board.row[cell] == row:
            found = bit(cell)
    return found


@kernel
def survey(board: Record, count: int) -> None:
    """Fill in the board from the columns and rows of its first `count` hexes, which are in order."""
    for player in range(board.players):
        board.next_player[player] = (player + 1) % board.players
    board.hexes = NONE
    for direction in range(DIRECTIONS):
        board.can_step[direction] = NONE
    for cell in range(count):
        board.hexes |= bit(cell)
        board.around[cell] = NONE
        board.lines[cell] = NONE
        for direction in range(DIRECTIONS):
            column = board.column[cell] + COLUMN_STEP[direction]
            row = board.row[cell] + ROW_STEP[direction]
            neighbour = _find(board, count, column, row)
            board.next_to[cell, direction] = neighbour
            if neighbour:
                board.around[cell] |= neighbour
                board.can_step[direction] |= bit(cell)
    for direction in range(DIRECTIONS):
        for cell in each(board.can_step[direction]):
            first = step(board, bit(cell), direction)
            ray, ahead = NONE, first
            while ahead:
                ray |= ahead
                ahead = step(board, ahead, direction)
            board.rays[cell, popcount(board.around[cell] & (first - ONE))] = ray
            board.lines[cell] |= ray
    plan = blank(grid.GRID)
    grid.draw(plan, board.column, board.row, count)
    board.border = grid.outside_border(plan, board.column, board.row, count)
