"""Running the perft kernel: the top of the tree is split into jobs that the threads take in turn."""

from collections import deque
from functools import partial

import numpy as np

from sheepsearch_kernels.contract import MAX_MOVES
from sheepsearch_kernels.lowlevel import jit
from sheepsearch_kernels.search import perft
from sheepsearch_kernels.search.counters import Counters

from ..game import Game
from ..results import Perft
from .run import Run

_JOBS_A_THREAD = 16
_LEAST_JOB_DEPTH = 2

Job = tuple[str, Game, int]  # the first move that leads to it, a position, and the depth left


def count(game: Game, run: Run, depth: int, divide: bool, bulk: bool) -> Perft:
    all_counters = run.all_counters()
    buffers = [np.empty((depth + 1) * MAX_MOVES, np.uint32) for _ in all_counters]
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
            counters["nodes"] += done[-1][1]

    tasks = [partial(work, counters, moves) for counters, moves in zip(all_counters, buffers, strict=True)]
    run.together(tasks, lambda: {"note": f"{len(done)} of {len(jobs)} branches"})
    for move, leaves in done:
        counts[move] = counts.get(move, 0) + leaves
    by_move = counts if depth else {}
    return Perft(sum(counts.values()), run.seconds, by_move if divide else None, not run.interrupted)


def _split(job: Job) -> list[Job]:
    first_move, game, depth = job
    return [(first_move or move, game.after(code), depth - 1) for move, code in game.moves.items()]
