"""Units: the helpers that kernels call, each with one list of argument types."""

import functools
import hashlib
import typing
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from numba import types

Inlining = Literal["always", "optional", "never"]
Helper = Callable[..., Any]

inlining_of: dict[Helper, Inlining] = {}
implementations: dict[Helper, dict[Any, Helper]] = {}  # of each hook, by the type of the state
_SCALARS = {None: types.none, bool: types.boolean, int: types.int64, float: types.float64}


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:20]


class Unit(NamedTuple):
    helper: Helper
    arguments: tuple[Any, ...]

    @property
    def symbol(self) -> str:
        """Its name in LLVM, which is the same in every process."""
        return _symbol(self)


@functools.cache
def _symbol(unit: Unit) -> str:
    key = digest((unit.helper.__module__, unit.helper.__qualname__, [str(each) for each in unit.arguments]))
    return f"{unit.helper.__name__}.{key}"


@functools.cache
def declared_type(helper: Helper) -> Any:
    """The type that it returns by its annotation, or None if only compiling it can tell."""
    return _type_of(helper.__annotations__.get("return", Any))


def _type_of(annotation: Any) -> Any:
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Annotated:
        return parts[1]
    if origin is tuple:
        members = [_type_of(part) for part in parts]
        return None if None in members else types.BaseTuple.from_types(members)
    return _SCALARS.get(annotation)
