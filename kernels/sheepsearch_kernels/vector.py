"""Vector instructions, which Numba does not find by itself in short loops. LLVM splits them where it must."""

from typing import Any

from llvmlite import ir
from numba import types

from .jit import intrinsic

_INDEX = ir.IntType(32)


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
