"""The stages of training: learning to play, learning to prove, and fitting the calibration."""

from functools import partial
from typing import ClassVar

import numpy as np

from sheepsearch.learning.driver import Samples, Stage, Task, Training, log
from sheepsearch_kernels.battle_sheep.network.forward import PLAYER_COUNTS
from sheepsearch_kernels.battle_sheep.training import lessons
from sheepsearch_kernels.battle_sheep.training.samples import SAMPLES, Batch

from . import calibration, model, tasks
from .dataset import Packer, joined, realigned
from .fitting import Fit
from .parameters import export, export_network, export_proof_policy, network_values, proof_policy_values, values_in

_TASKS = 2  # in the first step
_MORE_TASKS = 0.5  # in each later one
_KEPT = 0.4  # the share of the steps so far whose samples are still learned from
_TRUST = 0.75  # in what came later in a game
_BLIND_STEPS = 2  # are played with the first weights, whose estimates may mean nothing
_PROBLEMS, _PROBLEM_BOARDS = 500, 100  # of one task
_TASK_BITS = 20  # of a seed, under the step


class _Stage(Stage):
    repeats: ClassVar[int]  # how often a sample is learned from, on average
    rates: ClassVar[tuple[float, float]]  # of the first step and of the last

    def seeds(self, step: int) -> list[int]:
        return [(step << _TASK_BITS) | task for task in range(_TASKS + int(_MORE_TASKS * (step - 1)))]

    def joined(self, gathered: list[Samples]) -> Samples:
        return [joined(list(parts)) for parts in zip(*gathered, strict=True)]

    def restored(self, arrays: list[np.ndarray]) -> Samples:
        return [realigned(*pair) for pair in zip(arrays[::2], arrays[1::2], strict=True)]

    def oldest(self, step: int) -> int:
        return step - 1 - int(_KEPT * step)

    def teach(self, fit: Fit, recent: list[Samples], step: int, steps: int) -> None:
        fresh, datasets = recent[-1], self.joined(recent)
        for dataset in fresh:
            losses = ", ".join(f"{name} {loss:.3f}" for name, loss in fit.test(dataset).items())
            log.info(
                "%s %d, %d players, %d samples: %s", self.name, step, dataset.players, len(dataset.samples), losses
            )
        count = self.repeats * len(fresh[0].samples)
        if step == steps:  # the last step goes over all its samples once more
            count += len(datasets[0].samples)
        rate = float(np.interp(step, [1, max(2, steps)], self.rates))
        fit.learn(datasets, 1 + count // SAMPLES, rate, np.random.default_rng(step))


class Playing(_Stage):
    """The network and the quick policy for play. There is a dataset for each number of players."""

    name = "playing"
    repeats = 5
    rates = 0.004, 0.001

    def __init__(self, latest: np.ndarray) -> None:
        super().__init__(latest)
        self._fit = Fit(values_in(latest[0], int(latest["network"]["depth"][0])), model.all_losses)

    def tasks(self, best: bytes, step: int) -> list[Task]:
        trust = 1.0 if step <= _BLIND_STEPS else _TRUST
        return [partial(tasks.play, best, count, trust, seed) for seed in self.seeds(step) for count in PLAYER_COUNTS]

    def joined(self, gathered: list[Samples]) -> Samples:
        datasets = [dataset for samples in gathered for dataset in samples]
        return [joined([each for each in datasets if each.players == players]) for players in PLAYER_COUNTS]

    def learn(self, recent: list[Samples], step: int, steps: int) -> None:
        self.teach(self._fit, recent, step, steps)
        export(self._fit.values, self.latest[0])

    def edge(self, best: np.ndarray, step: int) -> float | None:
        if step == 1:  # the start may lack outputs
            return None
        return float(np.mean([tasks.challenge(self.latest, best, players, step) for players in PLAYER_COUNTS]))


class Proving(_Stage):
    """The quick policy and the network for proofs, which have a dataset each. They cannot change a result."""

    name = "proving"
    repeats = 2
    rates = 0.002, 0.0004

    def __init__(self, latest: np.ndarray) -> None:
        super().__init__(latest)
        own = latest[0]["proving"]["network"]
        start = own if own["rows"].any() else latest[0]["network"]
        values = network_values(start, int(start["depth"]), player_counts=1)
        self._network = Fit(values, model.proof_network_losses, Packer(lessons.pack_for_network, Batch))
        for_policy = Packer(lessons.pack_for_policy, lessons.QuickBatch)
        self._policy = Fit(proof_policy_values(latest[0]), model.proof_policy_losses, for_policy)
        self._export()

    def tasks(self, best: bytes, step: int) -> list[Task]:
        return [partial(tasks.prove, best, _PROBLEM_BOARDS, _PROBLEMS, _TRUST, seed) for seed in self.seeds(step)]

    def learn(self, recent: list[Samples], step: int, steps: int) -> None:
        for place, fit in enumerate((self._policy, self._network)):
            self.teach(fit, [[samples[place]] for samples in recent], step, steps)
        self._export()

    def edge(self, best: np.ndarray, step: int) -> None:
        return None

    def _export(self) -> None:
        export_proof_policy(self._policy.values, self.latest[0])
        export_network(self._network.values, self.latest[0]["proving"]["network"])


def calibrate(training: Training, effort: int) -> None:
    """`effort` is the number of tasks for each number of players."""
    best = training.best
    for index, players in enumerate(PLAYER_COUNTS):
        started = [training.pool.submit(tasks.forecast, best.tobytes(), players, seed) for seed in range(effort)]
        sharpness = calibration.fitted_sharpness(np.concatenate([task.result() for task in started]))
        log.info("with %d players, the sharpness of the chances is %.2f", players, sharpness)
        best["sharpness"][0, index] = sharpness
    training.keep(best)
