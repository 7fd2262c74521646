"""A proof's finished jobs, in a checkpoint."""

import contextlib
import logging
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from sheepsearch.engine.checkpoint_file import FORMAT_VERSION, UNWRITABLE, CheckpointFile, Row
from sheepsearch.errors import ContradictionError

from .chapters import Chapter
from .jobs import Outcome
from .outcomes import Outcomes, Tested

_JOBS = (
    "CREATE TABLE jobs (position TEXT NOT NULL, target INTEGER NOT NULL, score INTEGER, move TEXT,"
    " nodes INTEGER NOT NULL, seconds REAL NOT NULL, checksum TEXT NOT NULL)"
)
_CHAPTERS = "CREATE TABLE IF NOT EXISTS chapters (key TEXT PRIMARY KEY, steps BLOB, kept INTEGER, later BLOB, checksum)"
# The jobs whose checksums have been checked. SQLite keeps them in a temporary file, so they take no memory.
_KNOWN = (
    "CREATE TEMPORARY TABLE known (position, target, score, move, nodes, seconds, is_doubted)",
    "CREATE INDEX temp.by_position ON known (position)",
)
_KNOW = "INSERT INTO known VALUES (?, ?, ?, ?, ?, ?, ?)"
_COLUMNS = "position, target, score, move, nodes, seconds"


class Checkpoint(CheckpointFile, Outcomes):
    def __init__(self, path: Path, position: str) -> None:
        self._has_doubts = False
        super().__init__(path, position, _JOBS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        with contextlib.closing(self):
            if isinstance(error, ContradictionError):
                self._doubt_all()

    def keep(self, position: str, target: int, outcome: Outcome) -> None:
        row = (position, target, *outcome)
        checksum = self._checksum(row)
        with self._explained(UNWRITABLE):
            if self._version != FORMAT_VERSION:
                self._database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
                self._version = FORMAT_VERSION
            self._database.execute("INSERT INTO jobs VALUES (?, ?, ?, ?, ?, ?, ?)", (*row, checksum))
            self._database.execute(_KNOW, (*row, False))

    def of(self, position: str) -> Sequence[Tested]:
        return self._rows(position, is_doubted=False)

    def doubted(self, position: str) -> Sequence[Tested]:
        return self._rows(position, is_doubted=True) if self._has_doubts else ()

    def chapter(self, key: str) -> Chapter | None:
        """A damaged one is written again."""
        with self._explained("cannot be read"):
            if not self._database.execute("SELECT * FROM sqlite_master WHERE name = 'chapters'").fetchall():
                return None
            row = self._database.execute("SELECT * FROM chapters WHERE key = ?", (key,)).fetchone()
        return Chapter(*row[1:-1]) if row and row[-1] == self._checksum(row[:-1]) else None

    def keep_chapter(self, key: str, chapter: Chapter) -> None:
        row = key, chapter.steps, chapter.kept, chapter.later
        with self._explained(UNWRITABLE):
            self._database.execute(_CHAPTERS)
            checksum = self._checksum(row)
            self._database.execute("INSERT OR REPLACE INTO chapters VALUES (?, ?, ?, ?, ?)", (*row, checksum))

    def _doubt_all(self) -> None:
        """For the next run, after a contradiction. Any of the bounds may be the false one."""
        self._database.create_function("untrusted", -1, lambda *row: self._checksum(row, is_trusted=False))
        with self._explained("holds a false bound, so it must not be used again; and it cannot be written"):
            self._database.execute(f"UPDATE jobs SET checksum = untrusted({_COLUMNS})")

    def _rows(self, position: str, is_doubted: bool) -> list[Tested]:
        query = f"SELECT {_COLUMNS} FROM known WHERE position = ? AND is_doubted = ? ORDER BY rowid"
        with self._explained("cannot be read"):
            rows = self._database.execute(query, (position, is_doubted))
            return [(target, Outcome(*outcome)) for _, target, *outcome in rows]

    def _read(self) -> None:
        for statement in _KNOWN:
            self._database.execute(statement)
        for *row, checksum in self._database.execute(f"SELECT {_COLUMNS}, checksum FROM jobs ORDER BY rowid"):
            self._learn(row, checksum)
        is_proved_again = any(outcome.score is not None for _, outcome in self.of(self._position))
        if self._has_doubts and not is_proved_again:
            logging.getLogger("sheepsearch.solve").warning(
                "The checkpoint %s holds results from a solver that had a fault. "
                "They guide the search, but the position is being proved again.",
                self._path,
            )

    def _learn(self, row: Row, checksum: str) -> None:
        is_trusted = checksum == self._checksum(row)
        if not is_trusted and checksum != self._checksum(row, is_trusted=False):
            raise sqlite3.DatabaseError("a job does not match its checksum")
        _, _, score, *_ = row
        is_doubted = score is not None and not is_trusted  # a plan claims nothing
        self._has_doubts |= is_doubted
        self._database.execute(_KNOW, (*row, is_doubted))
