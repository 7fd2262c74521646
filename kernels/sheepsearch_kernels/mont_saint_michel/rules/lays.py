"""Where tiles may go: edge matching and the two blocking tests.

The board passes both tests beforehand, and still does with any tile lifted. A new tile can fail them only by a *cut*:
grass on an open border to an empty cell. Most cuts are settled for all cells at once. A cut is harmless if the cell
behind it keeps two open borders and can be reached round an open square of four cells; it is fatal if that cell dies
while a path points into it. Only the rest need a flood.
"""

import numpy as np

from sheepsearch_kernels.lowlevel.bits import each
from sheepsearch_kernels.lowlevel.jit import compact, inline, kernel
from sheepsearch_kernels.lowlevel.records import Pointer, Uint32
from sheepsearch_kernels.lowlevel.uint128 import Cells, first, rest

from .board import (
    DIRECTIONS,
    EAST,
    EVERYWHERE,
    NORTH,
    NOWHERE,
    SIZE,
    SOUTH,
    THE_GATES,
    THE_MONT,
    WEST,
    Sides,
    across,
    among,
    avoiding,
    common,
    dead_cells,
    flood,
    only,
    open_borders,
    step,
    three_or_more,
    towards,
    union,
)
from .state import DETAIL_SHIFT, State, paths_of


@inline
def must_be_joined(paths: Sides) -> Cells:
    return (union(paths) | THE_GATES) & ~THE_MONT


@inline
def on_paths(tile: int, sides: Sides, otherwise: Sides) -> Sides:
    """From `sides` where the tile has a path, and from `otherwise` where it has grass."""
    return (
        sides[NORTH] if (tile >> NORTH) & 1 else otherwise[NORTH],
        sides[EAST] if (tile >> EAST) & 1 else otherwise[EAST],
        sides[SOUTH] if (tile >> SOUTH) & 1 else otherwise[SOUTH],
        sides[WEST] if (tile >> WEST) & 1 else otherwise[WEST],
    )


@inline
def _open_squares(borders: Sides) -> Sides:
    """For each direction, the cells in an open square of four that lies between it and the next, clockwise."""
    east = borders[EAST]
    south = borders[SOUTH]
    top_left = east & south & (east >> SIZE) & (south >> 1)
    return top_left << SIZE, top_left, top_left << 1, top_left << (SIZE + 1)


@inline
def _bypassed(squares: Sides, tile: int) -> Sides:
    """For each direction, the cells where a path of the tile leads round a square to the neighbour there."""
    nothing = NOWHERE, NOWHERE, NOWHERE, NOWHERE
    after = on_paths(((tile & 0b1110) >> 1) | (tile << (DIRECTIONS - 1)), squares, nothing)
    before = on_paths(tile, squares, nothing)
    return after[0] | before[3], after[1] | before[0], after[2] | before[1], after[3] | before[2]


@inline
def _blocks(borders: Sides, empty: Cells, pointed: Cells, joined: Cells, cell: int, tile: int) -> bool:
    """Both tests in full, for one tile on one cell."""
    here = only(cell)
    north = here >> SIZE
    west = here >> 1
    grass = on_paths(tile, (NOWHERE, NOWHERE, NOWHERE, NOWHERE), (north, here, here, west))
    east = borders[EAST] & ~(grass[EAST] | grass[WEST])
    south = borders[SOUTH] & ~(grass[NORTH] | grass[SOUTH])
    after = south << SIZE, east, south, east << 1
    vital = pointed | step(after, here)
    if dead_cells(after, empty & ~here, vital) & vital:
        return True
    around = step(borders, here) & ~THE_MONT
    reached = flood(avoiding(after, THE_MONT), here, around)
    return bool(around & ~reached) and bool(joined & ~reached)


@compact
def list_lays(
    blocking: bool, paths: Sides, within: Cells, tiles: int, stem: int, barred: int, moves: Pointer[Uint32], count: int
) -> int:
    """Add the legal lays of these tiles on these cells to `moves`, and return the new count.

    `tiles` has a bit for each. A move is `stem` with the cell and the tile filled in; `barred` is one to leave out.
    """
    laid = union(paths)
    empty = EVERYWHERE & ~laid
    borders = open_borders(paths)
    needed = among(across(paths), empty)
    pointed = union(needed)
    joined = must_be_joined(paths)
    within &= empty & union(towards(laid))
    if not blocking:
        dead = dead_cells(borders, empty, NOWHERE)
        borders = avoiding(borders, dead)
        empty = empty & ~dead
        within &= empty
        within &= flood(avoiding(borders, THE_MONT), joined, within)
    nothing = NOWHERE, NOWHERE, NOWHERE, NOWHERE
    closed = ~borders[NORTH], ~borders[EAST], ~borders[SOUTH], ~borders[WEST]
    frail = empty & ~three_or_more(borders)
    fatal = common(borders, towards(frail & pointed))
    killing = towards(frail)
    squares = _open_squares(avoiding(borders, THE_MONT))

    for tile in each(np.uint64(tiles)):
        cells = within & ~union(on_paths(tile, closed, needed))
        if not blocking:
            cells &= ~union(on_paths(tile, nothing, fatal))
            safe = _bypassed(squares, tile)
            risky = ~safe[0] | killing[0], ~safe[1] | killing[1], ~safe[2] | killing[2], ~safe[3] | killing[3]
            doubtful = cells & union(on_paths(tile, nothing, common(borders, risky)))
            while doubtful:
                if _blocks(borders, empty, pointed, joined, first(doubtful), tile):
                    cells ^= only(first(doubtful))
                doubtful = rest(doubtful)
        while cells:
            move = stem | (tile << DETAIL_SHIFT) | first(cells)
            moves[count] = move
            count += move != barred
            cells = rest(cells)
    return count


@kernel
def blockage(state: State) -> tuple[int, int]:
    """A dead cell that a path points into, and a cell that is cut off from a1. Past the board if there is none."""
    paths = paths_of(state)
    borders = open_borders(paths)
    joined = must_be_joined(paths)
    dead = dead_cells(borders, EVERYWHERE & ~union(paths), NOWHERE)
    return first(dead & union(across(paths))), first(joined & ~flood(avoiding(borders, THE_MONT), only(0), joined))
