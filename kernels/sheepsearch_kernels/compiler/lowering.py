"""Brief LLVM code for the commonest things that kernels do: taking a record's array, and indexing an array.

Numba builds and takes apart a seven-word struct for each, which LLVM then has to remove. The checked build
indexes in Numba's way, which tests the bounds.
"""

from typing import Any

from numba.core import cgutils, lowering, typed_passes, types
from numba.np import arrayobj

_DATA, _SHAPE = 4, 5  # the places of these in an array's struct


class _Lower(lowering.Lower):  # type: ignore[misc]
    def lower_expr(self, kind: Any, expr: Any) -> Any:
        if expr.op == "getattr" and isinstance(kind, types.NestedArray):
            record = self.typeof(expr.value.name)
            if isinstance(record, types.Record):
                return self._array_at(kind, self.loadvar(expr.value.name), record.offset(expr.attr))
        return super().lower_expr(kind, expr)

    def _array_at(self, kind: Any, record: Any, offset: int) -> Any:
        data = cgutils.get_record_member(self.builder, record, offset, self.context.get_data_type(kind.dtype))
        item_size = kind.strides[-1]
        array = self.context.get_value_type(kind)([None, None, kind.nitems, item_size, None, kind.shape, kind.strides])
        return self.builder.insert_value(array, data, _DATA)

    def lower_getitem(self, kind: Any, expr: Any, array: Any, index: Any, signature: Any) -> Any:
        if not self._is_plain(signature):
            return super().lower_getitem(kind, expr, array, index, signature)
        item = arrayobj.load_item(self.context, self.builder, signature.args[0], self._place(array, index, signature))
        return self.context.cast(self.builder, item, signature.return_type, kind)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        if not self._is_plain(signature):
            return super().lower_setitem(array, index, value, signature)
        kind, _, given = signature.args
        item = self.context.cast(self.builder, self._cast_var(value, given), given, kind.dtype)
        return arrayobj.store_item(self.context, self.builder, kind, item, self._place(array, index, signature))

    def _is_plain(self, signature: Any) -> bool:
        array, index, *_ = signature.args
        is_row = isinstance(array, types.Array) and array.ndim == 1 and array.layout == "C"
        return is_row and index in (types.intp, types.uintp) and not self.context.enable_boundscheck

    def _place(self, array: Any, index: Any, signature: Any) -> Any:
        """A negative index counts from the end."""
        struct, kind = self.loadvar(array.name), signature.args[1]
        length = self.builder.extract_value(struct, [_SHAPE, 0])
        place = arrayobj.fix_integer_index(self.context, self.builder, kind, self._cast_var(index, kind), length)
        return self.builder.gep(self.builder.extract_value(struct, _DATA), [place])


class Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    lowering_class = _Lower
