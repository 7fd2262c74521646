"""The learned weights, loaded once."""

import functools
from pathlib import Path

import numpy as np

import sheepsearch_seeds
from sheepsearch.errors import MalformedError
from sheepsearch_kernels.battle_sheep.network.forward import MATRICES
from sheepsearch_kernels.battle_sheep.network.weights import WEIGHTS
from sheepsearch_kernels.lowlevel.jit import Array, Record
from sheepsearch_kernels.lowlevel.vector import LANE_MAX, LANES, MATRIX_SCALE

SHIPPED = sheepsearch_seeds.FOLDER / "weights" / "battle-sheep.npz"
_STORED_AS = {"network": "judge"}  # the name in the files, which users have trained and kept
_CACHE_LINE = 64


def aligned_zeros(size: int) -> Array:
    """Bytes that start on a cache line."""
    block = np.zeros(size + _CACHE_LINE, np.uint8)
    start = (-block.ctypes.data) % _CACHE_LINE
    return block[start : start + size]


def blank() -> Array:
    """An array of one WEIGHTS that knows nothing."""
    return aligned_zeros(WEIGHTS.itemsize).view(WEIGHTS)


def from_bytes(stored: bytes) -> Array:
    learned = blank()
    learned.view(np.uint8)[:] = np.frombuffer(stored, np.uint8)
    return learned


def load(path: Path) -> Array:
    learned = blank()
    with np.load(path) as stored:
        for name in WEIGHTS.names or ():
            learned[name] = stored[_STORED_AS.get(name, name)]
    _check_sums(learned[0], path)
    return learned


def _check_sums(learned: Record, path: Path) -> None:
    """Refuse a matrix whose sums could wrap round.

    The `int16` lanes saturate, and a matrix gets only rectified ones. So on any board its inputs are from 0 to
    LANE_MAX, and the extreme sums come from the weights of one sign alone.
    """
    for name in MATRICES:
        pairs = learned["network"][name].astype(np.int64)
        pairs = pairs.reshape(*pairs.shape[:-2], -1, LANES, 2)  # as `transform_two` interleaves them
        heaviest = max(np.maximum(sign * pairs, 0).sum(axis=(-3, -1)).max() for sign in (1, -1))
        if heaviest * LANE_MAX + MATRIX_SCALE > np.iinfo(np.int32).max:
            raise MalformedError(f"the weights in {path} are too large: the sums of the matrix {name} could overflow")


def save(learned: Array, path: Path) -> None:
    np.savez_compressed(path, **{_STORED_AS.get(name, name): learned[name][0] for name in WEIGHTS.names or ()})


_kept: list[Array] = []  # boards hold only an address, so no copy may be freed, even one made in a race


@functools.cache
def shipped_address() -> int:
    _kept.append(load(SHIPPED))
    return int(_kept[0].ctypes.data)
