"""Making a kernel's machine code from its own instructions and those of its units."""

from typing import Any

from llvmlite import binding as llvm

from . import workers
from .cache import title_of
from .frontend import Library, Pipeline, compiled


class _KernelLibrary(Library):
    def finalize(self) -> None:
        module = self._final_module
        units = workers.compile_all(self.callees, self.name)
        for unit in units:
            module.link_in(llvm.parse_bitcode(compiled(unit).bitcode))
        for unit in units:
            module.get_function(unit.symbol).linkage = llvm.Linkage.internal
        super().finalize()


class KernelPipeline(Pipeline):
    def __init__(self, *arguments: Any, **settings: Any) -> None:
        workers.start()  # first, so that they get ready while Numba does
        super().__init__(*arguments, **settings)

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _KernelLibrary(title_of(function))
        self.state.library.enable_object_caching()
        return super().compile_extra(function)
