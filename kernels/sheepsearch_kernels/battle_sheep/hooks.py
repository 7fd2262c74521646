"""Importing this supplies all of the game's hooks to the contract."""

from . import strategy, tile_strategy  # noqa: F401
from .rules import bulk, moves, playout, tiles  # noqa: F401
