"""The types of kernels' data. A record is declared as a class, so that mypy checks its fields and where it goes:

    class Path(Record):
        length: int
        moves: Array[Uint32] = shape(MAX_PATH)

The class stands for its NumPy dtype, as in `np.zeros(10, Path)` or `blank(Path)`, and is laid out as a C struct.
Kernels read `path.length`, and Python reads `path["length"]`. A record is passed by its address.

Bitboards and hashes are `uint64` and all other integers `int64`. Numba turns a mix of the two into `int64` or even
`float64`, so constants that meet a bitboard are wrapped: see `bits.NONE`, `bits.ONE` and `bits.bit`.
"""

import typing
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Protocol, TypeAlias, TypeVar, overload

import numba
import numpy as np
from numba import extending

Bits: TypeAlias = Annotated[Any, numba.uint64]
Int8: TypeAlias = Annotated[int, numba.int8]
Int16: TypeAlias = Annotated[int, numba.int16]
Int32: TypeAlias = Annotated[int, numba.int32]
Uint8: TypeAlias = Annotated[int, numba.uint8]
Uint16: TypeAlias = Annotated[int, numba.uint16]
Uint32: TypeAlias = Annotated[int, numba.uint32]
Float32: TypeAlias = Annotated[float, numba.float32]

CACHE_LINE = 64  # bytes

T = TypeVar("T")


class Pointer(Protocol[T]):
    """A bare address: no length, no negative indices."""

    def __getitem__(self, index: Any, /) -> T: ...
    def __setitem__(self, index: Any, value: T, /) -> None: ...


class Array(Pointer[T], Protocol[T]):
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T]: ...


class Matrix(Protocol[T]):
    """An array with several dimensions."""

    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, index: tuple[Any, ...], /) -> T: ...
    @overload
    def __getitem__(self, index: Any, /) -> Any: ...
    def __setitem__(self, index: Any, value: T, /) -> None: ...


def shape(*lengths: int) -> Any:
    """Of a field that is an Array or a Matrix."""
    return lengths


class _Layout(type):
    dtype: np.dtype[np.void]


class Record(metaclass=_Layout):
    dtype: ClassVar[np.dtype[np.void]]

    def __init_subclass__(cls) -> None:
        fields = [(name, _dtype_of(kind), vars(cls).get(name, ())) for name, kind in cls.__annotations__.items()]
        cls.dtype = np.dtype(fields, align=True)

    if TYPE_CHECKING:  # what Python holds is a NumPy scalar

        def __getitem__(self, field: str, /) -> Any: ...
        def __setitem__(self, field: str, value: Any, /) -> None: ...
        def tobytes(self) -> bytes: ...


def _dtype_of(annotation: Any) -> Any:
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        return parts[1].name
    return _dtype_of(parts[0]) if origin else {int: "int64"}.get(annotation, annotation)


extending.typeof_impl.register(_Layout)(lambda layout, _: numba.typeof(layout.dtype))

R = TypeVar("R", bound=Record)


def new(layout: type[R]) -> R:
    """A zeroed record. For Python; a kernel uses `memory.blank`."""
    return np.zeros(1, layout)[0]


def copy(record: R) -> R:
    """A copy of a record. For Python; a kernel uses `memory.clone`."""
    return np.ndarray(1, record.dtype, bytearray(record.tobytes()))[0]


def aligned_zeros(size: int) -> np.ndarray:
    """Bytes that start on a cache line."""
    block = np.zeros(size + CACHE_LINE, np.uint8)
    return block[-block.ctypes.data % CACHE_LINE :][:size]
