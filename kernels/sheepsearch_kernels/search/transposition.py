"""Alpha-beta's transposition table, shared by threads without locks.

An entry is three words:    key ^ value ^ facts  |  value, a float64  |  facts

    facts:   bits 40-41 bound | bits 32-39 depth | bits 0-31 move

The first word checks the full key, and fails too when two threads' writes are mixed.
"""

import numpy as np

from ..lowlevel.bits import as_int
from ..lowlevel.jit import inline
from ..lowlevel.memory import advance
from ..lowlevel.records import Bits, Pointer

ENTRY_WORDS = 3
MISS, LOWER, UPPER, EXACT = range(4)  # EXACT is LOWER | UPPER
TO_THE_END = 255  # the depth of a value that rests on no estimate

_DEPTH_SHIFT = 32
_BOUND_SHIFT = 40
_MOVE_MASK = (1 << _DEPTH_SHIFT) - 1
_HALF = np.uint64(32)


@inline
def entry_for(table: Pointer[Bits], entries: int, key: Bits) -> Pointer[Bits]:
    """For fewer than 2**32 entries."""
    return advance(table, ENTRY_WORDS * as_int(((key >> _HALF) * np.uint64(entries)) >> _HALF))


@inline
def load(entry: Pointer[Bits], key: Bits) -> tuple[int, int, int, float]:
    """The bound, depth, move and value. The bound is MISS unless the entry is this key's."""
    check = entry[0]
    value = entry[1]
    facts = entry[2]
    known = as_int(facts) if (check ^ value ^ facts) == key else 0
    depth = (known >> _DEPTH_SHIFT) & TO_THE_END
    return known >> _BOUND_SHIFT, depth, known & _MOVE_MASK, np.uint64(value).view(np.float64)


@inline
def store(entry: Pointer[Bits], key: Bits, bound: int, depth: int, move: int, value: float) -> None:
    assert 0 <= move <= _MOVE_MASK
    assert 0 <= depth <= TO_THE_END
    facts = np.uint64((bound << _BOUND_SHIFT) | (depth << _DEPTH_SHIFT) | move)
    bits = np.float64(value).view(np.uint64)
    entry[0] = key ^ bits ^ facts
    entry[1] = bits
    entry[2] = facts
