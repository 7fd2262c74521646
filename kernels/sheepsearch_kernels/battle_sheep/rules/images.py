"""A table's twelve images: it can be turned by sixths, and mirrored. The least of them stands for all.

Images are compared by their hexes in reading order. docs/proofs.md has the rule, since proof files follow it.
"""

import numpy as np

from sheepsearch_kernels.lowlevel.jit import compact, inline, kernel
from sheepsearch_kernels.lowlevel.memory import scratch
from sheepsearch_kernels.lowlevel.records import Pointer

from . import tiles
from .board import DIRECTIONS, MAX_HEXES

MOST_SIDE = 100  # A wider table stays as it is, for an image of it might not fit the grid. No joined one is so wide.
_ROW = 1 << 10


@inline
def _write_image(columns: Pointer[int], rows: Pointer[int], count: int, places: Pointer[int]) -> None:
    """Shifted into the corner, and sorted."""
    left, top = columns[0], rows[0]
    for cell in range(count):
        left, top = min(left, columns[cell]), min(top, rows[cell])
    for cell in range(count):
        place, index = _ROW * (rows[cell] - top) + columns[cell] - left, cell
        while index and places[index - 1] > place:
            places[index] = places[index - 1]
            index -= 1
        places[index] = place


@inline
def _is_less(one: Pointer[int], other: Pointer[int], count: int) -> bool:
    for cell in range(count):
        if one[cell] != other[cell]:
            return one[cell] < other[cell]
    return False


@compact
def _turn_to_least(state: tiles.State) -> None:
    board, count = state.board, state.count
    corner = tiles.INSET if state.tiles else 0
    columns, rows = scratch(np.int64, MAX_HEXES), scratch(np.int64, MAX_HEXES)
    for cell in range(count):
        columns[cell], rows[cell] = board.column[cell], board.row[cell]
        if max(columns[cell], rows[cell]) >= corner + MOST_SIDE:
            return
    least, image = scratch(np.int64, MAX_HEXES), scratch(np.int64, MAX_HEXES)
    _write_image(columns, rows, count, least)
    for _ in range(DIRECTIONS):
        for cell in range(count):
            columns[cell], rows[cell] = -rows[cell], rows[cell] + columns[cell]
        for _ in range(2):
            columns, rows = rows, columns
            _write_image(columns, rows, count, image)
            if _is_less(image, least, count):
                least, image = image, least
    for cell in range(count):
        board.row[cell], board.column[cell] = corner + least[cell] // _ROW, corner + least[cell] % _ROW


@inline
def lay_into_image(state: tiles.State, child: tiles.State, move: int) -> None:
    """`child` may be the state itself. After the last tile, its pasture is still to be opened."""
    tiles.add_tile(state, child, move)
    _turn_to_least(child)


@kernel
def lay_and_turn(state: tiles.State, move: int) -> None:
    lay_into_image(state, state, move)
    if not state.tiles:
        tiles.open_pasture(state)
