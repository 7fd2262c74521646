"""Pointers, for the intrinsics that make and follow them.

In a normal build a pointer is a bare address. In the checked build it also knows how far it may reach:

    the memory that it was made from:   [ . . . . . . . . . . ]
                                          behind  ^   ahead
"""

import operator
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from ..compiler.checks import IS_CHECKED

_INT64 = ir.IntType(64)


class _CheckedPointer(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"checked {dtype}*")


@extending.register_model(_CheckedPointer)
class _CheckedPointerModel(extending.models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        members = [("data", types.CPointer(numba_type.dtype)), ("behind", types.int64), ("ahead", types.int64)]
        super().__init__(manager, numba_type, members)


def pointer_to(dtype: Any) -> Any:
    """The type of a pointer to such numbers."""
    return _CheckedPointer(dtype) if IS_CHECKED else types.CPointer(dtype)


def make_pointer(builder: Any, data: Any, count: Any) -> Any:
    """A pointer to the first of `count` numbers."""
    return cgutils.make_anonymous_struct(builder, [data, _INT64(0), _as_value(count)]) if IS_CHECKED else data


def moved(builder: Any, pointer: Any, count: Any) -> Any:
    """C's `pointer + count`."""
    if not IS_CHECKED:
        return builder.gep(pointer, [count])
    data, behind, ahead = cgutils.unpack_tuple(builder, pointer, 3)
    members = [builder.gep(data, [count]), builder.add(behind, count), builder.sub(ahead, count)]
    return cgutils.make_anonymous_struct(builder, members)


def access(context: Any, builder: Any, pointer: Any, index: Any = 0, count: Any = 1) -> Any:
    """The bare address of `count` numbers from `pointer[index]` on, which are about to be read or written."""
    pointer = moved(builder, pointer, _as_value(index))
    if not IS_CHECKED:
        return pointer
    data, behind, ahead = cgutils.unpack_tuple(builder, pointer, 3)
    is_before = builder.icmp_signed("<", behind, _INT64(0))
    is_past = builder.icmp_signed("<", ahead, _as_value(count))
    with builder.if_then(builder.or_(is_before, is_past), likely=False):
        message = f"a pointer is out of bounds in {context.fndesc.qualname}"
        context.call_conv.return_user_exc(builder, IndexError, (message,))
    return data


def _as_value(number: Any) -> Any:
    return _INT64(number) if isinstance(number, int) else number


# ---- `pointer[index]` in the checked build


def _type_getitem(pointer: Any, index: Any) -> Any:
    return pointer.dtype(pointer, types.int64) if isinstance(pointer, _CheckedPointer) else None


def _type_setitem(pointer: Any, index: Any, value: Any) -> Any:
    return types.void(pointer, types.int64, pointer.dtype) if isinstance(pointer, _CheckedPointer) else None


def _getitem(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(access(context, builder, *values))


def _setitem(context: Any, builder: Any, signature: Any, values: Any) -> None:
    pointer, index, value = values
    builder.store(value, access(context, builder, pointer, index))


if IS_CHECKED:
    extending.type_callable(operator.getitem)(lambda _: _type_getitem)
    extending.type_callable(operator.setitem)(lambda _: _type_setitem)
    extending.lower_builtin(operator.getitem, _CheckedPointer, types.Integer)(_getitem)
    extending.lower_builtin(operator.setitem, _CheckedPointer, types.Integer, types.Any)(_setitem)
