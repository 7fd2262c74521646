"""Vector instructions, which Numba does not find by itself in short loops. LLVM splits them where it must."""

from typing import Any

from llvmlite import ir
from numba import extending, types

from .bits import call_llvm
from .jit import intrinsic

LANES = 32

_INDEX = ir.IntType(32)
_SHORTS = ir.VectorType(ir.IntType(16), LANES)
_INTS = ir.VectorType(ir.IntType(32), LANES)


def _broadcast(builder: Any, vector: Any, value: Any) -> Any:
    single = builder.insert_element(vector(ir.Undefined), value, _INDEX(0))
    return builder.shuffle_vector(single, single, ir.VectorType(_INDEX, vector.count)(None))


@intrinsic
def store_run(_: Any, pointer: Any, first: Any, count: Any) -> Any:
    """Write `first`, `first + 1` and so on: a constant `count` of integers."""
    if not isinstance(count, types.IntegerLiteral):
        return None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = ir.VectorType(values[1].type, count.literal_value)
        run = builder.add(_broadcast(builder, vector, values[1]), vector(list(range(vector.count))))
        builder.store(run, builder.bitcast(values[0], vector.as_pointer()), align=1)

    return types.void(pointer, pointer.dtype, count), emit


# ---- LANES `int16` numbers as one value


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("lanes")


@extending.register_model(_Lanes)
class _LanesModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _SHORTS)


_LANES = _Lanes()


@intrinsic
def load_row(_: Any, rows: Any, index: Any) -> Any:
    """One row of a table of `int16` that is LANES wide."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(builder.gep(builder.bitcast(values[0], _SHORTS.as_pointer()), values[1:]), align=2)

    return _LANES(rows, types.int64), emit


@intrinsic
def store_lanes(_: Any, pointer: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[1], builder.bitcast(values[0], _SHORTS.as_pointer()), align=2)

    return types.void(pointer, _LANES), emit


@intrinsic
def plus(_: Any, left: Any, right: Any) -> Any:
    """Sums that stop at the ends of the range, and do not wrap."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return call_llvm(builder, f"llvm.sadd.sat.v{LANES}i16", _SHORTS, *values)

    return _LANES(_LANES, _LANES), emit


@intrinsic
def rectify(_: Any, lanes: Any) -> Any:
    """Negative lanes become zero."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return call_llvm(builder, f"llvm.smax.v{LANES}i16", _SHORTS, values[0], _SHORTS(None))

    return _LANES(_LANES), emit


@intrinsic
def dot(_: Any, left: Any, right: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        products = builder.mul(*(builder.sext(value, _INTS) for value in values))
        return call_llvm(builder, f"llvm.vector.reduce.add.v{LANES}i32", _INTS.element, products)

    return types.int32(_LANES, _LANES), emit
