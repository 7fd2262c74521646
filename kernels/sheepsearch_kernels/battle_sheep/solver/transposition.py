"""The solver's table, shared by threads without locks. A bucket is four entries of two words: one cache line.

    word 0:   the key's first 64 bits ^ word 1        so that two threads' mixed writes match no key
    word 1:   bits 45-63 more of the key | 40-44 work | 28-39 upper | 16-27 lower | 0-15 move

A key has 95 bits that count. Of its second word, 31 bits choose the bucket, and the lowest 19 of those are also kept
in the entry. So an entry can move to a larger table. Among 2**24 entries, a probe is wrong with a chance of 2**-71.
"""

import numpy as np

from sheepsearch_kernels.lowlevel.bits import ALL, NONE, ONE, as_int, each, highest, mix, popcount
from sheepsearch_kernels.lowlevel.jit import inline, kernel
from sheepsearch_kernels.lowlevel.memory import address, advance
from sheepsearch_kernels.lowlevel.records import Array, Bits, Pointer

from ..rules.board import MAX_HEXES
from ..rules.moves import HEX_SCORE, MAX_SHEEP, decode, encode, is_spare_code
from ..rules.regions import Side
from .node import WAIT

BUCKET_WORDS = 8
LEAST_TO_COPY = 1 << 12  # buckets. In a smaller table, an entry does not show its place.
UNBOUNDED = 2047  # an entry has room for scores up to this, either way
NO_MOVE = 0
assert UNBOUNDED > (HEX_SCORE + 1) * MAX_SHEEP
assert is_spare_code(NO_MOVE) and NO_MOVE != WAIT

_DESTINATION_SHIFT = 4
_ORIGIN_SHIFT = 10
_LOWER_SHIFT = 16
_UPPER_SHIFT = 28
_WORK_SHIFT = 40
_SCORE_MASK = (1 << 12) - 1
_WORK_MASK = (1 << 5) - 1
_KEY_SHIFT = 45
_KEY_MASK = ALL << np.uint64(_KEY_SHIFT)
_PLACE_BITS = np.uint64(31)
_PLACE_MASK = np.uint64((1 << 31) - 1)
_KEPT_PLACE_MASK = ALL >> np.uint64(_KEY_SHIFT)
_TWIST = np.uint64(29)
_SPREAD = np.uint64(0xA0761D6478BD642F)
_SECOND_MIX = np.uint64(0x9E3779B97F4A7C15)

Key = tuple[Bits, Bits]


@inline
def first_key(small: int) -> Key:
    """A key of a small number. It is never zero, which would match the empty entries."""
    word = np.uint64(small + 1) * _SPREAD
    return word, word


@inline
def twisted(word: Bits) -> Bits:
    """A second hash of a word that is already well mixed. Sums of the two have nothing in common."""
    return (word ^ (word >> _TWIST)) * _SECOND_MIX


@inline
def absorb(key: Key, word: Bits) -> Key:
    """Add a word to a key. Both halves take all of it, each through its own scramble."""
    return mix(key[0] ^ word), mix((key[1] + word) * _SECOND_MIX)


@inline
def absorb_stacks(key: Key, side: Side, stacks: Bits) -> Key:
    """Add the heights of up to 16 stacks."""
    assert popcount(stacks) <= MAX_SHEEP
    heights = NONE
    for stack in each(stacks):
        heights = (heights << np.uint64(4)) | np.uint64(side.sheep[stack] - 1)
    return absorb(key, heights)


@inline
def bucket_for(table: Pointer[Bits], buckets: int, key: Key) -> Pointer[Bits]:
    return advance(table, BUCKET_WORDS * as_int(((key[1] & _PLACE_MASK) * np.uint64(buckets)) >> _PLACE_BITS))


@inline
def _holds(bucket: Pointer[Bits], slot: int, facts: Bits, key: Key) -> bool:
    return (bucket[slot] ^ facts) == key[0] and ((facts ^ (key[1] << np.uint64(_KEY_SHIFT))) & _KEY_MASK) == NONE


@inline
def _pack_move(move: int) -> int:
    origin, destination, sheep = decode(move)
    return (origin << _ORIGIN_SHIFT) | (destination << _DESTINATION_SHIFT) | sheep


@inline
def _unpack_move(facts: int) -> int:
    origin = (facts >> _ORIGIN_SHIFT) & (MAX_HEXES - 1)
    destination = (facts >> _DESTINATION_SHIFT) & (MAX_HEXES - 1)
    return encode(origin, destination, facts & (MAX_SHEEP - 1))


@inline
def narrow(bucket: Pointer[Bits], key: Key, lower: int, upper: int, move: int) -> tuple[int, int, int]:
    """Tighten the bounds and better the move by what is known."""
    for slot in range(0, BUCKET_WORDS, 2):
        facts = bucket[slot + 1]
        if _holds(bucket, slot, facts, key):
            known = as_int(facts)
            move = _unpack_move(known) or move
            lower = max(lower, ((known >> _LOWER_SHIFT) & _SCORE_MASK) - UNBOUNDED)
            upper = min(upper, ((known >> _UPPER_SHIFT) & _SCORE_MASK) - UNBOUNDED)
            break
    return lower, upper, move


@inline
def store(bucket: Pointer[Bits], key: Key, lower: int, upper: int, move: int, nodes: int) -> None:
    """Write over this key's entry, or else the one that took the fewest nodes to find."""
    assert -UNBOUNDED <= lower <= upper <= UNBOUNDED
    work = min(highest(np.uint64(nodes) | ONE) + 1, _WORK_MASK)  # the logarithm of the nodes
    known = (work << _WORK_SHIFT) | _pack_move(move)
    known |= ((upper + UNBOUNDED) << _UPPER_SHIFT) | ((lower + UNBOUNDED) << _LOWER_SHIFT)
    _write(bucket, key, np.uint64(known) | (key[1] << np.uint64(_KEY_SHIFT)))


@inline
def _write(bucket: Pointer[Bits], key: Key, facts: Bits) -> None:
    chosen = 0
    least = _WORK_MASK + 1
    for slot in range(0, BUCKET_WORDS, 2):
        held = bucket[slot + 1]
        work = -1 if _holds(bucket, slot, held, key) else (as_int(held) >> _WORK_SHIFT) & _WORK_MASK
        if work < least:
            chosen, least = slot, work
    bucket[chosen] = key[0] ^ facts
    bucket[chosen + 1] = facts


@kernel
def copy_entries(old: Array[Bits], new: Array[Bits]) -> None:
    """From a table of LEAST_TO_COPY buckets or more. No thread may be searching."""
    buckets = len(old) // BUCKET_WORDS
    assert buckets >= LEAST_TO_COPY
    for slot in range(0, len(old), 2):
        facts = old[slot + 1]
        if facts:
            # Of the places that lead to this bucket, only one ends in the bits that the entry keeps.
            first = np.uint64(-((-(slot // BUCKET_WORDS) << as_int(_PLACE_BITS)) // buckets))
            key = old[slot] ^ facts, first + (((facts >> np.uint64(_KEY_SHIFT)) - first) & _KEPT_PLACE_MASK)
            _write(bucket_for(address(new), len(new) // BUCKET_WORDS, key), key, facts)


@kernel
def age(entries: Array[Bits]) -> None:
    """Halve each entry's work, so that those of finished searches give way in time. No thread may be searching."""
    for slot in range(0, len(entries), 2):
        work = (as_int(entries[slot + 1]) >> _WORK_SHIFT) & _WORK_MASK
        change = np.uint64((work ^ (work >> 1)) << _WORK_SHIFT)
        entries[slot] ^= change
        entries[slot + 1] ^= change
