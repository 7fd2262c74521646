"""Proofs of positions from self-play, as lessons for the solver's quick policy and its network."""

import numpy as np

from sheepsearch_kernels.battle_sheep.rules.board import MAX_HEXES, Board
from sheepsearch_kernels.battle_sheep.rules.moves import HEX_SCORE, State
from sheepsearch_kernels.battle_sheep.solver import root
from sheepsearch_kernels.battle_sheep.solver.census import Census
from sheepsearch_kernels.battle_sheep.solver.job import ALL_PRUNINGS
from sheepsearch_kernels.battle_sheep.solver.transposition import BUCKET_WORDS
from sheepsearch_kernels.battle_sheep.training import proofs
from sheepsearch_kernels.battle_sheep.training.proofs import Lesson
from sheepsearch_kernels.lowlevel import records
from sheepsearch_kernels.lowlevel.records import Record

from .dataset import Dataset

_FREE_HEXES = range(16, 31)  # of a problem
_MARGINS = 0.5  # the share of the proofs that are about the expected score, which makes any game a close one
_OFFSETS = [-HEX_SCORE // 2, HEX_SCORE // 2, -HEX_SCORE, HEX_SCORE, -2, -1, -1, 0, 0, 1, 1, 2, 2, 3]  # from that score
_NODES_A_BUCKET = 16
# A search has far more small nodes than large ones. So all the nodes near its root are kept, and fewer further down.
_NEAR_ROOT = 3  # moves
_THINNING = 1.5  # for each further move
_CHEAP_NODES = 20  # a larger proof is less likely to have its moves measured, for that takes longer
_LEAST_FOR_POLICY = 4  # free hexes
_LEAST_FOR_NETWORK = 15
_MOST_A_PROBLEM = 600  # lessons of each kind, for those of one problem are much alike


def problems_in(games: Dataset) -> Dataset:
    """Of games for two players, the positions with only slides left, and neither too few nor too many."""
    states = games.samples["state"]
    is_open = states["own"][:, :2].all(axis=1) & np.isin(np.bitwise_count(states["free"]), _FREE_HEXES)
    return Dataset(games.boards, games.samples[is_open])


def prove(learned: np.ndarray, problems: Dataset, limit: int, seed: int) -> list[Dataset]:
    """The lessons for the quick policy, and those for the network. Spoils the boards.

    No problem is searched for more than `limit` nodes.
    """
    generator = np.random.default_rng(seed)
    census = np.zeros(1, Census)
    prover = records.new(proofs.Prover)
    prover["counters"]["random"] = census["random"] = seed
    prover["job"]["prunings"] = ALL_PRUNINGS
    prover["job"]["census"] = census.ctypes.data
    problems.boards["weights"] = learned.ctypes.data
    entries = np.zeros(BUCKET_WORDS * (1 + limit // _NODES_A_BUCKET), np.uint64)
    for_policy, for_network = [], []
    for problem in problems.samples:
        board = problems.boards[problem["board"]]
        below = int(problem["state"]["free"]).bit_count() - _NEAR_ROOT - np.arange(MAX_HEXES + 1)
        census["rates"] = _THINNING ** -below.clip(min=0).astype(float)
        _search(board, problem["state"].copy(), _target_for(problem, generator), limit, prover, entries)
        met = _take_lessons(census[0], problem["board"])
        is_kept = generator.random(len(met)) < (1 + met["specimen"]["nodes"] / _CHEAP_NODES) ** -0.7
        for_policy.append(_some_of(met[is_kept], _LEAST_FOR_POLICY, generator))
        census["rates"] = 0
        proofs.teach(board, for_policy[-1], prover, entries)
        measured = _take_lessons(census[0], problem["board"])
        for_network += [_some_of(each, _LEAST_FOR_NETWORK, generator) for each in (met, measured)]
    return [Dataset(problems.boards, np.concatenate(lessons)) for lessons in (for_policy, for_network)]


def _target_for(problem: Record, generator: np.random.Generator) -> int:
    if generator.random() >= _MARGINS:
        return int(generator.integers(2))  # a draw or a win
    mover = problem["state"]["turn"]
    expected = HEX_SCORE * round(float(problem["leads"][mover])) + round(float(problem["flock_leads"][mover]))
    return expected + int(generator.choice(_OFFSETS))


def _search(board: Board, state: State, target: int, limit: int, prover: Record, entries: np.ndarray) -> None:
    job, counters = prover["job"], prover["counters"]
    job["buckets"], job["root_player"] = len(entries) // BUCKET_WORDS, state["turn"]
    counters["nodes"], counters["stop"], counters["node_limit"] = 0, 0, limit
    entries[:] = 0
    root.attempt_two_player(board, state, job, counters, entries, target)


def _take_lessons(census: Record, board: int) -> np.ndarray:
    lessons = np.zeros(census["kept"], Lesson)
    lessons["specimen"], lessons["board"] = census["specimens"][: len(lessons)], board
    census["kept"] = 0
    return lessons


def _some_of(lessons: np.ndarray, least_free: int, generator: np.random.Generator) -> np.ndarray:
    (large,) = np.nonzero(np.bitwise_count(lessons["specimen"]["free"]) >= least_free)
    return lessons[generator.permutation(large)[:_MOST_A_PROBLEM]]
