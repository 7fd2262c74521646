"""The two stages of training. Each gathers samples with the weights so far, learns from them, and starts over."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future

import numpy as np

from sheepsearch_kernels.lowlevel.jit import Array

from .. import weights
from . import proofs, selfplay
from .model import Dataset, Model, QuickPolicy, joined, some_of

_PLAYERS = [2] * 30 + [3, 3, 4]  # on the boards of one task
_SIMULATIONS = 80  # for a move, at first
_MORE_SIMULATIONS = 2  # in each generation
_PROBLEMS = 2000  # that one task chooses from
_NODES = 2000  # for the proof of a move. In larger proofs the network orders the moves.
_TASKS = 4  # in the first step; each later one has one more
_KEPT = 0.4  # the share of the steps so far whose samples are still learned from
_REPEATS = 4  # how often a sample is learned from, on average
_RATE = 0.01
_LAST_RATE = 0.002
_TASK_BITS = 20  # of a seed, under the step

log = logging.getLogger("sheepsearch.training")


def _play(stored: bytes, generation: int, seed: int) -> Dataset:
    return selfplay.play(weights.from_bytes(stored), _PLAYERS, _SIMULATIONS + _MORE_SIMULATIONS * generation, seed)


def _prove(stored: bytes, problems: Dataset, seed: int) -> Dataset:
    return proofs.prove(weights.from_bytes(stored), problems, _NODES, seed)


def _improve(model: QuickPolicy, steps: int, submit: Callable[[int, int], Future[Dataset]]) -> Iterator[Dataset]:
    """Learn from each step's tasks while the pool works on the next. Yields the samples that it learned from."""

    def start(step: int) -> list[Future[Dataset]]:
        if step >= steps:
            return []
        return [submit(step, (step << _TASK_BITS) | task) for task in range(_TASKS + step)]

    tasks = start(0)
    recent: list[Dataset] = []
    for step, rate in enumerate(np.linspace(_RATE, _LAST_RATE, steps)):
        fresh = joined([task.result() for task in tasks])
        tasks = start(step + 1)
        kept = 2 + int(_KEPT * step)
        recent = [*recent, fresh][-kept:]
        log.info("step %d, %d samples. Losses beforehand: %s", step + 1, len(fresh.samples), model.test(fresh))
        dataset = joined(recent)
        count = _REPEATS * len(fresh.samples)
        if not tasks:  # the last step goes over all its samples once more
            count += len(dataset.samples)
        model.learn(dataset, count, rate)
        yield dataset


def learn_to_play(model: Model, learned: Array, generations: int, pool: Executor) -> Iterator[Dataset]:
    """Train the network and the quick policy for play. Yields after each generation."""
    for dataset in _improve(model, generations, lambda *task: pool.submit(_play, learned.tobytes(), *task)):
        model.export_network(learned["network"][0])
        learned["playing"] = learned["proving"] = model.quick.quantised()  # until proofs have taught their own
        yield dataset


def learn_to_prove(
    model: QuickPolicy, learned: Array, games: Dataset, rounds: int, pool: Executor
) -> Iterator[Dataset]:
    """Train the quick policy for proofs. Yields after each round."""
    problems = proofs.problems_in(games)

    def submit(step: int, seed: int) -> Future[Dataset]:
        some = some_of(problems, _PROBLEMS, np.random.default_rng(seed))
        return pool.submit(_prove, learned.tobytes(), some, seed)

    for dataset in _improve(model, rounds, submit):
        learned["proving"] = model.quick.quantised()
        yield dataset
