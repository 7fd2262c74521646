"""Solving many positions at once, on this machine's cores or on a cluster."""

import contextlib
import json
import os
import sqlite3
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

import msgspec

from sheepsearch_kernels.compiler.cache import source_digest
from sheepsearch_kernels.cores import MAX_THREADS

from ..errors import EngineError, InputError, MalformedError
from ..position import Position, rules_of
from ..results import Solution
from ..version import __version__
from .checkpoint_file import BATCH, UNWRITABLE, CheckpointFile
from .questions import solve
from .run import LimitOptions, Limits, check_range, usable_threads

if TYPE_CHECKING:
    from .dask_link import DaskLink

_POLL_SECONDS = 0.05
_ANSWERS = "CREATE TABLE answers (question TEXT PRIMARY KEY, answer TEXT NOT NULL, checksum TEXT NOT NULL)"


class _Answers(CheckpointFile):
    def __init__(self, path: Path) -> None:
        super().__init__(path, BATCH, _ANSWERS)
        self._lock = threading.Lock()

    def _read(self) -> None:
        for *row, checksum in self._database.execute("SELECT * FROM answers"):
            if checksum != self._checksum(row):
                raise sqlite3.DatabaseError("an answer does not match its checksum")

    def get(self, question: str) -> Solution | None:
        with self._lock, self._explained("cannot be read"):
            row = self._database.execute("SELECT answer FROM answers WHERE question = ?", (question,)).fetchone()
        return msgspec.json.decode(row[0], type=Solution) if row else None

    def keep(self, question: str, solution: Solution) -> None:
        row = question, msgspec.json.encode(solution).decode()
        with self._lock, self._explained(UNWRITABLE):
            self._database.execute("INSERT OR REPLACE INTO answers VALUES (?, ?, ?)", (*row, self._checksum(row)))


def _this_build() -> tuple[str, str]:
    return __version__, source_digest()


def solve_on_worker(build: tuple[str, str], position: Position, options: dict[str, Any]) -> Solution | Exception:
    """A fault of the position comes back as a value, so that it is not taken for one of the cluster."""
    if build != _this_build():
        raise MalformedError("it has another build of sheepsearch")
    try:
        return solve(position, **options)
    except (EngineError, InputError) as error:
        return error


class SolveBatch:
    """Solves up to `parallel` positions at once, which share the threads and the memory. Use it in a `with` block.

    A `checkpoint` keeps each answer as it comes. On a `cluster`, each worker thread solves one position.
    """

    def __init__(
        self,
        *,
        parallel: int | None = None,
        margin: bool = False,
        all_moves: bool = False,
        checkpoint: str | os.PathLike[str] | None = None,
        cluster: str | None = None,
        **limits: Unpack[LimitOptions],
    ) -> None:
        self.parallel = parallel = (MAX_THREADS if cluster else 1) if parallel is None else parallel
        check_range("parallel", parallel, 1, MAX_THREADS)
        whole = Limits(**limits)
        own = replace(whole, threads=1)
        if not cluster:
            threads = usable_threads(whole.threads)
            self.parallel = parallel = min(parallel, threads)  # more would only slow each other's clocks
            own = replace(whole, threads=threads // parallel, memory=max(1, whole.memory // parallel))
        self._options: dict[str, Any] = {"margin": margin, "all_moves": all_moves, **vars(own)}
        self._stop = threading.Event()
        self._failure: MalformedError | None = None  # of the checkpoint or the cluster, and so of the whole batch
        with contextlib.ExitStack() as opened:
            self._answers = opened.enter_context(contextlib.closing(_Answers(Path(checkpoint)))) if checkpoint else None
            self._link = opened.enter_context(contextlib.closing(_link_to(cluster))) if cluster else None
            self._pool = ThreadPoolExecutor(parallel, "sheepsearch-batch")
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        """It waits for all answers, but an exception ends the searches."""
        with self._opened:
            try:
                self._pool.shutdown(wait=kind is None, cancel_futures=kind is not None)
            finally:
                self._stop.set()
                self._pool.shutdown(cancel_futures=True)
        if kind is None and self._failure:
            raise self._failure

    def submit(self, position: Position) -> "Future[Solution | None]":
        """The answer is None if the batch ended first. This raises once the checkpoint or the cluster has failed."""
        if self._failure:
            raise self._failure
        return self._pool.submit(self._answer, position)

    def _answer(self, position: Position) -> Solution | None:
        """An answer that a limit cut short is kept only for the same limits."""
        asked = [str(position), rules_of(position), *(self._options[name] for name in ("margin", "all_moves", "depth"))]
        question, limited = json.dumps(asked), json.dumps([*asked, self._options["time"], self._options["nodes"]])
        found: Solution | Exception | None = None
        with self._failing():
            if self._answers and (kept := self._answers.get(question) or self._answers.get(limited)):
                return kept
            found = self._solve_far(self._link, position) if self._link else None
        if not (self._link or self._stop.is_set()):
            found = solve(position, stop=self._stop, **self._options)
        if isinstance(found, Exception):
            raise found
        if not found or self._stop.is_set():
            return None
        with self._failing():
            if self._answers:
                self._answers.keep(question if self._is_whole(found) else limited, found)
        return found

    def _is_whole(self, found: Solution) -> bool:
        verdicts = [found, *(found.candidates or ())]
        lacks_margin = self._options["margin"] and any(each.margin is None for each in verdicts)
        return found.line_complete is True and not lacks_margin and all(each.result != "unknown" for each in verdicts)

    @contextlib.contextmanager
    def _failing(self) -> Iterator[None]:
        try:
            yield
        except MalformedError as error:
            self._failure = self._failure or error
            self._stop.set()

    def _solve_far(self, link: "DaskLink", position: Position) -> Solution | Exception | None:
        from .dask_link import WorkersDiedError

        while link.worker_threads is None:
            link.check()
            if self._stop.wait(_POLL_SECONDS):
                return None
        job = link.submit(solve_on_worker, _this_build(), position, self._options)
        try:
            while wait([job], _POLL_SECONDS).not_done:
                link.check()
                link.tell_of_workers()
                if self._stop.is_set():
                    return None
            return job.result()
        except WorkersDiedError:
            return EngineError("several workers died on this position: if they lack memory, use less")
        finally:
            job.cancel()


def _link_to(address: str) -> "DaskLink":
    try:
        from .dask_link import DaskLink
    except ModuleNotFoundError as error:
        raise MalformedError(f"cluster: {error}") from None
    return DaskLink(address)
