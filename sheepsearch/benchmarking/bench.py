"""Timing the engine on fixed work."""

import threading
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from sheepsearch_kernels.contract import MAX_MOVES
from sheepsearch_kernels.cores import all_cores
from sheepsearch_kernels.lowlevel import jit
from sheepsearch_kernels.search.perft import playouts

from .. import registry
from ..engine.questions import best
from ..engine.run import Limits, Run, check_range, usable_threads
from ..position import Position, game_of, parse
from ..results import Benchmark, Speed, Speeds
from ..version import __version__
from .machine import describe_machine
from .saved import FORMAT
from .timing import LEAST_REPEATS, time_tasks
from .workload import Task, Workload, workload_of

_MOST_REPEATS = 1000


def play_randomly(position: Position, count: int, threads: int = 1) -> tuple[int, float]:
    """Play `count` random games on each thread. Returns the moves made and the seconds taken."""
    game, run = game_of(position), Run(Limits(threads=threads))
    arguments = [
        (game.rules, game.state, np.empty(MAX_MOVES, np.uint32), count, counters) for counters in run.all_counters()
    ]

    def play(thread: int) -> None:
        arguments[thread][-1]["nodes"] = playouts(*arguments[thread])

    jit.prepare(playouts, *arguments[0])
    run.together([partial(play, thread) for thread in range(run.threads)])
    return run.nodes, run.seconds


def benchmark(
    games: Sequence[str] = (),
    *,
    threads: int | None = None,
    repeats: int = 15,
    progress: Callable[[int, int], None] | None = None,
    stop: threading.Event | None = None,
) -> Benchmark:
    """Time each kernel of these games, or of all if none is named. With no `threads`, it uses one and then all.

    `progress` gets the number of repeats that are done, and of all. Setting `stop` gives the speeds so far.
    """
    check_range("repeats", repeats, LEAST_REPEATS, _MOST_REPEATS)
    most_threads = usable_threads(Limits(threads=threads).threads)
    thread_counts = [most_threads] if threads else sorted({1, most_threads})
    names = [games] if isinstance(games, str) else games or registry.NAMES
    workloads = {game: workload_of(game) for game in names}
    tasks = [task for workload in workloads.values() for task in workload.tasks]
    timed = time_tasks(tasks, thread_counts, repeats, progress, stop)
    results = tuple(_speeds_of(game, workload, timed) for game, workload in workloads.items())
    return Benchmark(FORMAT, __version__, describe_machine(), results, sum(result.nodes for result in results))


def bench(game: str, *, threads: int = 1) -> Speeds:
    """One game's part of a `benchmark`."""
    return benchmark([game], threads=all_cores() if threads is None else threads).games[0]


def _speeds_of(game: str, workload: Workload, timed: dict[Task, list[Speed]]) -> Speeds:
    on_fewest_threads = {task.name: timed[task][0].per_second for task in workload.tasks}
    signature = best(parse(workload.position), searcher="alphabeta", depth=workload.signature_depth, threads=1)
    return Speeds(
        game=game,
        moves_per_second=on_fewest_threads[workload.tasks[0].name],
        playouts_per_second=on_fewest_threads["random games"],
        alphabeta_nodes_per_second=on_fewest_threads["alphabeta"],
        mcts_simulations_per_second=on_fewest_threads["mcts"],
        nodes=signature.nodes,
        speeds=tuple(speed for task in workload.tasks for speed in timed[task]),
    )
