"""The network's vector instructions, beside NumPy."""

import numpy as np

from sheepsearch_kernels.lowlevel import jit
from sheepsearch_kernels.lowlevel.memory import address
from sheepsearch_kernels.lowlevel.vector import LANES, load_row, positive_lanes, store_row, times, transform

WIDTH = 8


@jit.kernel
def scale(rows, factor):
    lanes = load_row(address(rows), 0)
    store_row(address(rows), 1, times(lanes, factor))
    return positive_lanes(lanes)


@jit.kernel
def multiply(matrix, inputs, rows):
    first, second = transform(address(matrix), address(inputs), WIDTH, 2)
    store_row(address(rows), 0, first)
    store_row(address(rows), 1, second)
    store_row(address(rows), 2, transform(address(matrix), address(inputs), WIDTH, 1)[0])


def test_lanes_are_scaled_with_rounding():
    generator = np.random.default_rng(0)
    for factor in [0, 1, 2**14, 2**15 - 1, *generator.integers(2**15, size=20)]:
        rows = generator.integers(-(2**15), 2**15, (2, LANES), np.int16)
        rows[0, :4] = -(2**15), 2**15 - 1, 0, 1
        positive = scale(rows, np.int16(factor))
        assert rows[1].tolist() == np.floor(rows[0] * (factor / 2**15) + 0.5).tolist()
        assert positive == sum(1 << lane for lane in range(LANES) if rows[0, lane] > 0)


def test_lanes_from_a_matrix_are_rounded_and_saturate():
    generator = np.random.default_rng(0)
    matrix = generator.integers(-8000, 8000, (WIDTH, LANES), np.int16)
    inputs = generator.integers(2**15, size=(2, WIDTH), dtype=np.int16)
    rows = np.zeros((3, LANES), np.int16)
    multiply(matrix.reshape(-1, 2, LANES).swapaxes(1, 2).copy(), inputs, rows)
    expected = np.floor(inputs.astype(float) @ matrix / 4096 + 0.5).clip(-(2**15), 2**15 - 1)
    assert rows.tolist() == expected[[0, 1, 0]].tolist()
