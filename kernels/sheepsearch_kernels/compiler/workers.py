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
import selectors
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Iterable
from subprocess import DEVNULL, PIPE

from numba.core.registry import cpu_target

from ..cores import all_cores
from . import cache
from .frontend import cached, compiled
from .units import Unit

most_workers = 3  # more would wait for the linker, and each takes about 150 MB
_IDLE_SECONDS = 10
_UNITS_IN_HAND = 3  # so that a worker need not wait while we compile one ourselves
_OBJECTS_A_COLLECTION = 200_000
_PACKAGE_NAME = __name__.partition(".")[0]
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class _Worker:
    """It writes a byte when it is first ready, and one for each unit that it has finished."""

    def __init__(self) -> None:
        command = [sys.executable, "-c", _START, *map(str, sys.path)]
        self.process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, bufsize=0)
        self.is_ready = False
        self.is_alive = True
        self.in_hand: deque[Unit] = deque()

    def fileno(self) -> int:
        assert self.process.stdout
        return self.process.stdout.fileno()

    def send(self, unit: Unit) -> None:
        assert self.process.stdin
        modules = [name for name in list(sys.modules) if name.startswith(_PACKAGE_NAME)]  # they supply the hooks
        self.in_hand.append(unit)
        with contextlib.suppress(OSError):  # `collect` will find that it has died
            self.process.stdin.write(pickle.dumps((modules, unit)))

    def collect(self) -> None:
        """Read one answer, which must have come. If it has died, it has nothing in hand any more."""
        if not os.read(self.fileno(), 1):
            self.end()
        elif self.is_ready:
            self.in_hand.popleft()
        self.is_ready = self.is_alive

    def end(self) -> None:
        self.is_alive = False
        self.in_hand.clear()
        with contextlib.suppress(OSError), self.process:
            self.process.kill()


_workers: list[_Worker] = []
_ever_sent: set[Unit] = set()  # none is sent twice, in case the workers cannot write to the cache


def start() -> None:
    """Have a worker for each spare core. One takes about a second to get ready. Windows cannot poll their pipes."""
    _collect(wait=False)
    with contextlib.suppress(OSError):  # the machine has no process to spare
        while os.name == "posix" and len(_workers) < min(all_cores() - 1, most_workers):
            _workers.append(_Worker())


def compile_all(units: Iterable[Unit], kernel: str) -> list[Unit]:
    """Compile these units and all that they call. Returns them all, in an order that does not depend on the workers."""
    found = set(units)
    unfinished = list(found)
    while unfinished:
        _collect(wait=False)
        unit = _next_for_us(unfinished)
        if unit is None:
            _collect(wait=True)
            continue
        callees = set(compiled(unit).callees) - found
        found |= callees
        unfinished.remove(unit)
        unfinished += callees
        cache.log.debug("compiling %s: %d of %d functions", kernel, len(found) - len(unfinished), len(found))
    cache.log.debug("compiling %s: making machine code", kernel)
    return sorted(found, key=lambda unit: unit.symbol)


def _next_for_us(unfinished: list[Unit]) -> Unit | None:
    """One that is compiled already, or else one that is left once the workers have had their share."""
    taken = {unit for worker in _workers for unit in worker.in_hand}
    free = [unit for unit in unfinished if unit not in taken]
    for unit in free:
        if cached(unit):
            return unit
    spare = [unit for unit in free[1:] if cache.is_ours(*unit) and unit not in _ever_sent]
    for worker in _workers:
        while spare and worker.is_ready and len(worker.in_hand) < _UNITS_IN_HAND:
            _ever_sent.add(spare[-1])
            worker.send(spare.pop())
    return free[0] if free else None


def _collect(wait: bool) -> None:
    """Take all the answers that have come. With `wait`, take at least one."""
    while _workers:
        with selectors.DefaultSelector() as selector:
            for worker in _workers:
                selector.register(worker, selectors.EVENT_READ, worker)
            answered = selector.select(None if wait else 0)
        if not answered:
            return
        for key, _ in answered:
            key.data.collect()
        _workers[:] = [worker for worker in _workers if worker.is_alive]
        wait = False


def collect_less_often() -> None:
    """For a process that only compiles, which makes many objects and little garbage."""
    gc.set_threshold(_OBJECTS_A_COLLECTION)


def serve() -> None:
    """The worker's side. It ends when its input does, or by the alarm."""
    global most_workers
    most_workers = 0
    collect_less_often()
    cpu_target.target_context.refresh()
    while True:
        os.write(sys.stdout.fileno(), b".")
        signal.alarm(_IDLE_SECONDS)
        modules, unit = pickle.load(sys.stdin.buffer)
        signal.alarm(0)
        for name in modules:
            importlib.import_module(name)
        compiled(unit)


@atexit.register
def _end_workers() -> None:
    for worker in _workers:
        worker.end()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_workers.clear)
