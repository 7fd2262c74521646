"""The 20 by 13 board as five words. A spare bit after each row keeps a shift from wrapping round.

          a   b  ...   t  spare
     1    0   1  ...  19   20         north is -21, east +1,
     2   21  22  ...  40   41         south +21 and west -1
     :
    13  252 253  ... 271

Records hold a set of cells as an array. Shifts work on a tuple, `Cells`, which stays in registers.
"""

from typing import TypeAlias

import numpy as np

from sheepsearch_kernels.lowlevel.bits import NONE, WORD_BITS, bit, has
from sheepsearch_kernels.lowlevel.jit import inline
from sheepsearch_kernels.lowlevel.records import Array, Bits

COLUMNS = 20
ROWS = 13
STRIDE = COLUMNS + 1
CELLS = ROWS * STRIDE
WORDS = 5
WAYS = 4
DELTA = (-STRIDE, 1, STRIDE, -1)
_WORD_SHIFT = 6

Cells: TypeAlias = tuple[Bits, Bits, Bits, Bits, Bits]


@inline
def word_of(cell: int) -> Bits:
    return np.uint64(cell >> _WORD_SHIFT)


@inline
def holds(words: Array[Bits], cell: int) -> bool:
    return has(words[word_of(cell)], cell)


@inline
def load(words: Array[Bits]) -> Cells:
    return words[0], words[1], words[2], words[3], words[4]


@inline
def only(cell: int) -> Cells:
    word = cell >> _WORD_SHIFT
    one = bit(cell)
    return (
        one if word == 0 else NONE,
        one if word == 1 else NONE,
        one if word == 2 else NONE,
        one if word == 3 else NONE,
        one if word == 4 else NONE,
    )


@inline
def either(a: Cells, b: Cells) -> Cells:
    return a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3], a[4] | b[4]


@inline
def both(a: Cells, b: Cells) -> Cells:
    return a[0] & b[0], a[1] & b[1], a[2] & b[2], a[3] & b[3], a[4] & b[4]


@inline
def is_empty(cells: Cells) -> bool:
    return (cells[0] | cells[1] | cells[2] | cells[3] | cells[4]) == NONE


@inline
def shifted(cells: Cells, delta: int) -> Cells:
    a, b, c, d, e = cells
    by = np.uint64(abs(delta))
    carry = np.uint64(WORD_BITS - abs(delta))
    if delta > 0:
        return (
            a << by,
            (b << by) | (a >> carry),
            (c << by) | (b >> carry),
            (d << by) | (c >> carry),
            (e << by) | (d >> carry),
        )
    return (
        (a >> by) | (b << carry),
        (b >> by) | (c << carry),
        (c >> by) | (d << carry),
        (d >> by) | (e << carry),
        e >> by,
    )


@inline
def neighbours(cells: Cells, ground: Cells) -> Cells:
    across = either(shifted(cells, 1), shifted(cells, -1))
    return both(either(across, either(shifted(cells, STRIDE), shifted(cells, -STRIDE))), ground)
