"""Recursion through helpers, so that a long search can be written as short steps.

A cached kernel can call itself, but Numba cannot cache a helper's call back into it. So the kernel hands its helpers
its own address. Once they are inlined, LLVM makes the call a direct one.
"""

from typing import Any

from numba import types
from numba.core import cgutils

from .checks import IS_CHECKED
from .jit import intrinsic


@intrinsic
def itself(_: Any) -> Any:
    """The address of the kernel that this is written in."""
    return types.voidptr(), lambda context, builder, *_: builder.bitcast(builder.function, cgutils.voidptr_t)


@intrinsic
def call_back(_: Any, kernel: Any, arguments: Any) -> Any:
    """Call a kernel that returns an integer. The tuple must have exactly the types of its parameters."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        function = builder.bitcast(values[0], context.call_conv.get_function_type(types.int64, arguments).as_pointer())
        unpacked = cgutils.unpack_tuple(builder, values[1])
        status, result = context.call_conv.call_function(builder, function, types.int64, tuple(arguments), unpacked)
        if IS_CHECKED:  # only then can a kernel raise
            with builder.if_then(status.is_error, likely=False):
                context.call_conv.return_status_propagate(builder, status)
        return result

    return types.int64(kernel, arguments), emit
