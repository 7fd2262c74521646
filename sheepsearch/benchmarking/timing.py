"""Timing tasks on a machine whose own pace changes.

Other programs and other virtual machines can halve a speed for seconds at a time. Three things guard against that.
The tasks take turns, so a slow spell touches a few repeats of each. Only the fastest repeats count, because noise
never speeds a task up. And some work that is not ours runs between the tasks, to show how fast the machine was.
"""

import random
import statistics
import threading
import time
import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sheepsearch_kernels.compiler.units import digest

from ..engine.run import Limits, Run
from ..results import Speed
from .workload import Task

LEAST_REPEATS = 2  # a spread needs two
_KEPT_SHARE = 1 / 3  # of the repeats
_REFERENCE_TEXT = bytes(random.Random(0).choices(range(16), k=60_000))  # takes about 2 ms to compress


class _Repeat(NamedTuple):
    per_second: float
    reference_seconds: float


def time_tasks(
    tasks: Sequence[Task],
    thread_counts: Sequence[int],
    repeats: int,
    progress: Callable[[int, int], None] | None = None,
    stop: threading.Event | None = None,
) -> dict[Task, list[Speed]]:
    """Each task's speed on each number of threads. `stop` counts once there are enough repeats for a spread."""
    timed: dict[tuple[Task, int], list[_Repeat]] = {(task, threads): [] for threads in thread_counts for task in tasks}
    for task, threads in timed:
        task.run(threads)  # the first run compiles, and fills the processor's caches
    for done in range(repeats):
        if progress:
            progress(done, repeats)
        for (task, threads), own in timed.items():
            if done >= LEAST_REPEATS and stop and stop.is_set():
                break
            own.append(_repeat(task, threads))
    return {task: [_speed(task, threads, timed[task, threads]) for threads in thread_counts] for task in tasks}


def _repeat(task: Task, threads: int) -> _Repeat:
    before = _time_reference(threads)
    count, seconds = task.run(threads)
    return _Repeat(count / seconds, (before + _time_reference(threads)) / 2)


def _time_reference(threads: int) -> float:
    """Compressing releases the GIL, and like our kernels it is integer code with many branches."""
    seconds = []

    def compress() -> None:
        started = time.perf_counter()
        zlib.compress(_REFERENCE_TEXT)
        seconds.append(time.perf_counter() - started)

    Run(Limits(threads=threads)).together([compress] * threads)
    return statistics.mean(seconds)


def _speed(task: Task, threads: int, repeats: list[_Repeat]) -> Speed:
    ranked = sorted(repeats, reverse=True)
    kept = ranked[: max(LEAST_REPEATS, round(_KEPT_SHARE * len(ranked)))]
    speeds = [repeat.per_second for repeat in kept]
    mean = statistics.mean(speeds)
    return Speed(
        kernel=task.name,
        threads=threads,
        unit=task.unit,
        per_second=mean,
        spread=statistics.stdev(speeds) / mean,
        slowest=ranked[-1].per_second,
        fastest=ranked[0].per_second,
        repeats=len(ranked),
        reference_seconds=statistics.median(repeat.reference_seconds for repeat in kept),
        work=digest(task),
    )
