"""The vector instructions, beside NumPy."""

import numpy as np

from sheepsearch_kernels.lowlevel import jit, words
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


@jit.kernel
def ask_words(rows, choice, bits):
    first = words.load_words(address(rows[0]))
    words.store_words(address(rows[1]), words.including(first, choice, bits))
    words.store_words(address(rows[2]), words.keeping(first, choice, bits))
    words.store_words(address(rows[3]), words.no_words())
    return words.meeting(first, bits), words.union(first, choice)


def test_eight_words_at_once():
    generator = np.random.default_rng(0)
    for choice in [0, 255, -2, *generator.integers(256, size=30).tolist()]:
        rows = np.bitwise_and.reduce(generator.integers(2**64, size=(3, 5, words.WORDS), dtype=np.uint64))
        first, bits = rows[0].copy(), rows[4, 0]
        is_chosen = (choice >> np.arange(words.WORDS)) & 1 == 1
        meeting, union = ask_words(rows, choice, bits)
        assert meeting == sum(1 << index for index, word in enumerate(first) if word & bits)
        assert union == np.bitwise_or.reduce(first[is_chosen])
        assert rows[1].tolist() == np.where(is_chosen, first | bits, first).tolist()
        assert rows[2].tolist() == ((first & bits) * is_chosen).tolist()
        assert not rows[3].any()
