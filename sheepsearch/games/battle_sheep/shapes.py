"""The shapes of groups of hexes: which are joined, and which could be laid with tiles."""

import functools
from collections.abc import Collection, Iterable

from sheepsearch.text.cells import Cell
from sheepsearch_kernels.battle_sheep.rules.tiles import SHAPES, TILE_HEXES

from .notation import STEPS, reading_order


def beside(cells: Iterable[Cell]) -> set[Cell]:
    """The places that touch any of these hexes."""
    return {(column + right, row + down) for column, row in cells for right, down in STEPS}


def groups(cells: Iterable[Cell]) -> list[set[Cell]]:
    """Each group of touching hexes."""
    rest = set(cells)
    found = []
    while rest:
        frontier = {rest.pop()}
        group = set(frontier)
        while frontier:
            frontier = rest & beside(frontier)
            rest -= frontier
            group |= frontier
        found.append(group)
    return found


def group_sizes(cells: Iterable[Cell]) -> list[int]:
    return [len(group) for group in groups(cells)]


def is_joined(cells: Iterable[Cell]) -> bool:
    return len(group_sizes(cells)) <= 1


def why_not_tiled(cells: Collection[Cell]) -> str | None:
    """Why tiles could not make this pasture; None if they could."""
    if len(cells) % TILE_HEXES:
        return f"a tile has {TILE_HEXES}"
    if not is_joined(cells):
        return "they are not all joined"

    @functools.cache
    def can_cover(rest: frozenset[Cell]) -> bool:
        """The first hex in reading order must be the first of its tile, which leaves one place for each shape."""
        if not rest:
            return True
        column, row = min(rest, key=reading_order)
        tiles = ({(column + right - shape[0][0], row + down) for right, down in shape} for shape in SHAPES)
        return any(can_cover(rest - tile) for tile in tiles if tile <= rest)

    return None if can_cover(frozenset(cells)) else "no set of tiles has that shape"
