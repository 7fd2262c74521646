"""The games. Each folder here is one, and is imported only when a position names it.

The folder `battle_sheep` is the game `battle-sheep`, and its `game.py` has the class `BattleSheep`.
"""

import importlib.util
import pkgutil
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..game import Game

NAMES = tuple(folder.name.replace("_", "-") for folder in pkgutil.iter_modules(__path__) if folder.ispkg)


def part(name: str, module: str) -> ModuleType:
    """One of the modules that every game's folder has."""
    return importlib.import_module(f".{name.replace('-', '_')}.{module}", __name__)


def find(name: str) -> "type[Game]":
    return getattr(part(name, "game"), name.title().replace("-", ""))


def optional_part(name: str, module: str) -> ModuleType | None:
    """A module that a game's folder may have."""
    found = importlib.util.find_spec(f".{name.replace('-', '_')}.{module}", __name__)
    return part(name, module) if found else None
