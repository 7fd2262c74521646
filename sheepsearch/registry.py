"""Which games there are, and how the library finds their parts.

The folder `games/battle_sheep` is the game `battle-sheep`. Each layer of the library has a base class for what it needs
of a game, and looks for a subclass in one file of that folder. So a part is imported only when it is asked for.
"""

import functools
import importlib.util
import pkgutil
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from .errors import MalformedError, quote, suggestion

_FOLDERS = pkgutil.iter_modules([str(Path(__file__).parent / "games")])
NAMES = tuple(folder.name.replace("_", "-") for folder in _FOLDERS if folder.ispkg)

T = TypeVar("T")


def part(game: str, file: str, base: Callable[..., T]) -> type[T] | None:
    """The subclass of `base` that this file of the game defines. None if the game has no such file."""
    if game not in NAMES:
        raise MalformedError(f"{quote(game)} is not a game; {suggestion(game, NAMES)}")
    return _subclass_in(f"{__package__}.games.{game.replace('-', '_')}.{file}", base)


@functools.cache
def _subclass_in(module: str, base: type) -> type | None:
    if not importlib.util.find_spec(module):
        return None
    classes = (each for each in vars(importlib.import_module(module)).values() if isinstance(each, type))
    (found,) = (each for each in classes if each.__module__ == module and issubclass(each, base))
    return found
