"""The compile cache. Every use of Numba's cache internals is in this file.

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
import sys
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite
import numba
import platformdirs
from numba.core import compiler, serialize, types
from numba.core.runtime import rtsys

from .checks import IS_CHECKED

PACKAGE = Path(__file__).parents[1]
CHECKSUM_BYTES = hashlib.sha256().digest_size

log = logging.getLogger("sheepsearch.compile")

# States of games defined outside this package. The folder's name cannot vouch for their source.
foreign_types: set[Any] = set()


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:20]


types.Record.mangling_args = property(lambda record: ("Record", (_digest(record.name),)))  # type: ignore[method-assign, assignment]


def _root() -> Path:
    return Path(os.environ.get("SHEEPSEARCH_CACHE") or platformdirs.user_cache_dir("sheepsearch", appauthor=False))


@functools.cache
def source_digest() -> str:
    """A fingerprint of the kernels: the path and the bytes of each source file."""
    sources = {path.relative_to(PACKAGE).as_posix(): path.read_bytes() for path in PACKAGE.rglob("*.py")}
    return _digest(sorted((name, hashlib.sha256(source).digest()) for name, source in sources.items()))


@functools.cache
def folder() -> Path:
    """Where this version of the kernels is kept."""
    python_abi = sys.version_info[:2], importlib.machinery.EXTENSION_SUFFIXES  # a suffix has the ABI flags in it
    return _root() / _digest((python_abi, numba.__version__, llvmlite.__version__, source_digest()))


class KernelCache:
    """What a Numba dispatcher asks of its cache."""

    cache_path = None

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def _path(self, signature: Any, codegen: Any) -> Path | None:
        if foreign_types.intersection(signature) or PACKAGE not in Path(self._function.__code__.co_filename).parents:
            return None
        settings = codegen.magic_tuple(), IS_CHECKED, numba.config.BOUNDSCHECK, numba.config.OPT
        key = _digest((self._function.__module__, [str(argument) for argument in signature], settings))
        return folder() / f"{self._function.__name__}-{key}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        if path := self._path(signature, context.codegen()):
            with contextlib.suppress(OSError):
                stored = path.read_bytes()
                payload = stored[CHECKSUM_BYTES:]
                if stored[:CHECKSUM_BYTES] == _checksum(path, payload):
                    rtsys.initialize(context)  # all that loading needs of the slow context.refresh()
                    return compiler.CompileResult._rebuild(context, *pickle.loads(payload))
        log.info("compiling %s", self._function.__name__)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        path = self._path(signature, compiled.codegen)
        if path is None or compiled.library.has_dynamic_globals:
            return
        payload = serialize.dumps(compiled._reduce())
        draft = path.with_suffix(f".{uuid.uuid4().hex}")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(_checksum(path, payload) + payload)
            draft.replace(path)
        except OSError as error:
            log.warning("cannot keep compiled code in %s (%s): set SHEEPSEARCH_CACHE", path.parent, error.strerror)
            with contextlib.suppress(OSError):
                draft.unlink()

    def flush(self) -> None:
        """Nothing is held in memory."""


def _checksum(path: Path, payload: bytes) -> bytes:
    """Covers the file's name too, so that one kernel's file cannot stand in for another's."""
    return hashlib.sha256(f"{path.parent.name}/{path.name}".encode() + payload).digest()
