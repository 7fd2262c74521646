"""Training the small networks. Their games are played with no search."""

import argparse
from abc import abstractmethod
from functools import partial
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np

from sheepsearch_kernels.learning.samples import Comparison, Step
from sheepsearch_kernels.lowlevel import records
from sheepsearch_kernels.lowlevel.records import Record

from ..game import Game
from . import gate
from .driver import Course, Samples, Stage, Task, Training, log
from .networks import NetworkStore

_STARTS = 32  # in a generation, each with rules of its own
_STEPS = 3000  # from each start
_MOST_COMPARISONS = 200  # likewise
_KEPT = 6  # generations
_REPEATS = 2  # how often a position is learned from, on average
_POSITIONS_A_BATCH = 512
_COMPARISONS_A_BATCH = 32
_TESTED_BATCHES = 8
_LEAST_SHARE = 0.2  # of the likeliest winner; with less, the game is running into its limit of turns
_RATES = 0.003, 0.0001  # of the first generation and of the last
_GATE_STARTS = 32


class Positions(NamedTuple):
    """Samples for the value network."""

    rows: np.ndarray
    targets: np.ndarray  # each side's share, at the places of all its players
    players: np.ndarray
    sides: np.ndarray


class Comparisons(NamedTuple):
    """Samples for the policy network."""

    rows: np.ndarray
    shares: np.ndarray


Dataset = TypeVar("Dataset", Positions, Comparisons)


class SmallCourse(Course):
    generations = 150
    store: ClassVar[NetworkStore]
    play_games: ClassVar[Any]  # the kernel of self-play. It fills the steps, and returns its number of lessons.

    @abstractmethod
    def fresh_start(self, generator: np.random.Generator) -> Game: ...

    @abstractmethod
    def choose(self, rules: Any, view: Any) -> int:
        """The mover's best choice with no search."""

    def first_weights(self, options: argparse.Namespace) -> np.ndarray:
        return self.store.load(options.start) if options.start else self.store.untrained(np.random.default_rng(0))

    def train(self, training: Training, options: argparse.Namespace) -> None:
        training.run(_Playing(self, training.latest(_Playing.name)), options.generations)


class _Playing(Stage):
    name = "playing"

    def __init__(self, course: SmallCourse, latest: np.ndarray) -> None:
        from . import model  # late, for the other processes need no JAX

        super().__init__(latest)
        self._course = course
        self._learner = model.learner_for(dict(course.store.arrays_of(latest)))
        self._losses = model.losses

    def tasks(self, best: bytes, step: int) -> list[Task]:
        return [partial(_play, self._course, best, [step, start]) for start in range(_STARTS)]

    def joined(self, gathered: list[Samples]) -> Samples:
        return self.restored([np.concatenate(parts) for parts in zip(*(a + b for a, b in gathered), strict=True)])

    def restored(self, arrays: list[np.ndarray]) -> Samples:
        split = len(Positions._fields)
        return [Positions(*arrays[:split]), Comparisons(*arrays[split:])]

    def oldest(self, step: int) -> int:
        return step + 1 - _KEPT

    def learn(self, recent: list[Samples], step: int, steps: int) -> None:
        generator = np.random.default_rng(step)
        tested = _batch(recent[-1], generator, _TESTED_BATCHES)
        log.info("generation %d: value %.4f, policy %.3f", step, *self._losses(self._learner.parameters, tested))
        rate = float(np.interp(step, [1, max(2, steps)], _RATES))
        count = _REPEATS * len(recent[-1][0].rows) // _POSITIONS_A_BATCH
        rates = (rate * min(1.0, 2 * (1 - done / count)) for done in range(count))  # they settle before they play
        self._learner.learn((_batch(recent[generator.integers(len(recent))], generator), each) for each in rates)
        for name, array in self._course.store.arrays_of(self.latest):
            array[:] = self._learner.parameters["values"][name]

    def edge(self, best: np.ndarray, step: int) -> float:
        generator = np.random.default_rng([step, _STARTS])
        challenger, champion = _Player(self._course, self.latest), _Player(self._course, best)
        edges = []
        for _ in range(_GATE_STARTS):
            start = self._course.fresh_start(generator)
            edges.append(gate.edge(start, challenger, [champion] * (_sides(start) - 1), _seed(generator)))
        return float(np.mean(edges))


class _Player(gate.Player):
    def __init__(self, course: SmallCourse, weights: np.ndarray) -> None:
        self._course = course
        self._weights = weights

    def choose(self, game: Game) -> int:
        view = game.view(game.turn.mover)
        return self._course.choose(_rules_with(view, self._weights), view.state)


def _rules_with(game: Game, weights: np.ndarray) -> Record:
    rules = records.copy(game.rules)
    rules["networks"] = weights.ctypes.data
    return rules


def _sides(game: Game) -> int:
    return len({game.side(player) for player in range(game.players)})


def _seed(generator: np.random.Generator) -> int:
    return int(generator.integers(2**62))


def _play(course: SmallCourse, stored: bytes, seed: list[int]) -> Samples:
    generator = np.random.default_rng(seed)
    start, weights = course.fresh_start(generator), course.store.from_bytes(stored)
    steps = np.zeros(_STEPS, Step)
    lessons = np.zeros(_MOST_COMPARISONS, Comparison)
    compared = course.play_games(_rules_with(start, weights), start.state, steps, lessons, _seed(generator))
    has_winner = steps["target"].clip(0, 1).max(axis=1) >= _LEAST_SHARE
    steps = steps[(steps["is_sample"] != 0) & has_winner]
    players = np.full(len(steps), start.players, np.int32)
    sides = np.full(len(steps), _sides(start), np.int32)
    positions = Positions(steps["rows"], steps["target"].astype(np.float32), players, sides)
    return [positions, Comparisons(lessons["rows"][:compared], lessons["shares"][:compared])]


def _batch(samples: Samples, generator: np.random.Generator, size: int = 1) -> tuple[Positions, Comparisons]:
    positions, comparisons = samples
    return (
        _some(positions, size * _POSITIONS_A_BATCH, generator),
        _some(comparisons, size * _COMPARISONS_A_BATCH, generator),
    )


def _some(dataset: Dataset, count: int, generator: np.random.Generator) -> Dataset:
    chosen = generator.integers(len(dataset.rows), size=count)
    return type(dataset)(*(column[chosen] for column in dataset))
