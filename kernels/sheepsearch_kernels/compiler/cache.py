"""The compile cache.

Numba's own cache can run the wrong code: it misses an edit to a callee in another file, it names records by a
per-process counter, and two first runs share an index file. Here the folder is named after the toolchain, and each
file after a key for what went into it. A file is checksummed and renamed into place, and one that fails is made again.
"""

import contextlib
import functools
import hashlib
import importlib.machinery
import logging
import os
import pickle
import re
import shutil
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import llvmlite
import numba
import platformdirs
from numba.core import serialize, types
from numba.core.registry import cpu_target

from ..files import replace_file
from .checks import IS_CHECKED
from .keys import key_of
from .units import Helper, digest

PACKAGE = Path(__file__).parents[1]
CHECKSUM_BYTES = hashlib.sha256().digest_size
_UNUSED_SECONDS = 14 * 24 * 60 * 60
_FOLDER_NAME = re.compile("[0-9a-f]{20}")
_FILE_NAME = re.compile(r"\w+-[0-9a-f]{20}(\.\w+)?|\.sheepsearch-\w+\.tmp")

log = logging.getLogger("sheepsearch.compile")

types.Record.mangling_args = property(lambda record: ("Record", (digest(record.name),)))  # type: ignore[method-assign, assignment]


def _root() -> Path:
    return Path(os.environ.get("SHEEPSEARCH_CACHE") or platformdirs.user_cache_dir("sheepsearch", appauthor=False))


@functools.cache
def source_digest(*folders: str) -> str:
    """A fingerprint of the path and the text of each source file in these folders of the kernels, or in all."""
    paths = (path for folder in folders or [""] for path in (PACKAGE / folder).rglob("*.py"))
    sources = {path.relative_to(PACKAGE).as_posix(): path.read_text(encoding="utf-8").encode() for path in paths}
    return digest(sorted((name, hashlib.sha256(source).digest()) for name, source in sources.items()))


@functools.cache
def folder() -> Path:
    """Where this toolchain's code is kept."""
    python_abi = sys.version_info[:2], importlib.machinery.EXTENSION_SUFFIXES  # a suffix has the ABI flags in it
    versions = numba.__version__, llvmlite.__version__, source_digest("compiler", "lowlevel")
    return _root() / digest((python_abi, *versions))


def title_of(function: Callable[..., Any]) -> str:
    """For messages, as in `mcts.grow`."""
    return f"{function.__module__.rpartition('.')[2]}.{function.__name__}"


def is_ours(function: Helper) -> bool:
    """Whether any process can import it, so that its code may be cached."""
    return function.__code__.co_filename.startswith(str(PACKAGE)) and "<locals>" not in function.__qualname__


@functools.cache
def processor(codegen: Any) -> tuple[str, str, str]:
    """The triple, the name and the features of what is being compiled for. Numba asks the hardware each time."""
    return codegen.magic_tuple()


def path_for(function: Helper, arguments: Sequence[Any], includes: Callable[[Helper], bool], suffix: str) -> Path:
    settings = processor(cpu_target.target_context.codegen()), IS_CHECKED, numba.config.BOUNDSCHECK, numba.config.OPT
    return folder() / f"{function.__name__}-{digest((key_of(function, arguments, includes), settings))}{suffix}"


def read(path: Path) -> Any:
    """What `write` stored, or None if the file is missing or fails its checksum."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, payload = stored[:CHECKSUM_BYTES], stored[CHECKSUM_BYTES:]
    return pickle.loads(payload) if checksum == _checksum(path, payload) else None


def write(path: Path, value: object) -> None:
    payload = serialize.dumps(value)
    try:
        if not path.parent.is_dir():
            path.parent.mkdir(parents=True, exist_ok=True)
            clear_old_folders()
        replace_file(path, _checksum(path, payload) + payload, is_synced=False)
    except OSError as error:
        _warn_once(path.parent, error.strerror)


@functools.cache
def _warn_once(place: Path, cause: str) -> None:
    log.warning("cannot keep compiled code in %s (%s): set SHEEPSEARCH_CACHE", place, cause)


def _checksum(path: Path, payload: bytes) -> bytes:
    """Covers the file's name too, so that one kernel's file cannot stand in for another's."""
    return hashlib.sha256(f"{path.parent.name}/{path.name}".encode() + payload).digest()


def clear_old_folders() -> None:
    """Delete other versions' folders that have lain unused for a long time. A newer one may be a second installation's.

    SHEEPSEARCH_CACHE may name a folder that holds other things, so only what is named like ours is touched.
    """
    with contextlib.suppress(OSError):
        for other in folder().parent.iterdir():
            if other != folder() and _FOLDER_NAME.fullmatch(other.name) and not other.is_symlink():
                _clear_if_old(other)


def _clear_if_old(other: Path) -> None:
    with contextlib.suppress(OSError):
        files = list(other.iterdir())
        last_use = max([other.stat().st_mtime, *(file.stat().st_atime for file in files)])
        if time.time() - last_use > _UNUSED_SECONDS and all(_FILE_NAME.fullmatch(file.name) for file in files):
            shutil.rmtree(other)
