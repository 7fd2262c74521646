"""The SQLite file behind every checkpoint. Each row is committed at once. docs/solver.md gives the format."""

import contextlib
import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import IllegalError, MalformedError

FORMAT_VERSION = 2
LOCK_SECONDS = 5.0  # how long to wait for another program to let go of the file
BATCH = "batch"  # in place of a position line
DAMAGED = "is damaged, or is no checkpoint"
UNWRITABLE = "cannot be written; when it can, the same command goes on from there"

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
_APPLICATION_ID = int.from_bytes(b"shep")
_SCHEMA = (
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
    "CREATE TABLE proof (position TEXT NOT NULL)",
)
# A row's checksum starts with this if it can be trusted. In format 1 none does, for its solver had a fault.
_TRUSTED = "trusted"

Row = Sequence[object]


class CheckpointFile:
    """Of one position, or of a BATCH. `table` is the statement that makes its main table. One thread at a time."""

    def __init__(self, path: Path, position: str, table: str) -> None:
        self._path = path
        self._position = position
        self._version = FORMAT_VERSION
        with self._explained("cannot be opened"):
            self._database = sqlite3.connect(path, LOCK_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            if not path.exists() or self._is_empty():
                self._create(table)
            with self._explained(DAMAGED):
                self._check()
                self._read()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._database.close()

    def _read(self) -> None:
        """Raise an `sqlite3.Error` if a row is damaged."""
        raise NotImplementedError

    def _checksum(self, row: Row, is_trusted: bool = True) -> str:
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
            elif code in _OUT_OF_REACH and problem == DAMAGED:
                problem = "cannot be read"
            raise MalformedError(f"the checkpoint {self._path} {problem} ({error})") from None

    def _is_empty(self) -> bool:
        with self._explained(DAMAGED):
            self._database.execute("PRAGMA schema_version")  # rolls back what a killed run left half written
        return self._path.stat().st_size == 0

    def _create(self, table: str) -> None:
        with self._explained("cannot be written"):
            self._database.execute("BEGIN IMMEDIATE")
            another_run_came_first = self._database.execute("SELECT * FROM sqlite_master").fetchall()
            if not another_run_came_first:
                for statement in (*_SCHEMA, table):
                    self._database.execute(statement)
                self._database.execute("INSERT INTO proof VALUES (?)", (self._position,))
            self._database.execute("COMMIT")

    def _check(self) -> None:
        ask = self._database.execute
        if ask("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
            raise sqlite3.DatabaseError("it is some other database")
        self._version = version = ask("PRAGMA user_version").fetchone()[0]
        if not 1 <= version <= FORMAT_VERSION:
            raise MalformedError(f"the checkpoint {self._path} has format {version}: it needs a later sheepsearch")
        positions = ask("SELECT position FROM proof").fetchall()
        if ask("PRAGMA integrity_check").fetchone() != ("ok",) or len(positions) != 1:
            raise sqlite3.DatabaseError("its pages do not add up")
        (own,) = positions[0]
        if own == self._position:
            return
        if own == BATCH:
            raise IllegalError(f"the checkpoint {self._path} is of a batch, and not of one position")
        which = "one position, and not of a batch" if self._position == BATCH else "another position"
        raise IllegalError(f"the checkpoint {self._path} is of {which}: {own!r}")
