"""A 128-bit set of cells for kernels, with `&`, `|`, `^`, `~`, `<<`, `>>`, `==` and truth. It lives in two registers.

In Python it is a plain `int`. A record keeps it as two `uint64`, the low one first.
"""

import operator
from collections.abc import Callable
from typing import Annotated, Any, TypeAlias

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.imputils import lower_constant

from .jit import intrinsic

_WIDE = ir.IntType(128)
_WORD = ir.IntType(64)
_WORD_BYTES = 8


class Constant(int):
    """A global that kernels see as a set of cells."""


class _CellsType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("cells")


@extending.register_model(_CellsType)
class _CellsModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _WIDE)


_CELLS = _CellsType()
Cells: TypeAlias = Annotated[int, _CELLS]
extending.typeof_impl.register(Constant)(lambda *_: _CELLS)
lower_constant(_CellsType)(lambda context, builder, kind, value: _WIDE(int(value)))


def _define(operations: list[Any], signature: Any, emit: Callable[..., Any]) -> None:
    """`emit` takes the builder and the operands."""

    def fits(first: Any, second: Any = None) -> Any:
        return signature if first == _CELLS else None

    for operation in operations:
        extending.type_callable(operation)(lambda _: fits)
        extending.lower_builtin(operation, *signature.args)(lambda _, builder, __, values: emit(builder, *values))


_BINARY = _CELLS(_CELLS, _CELLS)
_SHIFT = _CELLS(_CELLS, types.int64)
_define([operator.and_, operator.iand], _BINARY, ir.IRBuilder.and_)
_define([operator.or_, operator.ior], _BINARY, ir.IRBuilder.or_)
_define([operator.xor, operator.ixor], _BINARY, ir.IRBuilder.xor)
_define([operator.invert], _CELLS(_CELLS), ir.IRBuilder.not_)
_define([operator.lshift], _SHIFT, lambda builder, cells, by: builder.shl(cells, builder.zext(by, _WIDE)))
_define([operator.rshift], _SHIFT, lambda builder, cells, by: builder.lshr(cells, builder.zext(by, _WIDE)))
_define([operator.eq], types.boolean(_CELLS, _CELLS), lambda builder, *both: builder.icmp_unsigned("==", *both))
_define([bool], types.boolean(_CELLS), lambda builder, cells: builder.icmp_unsigned("!=", cells, _WIDE(0)))


@intrinsic
def first(_: Any, cells: Any) -> Any:
    """The lowest cell; 128 if there is none."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.trunc(builder.cttz(values[0], cgutils.false_bit), _WORD)

    return types.int64(_CELLS), emit


@intrinsic
def size(_: Any, cells: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.trunc(builder.ctpop(values[0]), _WORD)

    return types.int64(_CELLS), emit


@intrinsic
def rest(_: Any, cells: Any) -> Any:
    """All but the lowest cell."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.and_(values[0], builder.sub(values[0], _WIDE(1)))

    return _CELLS(_CELLS), emit


def _place(context: Any, builder: Any, words: Any, value: Any) -> Any:
    return builder.bitcast(context.make_array(words)(context, builder, value).data, _WIDE.as_pointer())


@intrinsic
def load(_: Any, words: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_place(context, builder, words, values[0]), align=_WORD_BYTES)

    return _CELLS(words), emit


@intrinsic
def store(_: Any, words: Any, cells: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[1], _place(context, builder, words, values[0]), align=_WORD_BYTES)

    return types.void(words, _CELLS), emit
