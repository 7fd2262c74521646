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
    choose,
    each,
    has_fast_pext,
    highest,
    lowest,
    lowest_bit,
    pdep,
    pext,
    popcount,
)
from sheepsearch_kernels.lowlevel.jit import compact, inline, kernel, routine
from sheepsearch_kernels.lowlevel.memory import address, blank
from sheepsearch_kernels.lowlevel.records import Array, Bits, Int16, Matrix, Record, Uint8, shape
from sheepsearch_kernels.lowlevel.words import WORDS, load_words, meeting

from . import grid

MAX_HEXES = 64
DIRECTIONS = 6
EAST, SOUTH_EAST, SOUTH_WEST, WEST, NORTH_WEST, NORTH_EAST = range(DIRECTIONS)
ALL_DIRECTIONS = (1 << DIRECTIONS) - 1
COLUMN_STEP = (1, 0, -1, -1, 0, 1)
ROW_STEP = (0, 1, 1, 0, -1, -1)
_ROW_SPAN = 2 * grid.MAX_SIDE


class Board(Record):
    players: int
    next_player: Array[Uint8] = shape(MAX_PLAYERS)
    sheep: int  # in a starting stack
    weights: Bits  # the address of the evaluation's weights
    hexes: Bits
    border: Bits  # the outside border
    can_step: Array[Bits] = shape(DIRECTIONS)  # the hexes with a neighbour in each direction
    around: Array[Bits] = shape(MAX_HEXES)
    next_to: Matrix[Bits] = shape(MAX_HEXES, 8)
    beside: Matrix[Uint8] = shape(MAX_HEXES, 8)  # the number of the neighbour in each direction, or MAX_HEXES
    paths: Matrix[Bits] = shape(MAX_HEXES, 8)  # from a hex in each direction, to the pasture's edge
    lines: Array[Bits] = shape(MAX_HEXES)  # all of a hex's rays
    rays: Matrix[Bits] = shape(
        MAX_HEXES, 8
    )  # from a hex through each of its neighbours, lowest first, to the pasture's edge
    column: Array[Int16] = shape(MAX_HEXES)
    row: Array[Int16] = shape(MAX_HEXES)


@inline
def step(board: Board, hexes: Bits, direction: int) -> Bits:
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
def neighbours(board: Board, hexes: Bits) -> Bits:
    found = NONE
    if has_fast_pext():
        for direction in range(DIRECTIONS):
            found |= step(board, hexes, direction)
    else:
        for cell in each(hexes):
            found |= board.around[cell]
    return found


@inline
def flood(board: Board, start: Bits, within: Bits) -> Bits:
    """`start`, and all that it is joined to through `within`."""
    reached, edge = start, start
    while edge:
        edge = neighbours(board, edge) & within & ~reached
        reached |= edge
    return reached


@routine
def largest_flock(board: Board, hexes: Bits) -> int:
    largest = 0
    while popcount(hexes) > largest:
        flock = flood(board, lowest_bit(hexes), hexes)
        largest = max(largest, popcount(flock))
        hexes ^= flock
    return largest


@inline
def run(board: Board, free: Bits, origin: int, exit_bit: Bits) -> Bits:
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
def slide(board: Board, free: Bits, origin: int, exit_bit: Bits) -> int:
    return end_of(run(board, free, origin, exit_bit), origin)


@inline
def slide_towards(board: Board, free: Bits, origin: int, direction: int) -> int:
    """Where a slide ends whose first hex is free. Both ends are worked out, which is quicker than a branch."""
    path = board.paths[np.uint64(origin), np.uint64(direction)]
    blockers = path & ~free
    rising = highest(path & (lowest_bit(blockers) - ONE))
    falling = lowest(path & free & (ALL << np.uint64(highest(blockers | ONE))))
    return choose(direction < WEST, rising, falling)


@inline
def bottlenecks(board: Board, free: Bits) -> Bits:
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
def is_bottleneck(board: Board, free: Bits, cell: int) -> bool:
    """The same, for one hex."""
    ring = meeting(load_words(address(board.next_to[np.uint64(cell)])), free) & ALL_DIRECTIONS
    turned = (ring << 1) | (ring >> (DIRECTIONS - 1))
    return popcount(np.uint64(ring & ~turned)) > 1


@kernel
def survey(board: Board, count: int) -> None:
    """`fill_in`, for Python."""
    fill_in(board, count)


@inline
def _place(board: Board, cell: int) -> int:
    """A number that rises in reading order."""
    return board.row[cell] * _ROW_SPAN + board.column[cell]


@inline
def _join(board: Board, cell: int, direction: int, other: int) -> None:
    board.beside[cell, direction] = other
    board.next_to[cell, direction] = bit(other)
    board.around[cell] |= bit(other)
    board.can_step[direction] |= bit(cell)


@compact
def fill_in(board: Board, count: int) -> None:
    """Fill in the board from the columns and rows of its first `count` hexes, which are in order."""
    for player in range(board.players):
        board.next_player[player] = (player + 1) % board.players
    board.hexes = NONE
    for cell in range(count):
        board.hexes |= bit(cell)
        board.around[cell] = NONE
        board.lines[cell] = NONE
        for way in range(WORDS):  # vectors read the unused places too
            board.next_to[cell, way] = board.paths[cell, way] = board.rays[cell, way] = NONE
            board.beside[cell, way] = 0

    # A step keeps hexes in order, so one pass finds all the neighbours in a direction.
    for direction in range(DIRECTIONS):
        board.can_step[direction] = NONE
        other = 0
        for cell in range(count):
            board.beside[cell, direction] = MAX_HEXES
            wanted = _place(board, cell) + ROW_STEP[direction] * _ROW_SPAN + COLUMN_STEP[direction]
            while other < count - 1 and _place(board, other) < wanted:
                other += 1
            if _place(board, other) == wanted:
                _join(board, cell, direction, other)

    for direction in range(DIRECTIONS):
        for index in range(count):
            cell = count - 1 - index if direction < WEST else index  # from the far end of each line
            path = board.next_to[cell, direction]
            if path:
                rank = popcount(board.around[cell] & (path - ONE))
                path |= board.paths[lowest(path), direction]
                board.rays[cell, rank] = path
                board.lines[cell] |= path
            board.paths[cell, direction] = path

    plan = blank(grid.Grid)
    grid.draw(plan, board.column, board.row, count)
    board.border = grid.outside_border(plan, board.column, board.row, count)
