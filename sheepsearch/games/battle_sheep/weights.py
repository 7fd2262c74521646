"""The learned weights, loaded once."""

import functools
from pathlib import Path

import numpy as np

import sheepsearch_seeds
from sheepsearch_kernels.battle_sheep.network.forward import MATRICES
from sheepsearch_kernels.battle_sheep.network.weights import NETWORK
from sheepsearch_kernels.lowlevel.jit import Array, Record
from sheepsearch_kernels.lowlevel.vector import LANE_MAX, LANES, MATRIX_SCALE

from ...errors import MalformedError

SHIPPED = sheepsearch_seeds.FOLDER / "weights" / "battle-sheep.npz"
_CACHE_LINE = 64


def aligned_zeros(size: int) -> Array:
    """Bytes that start on a cache line."""
    block = np.zeros(size + _CACHE_LINE, np.uint8)
    return block[-block.ctypes.data % _CACHE_LINE :][:size]


def blank() -> Array:
    """An array of one NETWORK that knows nothing."""
    return aligned_zeros(NETWORK.itemsize).view(NETWORK)


def from_bytes(stored: bytes) -> Array:
    network = blank()
    network.view(np.uint8)[:] = np.frombuffer(stored, np.uint8)
    return network


def load(path: Path) -> Array:
    network = blank()
    with np.load(path) as stored:
        for name in NETWORK.names or ():
            network[name] = stored[name]
    _check_sums(network[0], path)
    return network


def _check_sums(network: Record, path: Path) -> None:
    """Refuse a matrix whose sums could wrap round.

    The `int16` lanes saturate, and a matrix gets only rectified ones. So on any board its inputs are from 0 to
    LANE_MAX, and the extreme sums come from the weights of one sign alone.
    """
    for name in MATRICES:
        pairs = network["judge"][name].astype(np.int64)
        pairs = pairs.reshape(*pairs.shape[:-2], -1, LANES, 2)  # as `transform_two` interleaves them
        heaviest = max(np.maximum(sign * pairs, 0).sum(axis=(-3, -1)).max() for sign in (1, -1))
        if heaviest * LANE_MAX + MATRIX_SCALE > np.iinfo(np.int32).max:
            raise MalformedError(f"the weights in {path} are too large: the sums of the matrix {name} could overflow")


def save(network: Array, path: Path) -> None:
    np.savez_compressed(path, **{name: network[name][0] for name in NETWORK.names or ()})


_kept: list[Array] = []  # boards hold only an address, so no copy may be freed, even one made in a race


@functools.cache
def shipped_address() -> int:
    _kept.append(load(SHIPPED))
    return int(_kept[0].ctypes.data)
