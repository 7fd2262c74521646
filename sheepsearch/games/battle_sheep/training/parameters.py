"""The numbers that training adjusts, and how they make up the kernel's tables and matrices.

A table's row is its own part plus a part for each of its feature's three numbers. So a rare combination starts from
what its numbers mean elsewhere. Likewise a matrix is a shared part plus a part for its number of players and seat.
"""

import functools
from typing import Any

import jax.numpy as jnp
import numpy as np

from sheepsearch_kernels.battle_sheep.network import graph, policy
from sheepsearch_kernels.battle_sheep.network.features import Tables
from sheepsearch_kernels.battle_sheep.network.forward import (
    LAYER_SCALE,
    MATRICES,
    MAX_LAYERS,
    PAIRED,
    PLAYER_COUNTS,
    SCALE,
)
from sheepsearch_kernels.lowlevel.jit import Array, Record
from sheepsearch_kernels.lowlevel.vector import LANE_MAX, LANE_MIN, LANES, MATRIX_SCALE

from ..weights import HEAVIEST_LANE

Parameters = dict[str, dict[str, Any]]  # by kind, which decides how they learn, and then by name
Values = dict[str, Array]  # by name: whole tables, and matrices for each number of players

OWN_ROWS, SHARED_ROWS, OWN_MATRICES, SHARED_MATRICES = "own rows", "shared rows", "own matrices", "shared matrices"
TABLES = {"rows": graph.TABLES, "slide_rows": policy.TABLES, "quick": policy.TABLES}
_FIRST_SPREADS = {"rows": 0.05, "slide_rows": 0.02, "quick": 0.0}
# For each input of a matrix, the inverse of its usual size
_GAINS: dict[str, list[float]] = {
    "layers": [1, 1 / 3, 1 / 3, 1 / 3],
    "pooling": [1 / 3, 1 / 3, 1 / 8, 1 / 12, 1 / 6],
    "summary": [1, 1 / 2, 1 / 2, 1 / 2],
    "outputs": [1],
    "claims": [1],
    "context": [1 / 2],
    "slide": [1, 1],
    "splits": [1],
}
_HEAVIEST = 0.99 * HEAVIEST_LANE / MATRIX_SCALE  # leaves room for rounding
_LAYER_LIMIT = LANE_MAX / LAYER_SCALE


@functools.cache
def _gains(name: str) -> Array:
    return np.repeat(np.array(_GAINS[name], np.float32), LANES)[:, None]


def values_of(parameters: Parameters) -> Values:
    values = {}
    for name, own in parameters[OWN_ROWS].items():
        values[name] = own + _spread_out(parameters[SHARED_ROWS][name], TABLES[name])
    for name, own in parameters[OWN_MATRICES].items():
        matrix = _gains(name) * (own + parameters[SHARED_MATRICES][name])
        values[name] = _within_limit(matrix) if name in PAIRED else matrix.clip(-_LAYER_LIMIT, _LAYER_LIMIT)
    return values


def _spread_out(shared: Array, tables: Tables) -> Array:
    """Each row's sum of its three numbers' parts."""
    library = shared.__array_namespace__()  # NumPy or JAX, which is slow outside a compiled function
    blocks = []
    for _, *ranges in tables:
        first, second, third, shared = library.split(shared, np.cumsum(ranges))
        blocks.append((first[:, None, None] + second[None, :, None] + third[None, None, :]).reshape(-1, LANES))
    return library.concatenate(blocks)


def _within_limit(matrix: Array) -> Array:
    """A lane that could overflow in the kernel is scaled down."""
    heaviest = jnp.maximum(matrix.clip(min=0).sum(axis=-2), -matrix.clip(max=0).sum(axis=-2))
    return matrix * (_HEAVIEST / heaviest.clip(min=_HEAVIEST))[..., None, :]


def parameters_for(values: Values) -> Parameters:
    """Parameters that give these values, with as much as possible in the shared parts."""
    parameters: Parameters = {kind: {} for kind in (OWN_ROWS, SHARED_ROWS, OWN_MATRICES, SHARED_MATRICES)}
    for name, value in values.items():
        if name in TABLES:
            parameters[OWN_ROWS][name], parameters[SHARED_ROWS][name] = _factored(value, TABLES[name])
        else:
            matrices = value / _gains(name)
            shared = matrices.mean(axis=(0, 1) if name == "pooling" else 0)
            parameters[OWN_MATRICES][name], parameters[SHARED_MATRICES][name] = matrices - shared, shared
    return parameters


def _factored(table: Array, tables: Tables) -> tuple[Array, Array]:
    own = table.copy()
    shared = []
    for start, *ranges in tables:
        block = own[start : start + np.prod(ranges)].reshape(*ranges, LANES)
        for others in ((1, 2), (0, 2), (0, 1)):
            means = block.mean(axis=others, keepdims=True)
            block -= means
            shared.append(means.reshape(-1, LANES))
    return own, np.concatenate(shared)


def random_values(depth: int, generator: np.random.Generator) -> Values:
    values = {}
    for name, tables in TABLES.items():
        shared = generator.normal(0, _FIRST_SPREADS[name], (sum(sum(table[1:]) for table in tables), LANES))
        values[name] = np.asarray(_spread_out(shared, tables), np.float32)
    for name, gains in _GAINS.items():
        shape = MATRICES[name].shape
        drawn = generator.normal(0, 0.5 / np.sqrt(len(gains) * LANES), shape if name == "layers" else shape[-2:])
        values[name] = np.broadcast_to(_gains(name) * drawn, (len(PLAYER_COUNTS), *shape)).astype(np.float32)
    values["layers"] = values["layers"][:, :depth]
    return values


def values_in(learned: Record, depth: int) -> Values:
    """A layer beyond the weights' depth is zero, and so changes nothing at first."""
    network = learned["network"]
    tables = {"rows": network["rows"], "slide_rows": network["slide_rows"], "quick": learned["playing"]}
    values = {name: table / np.float32(SCALE) for name, table in tables.items()}
    for name in PAIRED:
        matrices = network["matrices"][name]
        paired = matrices.reshape(*matrices.shape[:-2], -1, LANES, 2)
        values[name] = paired.swapaxes(-1, -2).reshape(matrices.shape) / np.float32(MATRIX_SCALE)
    values["layers"] = network["matrices"]["layers"][:, :depth] / np.float32(LAYER_SCALE)
    return values


def export(values: Values, learned: Record) -> None:
    """Write the network and the quick policy for play."""
    network = learned["network"]
    depth = values["layers"].shape[1]
    network["depth"] = depth
    network["rows"] = quantised(values["rows"])
    network["slide_rows"] = quantised(values["slide_rows"])
    learned["playing"] = quantised(values["quick"])
    unused_layers = [(0, 0), (0, MAX_LAYERS - depth), (0, 0), (0, 0)]
    network["matrices"]["layers"] = quantised(np.pad(values["layers"], unused_layers), LAYER_SCALE)
    for name in PAIRED:
        matrices = quantised(values[name], MATRIX_SCALE)
        paired = matrices.reshape(*matrices.shape[:-2], -1, 2, LANES)  # for `transform`
        network["matrices"][name] = paired.swapaxes(-1, -2).reshape(matrices.shape)


def quantised(values: Array, scale: int = SCALE) -> Array:
    return np.rint(np.asarray(values) * scale).clip(LANE_MIN, LANE_MAX).astype(np.int16)
