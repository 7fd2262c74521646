"""A place for a game to keep what one pass of its network gave, shared by threads without locks.

MCTS asks for a position's value when it first gets there, and for its priors when it comes again. Other move orders
get there too. With the cache, the network runs once for all of these.

An entry is ENTRY_WORDS words. The game lays them out, except the first: that is the key less the sum of the others, so
two threads' mixed writes match no key.
"""

import numpy as np

from ..contract import Cache
from ..lowlevel.bits import NONE
from ..lowlevel.jit import inline
from ..lowlevel.memory import assign, record_at, words_of
from ..lowlevel.records import Bits, Record

ENTRY_WORDS = 32
ENTRY_BYTES = 8 * ENTRY_WORDS


_HALF = np.uint64(32)


@inline
def _place_for(cache: Cache, key: Bits) -> Bits:
    return cache.address + np.uint64(ENTRY_BYTES) * (((key >> _HALF) * cache.entries) >> _HALF)


@inline
def _sum_of(entry: Record) -> Bits:
    words = words_of(entry)
    total = NONE
    for index in range(ENTRY_WORDS):
        total += words[index]
    return total


@inline
def load(cache: Cache, key: Bits, entry: Record) -> bool:
    """Whether the key's entry was found, and is now in `entry`."""
    if not cache.entries:
        return False
    assign(entry, record_at(entry, _place_for(cache, key)))
    return _sum_of(entry) == key


@inline
def store(cache: Cache, key: Bits, entry: Record) -> None:
    if cache.entries:
        words_of(entry)[0] += key - _sum_of(entry)
        assign(record_at(entry, _place_for(cache, key)), entry)
