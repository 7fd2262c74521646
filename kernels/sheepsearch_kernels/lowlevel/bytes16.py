"""Sixteen bytes as one value, which every 64-bit processor holds in a vector register.

A *mask* has 255 in the lanes where something holds, and 0 in the others.
"""

from typing import Annotated, Any, TypeAlias

from llvmlite import ir
from numba import extending, types

from .jit import intrinsic
from .pointers import access
from .vector import broadcast

LANES = 16
_BYTE = ir.IntType(8)
_VECTOR = ir.VectorType(_BYTE, LANES)


class _BytesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("bytes16")


@extending.register_model(_BytesType)
class _BytesModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_BYTES = _BytesType()
Bytes: TypeAlias = Annotated[Any, _BYTES]


def _row_at(context: Any, builder: Any, rows: Any, index: Any) -> Any:
    first = builder.mul(index, index.type(LANES))
    return builder.bitcast(access(context, builder, rows, first, LANES), _VECTOR.as_pointer())


@intrinsic
def load(_: Any, rows: Any, index: Any) -> Any:
    """One row of a table of bytes that is LANES wide."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_row_at(context, builder, *values), align=1)

    return _BYTES(rows, types.int64), emit


@intrinsic
def store(_: Any, rows: Any, index: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _row_at(context, builder, *values[:2]), align=1)

    return types.void(rows, types.int64, _BYTES), emit


@intrinsic
def halves(_: Any, lanes: Any) -> Any:
    """Lanes 0 to 7 and lanes 8 to 15, as two words."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = builder.bitcast(values[0], ir.VectorType(ir.IntType(64), 2))
        both = [builder.extract_element(words, ir.IntType(32)(half)) for half in range(2)]
        return context.make_tuple(builder, signature.return_type, both)

    return types.UniTuple(types.uint64, 2)(_BYTES), emit


@intrinsic
def filled(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return broadcast(builder, _VECTOR, builder.trunc(values[0], _BYTE))

    return _BYTES(types.int64), emit


@intrinsic
def lane_numbers(_: Any) -> Any:
    return _BYTES(), lambda *_: _VECTOR(list(range(LANES)))


def _comparison(operator: str) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.sext(builder.icmp_signed(operator, *values), _VECTOR)

    return _BYTES(_BYTES, _BYTES), emit


@intrinsic
def equal(_: Any, left: Any, right: Any) -> Any:
    return _comparison("==")


@intrinsic
def greater(_: Any, left: Any, right: Any) -> Any:
    """For bytes below 128."""
    return _comparison(">")


@intrinsic
def both(_: Any, left: Any, right: Any) -> Any:
    return _BYTES(_BYTES, _BYTES), lambda context, builder, signature, values: builder.and_(*values)


@intrinsic
def either(_: Any, left: Any, right: Any) -> Any:
    return _BYTES(_BYTES, _BYTES), lambda context, builder, signature, values: builder.or_(*values)


@intrinsic
def without(_: Any, lanes: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.and_(values[0], builder.not_(values[1]))

    return _BYTES(_BYTES, _BYTES), emit


@intrinsic
def blend(_: Any, mask: Any, chosen: Any, other: Any) -> Any:
    """`chosen` under the mask, and `other` elsewhere."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.icmp_signed("<", values[0], _VECTOR(None)), values[1], values[2])

    return _BYTES(_BYTES, _BYTES, _BYTES), emit


@intrinsic
def bits_of(_: Any, mask: Any) -> Any:
    """A bit for each lane of a mask."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.bitcast(builder.icmp_signed("<", values[0], _VECTOR(None)), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return types.uint64(_BYTES), emit
