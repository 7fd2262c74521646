"""The 9 × 9 board as sets of cells, and the floods on it.

        a   b  ...  i              north             A tile:   bit 4 menhirs | bits 0-3 its paths, by direction
    1   0   1  ...  8                0
    2   9  10  ... 17         west 3   1 east        `Sides` is one set for each direction. In `paths` it holds the
    :                                2               tiles with a path on that side. No path meets the rim, so a
    9  72  73  ... 80              south             step along paths never wraps round a row.

An entrance, and the sheep that stands for it, have the number of their direction from the Mont.
"""

from typing import TypeAlias

import numpy as np

from sheepsearch_kernels.lowlevel.jit import inline
from sheepsearch_kernels.lowlevel.uint128 import Cells, Constant

Sides: TypeAlias = tuple[Cells, Cells, Cells, Cells]

SIZE = 9
CELLS = SIZE * SIZE
DIRECTIONS = 4
NORTH, EAST, SOUTH, WEST = range(DIRECTIONS)
OFFSETS = (-SIZE, 1, SIZE, -1)
ALL_SIDES = (1 << DIRECTIONS) - 1

MONT = CELLS // 2
SHEEP = tuple(MONT + SIZE // 2 * offset for offset in OFFSETS)
GATES = tuple(MONT + offset for offset in OFFSETS)  # the cells from which the entrances are taken
CORNERS = (0, SIZE - 1, CELLS - 1, CELLS - SIZE)  # clockwise

NOWHERE = Constant(0)
EVERYWHERE = Constant((1 << CELLS) - 1)
THE_MONT = Constant(1 << MONT)
THE_GATES = Constant(sum(1 << cell for cell in GATES))
THE_SHEEP = Constant(sum(1 << cell for cell in SHEEP))
STARTING_TILES = Constant(sum(1 << cell for cell in (MONT, *SHEEP, *CORNERS)))
_FIRST_CELL = Constant(1)
_WEST_RIM = Constant(sum(1 << cell for cell in range(0, CELLS, SIZE)))
_EAST_RIM = Constant(_WEST_RIM << (SIZE - 1))

KINDS = 5
STRAIGHT, BEND, FORK, CROSSING, MENHIRS = range(KINDS)
MENHIR_TILE = (1 << DIRECTIONS) | ALL_SIDES
TILES = (
    (0b0101, 0b1010),
    (0b0011, 0b0110, 0b1100, 0b1001),
    (0b0111, 0b1110, 0b1101, 0b1011),
    (0b1111,),
    (MENHIR_TILE,),
)
TILES_OF_KIND = tuple(sum(1 << tile for tile in tiles) for tiles in TILES)  # a bit for each tile
KIND_OF = np.array([sum(kind for kind in range(KINDS) if tile in TILES[kind]) for tile in range(MENHIR_TILE + 1)])


@inline
def only(cell: int) -> Cells:
    return _FIRST_CELL << cell


@inline
def holds(cells: Cells, cell: int) -> bool:
    return bool((cells >> cell) & _FIRST_CELL)


@inline
def union(sides: Sides) -> Cells:
    return sides[NORTH] | sides[EAST] | sides[SOUTH] | sides[WEST]


@inline
def common(sides: Sides, others: Sides) -> Sides:
    return sides[0] & others[0], sides[1] & others[1], sides[2] & others[2], sides[3] & others[3]


@inline
def among(sides: Sides, cells: Cells) -> Sides:
    return sides[0] & cells, sides[1] & cells, sides[2] & cells, sides[3] & cells


@inline
def across(sides: Sides) -> Sides:
    """The same borders, seen from the cells on their other side."""
    return sides[SOUTH] << SIZE, sides[WEST] >> 1, sides[NORTH] >> SIZE, sides[EAST] << 1


@inline
def towards(cells: Cells) -> Sides:
    """For each direction, the cells whose neighbour there is one of these."""
    return (
        (cells << SIZE) & EVERYWHERE,
        (cells >> 1) & ~_EAST_RIM,
        cells >> SIZE,
        (cells << 1) & ~_WEST_RIM & EVERYWHERE,
    )


@inline
def sides_at(sides: Sides, cell: int) -> int:
    """A bit for each direction whose set holds the cell."""
    return (
        holds(sides[0], cell)
        | (holds(sides[1], cell) << 1)
        | (holds(sides[2], cell) << 2)
        | (holds(sides[3], cell) << 3)
    )


@inline
def two_or_more(sides: Sides) -> Cells:
    north, east, south, west = sides
    return (north & east) | (south & west) | ((north | east) & (south | west))


@inline
def three_or_more(sides: Sides) -> Cells:
    north, east, south, west = sides
    return (north & east & (south | west)) | (south & west & (north | east))


@inline
def both_ways(east: Cells, south: Cells) -> Sides:
    """Borders in all four directions, from the cells that have one to the east and to the south."""
    return south << SIZE, east, south, east << 1


@inline
def open_borders(paths: Sides) -> Sides:
    """The borders where each of the two cells is empty or has a path."""
    empty = EVERYWHERE & ~union(paths)
    east = (empty | paths[EAST]) & ((empty | paths[WEST]) >> 1) & ~_EAST_RIM
    return both_ways(east, (empty | paths[SOUTH]) & ((empty | paths[NORTH]) >> SIZE))


@inline
def avoiding(borders: Sides, cells: Cells) -> Sides:
    """The borders that touch none of these cells."""
    return both_ways(borders[EAST] & ~(cells | (cells >> 1)), borders[SOUTH] & ~(cells | (cells >> SIZE)))


@inline
def step(borders: Sides, cells: Cells) -> Cells:
    """Where these cells lead over one border."""
    east = borders[EAST]
    south = borders[SOUTH]
    return ((cells & east) << 1) | ((cells >> 1) & east) | ((cells & south) << SIZE) | ((cells >> SIZE) & south)


@inline
def flood(borders: Sides, start: Cells, goals: Cells) -> Cells:
    """All that is joined to `start`, or just enough of it to hold the goals."""
    reached, edge = start, start
    while edge and (goals & ~reached):
        edge = step(borders, edge) & ~reached
        reached |= edge
    return reached


@inline
def dead_cells(borders: Sides, empty: Cells, vital: Cells) -> Cells:
    """The empty cells that no tile could fill, or just enough of them to show a vital one."""
    dead: Cells = NOWHERE
    dying = empty & ~two_or_more(borders)
    while dying:
        dead |= dying
        if dying & vital:
            break
        borders = avoiding(borders, dying)
        dying = empty & ~dead & ~two_or_more(borders)
    return dead
