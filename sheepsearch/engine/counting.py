"""Running the perft kernel: the top of the tree is split into jobs that the threads take in turn."""

from collections import deque
from functools import partial

import numpy as np

from sheepsearch_kernels.contract import MAX_MOVES
from sheepsearch_kernels.lowlevel import jit, records
from sheepsearch_kernels.search import perft
from sheepsearch_kernels.search.counters import Counters

from ..game import Game
from ..results import Perft
from .run import Run

_JOBS_A_THREAD = 16
_LEAST_JOB_DEPTH = 2
_FEW_LEAVES = 10_000
_MOST_QUICK_DEPTH = 3  # a deeper tree can take long without reaching a leaf, and must stay interruptible

Job = tuple[str, Game, int]  # the first move that leads to it, a position, and the depth left


def count(game: Game, run: Run, depth: int, divide: bool, bulk: bool) -> Perft:
    buffers = [np.empty((depth + 1) * MAX_MOVES, np.uint32) for _ in range(run.threads)]
    is_shallow = depth <= _MOST_QUICK_DEPTH and not divide
    if is_shallow and (leaves := _count_if_few(game, buffers[0], depth, bulk)) is not None:
        return Perft(leaves, run.seconds, None, True)
    all_counters = run.all_counters()
    jobs: deque[Job] = deque([("", game, depth)])
    if divide and depth:
        jobs = deque(_split(jobs[0]))
    counts = {move: 0 for move, _, _ in jobs}
    # One at a time, the largest first: a position may have thousands of moves, and each job is made in Python.
    while run.threads > 1 and 0 < len(jobs) < _JOBS_A_THREAD * run.threads and jobs[0][2] > _LEAST_JOB_DEPTH:
        jobs.extend(_split(jobs.popleft()))
    for start in {start.state.dtype: start for _, start, _ in jobs}.values():
        jit.prepare(perft.perft, start.rules, start.state, buffers[0], depth, bulk, all_counters[0])

    waiting, done = deque(jobs), list[tuple[str, int]]()

    def work(counters: Counters, moves: np.ndarray) -> None:
        while not counters["stop"]:
            try:
                move, start, left = waiting.popleft()
            except IndexError:
                return
            done.append((move, perft.perft(start.rules, start.state, moves, left, bulk, counters)))

    tasks = [partial(work, counters, moves) for counters, moves in zip(all_counters, buffers, strict=True)]
    run.together(tasks, lambda: {"note": f"{len(done)} of {len(jobs)} branches"})
    for move, leaves in done:
        counts[move] = counts.get(move, 0) + leaves
    by_move = counts if depth else {}
    return Perft(sum(counts.values()), run.seconds, by_move if divide else None, not run.interrupted)


def _count_if_few(game: Game, moves: np.ndarray, depth: int, bulk: bool) -> int | None:
    """On the calling thread, for starting another takes about as long."""
    counters = records.new(Counters)
    counters["node_limit"] = _FEW_LEAVES
    jit.prepare(perft.perft, game.rules, game.state, moves, depth, bulk, counters)
    leaves = perft.perft(game.rules, game.state, moves, depth, bulk, counters)
    is_whole = depth <= _LEAST_JOB_DEPTH or not counters["stop"]  # the kernel cannot stop within its last two plies
    return leaves if is_whole else None


def _split(job: Job) -> list[Job]:
    first_move, game, depth = job
    return [(first_move or move, game.after(code), depth - 1) for move, code in game.moves.items()]
