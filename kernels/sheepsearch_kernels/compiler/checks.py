"""The checked build, which `SHEEPSEARCH_CHECKED=1` turns on.

In it, every `assert` in a kernel is tested, and so are the bounds of every array and pointer. In a normal build the
assertions are taken out before Numba sees them, so they cost nothing, not even time to compile.
"""

import functools
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType
from typing import Any

IS_CHECKED = os.environ.get("SHEEPSEARCH_CHECKED", "0") not in ("", "0")


def strip_assertions(function: Callable[..., Any]) -> None:
    """In a normal build, give the function the code that it would have without its assertions."""
    code = function.__code__
    if not IS_CHECKED and "assert " in read_source(code.co_filename):
        function.__code__ = _stripped_functions(code.co_filename)[code.co_qualname, code.co_firstlineno]


@functools.cache
def read_source(path: str) -> str:
    """First called when the file is imported, so that a later edit cannot slip in under the old code's key."""
    return Path(path).read_text(encoding="utf-8") if Path(path).is_file() else ""


@functools.cache
def _stripped_functions(path: str) -> dict[tuple[str, int], CodeType]:
    """A file's functions as `python -O` compiles them, by name and line."""
    module = compile(read_source(path), path, "exec", optimize=1)
    return {(code.co_qualname, code.co_firstlineno): code for code in _nested(module)}


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)
