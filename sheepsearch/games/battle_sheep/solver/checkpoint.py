"""A proof's finished jobs, in an SQLite file. Each is committed as it ends. docs/solver.md gives the format."""

import contextlib
import hashlib
import logging
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

from sheepsearch.errors import ContradictionError, IllegalError, MalformedError

from .chapters import Chapter
from .jobs import Outcome
from .outcomes import Outcomes, Tested

FORMAT_VERSION = 2
LOCK_SECONDS = 5.0  # how long to wait for another program to let go of the file

_LOCKED = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL)
_OUT_OF_REACH = (
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_READONLY,
)
_CHECKSUM_DIGITS = 16
_PRIMARY_CODE = 0xFF  # the part of an SQLite error code that gives its kind
_DAMAGED = "is damaged, or is no checkpoint"
_APPLICATION_ID = int.from_bytes(b"shep")
_SCHEMA = (
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
    "CREATE TABLE proof (position TEXT NOT NULL)",
    "CREATE TABLE jobs (position TEXT NOT NULL, target INTEGER NOT NULL, score INTEGER, move TEXT,"
    " nodes INTEGER NOT NULL, seconds REAL NOT NULL, checksum TEXT NOT NULL)",
)
_CHAPTERS = "CREATE TABLE IF NOT EXISTS chapters (key TEXT PRIMARY KEY, steps BLOB, kept INTEGER, later BLOB, checksum)"
# The jobs whose checksums have been checked. SQLite keeps them in a temporary file, so they take no memory.
_KNOWN = (
    "CREATE TEMPORARY TABLE known (position, target, score, move, nodes, seconds, is_doubted)",
    "CREATE INDEX temp.by_position ON known (position)",
)
_KNOW = "INSERT INTO known VALUES (?, ?, ?, ?, ?, ?, ?)"
_COLUMNS = "position, target, score, move, nodes, seconds"
# A row's checksum starts with this if its bound can be trusted. In format 1 none does, for its solver had a fault.
_TRUSTED = "trusted"

Row = Sequence[object]


class Checkpoint(Outcomes):
    def __init__(self, path: Path, position: str) -> None:
        self._path = path
        self._position = position
        self._version = FORMAT_VERSION
        self._has_doubts = False
        with self._explained("cannot be opened"):
            self._database = sqlite3.connect(path, timeout=LOCK_SECONDS, isolation_level=None)
        try:
            if not path.exists() or self._is_empty():
                self._create()
            self._read()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        with contextlib.closing(self):
            if isinstance(error, ContradictionError):
                self._doubt_all()

    def close(self) -> None:
        self._database.close()

    def keep(self, position: str, target: int, outcome: Outcome) -> None:
        row = (position, target, *outcome)
        checksum = self._checksum(row, is_trusted=True)
        with self._explained("cannot be written; when it can, the same command goes on from there"):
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
        return Chapter(*row[1:-1]) if row and row[-1] == self._checksum(row[:-1], is_trusted=True) else None

    def keep_chapter(self, key: str, chapter: Chapter) -> None:
        row = key, chapter.steps, chapter.kept, chapter.later
        with self._explained("cannot be written; when it can, the same command goes on from there"):
            self._database.execute(_CHAPTERS)
            checksum = self._checksum(row, is_trusted=True)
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

    def _checksum(self, row: Row, is_trusted: bool) -> str:
        """SQLite checks the structure of its pages, but not what they hold."""
        words = [_TRUSTED] * is_trusted + [self._position, *map(str, row)]
        return hashlib.sha256(" ".join(words).encode()).hexdigest()[:_CHECKSUM_DIGITS]

    @contextlib.contextmanager
    def _explained(self, problem: str) -> Iterator[None]:
        """A sound file that is locked or out of reach is never called damaged, or its owner might delete it."""
        try:
            yield
        except (sqlite3.Error, UnicodeDecodeError) as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & _PRIMARY_CODE
            if code in _LOCKED:
                problem = "is in use by another program; when that ends, the same command goes on from there"
            elif code in _OUT_OF_REACH and problem == _DAMAGED:
                problem = "cannot be read"
            raise MalformedError(f"the checkpoint {self._path} {problem} ({error})") from None

    def _is_empty(self) -> bool:
        with self._explained(_DAMAGED):
            self._database.execute("PRAGMA schema_version")  # rolls back what a killed run left half written
        return self._path.stat().st_size == 0

    def _create(self) -> None:
        with self._explained("cannot be written"):
            self._database.execute("BEGIN IMMEDIATE")
            another_run_came_first = self._database.execute("SELECT * FROM sqlite_master").fetchall()
            if not another_run_came_first:
                for statement in _SCHEMA:
                    self._database.execute(statement)
                self._database.execute("INSERT INTO proof VALUES (?)", (self._position,))
            self._database.execute("COMMIT")

    def _read(self) -> None:
        ask = self._database.execute
        with self._explained(_DAMAGED):
            if ask("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
                raise sqlite3.DatabaseError("it is some other database")
            self._version = version = ask("PRAGMA user_version").fetchone()[0]
            if not 1 <= version <= FORMAT_VERSION:
                raise MalformedError(f"the checkpoint {self._path} has format {version}: it needs a later sheepsearch")
            positions = ask("SELECT position FROM proof").fetchall()
            if ask("PRAGMA integrity_check").fetchone() != ("ok",) or len(positions) != 1:
                raise sqlite3.DatabaseError("its pages do not add up")
            if positions[0][0] != self._position:
                raise IllegalError(f"the checkpoint {self._path} is of another position: {positions[0][0]!r}")
            for statement in _KNOWN:
                ask(statement)
            for *row, checksum in ask(f"SELECT {_COLUMNS}, checksum FROM jobs ORDER BY rowid"):
                self._learn(row, checksum)
        is_proved_again = any(outcome.score is not None for _, outcome in self.of(self._position))
        if self._has_doubts and not is_proved_again:
            logging.getLogger("sheepsearch.solve").warning(
                "The checkpoint %s holds results from a solver that had a fault. "
                "They guide the search, but the position is being proved again.",
                self._path,
            )

    def _learn(self, row: Row, checksum: str) -> None:
        is_trusted = checksum == self._checksum(row, is_trusted=True)
        if not is_trusted and checksum != self._checksum(row, is_trusted=False):
            raise sqlite3.DatabaseError("a job does not match its checksum")
        _, _, score, *_ = row
        is_doubted = score is not None and not is_trusted  # a plan claims nothing
        self._has_doubts |= is_doubted
        self._database.execute(_KNOW, (*row, is_doubted))
