"""Compiling the functions that only kernels call. This leans on Numba's internals, as the cache does.

Numba optimises every function together with all that it calls, and makes machine code of it. So a helper that lies
ten calls deep is optimised and assembled ten times. Here a helper stays as LLVM instructions, until a kernel takes it.
"""

from types import SimpleNamespace
from typing import Any

from numba.core import codegen, compiler

from .checks import strip_assertions


class _HelperLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    codegen = SimpleNamespace(set_env=lambda *_: None)  # with no machine code there is nowhere to note an environment

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class _CompactLibrary(_HelperLibrary):
    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
                function.attributes.add("optsize")
        super().add_ir_module(module)


class KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        strip_assertions(function)
        return super().compile_extra(function)


class HelperCompiler(KernelCompiler):
    library_class = _HelperLibrary

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.library_class(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class CompactCompiler(HelperCompiler):
    library_class = _CompactLibrary
