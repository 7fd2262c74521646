"""The compile cache.

Numba's own cache can run the wrong code: it misses an edit to a callee in another file, it names records by a
per-process counter, and two first runs share an index file. Here the folder is named after all kernel sources, and
each compiled signature is one checksummed file that is renamed into place. A file that fails is compiled again.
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
from llvmlite import binding as llvm
from numba.core import compiler, serialize, types

from .checks import IS_CHECKED

PACKAGE = Path(__file__).parents[1]
CHECKSUM_BYTES = hashlib.sha256().digest_size
_UNUSED_SECONDS = 14 * 24 * 60 * 60
_FOLDER_NAME = re.compile("[0-9a-f]{20}")
_FILE_NAME = re.compile(r"\w+-[0-9a-f]{20}(\.\w+)?")

log = logging.getLogger("sheepsearch.compile")

# The names of the states of games defined outside this package. The folder's name cannot vouch for their source.
foreign_types: set[str] = set()


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:20]


types.Record.mangling_args = property(lambda record: ("Record", (digest(record.name),)))  # type: ignore[method-assign, assignment]


def _root() -> Path:
    return Path(os.environ.get("SHEEPSEARCH_CACHE") or platformdirs.user_cache_dir("sheepsearch", appauthor=False))


@functools.cache
def source_digest() -> str:
    """A fingerprint of the kernels: the path and the bytes of each source file."""
    sources = {path.relative_to(PACKAGE).as_posix(): path.read_bytes() for path in PACKAGE.rglob("*.py")}
    return digest(sorted((name, hashlib.sha256(source).digest()) for name, source in sources.items()))


@functools.cache
def folder() -> Path:
    """Where this version of the kernels is kept."""
    python_abi = sys.version_info[:2], importlib.machinery.EXTENSION_SUFFIXES  # a suffix has the ABI flags in it
    return _root() / digest((python_abi, numba.__version__, llvmlite.__version__, source_digest()))


def title_of(function: Callable[..., Any]) -> str:
    """For messages, as in `mcts.grow`."""
    return f"{function.__module__.rpartition('.')[2]}.{function.__name__}"


def is_ours(function: Callable[..., Any], arguments: Sequence[Any]) -> bool:
    """Whether the folder's name vouches for all the source that goes into this signature."""
    if any(foreign in str(argument) for foreign in foreign_types for argument in arguments):
        return False
    return function.__code__.co_filename.startswith(str(PACKAGE)) and "<locals>" not in function.__qualname__


@functools.cache
def processor(codegen: Any) -> tuple[str, str, str]:
    """The triple, the name and the features of what is being compiled for. Numba asks the hardware each time."""
    return codegen.magic_tuple()


def path_for(function: Callable[..., Any], arguments: Sequence[Any], codegen: Any, suffix: str) -> Path:
    settings = processor(codegen), IS_CHECKED, numba.config.BOUNDSCHECK, numba.config.OPT
    key = digest((function.__module__, [str(argument) for argument in arguments], settings))
    return folder() / f"{function.__name__}-{key}{suffix}"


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
    draft = path.with_suffix(f".{os.urandom(8).hex()}")
    try:
        if not path.parent.is_dir():
            path.parent.mkdir(parents=True, exist_ok=True)
            clear_old_folders()
        draft.write_bytes(_checksum(path, payload) + payload)
        draft.replace(path)
    except OSError as error:
        _warn_once(path.parent, error.strerror)
        with contextlib.suppress(OSError):
            draft.unlink()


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


_loaded_symbols: set[str] = set()


def load_objects(codegen: Any, objects: dict[str, bytes]) -> None:
    """Put into the process the object files, by symbol, that a kernel calls."""
    for symbol, code in objects.items():
        if symbol not in _loaded_symbols:
            codegen._engine._ee.add_object_file(llvm.ObjectFileRef.from_data(code))
            _loaded_symbols.add(symbol)


class KernelCache:
    """What a Numba dispatcher asks of its cache."""

    cache_path = None

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        if is_ours(self._function, signature):
            stored = read(path_for(self._function, signature, context.codegen(), ""))
            if stored is not None:
                objects, kernel = stored
                load_objects(context.codegen(), objects)
                return compiler.CompileResult._rebuild(context, *kernel)
        log.info("compiling %s", title_of(self._function))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        log.debug("")
        if is_ours(self._function, signature) and not compiled.library.has_dynamic_globals:
            write(
                path_for(self._function, signature, compiled.codegen, ""),
                (compiled.library.objects, compiled._reduce()),
            )

    def flush(self) -> None:
        """Nothing is held in memory."""
