"""A game's weights: their file, and the copy that the kernels use. Weights are an array of one record."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

import numpy as np

import sheepsearch_seeds
from sheepsearch_kernels.lowlevel.records import Record, aligned_zeros

from .arrays import array_in, read_arrays, save_arrays


class WeightStore(ABC):
    layout: ClassVar[type[Record]]

    def __init__(self, game: str, variable: str) -> None:
        """The environment `variable` names a file to use in place of the shipped one."""
        self.shipped = sheepsearch_seeds.FOLDER / "weights" / f"{game}.npz"
        self.variable = variable
        self._in_use: list[
            np.ndarray
        ] = []  # rules hold only an address, so no copy may be freed, even one made in a race

    @abstractmethod
    def arrays_of(self, weights: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
        """Each array of the file by its name, as a view of the weights."""

    @abstractmethod
    def check(self, weights: np.ndarray, path: Path) -> None:
        """Refuse values that the kernels cannot take."""

    def blank(self) -> np.ndarray:
        return aligned_zeros(self.layout.dtype.itemsize).view(self.layout.dtype)

    def from_bytes(self, stored: bytes) -> np.ndarray:
        weights = self.blank()
        weights.view(np.uint8)[:] = np.frombuffer(stored, np.uint8)
        return weights

    def from_arrays(self, stored: dict[str, np.ndarray], path: Path) -> np.ndarray:
        weights = self.blank()
        for name, array in self.arrays_of(weights):
            array[:] = array_in(stored, name, array, path)
        self.check(weights, path)
        return weights

    def load(self, path: Path) -> np.ndarray:
        return self.from_arrays(read_arrays(path), path)

    def save(self, weights: np.ndarray, path: Path) -> None:
        save_arrays(dict(self.arrays_of(weights)), path, compressed=True)

    def in_use(self) -> np.ndarray:
        if not self._in_use:
            self._in_use.append(self.load(Path(os.environ.get(self.variable) or self.shipped)))
        return self._in_use[0]
