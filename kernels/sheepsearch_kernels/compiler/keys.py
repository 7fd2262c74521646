"""Keys for the cache: fingerprints of all that goes into a piece of compiled code, and of little else.

A function's fingerprint covers its bytecode and the value of each global that it names. So an edit to a comment changes
no key, and an edit to a function or a constant changes only the keys of what uses it. Intrinsics are not looked into,
since the cache's folder is named after their source.
"""

import functools
import hashlib
import sys
from collections.abc import Callable, Iterator, Sequence
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np
from numba.core import dispatcher, extending

from .checks import IS_CHECKED
from .units import Helper, declared_type, digest, implementations, inlining_of

_LIBRARIES = {"numpy", "numba", *sys.stdlib_module_names}


class _Facts(NamedTuple):
    fingerprint: str
    callees: list[Helper]


def key_of(function: Helper, arguments: Sequence[Any], includes: Callable[[Helper], bool]) -> str:
    """Of a function with these types of arguments. The code of the helpers that it `includes` is part of its own."""
    types = [str(argument) for argument in arguments]
    in_use = functools.cache(lambda hook: _in_use(hook, function, "".join(types)))
    members, chosen = [function], set()
    for member in members:  # which grows on the way
        for named in _facts(member).callees:
            for callee in in_use(named):
                chosen.add((named.__name__, _name(callee)))
                # Where no annotation gives a helper's result, its code does.
                is_part = declared_type(callee) is None or includes(callee)
                if is_part and callee not in members:
                    members.append(callee)
    return digest((types, sorted(chosen), [_facts(member).fingerprint for member in members]))


def _in_use(helper: Helper, caller: Helper, types: str) -> list[Helper]:
    """With a hook, its implementations for the states among the arguments, and for the caller's own game."""
    by_state = implementations.get(helper, {})
    chosen = [each for state, each in by_state.items() if state.name in types or _folder(each) == _folder(caller)]
    return [helper, *sorted(chosen, key=_name)]


def _folder(function: Helper) -> list[str]:
    return function.__module__.split(".")[:2]


@functools.cache
def _name(function: Helper) -> str:
    """All that a caller knows of it."""
    return f"{function.__module__}.{function.__qualname__} {inlining_of.get(function)} {declared_type(function)}"


@functools.cache
def _facts(function: Helper) -> _Facts:
    code = function.__code__
    callees: list[Helper] = []

    def describe(value: Any) -> Any:
        if isinstance(value, FunctionType) and value in inlining_of:
            callees.append(value)
            return _name(value)
        if isinstance(value, ModuleType) and value.__name__.partition(".")[0] not in _LIBRARIES:
            return [(name, describe(each)) for name, each in _named(code, value) if not isinstance(each, ModuleType)]
        return _constant(value)

    named = [(name, describe(value)) for name, value in _named(code, sys.modules[function.__module__])]
    return _Facts(digest((_name(function), _code(code), _constant(function.__defaults__), named)), callees)


def _named(code: CodeType, module: ModuleType) -> Iterator[tuple[str, Any]]:
    """The bytecode's names include those of fields, so this may find more than is used, but never less."""
    return ((name, vars(module)[name]) for name in code.co_names if name in vars(module))


def _code(code: CodeType) -> Any:
    lines = (code.co_firstlineno, code.co_linetable) if IS_CHECKED else None  # for the messages of its assertions
    return code.co_argcount, code.co_code, code.co_names, code.co_consts, lines


def _constant(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.dtype.descr, value.shape, value.strides, hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, tuple):
        return _constant(type(value)), [_constant(each) for each in value]
    if isinstance(value, type):
        return _class(value)
    if isinstance(value, ModuleType | FunctionType | dispatcher.Dispatcher):
        return getattr(value, "__name__", None)
    if isinstance(value, extending._Intrinsic):
        return value._defn.__module__, value._defn.__qualname__
    return type(value).__name__, repr(value)


@functools.cache
def _class(value: type) -> str:
    """A record's layout, a named tuple's fields, or a type of number."""
    layout = getattr(value, "dtype", None)
    fields = layout.descr if isinstance(layout, np.dtype) else getattr(value, "_fields", None)
    return digest((value.__module__, value.__qualname__, fields))
