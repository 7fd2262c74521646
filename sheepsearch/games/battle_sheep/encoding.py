"""Battle Sheep as numbers. Hexes count in reading order.

Actions:   a stack (hex)  |  a slide (hex, direction, sheep - 1)  |  a tile (shape, top row, left column)
"""

import functools
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sheepsearch.environments.encoding import BaseEncoding, bits_of
from sheepsearch.text.cells import Cell
from sheepsearch_kernels.battle_sheep.rules import moves, tiles

from .game import BattleSheep
from .notation import STEPS

_TILE_SPAN = 3  # the most columns or rows that a tile adds
_KEPT_LAYOUTS = 256
_DIRECTIONS = np.zeros((3, 3), int)  # by the steps in columns and in rows, where -1 is the last
_DIRECTIONS[tuple(zip(*STEPS, strict=True))] = range(len(STEPS))


class Encoding(BaseEncoding[BattleSheep]):
    parameters: ClassVar[Mapping[str, int | str]] = {"players": 0, "board": "", "tiles": 0, "sheep": 0}
    settings = ("sheep",)

    def __init__(self, start: BattleSheep) -> None:
        self._tiles = start.tiles_left
        self._sheep = int(start.rules["sheep"])
        self._hexes = len(start.cells) + tiles.TILE_HEXES * self._tiles
        # Of a square that holds every pasture, and the corner of every legal tile
        side_now = max((max(cell) + 1 for cell in start.cells), default=tiles.INSET)
        self._side = side_now + _TILE_SPAN * self._tiles
        self._first_tile = self._hexes * (1 + len(STEPS) * (self._sheep - 1))
        tile_actions = len(tiles.SHAPES) * self._side**2 if self._tiles else 0
        self.actions = self._first_tile + tile_actions
        self.max_length = self._tiles + self._hexes

    def has_room_for(self, game: BattleSheep) -> bool:
        needed = Encoding(game)
        return needed._hexes <= self._hexes and needed._side <= self._side and needed._tiles <= self._tiles

    def numbers(self, game: BattleSheep) -> Iterable[int]:
        codes: Any = np.array(game.turn.codes)
        if game.tiles_left:
            shape, left, top = tiles.decode(codes)
            return np.asarray(self._first_tile + (shape * self._side + top) * self._side + left).tolist()
        origin, target, sheep = moves.decode(codes)
        if game.phase == "stacks":
            return np.asarray(target).tolist()
        direction = _directions_of(tuple(game.cells))[origin, target]
        return (self._hexes + (origin * len(STEPS) + direction) * (self._sheep - 1) + sheep - 1).tolist()

    def observe(self, view: BattleSheep) -> dict[str, ArrayLike]:
        layout, count = _layout_of(tuple(view.cells), self._side, self._hexes), len(view.cells)
        sheep = np.zeros((self._hexes, view.players))
        if not view.tiles_left:
            owned = bits_of(view.state["own"][: view.players, None])[:, :count]
            sheep[:count] = (owned * (view.state["sheep"][:count] / self._sheep)).T
        return {
            "pasture": layout.pasture.copy(),
            "hexes": layout.places.copy(),
            "sheep": sheep,
            "tiles": [view.tiles_left / max(1, self._tiles)],
        }


class _Layout(NamedTuple):
    """What is the same in all positions of one pasture."""

    pasture: np.ndarray
    places: np.ndarray


@functools.lru_cache(_KEPT_LAYOUTS)
def _layout_of(cells: tuple[Cell, ...], side: int, hexes: int) -> _Layout:
    spots = np.array(cells, int).reshape(-1, 2)
    pasture, places = np.zeros((1, side, side), np.float32), np.zeros((hexes, 2), np.float32)
    pasture[0, spots[:, 1], spots[:, 0]] = 1
    places[: len(cells)] = (spots + 1) / side
    return _Layout(pasture, places)


@functools.lru_cache(_KEPT_LAYOUTS)
def _directions_of(cells: tuple[Cell, ...]) -> np.ndarray:
    """From each hex to each that is in line with it."""
    spots = np.array(cells, int)
    steps = np.sign(spots[None] - spots[:, None])
    return _DIRECTIONS[steps[..., 0], steps[..., 1]]
