"""Random numbers (SplitMix64). A generator is a pointer to one `uint64`."""

import numpy as np

from .bits import as_int
from .jit import inline
from .records import Bits, Float32, Pointer

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)
_HALF = np.uint64(32)


@inline
def random_bits(generator: Pointer[Bits]) -> Bits:
    bits = generator[0] + _STEP
    generator[0] = bits
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND
    return bits ^ (bits >> np.uint64(31))


@inline
def random_below(generator: Pointer[Bits], count: int) -> int:
    """For a count below 2**32."""
    assert 0 < count < 2**32
    return as_int(((random_bits(generator) >> _HALF) * np.uint64(count)) >> _HALF)


@inline
def random_fraction(generator: Pointer[Bits]) -> float:
    """From 0 up to 1."""
    return as_int(random_bits(generator) >> _HALF) * 2.0**-32


@inline
def random_weighted(generator: Pointer[Bits], weights: Pointer[Float32], count: int) -> int:
    """An index below `count`, in proportion to the weights."""
    total = 0.0
    for index in range(count):
        total += weights[index]
    rest = random_fraction(generator) * total
    for index in range(count - 1):
        rest -= weights[index]
        if rest < 0:
            return index
    return count - 1
