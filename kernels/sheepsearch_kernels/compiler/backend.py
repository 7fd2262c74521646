"""From units to machine code. A compact unit gets an object file of its own, which all kernels share."""

from collections.abc import Iterable
from typing import Any

from llvmlite import binding as llvm

from .frontend import BITCODE, Library
from .store import Store
from .units import Unit, inlining_of


def stands_alone(unit: Unit) -> bool:
    return inlining_of[unit.helper] == "never"


def link_in(module: Any, callees: Iterable[Unit]) -> None:
    """Give a module private copies of these units and all that they call, up to those that stand alone."""
    private = [unit for unit in dict.fromkeys(callees) if not stands_alone(unit)]
    for unit in private:  # which grows on the way
        private += [each for each in BITCODE.get(unit).callees if each not in private and not stands_alone(each)]
        module.link_in(llvm.parse_bitcode(BITCODE.get(unit).bitcode))
    for unit in private:
        module.get_function(unit.symbol).linkage = llvm.Linkage.internal


def _make_object_file(unit: Unit) -> bytes:
    library = Library(unit.symbol)
    module = library._final_module
    module.link_in(llvm.parse_bitcode(BITCODE.get(unit).bitcode))
    link_in(module, BITCODE.get(unit).callees)
    library._optimize_final_module()
    return library.codegen._tm.emit_object(module)


OBJECT_FILES = Store(".object", _make_object_file)
