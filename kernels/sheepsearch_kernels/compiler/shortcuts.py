"""Two short cuts through Numba's front end. Neither changes the code that comes out."""

import functools
from typing import Any

from numba import extending, types
from numba.core import ir, typing
from numba.core.registry import cpu_target


class _RememberingContext(typing.Context):  # type: ignore[misc]
    """Numba types each operator by trying all its templates in turn, however often it has seen those operands."""

    def __init__(self, shared: Any) -> None:
        self.__dict__ = shared.__dict__

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        if keywords:
            return super().resolve_function_type(function, arguments, keywords)
        key = function, *arguments
        if key not in _signatures:
            _signatures[key] = super().resolve_function_type(function, arguments, keywords)
        return _signatures[key]


_signatures: dict[tuple[Any, ...], Any] = {}


@functools.cache
def typing_context() -> Any:
    return _RememberingContext(cpu_target.typing_context)


def _extreme(comparison: str) -> Any:
    """`min` or `max` of some numbers."""

    def define(typing_context: Any, *numbers: Any) -> Any:
        operands = types.StarArgTuple.from_types(numbers)
        result = typing_context.unify_types(*map(types.unliteral, operands))

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            best, *others = (
                context.cast(builder, builder.extract_value(values[0], index), kind, result)
                for index, kind in enumerate(operands)
            )
            if isinstance(result, types.Float):
                compare = builder.fcmp_ordered
            else:
                compare = builder.icmp_signed if getattr(result, "signed", False) else builder.icmp_unsigned
            for other in others:
                best = builder.select(compare(comparison, other, best), other, best)
            return best

        return result(operands), emit

    return extending.intrinsic(define)


_EXTREMES = {"min": (min, _extreme("<")), "max": (max, _extreme(">"))}


def inline_min_and_max(state: Any) -> None:
    """Numba would compile `min` and `max` as functions of their own, for each mix of types and in each process."""
    for block in state.func_ir.blocks.values():
        for statement in block.find_insts(ir.Assign):
            found = statement.value
            if isinstance(found, ir.Global) and found.name in _EXTREMES:
                builtin, replacement = _EXTREMES[found.name]
                found.value = replacement if found.value is builtin else found.value
