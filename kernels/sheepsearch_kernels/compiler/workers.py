"""Compiling units on the other cores.

A worker is a Python process that compiles each unit that it is sent into the cache. Nothing depends on it: if the
unit is not in the cache afterwards, the caller compiles it. A worker ends once it has been idle for a while.
"""

import atexit
import contextlib
import gc
import importlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterable
from subprocess import DEVNULL, PIPE
from typing import NamedTuple

from numba.core.registry import cpu_target

from ..cores import all_cores
from . import cache
from .frontend import cached, compiled
from .units import Unit

most_workers = 3  # more would wait for the linker, and each takes about 150 MB
_IDLE_SECONDS = 10
_JOBS_IN_HAND = 3  # the thread that feeds a worker gets the GIL only now and then
_OBJECTS_A_COLLECTION = 200_000
_PACKAGE_NAME = __name__.partition(".")[0]
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class _Job(NamedTuple):
    unit: Unit
    finished: "queue.SimpleQueue[Unit]"


_waiting: queue.SimpleQueue[_Job] = queue.SimpleQueue()
_processes: list[subprocess.Popen[bytes]] = []


def compile_all(units: Iterable[Unit], kernel: str) -> list[Unit]:
    """Compile these units and all that they call. Returns them all, in an order that does not depend on the workers."""
    finished: queue.SimpleQueue[Unit] = queue.SimpleQueue()
    found: set[Unit] = set()

    def add(callees: Iterable[Unit]) -> None:
        for unit in set(callees) - found:
            found.add(unit)
            if cached(unit) or not cache.is_ours(*unit):
                finished.put(unit)
            else:
                _waiting.put(_Job(unit, finished))

    add(units)
    done = 0
    while done < len(found):
        while finished.empty() and (job := _next_job(is_idle=False)):
            _hand_back(job)
        add(compiled(finished.get()).callees)
        done += 1
        cache.log.debug("compiling %s: %d of %d functions", kernel, done, len(found))
    cache.log.debug("compiling %s: making machine code", kernel)
    return sorted(found, key=lambda unit: unit.symbol)


def _next_job(is_idle: bool) -> _Job | None:
    """One who is idle waits a while for it."""
    try:
        return _waiting.get(block=is_idle, timeout=_IDLE_SECONDS)
    except queue.Empty:
        return None


def _hand_back(job: _Job) -> None:
    """Its owner compiles it, on finding that nobody has."""
    job.finished.put(job.unit)


def start() -> None:
    """Have a worker for each spare core. One takes about a second to get ready."""
    _processes[:] = [process for process in _processes if process.poll() is None]
    while len(_processes) < min(all_cores() - 1, most_workers):
        command = [sys.executable, "-c", _START, *map(str, sys.path)]
        try:
            process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
            _processes.append(process)
            threading.Thread(target=_feed, args=(process,), daemon=True).start()
        except (OSError, RuntimeError):  # the machine has no process or thread to spare
            return


def _feed(process: subprocess.Popen[bytes]) -> None:
    """Hand jobs to one worker. It answers each with a byte, and sends one more when it is first ready."""
    assert process.stdin and process.stdout
    sent: deque[_Job] = deque()
    with contextlib.suppress(OSError), process:
        try:
            is_alive = process.stdout.read(1)
            while is_alive:
                while len(sent) < _JOBS_IN_HAND and (job := _next_job(is_idle=not sent)):
                    sent.append(job)
                    # A game's hooks are known once its modules are imported.
                    modules = [name for name in list(sys.modules) if name.startswith(_PACKAGE_NAME)]
                    process.stdin.write(pickle.dumps((modules, job.unit)))
                if not sent:
                    return
                process.stdin.flush()
                is_alive = process.stdout.read(1)
                _hand_back(sent.popleft())
        finally:
            for job in sent:
                _hand_back(job)


def collect_less_often() -> None:
    """For a process that only compiles, which makes many objects and little garbage."""
    gc.set_threshold(_OBJECTS_A_COLLECTION)


def serve() -> None:
    """The worker's side. It ends when its input does."""
    global most_workers
    most_workers = 0
    collect_less_often()
    cpu_target.target_context.refresh()
    while True:
        os.write(sys.stdout.fileno(), b".")
        modules, unit = pickle.load(sys.stdin.buffer)
        for name in modules:
            importlib.import_module(name)
        compiled(unit)


@atexit.register
def _end_workers() -> None:
    for process in _processes:
        process.kill()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_processes.clear)
