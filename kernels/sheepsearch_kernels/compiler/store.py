"""What has been made of each unit: in memory, or else in the cache, or else made now."""

from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from numba.core.registry import cpu_target

from . import cache
from .units import Unit

T = TypeVar("T")


class Store(Generic[T]):
    def __init__(self, suffix: str, make: Callable[[Unit], T]) -> None:
        self._suffix = suffix  # of its files in the cache
        self._make = make
        self._known: dict[Unit, T] = {}

    def has(self, unit: Unit) -> bool:
        """Whether `get` would have nothing to make."""
        if unit not in self._known and cache.is_ours(*unit) and (stored := cache.read(self._path(unit))):
            self._known[unit] = stored
        return unit in self._known

    def get(self, unit: Unit) -> T:
        if not self.has(unit):
            self._known[unit] = self._make(unit)
            if cache.is_ours(*unit):
                cache.write(self._path(unit), self._known[unit])
        return self._known[unit]

    def _path(self, unit: Unit) -> Path:
        return cache.path_for(unit.helper, unit.arguments, cpu_target.target_context.codegen(), self._suffix)
