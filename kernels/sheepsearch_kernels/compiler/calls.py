"""Typing and lowering a call to a helper."""

import inspect
from collections.abc import Callable
from typing import Any

from numba import config, extending, types
from numba.core import cgutils
from numba.core.typing import templates

from .checks import IS_CHECKED
from .frontend import BITCODE
from .units import Helper, Unit, declared_type


def register(function: Helper, choose: Callable[[tuple[Any, ...]], Helper]) -> None:
    """Let kernels call `function`. From the arguments' types, `choose` gives the helper that runs."""

    class Typing(templates.AbstractTemplate):  # type: ignore[misc]
        key = function
        prefer_literal = True  # or else Numba would ask twice

        def generic(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            arguments = tuple(map(types.unliteral, arguments))
            inspect.signature(function).bind(*arguments)  # keywords are not supported
            return templates.signature(_return_type(Unit(choose(arguments), arguments)), *arguments)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(context, builder, Unit(choose(signature.args), signature.args), signature.return_type, values)

    templates.builtin_registry.register_global(function, types.Function(Typing))
    extending.lower_builtin(function, types.VarArg(types.Any))(lower)


def _return_type(unit: Unit) -> Any:
    declared = declared_type(unit.helper)
    return declared if declared is not None else BITCODE.get(unit).return_type


def _call(context: Any, builder: Any, unit: Unit, return_type: Any, values: Any) -> Any:
    """Call the unit by its symbol, and note it for the linker."""
    context.active_code_library.callees.append(unit)
    convention = context.call_conv
    callee_type = convention.get_function_type(return_type, unit.arguments)
    if unit.symbol == context.active_code_library.name:  # it calls itself, and has yet to get that name
        callee = builder.function
    else:
        callee = cgutils.get_or_insert_function(builder.module, callee_type, unit.symbol)
    if IS_CHECKED or config.BOUNDSCHECK:  # only then can a helper raise
        status, result = convention.call_function(builder, callee, return_type, unit.arguments, values)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result
    result, exception = (cgutils.alloca_once(builder, pointer.pointee) for pointer in callee_type.args[:2])
    builder.call(callee, [result, exception, *context.get_arg_packer(unit.arguments).as_arguments(builder, values)])
    return context.get_returned_value(builder, return_type, builder.load(result))
