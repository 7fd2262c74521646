"""The decorators that all kernels use. A helper's result is converted to the type in its annotation."""

import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba import extending, types
from numba.core.datamodel.models import PrimitiveModel

from ..compiler import calls, units
from ..compiler.checks import read_source
from ..compiler.frontend import OPTIONS
from ..compiler.linking import KernelCache, KernelPipeline

Function = TypeVar("Function", bound=Callable[..., Any])


class _Stopwatch(threading.local):
    """The time that this thread has spent compiling and loading kernels, which no search is charged for."""

    seconds = 0.0

    def timed(self, work: Callable[..., Any]) -> Callable[..., Any]:
        def timed_work(*arguments: Any) -> Any:
            before = self.seconds
            started = time.perf_counter()
            try:
                return work(*arguments)
            finally:
                self.seconds = before + time.perf_counter() - started  # a kernel's callees count once

        return timed_work


compiling = _Stopwatch()


def kernel(function: Function) -> Function:
    """A function that Python calls. It is compiled on first use and cached."""
    read_source(function.__code__.co_filename)
    dispatcher = numba.njit(**OPTIONS, pipeline_class=KernelPipeline)(function)
    dispatcher._cache = KernelCache(function)
    dispatcher.compile = compiling.timed(dispatcher.compile)
    dispatcher.get_call_template = _refuse_call
    return cast(Function, dispatcher)


def _refuse_call(*_: Any) -> None:
    """Its machine code would be made twice, and the cache would miss an edit to it."""
    raise TypeError("a kernel cannot call a kernel: put the shared part into a helper")


def inline(function: Function) -> Function:
    """A small function for kernels only, copied into each caller."""
    return _helper(function, "always")


def routine(function: Function) -> Function:
    """A large or recursive function for kernels only, left as a call unless LLVM sees a gain."""
    return _helper(function, "optional")


def compact(function: Function) -> Function:
    """A routine that always stays a call, so that its machine code is made only once."""
    return _helper(function, "never")


def _helper(function: Function, inlining: units.Inlining) -> Function:
    read_source(function.__code__.co_filename)
    units.inlining_of[function] = inlining
    calls.register(function, lambda _: function)
    return function


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """A function for kernels only that emits LLVM instructions. It sees constants as literals."""
    return cast(Callable[..., Any], extending.intrinsic(prefer_literal=True)(definition))


class _WithPlainForm(extending._Intrinsic):  # type: ignore[misc]
    def __call__(self, *arguments: Any) -> Any:
        return self.plain(*arguments)


def plain_form(plain: Callable[..., Any]) -> Callable[[Any], Callable[..., Any]]:
    """Lets plain Python call an intrinsic too."""

    def attach(compiled: Any) -> Callable[..., Any]:
        compiled.__class__ = _WithPlainForm
        compiled.plain = plain
        return cast(Callable[..., Any], compiled)

    return attach


def prepare(function: Callable[..., Any], *arguments: Any) -> None:
    """Compile or load a kernel for these arguments now, before worker threads need it."""
    dispatcher = cast(Any, function)
    if (key := (function, *map(_kind, arguments))) not in _prepared:
        dispatcher.compile(tuple(map(numba.typeof, arguments)))
        _prepared.add(key)


_prepared: set[tuple[Any, ...]] = set()


def _kind(argument: Any) -> Any:
    return type(argument), getattr(argument, "dtype", None)


class RegisterType(types.Type):  # type: ignore[misc]
    pass


_llvm_types: dict[str, Any] = {}
extending.register_model(RegisterType)(lambda manager, kind: PrimitiveModel(manager, kind, _llvm_types[kind.name]))


def register_type(name: str, llvm_type: Any) -> Any:
    """A Numba type whose values are plain LLVM ones, and so live in registers."""
    _llvm_types[name] = llvm_type
    return RegisterType(name)
