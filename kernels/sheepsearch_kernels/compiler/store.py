"""What has been made of each unit: in memory, or else in the cache, or else made now."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from . import cache
from .units import Helper, Unit

T = TypeVar("T")


class Store(Generic[T]):
    def __init__(self, suffix: str, make: Callable[[Unit], T], includes: Callable[[Helper], bool]) -> None:
        """`includes` tells the helpers whose code becomes part of a caller's."""
        self._suffix = suffix  # of its files in the cache
        self._make = make
        self._includes = includes
        self._path = functools.cache(self._find_path)
        self._known: dict[Unit, T] = {}

    def has(self, unit: Unit) -> bool:
        """Whether `get` would have nothing to make."""
        if unit not in self._known and cache.is_ours(unit.helper) and (stored := cache.read(self._path(unit))):
            self._known[unit] = stored
        return unit in self._known

    def get(self, unit: Unit) -> T:
        if not self.has(unit):
            self._known[unit] = self._make(unit)
            if cache.is_ours(unit.helper):
                cache.write(self._path(unit), self._known[unit])
        return self._known[unit]

    def _find_path(self, unit: Unit) -> Path:
        return cache.path_for(unit.helper, unit.arguments, self._includes, self._suffix)
