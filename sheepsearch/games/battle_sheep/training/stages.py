"""The two stages of training. Each gathers samples with the weights so far, learns from them, and starts over."""

import logging
from collections.abc import Iterator
from concurrent.futures import Executor

import numpy as np

from sheepsearch_kernels.battle_sheep import policy, value
from sheepsearch_kernels.jit import Array

from .. import weights
from .model import Model, Packed, pack
from .proofs import Problem, problems_of, sample_proof
from .selfplay import SelfPlay

_PLAYERS = (2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 2, 2, 2, 3, 2, 4)  # of each game in turn
_GAMES_A_TASK = 80
_PROOFS_A_TASK = 100

log = logging.getLogger("sheepsearch.training")


def _copy(stored: bytes) -> Array:
    network = weights.blank()
    network.view(np.uint8)[:] = np.frombuffer(stored, np.uint8)
    return network


def _play(stored: bytes, simulations: int, seed: int) -> tuple[Packed, Packed, list[Problem]]:
    games, problems = SelfPlay(_copy(stored), simulations, seed), []
    for number in range(_GAMES_A_TASK):
        problems += problems_of(games.play(_PLAYERS[number % len(_PLAYERS)]))
    return pack(games.values), pack(games.plays), problems


def _prove(stored: bytes, problems: list[Problem], seed: int) -> Packed:
    network, generator = _copy(stored), np.random.default_rng(seed)
    return pack([sample for problem in problems for sample in sample_proof(problem, network, generator)])


def learn_to_play(network: Array, generations: int, pool: Executor) -> Iterator[list[Problem]]:
    """Train the value and the playing policy. Yields each generation's endgames."""
    generator = np.random.default_rng(0)
    judge, player = (
        Model(value.TABLES, False, value.SCALE, generator),
        Model(policy.TABLES, True, policy.SCALE, generator),
    )
    for generation in range(1, generations + 1):
        seeds = generator.integers(2**63, size=5 * generation).tolist()
        tasks = [pool.submit(_play, network.tobytes(), 100 + 20 * generation, seed) for seed in seeds]
        values, plays, problems = zip(*(task.result() for task in tasks), strict=True)
        losses = judge.learn(values), player.learn(plays)
        network["value"], network["playing"] = judge.quantised(), player.quantised()
        network["proving"] = network["playing"]  # until it has learned its own
        log.info(
            "generation %d, %d games: value loss %.4f, policy loss %.4f",
            generation,
            len(seeds) * _GAMES_A_TASK,
            *losses,
        )
        yield [problem for some in problems for problem in some]


def learn_to_prove(network: Array, problems: list[Problem], rounds: int, pool: Executor) -> Iterator[None]:
    """Train the proving policy. Yields after each round."""
    generator = np.random.default_rng(0)
    prover = Model(policy.TABLES, True, policy.SCALE, generator)
    for number in range(1, rounds + 1):
        picks = generator.integers(len(problems), size=(4 * number, _PROOFS_A_TASK)).tolist()
        tasks = [pool.submit(_prove, network.tobytes(), [problems[pick] for pick in some], some[0]) for some in picks]
        samples = [task.result() for task in tasks]
        loss = prover.learn(samples)
        network["proving"] = prover.quantised()
        log.info("round %d, %d proof nodes: loss %.4f", number, sum(len(each[1]) for each in samples), loss)
        yield
