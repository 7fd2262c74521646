"""A proof's jobs on the workers of a Dask cluster. Dask gives a lost worker's jobs to another."""

import functools
import hashlib
import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

from sheepsearch.engine.dask_link import DaskLink, WorkersDiedError
from sheepsearch.engine.run import Describe, Limits, Run
from sheepsearch.errors import MalformedError, quote
from sheepsearch.position import game_of, parse
from sheepsearch.verifying.rules import Table
from sheepsearch.version import __version__
from sheepsearch_kernels.compiler.cache import source_digest

from .. import weights
from ..game import BattleSheep
from . import planning
from .chapters import Chapter, Order, write_chapters
from .jobs import Outcome, Solver, name_of
from .proof import Node, Proof

_POLL_SECONDS = 0.05
_JOBS_A_THREAD = 2  # one runs and one waits, so that no worker idles while its answer travels
_DIGEST_LENGTH = 12

_log = logging.getLogger("sheepsearch.cluster")
_worker = threading.local()


@functools.cache
def this_build() -> str:
    """What every machine must share. Two checkouts can differ and still have the same version number."""
    kernels = source_digest()[:_DIGEST_LENGTH]
    network = hashlib.sha256(weights.STORE.shipped.read_bytes()).hexdigest()[:_DIGEST_LENGTH]
    return f"{__version__} (kernels {kernels}, weights {network})"


def _on_worker(build: str, position: str, root_player: int, memory: int) -> tuple[Solver, BattleSheep]:
    """Each of a worker's threads keeps a table of its own from job to job."""
    if build != this_build():
        raise MalformedError(f"it has sheepsearch {this_build()}, not {build}")
    if getattr(_worker, "settings", None) != (root_player, memory):
        _worker.solver = Solver(Run(Limits(threads=1, memory=memory)), root_player)
        _worker.settings = (root_player, memory)
    game = game_of(parse(position))
    assert isinstance(game, BattleSheep)
    return _worker.solver, game


def write_chapter(build: str, position: str, root_player: int, memory: int, table: Table, order: Order) -> Chapter:
    written = write_chapters(*_on_worker(build, position, root_player, memory), table, [order])
    assert written, "a worker has no limits"
    return written[0]


def work(
    build: str, position: str, root_player: int, target: int, pooled: str | None, budget: int, memory: int
) -> Outcome:
    solver, game = _on_worker(build, position, root_player, memory)
    outcome = planning.run_job(solver, planning.Task(game, target, pooled), budget)
    assert outcome, "a worker has no limits"
    return outcome


class Cluster:
    """`solver` is this machine's. It takes over the jobs that Dask gives up on."""

    def __init__(self, address: str, solver: Solver) -> None:
        self._solver = solver
        self._run = solver.run
        self._link = DaskLink(address)

    def close(self) -> None:
        self._link.close()

    def connect(self) -> None:
        """Wait until the scheduler answers or a limit runs out."""
        while self._link.worker_threads is None:
            self._link.check()
            if self._run.is_spent():
                _log.warning("The search ended before a Dask scheduler answered at %s.", quote(self._link.address))
                return
            self._run.report(lambda: {"note": "waiting for the scheduler"})
            time.sleep(_POLL_SECONDS)

    def prove(self, tree: Proof, describe: Callable[[], dict[str, Any]]) -> None:
        """Run jobs until the proof is done or a limit runs out."""
        running: dict[Node, Future[Outcome]] = {}
        try:
            while tree.root.score is None and not self._run.is_spent():
                self._link.check()
                self._hand_out(tree, running)
                wait(running.values(), _POLL_SECONDS, FIRST_COMPLETED)
                self._collect(tree, running)
                self._report(describe)
        finally:
            for job in running.values():
                job.cancel()

    @property
    def room(self) -> int:
        """For jobs. Even with no workers some go out, for an adaptive cluster starts workers only when it has work."""
        return _JOBS_A_THREAD * (self._link.worker_threads or 1)

    def write_chapters(
        self, solver: Solver, game: BattleSheep, table: Table, orders: Sequence[Order], describe: Describe
    ) -> list[Chapter] | None:
        """Like the function of this name, but on the workers."""
        shared = this_build(), name_of(game), solver.root_player, self._run.limits.memory, table
        running = [self._link.submit(write_chapter, *shared, order) for order in orders]
        try:
            while wait(running, _POLL_SECONDS).not_done:
                self._link.check()
                self._report(describe)
                if self._run.is_spent():
                    return None
        finally:
            for job in running:
                job.cancel()
        chapters = []
        for order, job in zip(orders, running, strict=True):
            has_died = isinstance(job.exception(), WorkersDiedError)
            written = write_chapters(solver, game, table, [order], describe) if has_died else [job.result()]
            if written is None:
                return None
            chapters += written
        return chapters

    def _hand_out(self, tree: Proof, running: dict[Node, Future[Outcome]]) -> None:
        while len(running) < self.room and not self._run.is_spent():
            node = next((job for job in tree.jobs() if job not in running), None)
            if node is None:
                return
            if not tree.resume(node):
                game, target, pooled = tree.task(node)
                task = name_of(game), tree.root_player, target, pooled, planning.JOB_NODES, self._run.limits.memory
                running[node] = self._link.submit(work, this_build(), *task)

    def _collect(self, tree: Proof, running: dict[Node, Future[Outcome]]) -> None:
        for node, job in list(running.items()):
            if job.done() and tree.is_needed(node):
                del running[node]
                try:
                    outcome = job.result()
                except WorkersDiedError:
                    self._take_over(tree, node)
                else:
                    self._run.credit(outcome.nodes)
                    tree.finish(node, outcome)
        for node in list(running):
            if not tree.is_needed(node):
                running.pop(node).cancel()

    def _take_over(self, tree: Proof, node: Node) -> None:
        """Sending the job out again could go on for ever, and it is small enough to run here."""
        _log.warning("Several workers died on one job, so it runs on this machine. If they lack memory, use less.")
        if outcome := planning.run_job(self._solver, tree.task(node), planning.JOB_NODES):
            tree.finish(node, outcome)

    def _report(self, describe: Callable[[], dict[str, Any]]) -> None:
        self._link.tell_of_workers()
        self._run.report(describe if self._link.worker_threads else lambda: {"note": "waiting for a worker"})
