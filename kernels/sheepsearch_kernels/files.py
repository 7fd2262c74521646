"""Writing a file whole or not at all."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO


@contextlib.contextmanager
def replacing(path: Path, *, is_private: bool = False, is_synced: bool = True) -> Iterator[BinaryIO]:
    """After a failure the old file is as it was. If it `is_synced`, that holds after a power cut too."""
    draft = path.with_name(f".sheepsearch-{os.urandom(8).hex()}.tmp")
    try:
        draft.touch(0o600 if is_private else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            yield file
            if is_synced:
                file.flush()
                os.fsync(file.fileno())
        if path.exists() and not is_private:
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def replace_file(path: Path, data: bytes, **settings: bool) -> None:
    with replacing(path, **settings) as file:
        file.write(data)
