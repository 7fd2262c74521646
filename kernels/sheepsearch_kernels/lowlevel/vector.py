"""Vector instructions, which Numba does not find by itself in short loops. LLVM splits them where it must."""

from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from .bits import call_llvm
from .jit import intrinsic
from .pointers import access

LANES = 32
LANE_MIN = -(2**15)
LANE_MAX = 2**15 - 1
_MATRIX_SHIFT = 12
MATRIX_SCALE = 1 << _MATRIX_SHIFT

_INDEX = ir.IntType(32)
_SHORTS = ir.VectorType(ir.IntType(16), LANES)
_INTS = ir.VectorType(ir.IntType(32), LANES)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)


def broadcast(builder: Any, vector: Any, value: Any) -> Any:
    single = builder.insert_element(vector(ir.Undefined), value, _INDEX(0))
    return builder.shuffle_vector(single, single, ir.VectorType(_INDEX, vector.count)(None))


@intrinsic
def store_run(_: Any, pointer: Any, first: Any, count: Any) -> Any:
    """Write `first`, `first + 1` and so on: a constant `count` of integers."""
    if not isinstance(count, types.IntegerLiteral):
        return None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = ir.VectorType(values[1].type, count.literal_value)
        run = builder.add(broadcast(builder, vector, values[1]), vector(list(range(vector.count))))
        place = access(context, builder, values[0], count=vector.count)
        builder.store(run, builder.bitcast(place, vector.as_pointer()), align=1)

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


def _row_at(context: Any, builder: Any, rows: Any, index: Any) -> Any:
    first = builder.mul(index, index.type(LANES))
    return builder.bitcast(access(context, builder, rows, first, LANES), _SHORTS.as_pointer())


@intrinsic
def load_row(_: Any, rows: Any, index: Any) -> Any:
    """One row of a table of `int16` that is LANES wide."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_row_at(context, builder, *values), align=2)

    return _LANES(rows, types.int64), emit


@intrinsic
def store_row(_: Any, rows: Any, index: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _row_at(context, builder, *values[:2]), align=2)

    return types.void(rows, types.int64, _LANES), emit


@intrinsic
def plus(_: Any, left: Any, right: Any) -> Any:
    """Sums that stop at the ends of the range, and do not wrap."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return call_llvm(builder, f"llvm.sadd.sat.v{LANES}i16", _SHORTS, *values)

    return _LANES(_LANES, _LANES), emit


@intrinsic
def at_least(_: Any, lanes: Any, least: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return call_llvm(builder, f"llvm.smax.v{LANES}i16", _SHORTS, values[0], broadcast(builder, _SHORTS, values[1]))

    return _LANES(_LANES, types.int16), emit


@intrinsic
def zeros(_: Any) -> Any:
    return _LANES(), lambda *_: _SHORTS(None)


def _pick(builder: Any, vector: Any, lanes: range) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(lanes))(list(lanes)))


@intrinsic
def transform_two(_: Any, matrix: Any, inputs: Any, width: Any) -> Any:
    """Two runs of `width` inputs, each times a matrix in units of MATRIX_SCALE. Two share the loads of the matrix.

    Its rows are interleaved in pairs, for the instruction that multiplies pairs and adds them (`pmaddwd`):

        input 0 to lane 0 | input 1 to lane 0 | input 0 to lane 1 | input 1 to lane 1 | ... | input 2 to lane 0 | ...

    The sums are `int32`, and whoever loads a matrix must check that they fit. The results saturate.
    """
    pairs = ir.VectorType(_SHORTS.element, 2 * LANES)
    products = ir.VectorType(_INDEX, 2 * LANES)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        rows = access(context, builder, values[0], count=builder.mul(values[2], values[2].type(LANES)))
        rows = builder.bitcast(rows, pairs.as_pointer())
        first = access(context, builder, values[1], count=builder.add(values[2], values[2]))
        first = builder.bitcast(first, _INDEX.as_pointer())
        count = builder.lshr(values[2], values[2].type(1))
        totals = [cgutils.alloca_once_value(builder, _INTS([MATRIX_SCALE // 2] * LANES)) for _ in range(2)]
        with cgutils.for_range(builder, count) as loop:
            weights = builder.sext(builder.load(builder.gep(rows, [loop.index]), align=2), products)
            for run, total in zip((first, builder.gep(first, [count])), totals, strict=True):
                pair = broadcast(builder, _INTS, builder.load(builder.gep(run, [loop.index]), align=2))
                product = builder.mul(builder.sext(builder.bitcast(pair, pairs), products), weights)
                halves = (_pick(builder, product, range(start, 2 * LANES, 2)) for start in range(2))
                builder.store(builder.add(builder.load(total), _sealed(builder, builder.add(*halves))), total)
        scaled = (builder.ashr(builder.load(total), _INTS([_MATRIX_SHIFT] * LANES)) for total in totals)
        return context.make_tuple(builder, signature.return_type, [_narrowed(builder, each) for each in scaled])

    return types.UniTuple(_LANES, 2)(matrix, inputs, types.int64), emit


def _narrowed(builder: Any, ints: Any) -> Any:
    """As `int16`, stopping at the ends of its range."""
    ints = call_llvm(builder, f"llvm.smin.v{LANES}i32", _INTS, ints, _INTS([LANE_MAX] * LANES))
    ints = call_llvm(builder, f"llvm.smax.v{LANES}i32", _INTS, ints, _INTS([LANE_MIN] * LANES))
    return builder.trunc(ints, _SHORTS)


def _sealed(builder: Any, value: Any) -> Any:
    """Keep LLVM from regrouping a sum with others, after which it would not see the `pmaddwd` in it."""
    return builder.bitcast(
        call_llvm(builder, f"llvm.arithmetic.fence.v{LANES}f32", _FLOATS, builder.bitcast(value, _FLOATS)), _INTS
    )


@intrinsic
def add_floats(_: Any, target: Any, source: Any) -> Any:
    """Add LANES `float32` numbers to as many others."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        places = [
            builder.bitcast(access(context, builder, value, count=LANES), _FLOATS.as_pointer()) for value in values
        ]
        builder.store(builder.fadd(*(builder.load(place, align=4) for place in places)), places[0], align=4)

    return types.void(target, source), emit
