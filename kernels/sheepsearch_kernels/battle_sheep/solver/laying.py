"""The tiles that a proof must tell apart, and what it can expect of each."""

import numpy as np

from sheepsearch_kernels.contract import MAX_MOVES
from sheepsearch_kernels.lowlevel.bits import as_int
from sheepsearch_kernels.lowlevel.jit import inline, kernel
from sheepsearch_kernels.lowlevel.memory import blank, scratch
from sheepsearch_kernels.lowlevel.records import Array, Int16, Record, shape

from ..rules import images, tiles
from ..rules.board import MAX_HEXES
from . import placing
from .forecast import Prediction


class Laying(Record):
    """A tile, and the least image of the table after it."""

    move: int
    contacts: int  # the pairs of hexes that touch. The fewer they are, the smaller a proof is.
    columns: Array[Int16] = shape(MAX_HEXES)
    rows: Array[Int16] = shape(MAX_HEXES)


@inline
def _is_same(one: Laying, other: Laying, count: int) -> bool:
    for cell in range(count if one.contacts == other.contacts else 0):
        if one.columns[cell] != other.columns[cell] or one.rows[cell] != other.rows[cell]:
            return False
    return one.contacts == other.contacts


@inline
def _contacts(laying: Laying, count: int) -> int:
    pairs = 0
    for cell in range(count):
        for later in range(cell + 1, count):
            across, down = laying.columns[later] - laying.columns[cell], laying.rows[later] - laying.rows[cell]
            pairs += (down == 0 and across == 1) or (down == 1 and -1 <= across <= 0)
    return pairs


@kernel
def list_layings(state: tiles.State, layings: Array[Laying]) -> int:
    """One for each different table. There must be room for every legal tile."""
    codes, child = scratch(np.uint32, MAX_MOVES), blank(state)
    count = 0
    for index in range(tiles.list_tiles(state, codes)):
        laying = layings[count]
        laying.move = codes[index]
        images.lay_into_image(state, child, laying.move)
        for cell in range(child.count):
            laying.columns[cell], laying.rows[cell] = child.board.column[cell], child.board.row[cell]
        laying.contacts = _contacts(laying, child.count)
        first = 0
        while not _is_same(layings[first], laying, child.count):
            first += 1
        count += first == count
    return count


@kernel
def predict_pastures(state: tiles.State, layings: Array[Laying], target: int, predictions: Array[Prediction]) -> None:
    """For the last tile of two players, and the mover's target."""
    child = blank(state)
    for index in range(len(layings)):
        images.lay_into_image(state, child, layings[index].move)
        tiles.open_pasture(child)
        placing.predict_alone(child.board, child.flocks, as_int(state.turn), target, predictions[index])
