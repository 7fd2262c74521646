"""The numbers that training adjusts, and how they make up the kernel's tables and matrices.

A table's row is its own part plus a part for each of its feature's three numbers. So a rare combination starts from
what its numbers mean elsewhere. Likewise a matrix is a shared part plus a part for its number of players and seat.
"""

import functools
from typing import Any

import jax.numpy as jnp
import numpy as np

from sheepsearch_kernels.battle_sheep.network import graph, policy, proving
from sheepsearch_kernels.battle_sheep.network.features import Tables
from sheepsearch_kernels.battle_sheep.network.forward import (
    LAYER_SCALE,
    PAIRED,
    PLAYER_COUNTS,
    SCALE,
    Matrices,
    Network,
)
from sheepsearch_kernels.battle_sheep.network.weights import Weights
from sheepsearch_kernels.lowlevel.vector import LANE_MAX, LANE_MIN, LANES, MATRIX_SCALE

from ..weights import HEAVIEST_LANE

Parameters = dict[str, dict[str, Any]]  # by kind, which decides how they learn, and then by name
Values = dict[str, np.ndarray]  # by name: whole tables, and matrices for each number of players

OWN_ROWS, SHARED_ROWS, OWN_MATRICES, SHARED_MATRICES = "own rows", "shared rows", "own matrices", "shared matrices"
TABLES = {"rows": graph.TABLES, "slide_rows": policy.TABLES, "quick": policy.TABLES, "quick_rows": proving.TABLES}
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
    "quick_splits": [1],
}
_HEAVIEST = 0.99 * HEAVIEST_LANE / MATRIX_SCALE  # leaves room for rounding
_LAYER_LIMIT = LANE_MAX / LAYER_SCALE


@functools.cache
def _gains(name: str) -> np.ndarray:
    return np.repeat(np.array(_GAINS[name], np.float32), LANES)[:, None]


def values_of(parameters: Parameters) -> Values:
    values = {}
    for name, own in parameters[OWN_ROWS].items():
        values[name] = own + _spread_out(parameters[SHARED_ROWS][name], TABLES[name])
    for name, own in parameters[OWN_MATRICES].items():
        matrix = _gains(name) * (own + parameters[SHARED_MATRICES][name])
        values[name] = matrix.clip(-_LAYER_LIMIT, _LAYER_LIMIT) if name == "layers" else _within_limit(matrix)
    return values


def _spread_out(shared: np.ndarray, tables: Tables) -> np.ndarray:
    """Each row's sum of its three numbers' parts."""
    library = shared.__array_namespace__()  # NumPy or JAX, which is slow outside a compiled function
    blocks = []
    for _, *ranges in tables:
        first, second, third, shared = library.split(shared, np.cumsum(ranges))
        blocks.append((first[:, None, None] + second[None, :, None] + third[None, None, :]).reshape(-1, LANES))
    return library.concatenate(blocks)


def _within_limit(matrix: np.ndarray) -> np.ndarray:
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


def _factored(table: np.ndarray, tables: Tables) -> tuple[np.ndarray, np.ndarray]:
    own = table.copy()
    shared = []
    for start, *ranges in tables:
        block = own[start : start + np.prod(ranges)].reshape(*ranges, LANES)
        for others in ((1, 2), (0, 2), (0, 1)):
            means = block.mean(axis=others, keepdims=True)
            block -= means
            shared.append(means.reshape(-1, LANES))
    return own, np.concatenate(shared)


def _random_rows(tables: Tables, spread: float, generator: np.random.Generator) -> np.ndarray:
    shared = generator.normal(0, spread, (sum(sum(table[1:]) for table in tables), LANES))
    return np.asarray(_spread_out(shared, tables), np.float32)


def _random_matrix(name: str, shape: tuple[int, ...], generator: np.random.Generator) -> np.ndarray:
    return np.asarray(_gains(name) * generator.normal(0, 0.5 / np.sqrt(shape[-2]), shape), np.float32)


def random_values(depth: int, generator: np.random.Generator) -> Values:
    values = {name: _random_rows(TABLES[name], spread, generator) for name, spread in _FIRST_SPREADS.items()}
    for name in Matrices.dtype.names or ():
        shape = Matrices.dtype[name].shape
        drawn = _random_matrix(name, shape if name == "layers" else shape[-2:], generator)
        values[name] = np.broadcast_to(drawn, (len(PLAYER_COUNTS), *shape)).copy()
    values["layers"] = values["layers"][:, :depth]
    return values


def _unpaired(matrices: np.ndarray) -> np.ndarray:
    paired = matrices.reshape(*matrices.shape[:-2], -1, LANES, 2)
    return paired.swapaxes(-1, -2).reshape(matrices.shape) / np.float32(MATRIX_SCALE)


def _paired(values: np.ndarray) -> np.ndarray:
    """For `transform`."""
    matrices = quantised(values, MATRIX_SCALE)
    return matrices.reshape(*matrices.shape[:-2], -1, 2, LANES).swapaxes(-1, -2).reshape(matrices.shape)


def network_values(network: Network, depth: int, player_counts: int = len(PLAYER_COUNTS)) -> Values:
    """A layer beyond the weights' depth is zero, and so changes nothing at first."""
    matrices = network["matrices"][:player_counts]
    values = {name: network[name] / np.float32(SCALE) for name in ("rows", "slide_rows")}
    values |= {name: _unpaired(matrices[name]) for name in PAIRED}
    return values | {"layers": matrices["layers"][:, :depth] / np.float32(LAYER_SCALE)}


def export_network(values: Values, network: Network) -> None:
    player_counts, depth = values["layers"].shape[:2]
    matrices = network["matrices"][:player_counts]
    network["depth"] = depth
    network["rows"] = quantised(values["rows"])
    network["slide_rows"] = quantised(values["slide_rows"])
    matrices["layers"] = 0
    matrices["layers"][:, :depth] = quantised(values["layers"], LAYER_SCALE)
    for name in PAIRED:
        matrices[name] = _paired(values[name])


def values_in(learned: Weights, depth: int) -> Values:
    """Of the network and the quick policy for play."""
    return network_values(learned["network"], depth) | {"quick": learned["playing"] / np.float32(SCALE)}


def export(values: Values, learned: Weights) -> None:
    export_network(values, learned["network"])
    learned["playing"] = quantised(values["quick"])


def proof_policy_values(learned: Weights) -> Values:
    """Random ones, if it has learned nothing yet."""
    stored = learned["proving"]
    if stored["splits"].any():
        return {"quick_rows": stored["rows"] / np.float32(SCALE), "quick_splits": _unpaired(stored["splits"])[None]}
    generator = np.random.default_rng(0)
    return {
        "quick_rows": _random_rows(proving.TABLES, _FIRST_SPREADS["rows"], generator),
        "quick_splits": _random_matrix("quick_splits", (1, LANES, LANES), generator),
    }


def export_proof_policy(values: Values, learned: Weights) -> None:
    learned["proving"]["rows"] = quantised(values["quick_rows"])
    learned["proving"]["splits"] = _paired(values["quick_splits"][0])


def quantised(values: np.ndarray, scale: int = SCALE) -> np.ndarray:
    return np.rint(np.asarray(values) * scale).clip(LANE_MIN, LANE_MAX).astype(np.int16)
