"""Proofs of positions from self-play, as samples for the solver's order of moves."""

import numpy as np

from sheepsearch_kernels.battle_sheep.rules.moves import HEX_SCORE
from sheepsearch_kernels.battle_sheep.training import proofs
from sheepsearch_kernels.battle_sheep.training.samples import SAMPLE
from sheepsearch_kernels.lowlevel import jit
from sheepsearch_kernels.lowlevel.jit import Array

from .dataset import Dataset

_SAMPLES = 25  # for a problem, on average at most
_MARGINS = 0.25  # the share of the proofs that are about the margin; the others are about the result
_OFFSETS = [-HEX_SCORE // 2, HEX_SCORE // 2] * 4 + [-2, -1, 2, 3]  # from the final lead: for hexes alone, or flocks
_FREE_HEXES = 12  # the fewest


def problems_in(games: Dataset) -> Dataset:
    """Of games for two players, the positions with only slides left, and not too few."""
    states = games.samples["state"]
    is_open = states["own"][:, :2].all(axis=1) & (np.bitwise_count(states["free"]) >= _FREE_HEXES)
    return Dataset(games.boards, games.samples[is_open])


def prove(learned: Array, problems: Dataset, limit: int, seed: int) -> Dataset:
    """No move is searched for more than `limit` nodes. Spoils the boards."""
    generator = np.random.default_rng(seed)
    prover = jit.new(proofs.PROVER)
    prover["counters"]["random"] = seed
    problems.boards["weights"] = learned.ctypes.data
    entries = np.zeros(limit, np.uint64)
    samples = np.zeros(_SAMPLES * len(problems.samples), SAMPLE)
    for problem in problems.samples:
        board = problems.boards[problem["board"]]
        first = prover["samples"]
        score = generator.integers(2)  # a draw or a win
        if generator.random() < _MARGINS:
            lead = problem["leads"][problem["state"]["turn"]]
            score = HEX_SCORE * round(float(lead)) + generator.choice(_OFFSETS)
        proofs.walk(board, problem["state"], int(score), limit, prover, entries, samples)
        samples["board"][first : prover["samples"]] = problem["board"]
    return Dataset(problems.boards, samples[: prover["samples"]])
