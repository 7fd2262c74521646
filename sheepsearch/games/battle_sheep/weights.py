"""The learned weights, loaded once."""

import functools
from pathlib import Path

import numpy as np

import sheepsearch_seeds
from sheepsearch_kernels.battle_sheep.network import NETWORK
from sheepsearch_kernels.jit import Array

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
    return network


def save(network: Array, path: Path) -> None:
    np.savez_compressed(path, **{name: network[name][0] for name in NETWORK.names or ()})


_kept: list[Array] = []  # boards hold only an address, so no copy may be freed, even one made in a race


@functools.cache
def shipped_address() -> int:
    _kept.append(load(SHIPPED))
    return int(_kept[0].ctypes.data)
