"""Backpropagation for the three operations that the networks are made of."""

from collections.abc import Callable

import numpy as np

from sheepsearch_kernels.battle_sheep.training.optimiser import add_rows
from sheepsearch_kernels.lowlevel.jit import Array
from sheepsearch_kernels.lowlevel.vector import LANES


class Rows:
    """Rows of LANES numbers, and the gradient of the loss for each."""

    def __init__(self, values: Array) -> None:
        self.values = values
        self.gradients = np.zeros_like(values)


class Tape:
    def __init__(self) -> None:
        self._undo: list[Callable[[], object]] = []

    def sums(self, source: Rows, pairs: Array, count: int) -> Rows:
        """`count` rows. Each pair names one of them, and a row of the source to add to it."""
        total = Rows(np.zeros((count, LANES), np.float32))
        add_rows(total.values, pairs[0], source.values, pairs[1])
        self._undo.append(lambda: add_rows(source.gradients, pairs[1], total.gradients, pairs[0]))
        return total

    def times(self, source: Rows, matrix: Rows) -> Rows:
        """As many rows in turn as the matrix takes, times the matrix."""
        inputs = source.values.reshape(-1, len(matrix.values))
        product = Rows(inputs @ matrix.values)

        def undo() -> None:
            matrix.gradients += inputs.T @ product.gradients
            source.gradients += (product.gradients @ matrix.values.T).reshape(-1, LANES)

        self._undo.append(undo)
        return product

    def rectified(self, *terms: Rows) -> Rows:
        """The sum, where it is positive."""
        total = Rows(np.maximum(sum((term.values for term in terms[1:]), terms[0].values), 0))

        def undo() -> None:
            total.gradients *= total.values > 0
            for term in terms:
                term.gradients += total.gradients

        self._undo.append(undo)
        return total

    def rewind(self) -> None:
        """Carry the gradients of the outputs back to the weights."""
        while self._undo:
            self._undo.pop()()
