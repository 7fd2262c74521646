"""The weights of the small networks."""

import functools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from sheepsearch_kernels.learning.networks import Networks

from ..errors import MalformedError
from .store import WeightStore

_LARGEST = 1000.0  # of a weight, which keeps every sum far within a float32


class NetworkStore(WeightStore):
    layout = Networks

    def arrays_of(self, weights: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
        return ((name, weights[name][0]) for name in self.layout.dtype.names or ())

    def check(self, weights: np.ndarray, path: Path) -> None:
        for name, array in self.arrays_of(weights):
            if not np.all(np.abs(array) <= _LARGEST):
                cause = f"must be numbers from -{_LARGEST:g} to {_LARGEST:g}"
                raise MalformedError(f"{path}: the weights of {name} {cause}")

    def untrained(self, generator: np.random.Generator) -> np.ndarray:
        """They pass the game's own guess through, and their layers are random."""
        weights = self.blank()
        for name in ("first", "second", "move_first"):
            layer = weights[name][0]
            layer[:] = generator.normal(size=layer.shape) / np.sqrt(layer.shape[-2])
        weights["shortcut"][0, 0] = weights["move_shortcut"][0, 0] = 1
        return weights


@functools.cache
def store_for(game: str) -> NetworkStore:
    return NetworkStore(game, f"SHEEPSEARCH_{game.upper().replace('-', '_')}_WEIGHTS")
