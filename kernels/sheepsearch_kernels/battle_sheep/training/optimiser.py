"""The parts of training that NumPy is slow at, in `float32` rows of LANES numbers."""

import numpy as np

from sheepsearch_kernels.lowlevel.jit import Array, kernel
from sheepsearch_kernels.lowlevel.memory import address, advance
from sheepsearch_kernels.lowlevel.vector import LANES, add_floats

_FIRST_DECAY = 0.9
_SECOND_DECAY = 0.995
_EPSILON = 1e-4
_TINY = 1e-12  # keeps an unused weight's moments from decaying into the slow, denormal numbers


@kernel
def add_rows(target: Array, target_rows: Array, source: Array, source_rows: Array) -> None:
    """`target[target_rows] += source[source_rows]`, where a row may come up many times."""
    for index in range(len(target_rows)):
        add_floats(
            advance(address(target), LANES * target_rows[index]), advance(address(source), LANES * source_rows[index])
        )


@kernel
def adam(parameters: Array, gradients: Array, means: Array, squares: Array, shrink: Array, rate: float) -> None:
    """One step of AdamW, with a weight decay for each row."""
    for row in range(len(parameters)):
        kept = np.float32(1 - rate * shrink[row])
        first = row * LANES
        value = advance(address(parameters), first)
        gradient = advance(address(gradients), first)
        mean = advance(address(means), first)
        square = advance(address(squares), first)
        for lane in range(LANES):
            mean[lane] += np.float32(1 - _FIRST_DECAY) * (gradient[lane] + np.float32(_TINY) - mean[lane])
            square[lane] += np.float32(1 - _SECOND_DECAY) * (gradient[lane] ** 2 + np.float32(_TINY) - square[lane])
            stride = mean[lane] / (np.sqrt(square[lane]) + np.float32(_EPSILON))
            value[lane] = kept * value[lane] - np.float32(rate) * stride
