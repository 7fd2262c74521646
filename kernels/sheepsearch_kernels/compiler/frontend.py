"""From a unit's Python to LLVM bitcode."""

import os
from typing import Any, NamedTuple

from llvmlite import binding as llvm
from numba.core import codegen, compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from . import shortcuts
from .checks import IS_CHECKED, strip_assertions
from .store import Store
from .units import Unit, declared_type, inlining_of

# No reference counts, no division checks and no GIL.
OPTIONS = {"_nrt": False, "error_model": "numpy", "nogil": True, "no_cfunc_wrapper": True, "boundscheck": IS_CHECKED}

_ATTRIBUTES = {"always": ["alwaysinline"], "optional": [], "never": ["noinline"]}


class Compiled(NamedTuple):
    return_type: Any
    bitcode: bytes
    callees: list[Unit]


class Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        strip_assertions(function)
        self.state.typingctx = shortcuts.typing_context()
        return super().compile_extra(function)

    def define_pipelines(self) -> list[Any]:
        from .passes import Passes  # late, since a run from the cache needs none of its imports

        return [Passes("kernel")]


class Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Numba's holder of LLVM code, which also notes the units that the code calls."""

    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.callees: list[Unit] = []

    def add_linking_library(self, library: Any) -> None:
        if library is not rtsys.library:  # Numba would link its allocator into every function
            super().add_linking_library(library)

    def _optimize_functions(self, module: Any) -> None:
        """Only tidy them. They are optimised in full once they have been inlined."""
        module.data_layout = self._codegen._data_layout
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, self._codegen._pass_builder())

    def _optimize_final_module(self) -> None:
        """Numba would run further passes, for the reference counts that kernels do not have."""
        builder = self._codegen._pass_builder()
        builder.getModulePassManager().run(self._final_module, builder)


class _UnitLibrary(Library):
    def __init__(self, unit: Unit) -> None:
        super().__init__(unit.symbol)
        self._attributes = _ATTRIBUTES[inlining_of[unit.helper]]

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration and function.linkage != "internal":
                for attribute in self._attributes:
                    function.attributes.add(attribute)
        super().add_ir_module(module)

    def bitcode(self, mangled_name: str) -> bytes:
        """Numba's own functions get names that differ between processes, so each unit keeps private copies."""
        module = self._final_module
        for library in dict.fromkeys(self._linking_libraries):
            module.link_in(library._get_module_for_linking(), preserve=True)
        for value in (*module.functions, *module.global_variables):
            if value.name == mangled_name:
                value.name = self.name
            elif not value.is_declaration:
                value.linkage = llvm.Linkage.internal
        return module.as_bitcode()


def _compile(unit: Unit) -> Compiled:
    flags = compiler.Flags()
    cpu_target.options.parse_as_flags(flags, {**OPTIONS, "nopython": True, "no_cpython_wrapper": True})
    flags.no_compile = True
    with global_compiler_lock:
        library = _UnitLibrary(unit)
        contexts = cpu_target.typing_context, cpu_target.target_context
        pipeline = Pipeline(*contexts, library, unit.arguments, declared_type(unit.helper), flags, {})
        result = pipeline.compile_extra(unit.helper)
        bitcode = library.bitcode(result.fndesc.mangled_name)
    return Compiled(result.signature.return_type, bitcode, list(dict.fromkeys(library.callees)))


if hasattr(os, "register_at_fork"):  # a child must not inherit a compile that another thread has half done
    _release = global_compiler_lock.release
    os.register_at_fork(before=global_compiler_lock.acquire, after_in_parent=_release, after_in_child=_release)

BITCODE = Store(".unit", _compile, includes=lambda _: False)
