"""Passing a record from Python to a kernel."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, pythonapi, types

_BYTES_ONLY = 0  # PyBUF_SIMPLE


def _unbox_record(kind: Any, value: Any, call: Any) -> Any:
    """Numba also asks for the buffer's format, which NumPy spells out field by field on every call."""
    api, builder = call.pyapi, call.builder
    buffer = api.alloca_buffer()
    flags = ir.IntType(32)(_BYTES_ONLY)
    signature = ir.FunctionType(flags.type, [api.pyobj, buffer.type, flags.type])
    status = builder.call(api._get_function(signature, "PyObject_GetBuffer"), [value, buffer, flags])
    data = builder.load(builder.bitcast(buffer, api.voidptr.as_pointer()), align=1)  # its first field
    return pythonapi.NativeValue(
        builder.bitcast(data, call.context.get_value_type(kind)),
        is_error=cgutils.is_not_null(builder, status),
        cleanup=lambda: api.release_buffer(buffer),
    )


def install() -> None:
    from numba.core import boxing  # noqa: F401 - it registers Numba's own way, and refuses to come second

    pythonapi._unboxers.functions[types.Record] = _unbox_record
