"""From units to machine code. A compact unit gets an object file of its own, which all kernels share."""

from collections.abc import Iterable
from typing import Any

from llvmlite import binding as llvm
from numba.core.registry import cpu_target

from . import cache
from .frontend import Library, compiled
from .units import Unit, inlining_of

_objects: dict[Unit, bytes] = {}


def stands_alone(unit: Unit) -> bool:
    return inlining_of[unit.helper] == "never"


def link_in(module: Any, callees: Iterable[Unit]) -> None:
    """Give a module private copies of these units and all that they call, up to those that stand alone."""
    private = [unit for unit in dict.fromkeys(callees) if not stands_alone(unit)]
    for unit in private:  # which grows on the way
        private += [each for each in compiled(unit).callees if each not in private and not stands_alone(each)]
        module.link_in(llvm.parse_bitcode(compiled(unit).bitcode))
    for unit in private:
        module.get_function(unit.symbol).linkage = llvm.Linkage.internal


def object_file(unit: Unit) -> bytes:
    """From memory, or else from the cache, or else made now."""
    if cached_object(unit) is None:
        library = Library(unit.symbol)
        module = library._final_module
        module.link_in(llvm.parse_bitcode(compiled(unit).bitcode))
        link_in(module, compiled(unit).callees)
        library._optimize_final_module()
        _objects[unit] = library.codegen._tm.emit_object(module)
        if cache.is_ours(*unit):
            cache.write(_path(unit), _objects[unit])
    return _objects[unit]


def cached_object(unit: Unit) -> bytes | None:
    if unit not in _objects and cache.is_ours(*unit) and (stored := cache.read(_path(unit))):
        _objects[unit] = stored
    return _objects.get(unit)


def _path(unit: Unit) -> Any:
    return cache.path_for(unit.helper, unit.arguments, cpu_target.target_context.codegen(), ".object")
