"""From units to machine code. A compact unit gets an object file of its own, which all kernels share."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from llvmlite import binding as llvm

from .frontend import BITCODE, Library
from .store import Store
from .units import Helper, Unit, inlining_of


class ObjectFile(NamedTuple):
    code: bytes
    callees: list[Unit]  # those that stand alone


def is_copied(helper: Helper) -> bool:
    """Into the machine code of each caller. Any other stands alone."""
    return inlining_of[helper] != "never"


def link_in(module: Any, callees: Iterable[Unit]) -> list[Unit]:
    """Give a module private copies of these units and all that they call. Returns those that stand alone instead."""
    found = list(dict.fromkeys(callees))
    for unit in found:  # which grows on the way
        if is_copied(unit.helper):
            found += [each for each in BITCODE.get(unit).callees if each not in found]
            module.link_in(llvm.parse_bitcode(BITCODE.get(unit).bitcode))
    for unit in found:
        if is_copied(unit.helper):
            module.get_function(unit.symbol).linkage = llvm.Linkage.internal
    return [unit for unit in found if not is_copied(unit.helper)]


def _make_object_file(unit: Unit) -> ObjectFile:
    library = Library(unit.symbol)
    module = library._final_module
    module.link_in(llvm.parse_bitcode(BITCODE.get(unit).bitcode))
    callees = link_in(module, BITCODE.get(unit).callees)
    library._optimize_final_module()
    return ObjectFile(library.codegen._tm.emit_object(module), callees)


OBJECT_FILES = Store(".object", _make_object_file, includes=is_copied)
