"""A vector of sixteen `uint16` for kernels. It lives in a register."""

from typing import Annotated, Any, TypeAlias

from llvmlite import ir
from numba import types

from .bits import call_llvm
from .jit import intrinsic, register_type
from .vector import broadcast, loader_and_storer

WIDTH = 16
MOST = 0xFFFF
_VECTOR = ir.VectorType(ir.IntType(16), WIDTH)
_SHORTS = register_type("shorts", _VECTOR)
Shorts: TypeAlias = Annotated[Any, _SHORTS]


read, write = loader_and_storer(_SHORTS, _VECTOR)


@intrinsic
def least(_: Any, left: Any, right: Any) -> Any:
    """The lower number in each lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.icmp_unsigned("<", *values), *values)

    return _SHORTS(_SHORTS, _SHORTS), emit


@intrinsic
def most(_: Any, left: Any, right: Any) -> Any:
    """The higher number in each lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.icmp_unsigned(">", *values), *values)

    return _SHORTS(_SHORTS, _SHORTS), emit


@intrinsic
def filled(_: Any, number: Any) -> Any:
    return _SHORTS(types.uint16), lambda context, builder, signature, values: broadcast(builder, _VECTOR, values[0])


@intrinsic
def bytes_of(_: Any, shorts: Any) -> Any:
    """The low and the high byte of each lane. MOST stands for no number, and gives zeros."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        is_blank = builder.icmp_unsigned("==", values[0], _VECTOR([MOST] * WIDTH))
        numbers = builder.select(is_blank, _VECTOR(None), values[0])
        halves = builder.and_(numbers, _VECTOR([0xFF] * WIDTH)), builder.lshr(numbers, _VECTOR([8] * WIDTH))
        return context.make_tuple(builder, signature.return_type, halves)

    return types.UniTuple(_SHORTS, 2)(_SHORTS), emit


@intrinsic
def plus(_: Any, shorts: Any, number: Any) -> Any:
    """Add a number to each lane. A sum stops at MOST."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return call_llvm(builder, "llvm.uadd.sat.v16i16", _VECTOR, values[0], broadcast(builder, _VECTOR, values[1]))

    return _SHORTS(_SHORTS, types.uint16), emit


@intrinsic
def differ(_: Any, left: Any, right: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = builder.bitcast(builder.icmp_unsigned("!=", *values), ir.IntType(WIDTH))
        return builder.icmp_unsigned("!=", lanes, lanes.type(0))

    return types.boolean(_SHORTS, _SHORTS), emit
