"""Stack memory, bare pointers and atomics: what C has and Numba lacks.

`blank`, `clone` and `scratch` live in the frame of the function that calls them, and must not be returned from it.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from .bits import call_llvm
from .jit import intrinsic
from .pointers import access, make_pointer, moved, pointer_to
from .records import CACHE_LINE, Pointer, R, T

_INT32 = ir.IntType(32)
_INT64 = ir.IntType(64)
_STACK_ALIGNMENT = 32  # one AVX2 vector
_LARGE = 1024  # bytes. What is this large starts on a cache line.


def _reserve(context: Any, builder: Any, kind: Any, count: int = 1) -> Any:
    llvm_type = context.get_data_type(kind)
    with builder.goto_entry_block():
        slot = builder.alloca(llvm_type, count)
    slot.align = CACHE_LINE if context.get_abi_sizeof(llvm_type) * count >= _LARGE else _STACK_ALIGNMENT
    return slot


def _copy(builder: Any, target: Any, source: Any, record: Any) -> None:
    cgutils.raw_memcpy(builder, target, source, _INT64(record.size), 1)


@intrinsic
def _blank(_: Any, model: Any) -> Any:
    """A record with undefined contents, of this dtype or of the same type as this record."""
    record = model if isinstance(model, types.Record) else model.dtype
    return record(model), lambda context, builder, *_: _reserve(context, builder, record)


@intrinsic
def _clone(_: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        slot = _reserve(context, builder, record)
        _copy(builder, slot, values[0], record)
        return slot

    return record(record), emit


@intrinsic
def assign(_: Any, target: Any, source: Any) -> Any:
    """Overwrite one record with another."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        _copy(builder, values[0], values[1], target)

    return types.void(target, target), emit


@intrinsic
def copy_bytes(_: Any, target: Any, source: Any, count: Any) -> Any:
    """Between two pointers to bytes."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        ends = (access(context, builder, pointer, count=values[2]) for pointer in values[:2])
        cgutils.raw_memcpy(builder, *ends, values[2], 1)

    return types.void(target, source, types.int64), emit


@intrinsic
def scratch(_: Any, kind: Any, count: Any) -> Any:
    """A pointer to a constant `count` of undefined numbers, as in `scratch(np.float64, 4)`."""
    if not isinstance(count, types.IntegerLiteral):
        return None
    number = kind.instance_type

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return make_pointer(builder, _reserve(context, builder, number, count.literal_value), count.literal_value)

    return pointer_to(number)(kind, count), emit


@intrinsic
def _address(_: Any, array: Any) -> Any:
    """A pointer to an array's first number. Indexing it skips the test for a negative index."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        parts = context.make_array(array)(context, builder, values[0])
        return make_pointer(builder, parts.data, parts.nitems)

    return pointer_to(array.dtype)(array), emit


@intrinsic
def field_address(_: Any, record: Any, name: Any) -> Any:
    """A pointer to the number in a record's field."""
    if not isinstance(name, types.StringLiteral):
        return None
    pointer = pointer_to(record.typeof(name.literal_value))

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        llvm_type = context.get_data_type(pointer.dtype)
        data = cgutils.get_record_member(builder, values[0], record.offset(name.literal_value), llvm_type)
        return make_pointer(builder, data, 1)

    return pointer(record, name), emit


@intrinsic
def words_of(_: Any, record: Any) -> Any:
    """A pointer to a whole record as `uint64` words."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return make_pointer(builder, builder.bitcast(values[0], _INT64.as_pointer()), record.size // 8)

    return pointer_to(types.uint64)(record), emit


@intrinsic
def _advance(_: Any, pointer: Any, count: Any) -> Any:
    """C's `pointer + count`."""
    return pointer(pointer, types.int64), lambda context, builder, signature, values: moved(builder, *values)


@intrinsic
def _record_at(_: Any, model: Any, location: Any) -> Any:
    """The record at a numeric address, of this dtype or of the same type as this record. Python must keep it alive."""
    record = model if isinstance(model, types.Record) else model.dtype

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[1], context.get_value_type(record))

    return record(model, types.uint64), emit


@intrinsic
def keep(_: Any, record: Any) -> Any:
    """Make the compiler believe that the record is read here, so that writing it is not optimised away."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.asm(ir.FunctionType(ir.VoidType(), [values[0].type]), "", "r,~{memory}", values, True)

    return types.void(record), emit


@intrinsic
def prefetch(_: Any, pointer: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        for_reading = _INT32(0)
        into_all_levels = _INT32(3)
        of_data = _INT32(1)
        location = builder.bitcast(access(context, builder, values[0]), cgutils.voidptr_t)
        call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), location, for_reading, into_all_levels, of_data)

    return types.void(pointer), emit


# An intrinsic's own signature is about Numba's types. These tell mypy what kernels see.
blank: Callable[[type[R] | R], R] = _blank
clone: Callable[[R], R] = _clone
record_at: Callable[[type[R] | R, Any], R] = _record_at
address: Callable[[Pointer[T]], Pointer[T]] = _address
advance: Callable[[Pointer[T], int], Pointer[T]] = _advance


# ---- Shared between threads. A plain read may be hoisted out of its loop; these are not.


@intrinsic
def atomic_load(_: Any, pointer: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load_atomic(access(context, builder, values[0]), "acquire", pointer.dtype.bitwidth // 8)

    return pointer.dtype(pointer), emit


@intrinsic
def atomic_store(_: Any, pointer: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store_atomic(values[1], access(context, builder, values[0]), "release", pointer.dtype.bitwidth // 8)

    return types.void(pointer, pointer.dtype), emit


@intrinsic
def atomic_add(_: Any, pointer: Any, value: Any) -> Any:
    """Returns the number as it was before."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operation = "fadd" if isinstance(pointer.dtype, types.Float) else "add"
        return builder.atomic_rmw(operation, access(context, builder, values[0]), values[1], "monotonic")

    return pointer.dtype(pointer, pointer.dtype), emit


@intrinsic
def compare_and_swap(_: Any, pointer: Any, expected: Any, value: Any) -> Any:
    """Store the value if the number is as expected, and return whether it was."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        place = access(context, builder, values[0])
        return builder.extract_value(builder.cmpxchg(place, *values[1:], "acq_rel", "acquire"), 1)

    return types.boolean(pointer, pointer.dtype, pointer.dtype), emit
