"""Weights to start training from, which may be those of version 0.1.0."""

from pathlib import Path

import numpy as np

from sheepsearch.learning.arrays import array_in, read_arrays
from sheepsearch_kernels.battle_sheep.network import forward
from sheepsearch_kernels.lowlevel.vector import LANE_MAX, LANE_MIN, LANES, MATRIX_SCALE

from .. import weights

_FIRST_ROWS = 4549
_FIRST_LAYERS = 3
_FIRST_NETWORK = np.dtype(
    [
        ("rows", "i2", (_FIRST_ROWS, LANES)),
        ("slide_rows", forward.Network.dtype["slide_rows"]),
        ("layers", "i2", (_FIRST_LAYERS, 4 * LANES, LANES)),
        ("pooling", "i2", (4 * LANES, LANES)),
        ("summary", "i2", (LANES, LANES)),
        ("figures", "i2", (LANES, LANES)),
        ("slide", "i2", (2 * LANES, LANES)),
        ("splits", "i2", (LANES, LANES)),
    ]
)


def load_any(path: Path) -> np.ndarray:
    """Version 0.1.0 keeps its win chances and its policies for play. The rest is zero, and must be learned."""
    stored = read_arrays(path)
    if weights.FIRST_NETWORK not in stored:
        return weights.STORE.from_arrays(stored, path)
    learned = weights.STORE.blank()
    learned["playing"] = array_in(stored, "playing", learned["playing"][0], path)
    first = array_in(stored, weights.FIRST_NETWORK, np.zeros((), _FIRST_NETWORK), path)
    network = learned["network"][0]
    network["depth"] = _FIRST_LAYERS
    network["rows"][:_FIRST_ROWS] = first["rows"]
    network["slide_rows"] = first["slide_rows"]
    matrices = network["matrices"]
    matrices["layers"][:, :_FIRST_LAYERS] = _unpaired(first["layers"])
    for name in ("pooling", "summary", "slide", "splits"):
        matrices[name][..., : len(first[name]), :] = first[name]
    outputs = first["figures"].reshape(-1, LANES, 2)  # as `transform` interleaves them
    is_kept = np.isin(np.arange(LANES), [forward.WINNING, forward.FLOCK_LEAD])
    matrices["outputs"] = (outputs * is_kept[:, None]).reshape(LANES, LANES)
    weights.STORE.check(learned, path)
    return learned


def _unpaired(layers: np.ndarray) -> np.ndarray:
    """Version 0.1.0 kept its layers in the order and the units of the other matrices."""
    plain = layers.reshape(_FIRST_LAYERS, -1, LANES, 2).swapaxes(-1, -2).reshape(layers.shape)
    return (plain.astype(np.int32) * (forward.LAYER_SCALE // MATRIX_SCALE)).clip(LANE_MIN, LANE_MAX)
