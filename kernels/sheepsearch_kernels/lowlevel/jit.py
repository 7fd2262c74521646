"""The decorators and type names that all kernels use.

Bitboards and hashes are `uint64` and all other integers `int64`. Numba turns a mix of the two into `int64` or even
`float64`, so constants that meet a bitboard are wrapped: see `bits.NONE`, `bits.ONE` and `bits.bit`.
A helper's result is converted to the type in its annotation.
"""

import threading
import time
from collections.abc import Callable
from typing import Annotated, Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba import extending, types
from numba.core.datamodel.models import PrimitiveModel

from ..compiler import calls, units
from ..compiler.cache import KernelCache
from ..compiler.frontend import OPTIONS
from ..compiler.linking import KernelPipeline

Record: TypeAlias = Any  # a NumPy structured scalar, passed by address
Array: TypeAlias = Any
Pointer: TypeAlias = Any  # a bare address: no length, no negative indices
Bits: TypeAlias = Annotated[Any, numba.uint64]

CACHE_LINE = 64  # bytes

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
    dispatcher = numba.njit(**OPTIONS, pipeline_class=KernelPipeline)(function)
    dispatcher._cache = KernelCache(function)
    dispatcher.compile = compiling.timed(dispatcher.compile)
    return cast(Function, dispatcher)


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
    units.inlining_of[function] = inlining
    calls.register(function, lambda _: function)
    return function


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """A function for kernels only that emits LLVM instructions. It sees constants as literals."""
    return cast(Callable[..., Any], extending.intrinsic(prefer_literal=True)(definition))


def prepare(function: Callable[..., Any], *arguments: Any) -> None:
    """Compile or load a kernel for these arguments now, before worker threads need it."""
    dispatcher = cast(Any, function)
    if (key := (function, *map(_kind, arguments))) not in _prepared:
        dispatcher.compile(tuple(map(numba.typeof, arguments)))
        _prepared.add(key)


_prepared: set[tuple[Any, ...]] = set()


def _kind(argument: Any) -> Any:
    return type(argument), getattr(argument, "dtype", None)


def layout(*fields: tuple[Any, ...]) -> np.dtype[np.void]:
    """A record type, laid out as a C struct."""
    return np.dtype(list(fields), align=True)


def new(dtype: np.dtype[np.void]) -> Record:
    """A zeroed record. For Python; a kernel uses `memory.blank`."""
    return np.zeros(1, dtype)[0]


def copy(record: Record) -> Record:
    """A copy of a record. For Python; a kernel uses `memory.clone`."""
    return np.frombuffer(bytearray(record.tobytes()), record.dtype)[0]


def aligned_zeros(size: int) -> Array:
    """Bytes that start on a cache line."""
    block = np.zeros(size + CACHE_LINE, np.uint8)
    return block[-block.ctypes.data % CACHE_LINE :][:size]


class RegisterType(types.Type):  # type: ignore[misc]
    pass


_llvm_types: dict[str, Any] = {}
extending.register_model(RegisterType)(lambda manager, kind: PrimitiveModel(manager, kind, _llvm_types[kind.name]))


def register_type(name: str, llvm_type: Any) -> Any:
    """A Numba type whose values are plain LLVM ones, and so live in registers."""
    _llvm_types[name] = llvm_type
    return RegisterType(name)
