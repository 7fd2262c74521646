"""Making a kernel's machine code from its own instructions and those of its units, or loading it from the cache."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from llvmlite import binding as llvm
from numba.core import compiler

from . import cache, unboxing, workers
from .backend import OBJECT_FILES, is_copied, link_in
from .frontend import Library, Pipeline
from .units import Helper, Unit

_loaded: set[Unit] = set()


def _load_objects(codegen: Any, units: Iterable[Unit]) -> None:
    """Put these units' object files into the process, and all that they call. Those that are not cached are made."""
    found = [unit for unit in units if unit not in _loaded]
    for unit in found:  # which grows on the way
        if not OBJECT_FILES.has(unit):
            cache.log.info("compiling %s", cache.title_of(unit.helper))
            OBJECT_FILES.get(unit)
            cache.log.debug("")
        found += [each for each in OBJECT_FILES.get(unit).callees if each not in found and each not in _loaded]
    for unit in found:
        codegen._engine._ee.add_object_file(llvm.ObjectFileRef.from_data(OBJECT_FILES.get(unit).code))
        _loaded.add(unit)


class _KernelLibrary(Library):
    def finalize(self) -> None:
        units = workers.compile_all(self.callees, self.name)
        self._objects = [unit for unit in units if not is_copied(unit.helper)]
        workers.start_objects(self._objects)
        self.alone = link_in(self._final_module, self.callees)
        super().finalize()

    def _finalize_final_module(self) -> None:
        """It has been optimised, and the workers have made object files meanwhile."""
        workers.finish_objects(self._objects)
        _load_objects(self.codegen, self.alone)
        super()._finalize_final_module()


class KernelPipeline(Pipeline):
    def __init__(self, *arguments: Any, **settings: Any) -> None:
        workers.start()  # first, so that they get ready while Numba does
        super().__init__(*arguments, **settings)
        unboxing.install()

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _KernelLibrary(cache.title_of(function))
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class KernelCache:
    """What a Numba dispatcher asks of its cache."""

    cache_path = None

    def __init__(self, function: Helper) -> None:
        self._function = function

    def _path(self, signature: Any) -> Path:
        return cache.path_for(self._function, signature, is_copied, "")

    def load_overload(self, signature: Any, context: Any) -> Any:
        if cache.is_ours(self._function) and (stored := cache.read(self._path(signature))):
            alone, kernel = stored
            _load_objects(context.codegen(), alone)
            return compiler.CompileResult._rebuild(context, *kernel)
        cache.log.info("compiling %s", cache.title_of(self._function))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        cache.log.debug("")
        if cache.is_ours(self._function) and not compiled.library.has_dynamic_globals:
            cache.write(self._path(signature), (compiled.library.alone, compiled._reduce()))

    def flush(self) -> None:
        """Nothing is held in memory."""
