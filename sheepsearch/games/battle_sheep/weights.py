"""The learned weights and their file."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from sheepsearch.errors import MalformedError
from sheepsearch.learning.store import WeightStore
from sheepsearch_kernels.battle_sheep.network.forward import MAX_LAYERS, PAIRED, Matrices
from sheepsearch_kernels.battle_sheep.network.weights import Weights
from sheepsearch_kernels.lowlevel.vector import LANE_MAX, LANES, MATRIX_SCALE

FIRST_NETWORK = "judge"  # the array that only the files of version 0.1.0 have
# The most that a matrix's weights of one sign may add up to in one lane, or its `int32` sums could wrap round
HEAVIEST_LANE = (np.iinfo(np.int32).max - MATRIX_SCALE) // LANE_MAX
_SHARPNESS_RANGE = 0.1, 10.0


class _Store(WeightStore):
    layout = Weights

    def blank(self) -> np.ndarray:
        weights = super().blank()
        weights["sharpness"] = 1
        weights["network"]["depth"] = 1
        weights["proving"]["network"]["depth"] = 1
        return weights

    def arrays_of(self, weights: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
        for name in ("playing", "sharpness"):
            yield name, weights[name][0]
        for name in ("rows", "splits"):
            yield f"quick_{name}", weights["proving"][name][0]
        for prefix, network in (("", weights["network"]), ("proof_", weights["proving"]["network"])):
            for name in ("rows", "slide_rows"):
                yield prefix + name, network[name][0]
            for name in Matrices.dtype.names or ():
                yield prefix + name, network["matrices"][name][0]
            yield f"{prefix}depth", network["depth"]

    def from_arrays(self, stored: dict[str, np.ndarray], path: Path) -> np.ndarray:
        if FIRST_NETWORK in stored:
            raise MalformedError(f"{path}: these weights are for version 0.1.0; give them to the training's --start")
        return super().from_arrays(stored, path)

    def check(self, weights: np.ndarray, path: Path) -> None:
        """A matrix's inputs are from 0 to LANE_MAX, so its extreme sums come from the weights of one sign alone."""
        learned = weights[0]
        networks = learned["network"], learned["proving"]["network"]
        if not all(1 <= network["depth"] <= MAX_LAYERS for network in networks):
            raise MalformedError(f"{path}: the depth of the weights must be from 1 to {MAX_LAYERS}")
        least, most = _SHARPNESS_RANGE
        if not all(least <= each <= most for each in learned["sharpness"]):
            raise MalformedError(f"{path}: the sharpness of the weights must be from {least} to {most}")
        matrices = [(name, network["matrices"][name]) for network in networks for name in PAIRED]
        for name, matrix in [*matrices, ("quick_splits", learned["proving"]["splits"])]:
            pairs = matrix.astype(np.int64).reshape(*matrix.shape[:-2], -1, LANES, 2)  # as `transform` interleaves them
            if max(np.maximum(sign * pairs, 0).sum(axis=(-3, -1)).max() for sign in (1, -1)) > HEAVIEST_LANE:
                cause = f"the sums of the matrix {name} could overflow"
                raise MalformedError(f"{path}: the weights are too large: {cause}")


STORE = _Store("battle-sheep", "SHEEPSEARCH_WEIGHTS")
