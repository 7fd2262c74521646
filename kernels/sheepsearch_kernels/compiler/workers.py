"""Compiling units on the other cores.

A worker is a Python process that compiles each unit that it is sent into the cache. Nothing depends on it: if the
unit is not in the cache afterwards, the caller compiles it. A worker ends once it has been idle for a while.
"""

import atexit
import contextlib
import faulthandler
import gc
import importlib
import math
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterable
from subprocess import DEVNULL, PIPE
from typing import Any, NamedTuple

from numba.core.registry import cpu_target

from ..cores import all_cores
from . import cache
from .backend import OBJECT_FILES
from .frontend import BITCODE
from .store import Store
from .units import Unit

most_workers = 3  # more would wait for the linker, and each takes about 150 MB
_IDLE_SECONDS = 10
_JOBS_IN_HAND = 3  # so that a worker need not wait while we compile one ourselves
_OBJECTS_A_COLLECTION = 200_000
_PACKAGE_NAME = __name__.partition(".")[0]
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class _Job(NamedTuple):
    unit: Unit
    is_object: bool  # else it is for the front end

    @property
    def store(self) -> Store[Any]:
        return OBJECT_FILES if self.is_object else BITCODE

    def run(self) -> None:
        self.store.get(self.unit)

    def is_done(self) -> bool:
        return self.store.has(self.unit)


class _Worker:
    """It writes a byte when it is first ready, and one for each job that it has finished.

    A thread waits on each of its pipes, since Windows cannot poll them.
    """

    def __init__(self) -> None:
        command = [sys.executable, "-c", _START, *map(str, sys.path)]
        self.process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, bufsize=0)
        self.is_ready = False
        self.in_hand: deque[_Job] = deque()
        self._unsent: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        try:
            for work in (self._write, self._read):
                threading.Thread(target=work, name="sheepsearch-compiler", daemon=True).start()
        except RuntimeError:
            self.end()
            raise

    def send(self, job: _Job) -> None:
        modules = [name for name in list(sys.modules) if name.startswith(_PACKAGE_NAME)]  # they supply the hooks
        self.in_hand.append(job)
        _ever_sent.add(job)
        self._unsent.put(pickle.dumps((modules, job)))

    def _write(self) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError), self.process.stdin as pipe:  # `_read` will find that it has died
            while message := self._unsent.get():
                pipe.write(message)

    def _read(self) -> None:
        assert self.process.stdout
        with self.process.stdout as pipe:
            while pipe.read(1):
                _answers.put((self, True))
        self.end()
        _answers.put((self, False))

    def end(self) -> None:
        self._unsent.put(b"")
        self.process.kill()
        self.process.wait()


_workers: list[_Worker] = []
_answers: queue.SimpleQueue[tuple[_Worker, bool]] = queue.SimpleQueue()  # False if the worker has ended
_ever_sent: set[_Job] = set()  # none is sent twice, in case the workers cannot write to the cache


def start() -> None:
    """Have a worker for each spare core. One takes about a second to get ready."""
    _collect(wait=False)
    with contextlib.suppress(OSError, RuntimeError):  # the machine has no process or thread to spare
        while len(_workers) < min(all_cores() - 1, most_workers):
            _workers.append(_Worker())


def compile_all(units: Iterable[Unit], kernel: str) -> list[Unit]:
    """Compile these units and all that they call. Returns them all, in an order that does not depend on the workers."""
    found = set(units)
    unfinished = [_Job(unit, is_object=False) for unit in found]
    while unfinished:
        callees = set(BITCODE.get(_finish_one(unfinished)).callees) - found
        found |= callees
        unfinished += [_Job(unit, is_object=False) for unit in callees]
        cache.log.debug("compiling %s: %d of %d functions", kernel, len(found) - len(unfinished), len(found))
    cache.log.debug("compiling %s: making machine code", kernel)
    return sorted(found, key=lambda unit: unit.symbol)


def start_objects(units: Iterable[Unit]) -> None:
    """Give the workers these object files to make, while we make the kernel's own."""
    _collect(wait=False)
    jobs = [job for job in (_Job(unit, is_object=True) for unit in units) if not job.is_done()]
    _share_out(jobs, math.ceil(len(jobs) / max(1, len(_workers))))


def finish_objects(units: Iterable[Unit]) -> None:
    unfinished = [_Job(unit, is_object=True) for unit in units]
    while unfinished:
        _finish_one(unfinished)


def _finish_one(unfinished: list[_Job]) -> Unit:
    """Take a job off the list: one that is done already, or else one that the workers leave to us."""
    while (job := _choose(unfinished)) is None:
        _collect(wait=True)
    job.run()
    unfinished.remove(job)
    return job.unit


def _choose(unfinished: list[_Job]) -> _Job | None:
    """None if the workers are in the middle of all of them."""
    _collect(wait=False)
    taken = {job for worker in _workers for job in worker.in_hand}
    free = [job for job in unfinished if job not in taken]
    if done := next((job for job in free if job.is_done()), None):
        return done
    if free:
        _share_out(free[1:], _JOBS_IN_HAND)
        return free[0]
    # Take back one that a worker has yet to start. When it gets there, it will find it in the cache.
    queued = [job for worker in _workers for job in list(worker.in_hand)[1:] if job in unfinished]
    return queued[-1] if queued else None


def _share_out(jobs: list[_Job], most_in_hand: int) -> None:
    spare = [job for job in jobs if cache.is_ours(job.unit.helper) and job not in _ever_sent]
    for worker in _workers:
        while spare and worker.is_ready and len(worker.in_hand) < most_in_hand:
            worker.send(spare.pop())


def _collect(wait: bool) -> None:
    """Take all the answers that have come. With `wait`, take at least one."""
    while _workers and (wait or not _answers.empty()):
        worker, is_alive = _answers.get()
        if not is_alive:
            _workers[:] = [each for each in _workers if each is not worker]  # Ctrl-C may have kept it off the list
        elif worker.is_ready:
            worker.in_hand.popleft()
        worker.is_ready = True
        wait = False


def collect_less_often() -> None:
    """For a process that only compiles, which makes many objects and little garbage."""
    gc.set_threshold(_OBJECTS_A_COLLECTION)


def serve() -> None:
    """The worker's side. It ends when its input does, or when it has waited too long."""
    global most_workers
    most_workers = 0
    collect_less_often()
    cpu_target.target_context.refresh()
    while True:
        os.write(sys.stdout.fileno(), b".")
        faulthandler.dump_traceback_later(_IDLE_SECONDS, exit=True)  # an alarm that every platform has
        modules, job = pickle.load(sys.stdin.buffer)
        faulthandler.cancel_dump_traceback_later()
        for name in modules:
            importlib.import_module(name)
        job.run()


@atexit.register
def _end_workers() -> None:
    for worker in _workers:
        worker.end()


def _forget_workers() -> None:
    """They are the parent's."""
    global _answers
    _workers.clear()
    _answers = queue.SimpleQueue()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_workers)
