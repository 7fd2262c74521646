"""Reading a proof file from its first line to its last byte. Nothing in it is trusted."""

import gzip
import os
import re
import threading
import time
import zlib
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import BinaryIO

from sheepsearch_kernels.checker.positions import Position
from sheepsearch_kernels.checker.steps import MAX_CHAPTER_BYTES, MAX_LATER
from sheepsearch_kernels.cores import MAX_THREADS, all_cores
from sheepsearch_kernels.lowlevel import jit

from ..errors import MalformedError, quote
from ..results import Progress, Verification
from .chapters import Chapter, bytes_for
from .claims import Claim
from .rules import ProofError, Table

SAME = "same"

_MAX_FILE = 10**12  # bytes
_MAX_HEADING = 100_000
_MAX_LINE = 100
_CHAPTER = re.compile(r"chapter ([0-9]{1,9}) ([0-9]{1,9}) ([0-9]{1,9})")
_SMALL_CHAPTER = 10_000  # bytes, up to which another thread would not pay
_HELD_BYTES = 1000  # of a position that waits for its chapter, or of a table that has been proved; at most
_REPORT_SECONDS = 0.25
_MAX_MEMORY = 1 << 16


def verify(
    path: str | os.PathLike[str],
    *,
    memory: int = 256,
    threads: int | None = None,
    plain: bool = False,
    progress: Callable[[Progress], None] | None = None,
    stop: threading.Event | None = None,
) -> Verification:
    """Check a proof that `solve` wrote. Any other file is not `valid`, and the `error` says where and why.

    `memory` is in MiB. `plain` runs the checker with no compiler, which is far slower.
    """
    for name, value, most in (
        ("memory", memory, _MAX_MEMORY),
        ("threads", 1 if threads is None else threads, MAX_THREADS),
    ):
        if not (isinstance(value, int) and 1 <= value <= most):
            raise MalformedError(f"{name} must be a whole number from 1 to {most}, not {value!r}")
    check = _Check(memory << 20, min(threads or MAX_THREADS, all_cores()), plain, progress, stop)
    error = None
    try:
        with Path(path).open("rb") as file, check.pool:
            check.read(file)
    except ProofError as fault:
        error = f"{path}: {check.place()}{fault}"
    except (gzip.BadGzipFile, zlib.error, EOFError):
        error = f"{path}: {check.place()}the file is damaged or cut short"
    except OSError as fault:
        error = f"cannot read {quote(str(path))}: {fault.strerror}"
    claim = vars(check.claim) if check.claim else {}
    return Verification(valid=not error, error=error, nodes=check.nodes, seconds=check.seconds, **claim)


class _Check:
    def __init__(
        self,
        most_bytes: int,
        threads: int,
        is_plain: bool,
        progress: Callable[[Progress], None] | None,
        stop: threading.Event | None,
    ) -> None:
        self._most_bytes, self._threads, self._is_plain = most_bytes, threads, is_plain
        self._progress, self._stop = progress, stop
        self._started = time.perf_counter() - jit.compiling.seconds
        self._next_report = _REPORT_SECONDS
        self.pool = ThreadPoolExecutor(threads)
        self.claim: Claim | None = None
        self.nodes = 0
        self._goal = ""
        self._moves: list[str] = []
        self._chapter = 0  # the number of the one in hand, under those moves
        self._proved: set[str] = set()  # the keys of tables with no stacks

    @property
    def seconds(self) -> float:
        return time.perf_counter() - jit.compiling.seconds - self._started

    def place(self) -> str:
        moves = f"after {' '.join(self._moves)}" if self._moves else ""
        parts = [self._goal, moves, f"chapter {self._chapter}" if self._chapter else ""]
        return "".join(f"{part}, " for part in parts if part)

    def read(self, file: BinaryIO) -> None:
        self._file, self._size = file, os.fstat(file.fileno()).st_size
        if self._size > _MAX_FILE:
            raise ProofError(f"it is past the limit of {_MAX_FILE:,} bytes")
        self.claim = Claim.read(file.readline(_MAX_HEADING).decode("latin-1"))
        table = Table.read(self.claim.position)
        if not table.moves():
            raise ProofError("the player whose turn it is has no move")
        self._body = gzip.GzipFile(fileobj=file)
        for prover, least_score in self.claim.goals(table.turn):
            self._goal = f"in the strategy for {'AB'[prover]}"
            self._proved.clear()
            self._check_table(table, prover, least_score)
        self._goal = ""
        if self._body.read(1):
            raise ProofError("the file goes on after its proof is complete")

    def _line(self) -> str:
        self._report()
        line = self._body.readline(_MAX_LINE)
        if not line.endswith(b"\n"):
            raise ProofError("the proof ends too soon" if len(line) < _MAX_LINE else "a line is too long")
        return line[:-1].decode("latin-1")

    def _check_table(self, table: Table, prover: int, least_score: int) -> None:
        """That the prover can force this score."""
        if table.has_only_slides:
            self._check_chapters(table, table.position(prover, least_score))
            return
        self.nodes += 1
        moves = table.moves()
        if not moves:
            self._check_table(table.passed(), prover, least_score)
            return
        line = self._line()
        key = None if table.stacks else table.key()
        if line == SAME and key in self._proved:
            return
        if table.turn == prover and line not in moves:
            raise ProofError(f"{quote(line)} is not a legal move")
        for number, move in enumerate([line] if table.turn == prover else moves):
            if (self._line() if number else line) != move:
                raise ProofError(f"the move {move} is not answered")
            self._moves.append(move)
            self._check_table(moves[move].least_image(), prover, least_score)
            self._moves.pop()
        if key:
            self._proved.add(key)
            self._need(0)

    def _check_chapters(self, table: Table, first: Position) -> None:
        """Each position that a chapter leaves joins the queue. Chapters run side by side, as memory allows."""
        pasture = table.pasture()
        queue = deque([first])
        running = deque[tuple[int, int, Chapter, Future[Sequence[Position]]]]()  # each with its number and its bytes

        def finish_one() -> None:
            self._chapter, _, chapter, outcome = running.popleft()
            while wait([outcome], _REPORT_SECONDS).not_done:
                self._report(chapter.work["nodes"])
            self.nodes += int(chapter.work["nodes"])
            queue.extend(outcome.result())

        number = 0
        while queue or running:
            if not queue or len(running) == self._threads:
                finish_one()
                continue
            self._chapter = number = number + 1
            length, kept, later = self._chapter_sizes()
            size = bytes_for(length, kept, later)
            while running and not self._has_room(size + sum(each[1] for each in running) + _HELD_BYTES * len(queue)):
                finish_one()
            self._chapter = number
            self._need(size + _HELD_BYTES * len(queue))
            chapter = Chapter(table, queue.popleft(), self._body.read(length), kept, later)
            if length <= _SMALL_CHAPTER and not running:
                queue.extend(chapter.check(pasture, self._is_plain))
                self.nodes += int(chapter.work["nodes"])
            else:
                chapter.prepare(pasture, self._is_plain)
                running.append((number, size, chapter, self.pool.submit(chapter.check, pasture, self._is_plain)))
        self._chapter = 0

    def _chapter_sizes(self) -> tuple[int, int, int]:
        found = _CHAPTER.fullmatch(line := self._line())
        if not found:
            raise ProofError(f"{quote(line)} does not start a chapter")
        length, kept, later = map(int, found.groups())
        if length > MAX_CHAPTER_BYTES or kept > length or later > MAX_LATER:
            raise ProofError(f"it is past the limits of {MAX_CHAPTER_BYTES:,} bytes and {MAX_LATER:,} later positions")
        return length, kept, later

    def _has_room(self, size: int) -> bool:
        return size + _HELD_BYTES * len(self._proved) <= self._most_bytes

    def _need(self, size: int) -> None:
        if not self._has_room(size):
            raise ProofError(f"checking it takes more than {self._most_bytes >> 20} MiB: give it more --memory")

    def _report(self, more_nodes: int = 0) -> None:
        if self._stop and self._stop.is_set():
            raise ProofError("the check was stopped")
        if self._progress and self._size and self.seconds >= self._next_report:  # a pipe has no size
            self._next_report = self.seconds + _REPORT_SECONDS
            share = min(1.0, self._file.tell() / self._size)
            note = f"{share:.0%} of the file read"
            self._progress(Progress(self.nodes + int(more_nodes), self.seconds, note=note, share_done=share))
