"""Making a kernel's machine code from its own instructions and those of its units."""

from typing import Any

from . import backend, cache, workers
from .frontend import Library, Pipeline


class _KernelLibrary(Library):
    def finalize(self) -> None:
        units = workers.compile_all(self.callees, self.name)
        self._alone = [unit for unit in units if backend.stands_alone(unit)]
        workers.start_objects(self._alone)
        backend.link_in(self._final_module, self.callees)
        super().finalize()

    def _finalize_final_module(self) -> None:
        """It has been optimised, and the workers have made object files meanwhile."""
        workers.finish_objects(self._alone)
        self.objects = {unit.symbol: backend.OBJECT_FILES.get(unit) for unit in self._alone}
        cache.load_objects(self.codegen, self.objects)
        super()._finalize_final_module()


class KernelPipeline(Pipeline):
    def __init__(self, *arguments: Any, **settings: Any) -> None:
        workers.start()  # first, so that they get ready while Numba does
        super().__init__(*arguments, **settings)

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _KernelLibrary(cache.title_of(function))
        self.state.library.enable_object_caching()
        return super().compile_extra(function)
