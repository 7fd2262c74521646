"""The file that a game is saved to. One program holds it at a time, or two would overwrite each other's moves."""

import contextlib
import itertools
import os
from pathlib import Path
from typing import Self

import filelock

from sheepsearch import MAX_TEXT, MalformedError

from . import outputs


class InUseError(MalformedError):
    pass


class SaveFile:
    """It holds the file from its making until `close`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = None
        with outputs.blaming(path):
            if outputs.is_device(path):
                return
            target = outputs.target_of(path)
            self._lock = filelock.FileLock(target.with_name(f".{target.name}.lock"), blocking=False)
            if not target.parent.is_dir():  # the lock would make it
                raise MalformedError(f"cannot write {path}: there is no folder {path.parent}")
            try:
                self._lock.acquire()
            except filelock.Timeout:
                raise InUseError(f"{path} is in use by another game: end that one, or save to another file") from None

    @classmethod
    def unused(cls, stem: str, suffix: str) -> Self:
        """A new file. Another game may have taken a name, and not yet written to it."""
        for number in itertools.count(1):
            with contextlib.suppress(InUseError):
                file = cls(Path(f"{stem}{suffix}" if number == 1 else f"{stem}-{number}{suffix}"))
                if not os.path.lexists(file.path):
                    break
                file.close()
        return file

    def write(self, text: str) -> None:
        if len(text.encode(errors="replace")) > MAX_TEXT:
            raise MalformedError(f"a record of over {MAX_TEXT:,} bytes could not be read again")
        outputs.write(self.path, text)

    def close(self) -> None:
        if self._lock and self._lock.is_locked:
            with contextlib.suppress(OSError):  # Windows cannot delete an open file, and there `release` does it
                Path(self._lock.lock_file).unlink()
            self._lock.release()
