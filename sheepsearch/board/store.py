"""The folder in which the board keeps each game, after every change. Several servers may share it.

NAME.json       a game or a draft          deleted/NAME.json    one that can be brought back
NAME.view       where it was last shown    key                  the secret that lets a browser in
"""

import contextlib
import os
import re
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import filelock
import msgspec
import platformdirs

from sheepsearch_kernels.files import replace_file

from ..errors import MalformedError, quote
from ..text.files import decode
from .stored import Document, Heading, View, read_document, read_heading

MAX_FILE = 8 << 20  # bytes; a game at the limit of moves, with its review, has about a tenth
KEPT_DAYS = 30  # for a deleted game

_NAME_BYTES = 6
_NAME = re.compile(f"[0-9a-f]{{{2 * _NAME_BYTES}}}")
_KEY_BYTES = 16
_KEY = re.compile(f"[0-9a-f]{{{2 * _KEY_BYTES}}}")
_LOCK_SECONDS = 10
_POLL_SECONDS = 0.002
_SECONDS_A_DAY = 24 * 60 * 60

T = TypeVar("T")


class Entry(msgspec.Struct):
    name: str
    title: str
    label: str
    summary: str
    changed: float  # in seconds since 1970


def default_folder() -> Path:
    return Path(os.environ.get("SHEEPSEARCH_GAMES") or platformdirs.user_data_path("sheepsearch", False) / "games")


class Store:
    """The page knows a game only by a name that was made here. No other name becomes a path."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._bin = folder / "deleted"
        self._thread_lock = threading.Lock()
        self._process_lock = filelock.FileLock(folder / ".lock", _LOCK_SECONDS, poll_interval=_POLL_SECONDS)
        with self._writing():
            for changed, name in _dated(self._bin):
                if time.time() - changed > KEPT_DAYS * _SECONDS_A_DAY:
                    self._path(name, self._bin).unlink()

    def key(self) -> str:
        """It is made once, so that a browser which has it gets in after a restart too."""
        path = self.folder / "key"
        with self._writing():
            key = path.read_text("ascii", "replace").strip() if path.exists() else ""
            if not _KEY.fullmatch(key):
                key = secrets.token_hex(_KEY_BYTES)
                replace_file(path, key.encode(), is_private=True)
        return key

    # ---- Reading

    def names(self) -> list[str]:
        """The latest change first."""
        return [name for _, name in _dated(self.folder)]

    def entries(self, most: int, are_deleted: bool = False) -> tuple[list[Entry], int]:
        """The newest ones, and the number of all."""
        folder = self._bin if are_deleted else self.folder
        dated = _dated(folder)
        return [self._entry(self._path(name, folder), changed) for changed, name in dated[:most]], len(dated)

    def _entry(self, path: Path, changed: float) -> Entry:
        try:
            heading = _read(path, read_heading)
        except MalformedError as error:
            return Entry(path.stem, "Unreadable", "", str(error), changed)
        return Entry(path.stem, heading.title, heading.label, heading.summary, changed)

    def load(self, name: str) -> Document:
        return _read(self._path(name), read_document)

    def view(self, name: str) -> View | None:
        with contextlib.suppress(OSError, ValueError, msgspec.DecodeError):
            return msgspec.json.decode(self._path(name).with_suffix(".view").read_bytes(), type=View)
        return None

    # ---- Writing

    def save(self, name: str | None, document: Document) -> str:
        """Returns the name that it is kept under. That is a new one if the file has changed since it was loaded."""
        with self._writing():
            found = self._heading(name) if name else None
            if found and found.revision == document.revision:
                document.label = found.label
            elif name is None or self._path(name).exists() or self._path(name, self._bin).exists():
                name = secrets.token_hex(_NAME_BYTES)
            assert name
            self._write(name, msgspec.structs.replace(document, revision=document.revision + 1))
            document.revision += 1
            return name

    def save_view(self, name: str, view: View) -> None:
        """Nothing is lost if it fails."""
        with contextlib.suppress(OSError):
            if self._path(name).exists():
                self._path(name).with_suffix(".view").write_bytes(msgspec.json.encode(view))

    def rename(self, name: str, label: str) -> None:
        """It is no change to the game, which keeps its revision and its place in the list."""
        with self._writing():
            document, times = self.load(name), self._path(name).stat()
            document.label = label
            self._write(name, document)
            os.utime(self._path(name), ns=(times.st_atime_ns, times.st_mtime_ns))

    def remove(self, name: str) -> None:
        with self._writing(), contextlib.suppress(FileNotFoundError):
            self._bin.mkdir(mode=0o700, exist_ok=True)
            self._path(name).replace(self._path(name, self._bin)).touch()
            self._path(name).with_suffix(".view").unlink()

    def restore(self, name: str) -> None:
        with self._writing():
            if not self._path(name).exists():
                if not self._path(name, self._bin).exists():
                    raise MalformedError(f"there is no deleted game {name}")
                self._path(name, self._bin).replace(self._path(name))

    def discard(self, name: str) -> None:
        """For good. It is for a draft whose work has gone into a game."""
        with self._writing():
            self._path(name).unlink(missing_ok=True)

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with self._thread_lock:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                with self._process_lock:
                    yield
        except OSError as error:
            cause = error.strerror or "another board holds it"
            raise MalformedError(f"cannot keep games in {self.folder} ({cause}): set SHEEPSEARCH_GAMES") from None

    def _write(self, name: str, document: Document) -> None:
        data = msgspec.json.encode(document)
        if len(data) > MAX_FILE:
            raise MalformedError(f"the game would be longer than the limit of {MAX_FILE:,} bytes")
        replace_file(self._path(name), data, is_private=True)

    def _heading(self, name: str) -> Heading | None:
        try:
            return _read(self._path(name), read_heading)
        except MalformedError:
            return None

    def _path(self, name: str, folder: Path | None = None) -> Path:
        if not _NAME.fullmatch(name):
            raise MalformedError(f"{quote(name)} is not the name of a saved game")
        return (folder or self.folder) / f"{name}.json"


def _dated(folder: Path) -> list[tuple[float, str]]:
    dated = []
    for path in folder.glob("*.json"):
        with contextlib.suppress(OSError):  # another server may have just moved it
            if _NAME.fullmatch(path.stem) and path.is_file():
                dated.append((path.stat().st_mtime, path.stem))
    return sorted(dated, reverse=True)


def _read(path: Path, reader: Callable[[str | bytes], T]) -> T:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE + 1)
    except OSError as error:
        raise MalformedError(f"cannot read the saved game {path}: {error.strerror}") from None
    if len(data) > MAX_FILE:
        raise MalformedError(f"{path} is longer than the limit of {MAX_FILE:,} bytes")
    try:
        return reader(data if data.startswith(b'{"') else decode(data))  # an editor may have saved it again
    except MalformedError as error:
        raise MalformedError(f"{path} {error}") from None


class Slot:
    """The place in the store of what one tab has open. It has no name until it is first saved."""

    def __init__(self, store: Store, name: str | None = None, loaded: Heading | None = None) -> None:
        self._store = store
        self.name = name
        self._revision = loaded.revision if loaded else 0
        self.label = loaded.label if loaded else ""
        self.is_behind = False  # whether the last change could not be saved

    def save(self, document: Document) -> str | None:
        """Returns a warning for the user, if there is cause for one."""
        document.revision, document.label, old_name = self._revision, self.label, self.name
        try:
            self.name = self._store.save(old_name, document)
        except MalformedError as error:
            self.is_behind = True
            return f"This is not saved, so download the record: {error}."
        self._revision, self.label, self.is_behind = document.revision, document.label, False
        if old_name not in (None, self.name):
            return "The saved game was changed or deleted elsewhere, so this tab goes on with a copy of its own."
        return None
