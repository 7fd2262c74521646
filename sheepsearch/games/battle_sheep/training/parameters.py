"""Weights while they learn: tables of features' rows, and matrices."""

import numpy as np

from sheepsearch_kernels.battle_sheep.network.features import Tables
from sheepsearch_kernels.battle_sheep.network.policy import SCALE
from sheepsearch_kernels.battle_sheep.training.optimiser import adam, add_rows
from sheepsearch_kernels.lowlevel.jit import Array
from sheepsearch_kernels.lowlevel.vector import LANES, MATRIX_SCALE

from .tape import Rows

_OWN_DECAY = 0.2
_SHARED_DECAY = 0.02
_MATRIX_DECAY = 0.05
_MOMENTUM = 0.9
_MATRIX_RATE = 4.0  # times that of the tables


def _quantised(values: Array, scale: int) -> Array:
    return np.clip(np.rint(values * scale), -(2**15), 2**15 - 1).astype(np.int16)


class Table(Rows):
    """A row is its own part plus a part for each of its three numbers.

    So a rare combination starts from what its numbers mean elsewhere.
    """

    def __init__(self, tables: Tables, spread: float, generator: np.random.Generator) -> None:
        super().__init__(np.zeros((tables.rows, LANES), np.float32))
        rows = [np.arange(tables.rows)]
        parts = [np.arange(tables.rows)]
        count = tables.rows
        for start, *ranges in tables:
            for numbers, size in zip(np.indices(ranges).reshape(3, -1), ranges, strict=True):
                rows.append(start + np.arange(len(numbers)))
                parts.append(count + numbers)
                count += size
        self._rows, self._parts = np.concatenate(rows), np.concatenate(parts)
        self._parameters, self._means, self._squares = np.zeros((3, count, LANES), np.float32)
        self._parameters[tables.rows :] = generator.normal(0, spread, (count - tables.rows, LANES))
        self._decay = np.where(np.arange(count) < tables.rows, _OWN_DECAY, _SHARED_DECAY)
        self.step(0.0)

    def step(self, rate: float) -> None:
        gradients = np.zeros_like(self._parameters)
        add_rows(gradients, self._parts, self.gradients, self._rows)
        adam(self._parameters, gradients, self._means, self._squares, self._decay, rate)
        self.values[:] = 0
        self.gradients[:] = 0
        add_rows(self.values, self._rows, self._parameters, self._parts)

    def quantised(self) -> Array:
        return _quantised(self.values, SCALE)


class Matrix(Rows):
    """It has LANES rows for each gain, which is the inverse of that input's usual size.

    A step goes equally far along every singular direction of the gradients' running mean, as in the Muon optimiser.
    """

    def __init__(self, gains: list[float], generator: np.random.Generator) -> None:
        self._gains = np.repeat(np.array(gains, np.float32), LANES)[:, None]
        start = generator.normal(0, 0.5 / np.sqrt(len(self._gains)), (len(self._gains), LANES))
        super().__init__(self._gains * start.astype(np.float32))
        self._mean = np.zeros_like(self.values)

    def step(self, rate: float) -> None:
        gradients = self.gradients * self._gains
        self._mean = _MOMENTUM * self._mean + gradients
        ahead = _MOMENTUM * self._mean + gradients
        squares, axes = np.linalg.eigh(ahead.T @ ahead)
        stride = ahead @ (axes / np.sqrt(np.abs(squares) + 1e-5 * squares[-1] + 1e-12)) @ axes.T
        self.values -= rate * (_MATRIX_RATE * self._gains * stride + _MATRIX_DECAY * self.values)
        self.gradients[:] = 0

    def quantised(self) -> Array:
        """In the order of `transform_two`."""
        return _quantised(self.values, MATRIX_SCALE).reshape(-1, 2, LANES).swapaxes(1, 2).reshape(-1, LANES)
