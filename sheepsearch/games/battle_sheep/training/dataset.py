"""Samples with their boards, and batches of them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from sheepsearch_kernels.battle_sheep.rules.board import Board
from sheepsearch_kernels.battle_sheep.training.proofs import Lesson
from sheepsearch_kernels.battle_sheep.training.samples import SAMPLES, Batch, Sample, pack
from sheepsearch_kernels.lowlevel import records
from sheepsearch_kernels.lowlevel.records import Record

Columns = dict[str, np.ndarray]  # the fields of a batch


class Packer(NamedTuple):
    """A kernel that packs samples, and the layout of its batches."""

    pack: Callable[..., int]
    layout: type[Record]


FOR_PLAY = Packer(pack, Batch)


class Dataset(NamedTuple):
    """All its boards are for one number of players."""

    boards: np.ndarray
    samples: np.ndarray

    @property
    def players(self) -> int:
        return int(self.boards["players"][0])


def realigned(boards: np.ndarray, samples: np.ndarray) -> Dataset:
    """Of arrays from a file. A file forgets that records were aligned, and kernels would take them for other types."""
    return Dataset(boards.view(Board), samples.view(Lesson if samples.dtype == Lesson else Sample))


def some_of(dataset: Dataset, count: int, generator: np.random.Generator) -> Dataset:
    """With only the boards that they need."""
    samples = dataset.samples[generator.integers(len(dataset.samples), size=count)]
    boards, samples["board"] = np.unique(samples["board"], return_inverse=True)
    return Dataset(dataset.boards[boards], samples)


def joined(parts: list[Dataset]) -> Dataset:
    boards, samples = map(np.concatenate, zip(*parts, strict=True))
    firsts = np.cumsum([0, *(len(part.boards) for part in parts[:-1])])
    samples["board"] += np.repeat(firsts, [len(part.samples) for part in parts])
    return Dataset(boards, samples)


def packed(dataset: Dataset, picks: np.ndarray, packer: Packer = FOR_PLAY) -> tuple[Columns, int]:
    """A batch of the first picks that fit, and their number."""
    batch = records.new(packer.layout)
    count = packer.pack(*dataset, picks, batch)
    return {name: batch[name] for name in packer.layout.dtype.names or ()}, count


def batches(dataset: Dataset, generator: np.random.Generator, packer: Packer) -> Iterator[Columns]:
    """Without end. Each sample comes once before any comes again."""
    order = np.zeros(0, np.int64)
    while True:
        if len(order) < SAMPLES:
            order = np.concatenate([order, generator.permutation(len(dataset.samples))])
        batch, count = packed(dataset, order[:SAMPLES], packer)
        order = order[count:]
        yield batch
