"""A memo of numbers that took long to work out, shared by all searches and threads without locks.

An entry is one word:    bits 32-63 those of the key  |  bits 0-31 the number, a float32

The key's lowest bits give the place. A number depends on its key alone, so the memo never changes an answer.
"""

import math

import numpy as np

from sheepsearch_kernels.lowlevel.bits import as_int
from sheepsearch_kernels.lowlevel.jit import inline
from sheepsearch_kernels.lowlevel.memory import address, advance, atomic_load, record_at
from sheepsearch_kernels.lowlevel.records import Array, Bits, Pointer, Record, shape

from ..rules.board import Rules

_ENTRIES = 1 << 15


class Memo(Record):
    words: Array[Bits] = shape(_ENTRIES)


_CHECK = np.uint64(0xFFFFFFFF00000000)
_PLACE = np.uint64(_ENTRIES - 1)


@inline
def _entry_for(rules: Rules, key: Bits) -> Pointer[Bits]:
    return advance(address(record_at(Memo, rules.memo).words), as_int(key & _PLACE))


@inline
def recall(rules: Rules, key: Bits) -> float:
    """NaN if it is not known."""
    word = atomic_load(_entry_for(rules, key))
    return math.nan if (word ^ key) & _CHECK else np.float64(np.uint32(word).view(np.float32))


@inline
def remember(rules: Rules, key: Bits, number: float) -> float:
    """Returns the number as it will be recalled."""
    rounded = np.float32(number)
    _entry_for(rules, key)[0] = (key & _CHECK) | np.uint64(np.float32(rounded).view(np.uint32))
    return np.float64(rounded)
