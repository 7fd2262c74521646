"""Battle Sheep as numbers. Hexes count in reading order.

Actions:   a stack (hex)  |  a slide (hex, direction, sheep - 1)  |  a tile (shape, top row, left column)
"""

from collections.abc import Iterator, Mapping
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from sheepsearch.environments.encoding import BaseEncoding, planes
from sheepsearch_kernels.battle_sheep.rules import moves, tiles

from .game import BattleSheep
from .notation import STEPS

_TILE_SPAN = 3  # the most columns or rows that a tile adds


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

    def numbers(self, game: BattleSheep) -> Iterator[int]:
        for code in game.turn.codes:
            if game.tiles_left:
                shape, left, top = tiles.decode(code)
                yield self._first_tile + (shape * self._side + top) * self._side + left
                continue
            origin, target, sheep = moves.decode(code)
            if not sheep:
                yield target
                continue
            column, row = game.cells[origin]
            to_column, to_row = game.cells[target]
            direction = STEPS.index((_sign(to_column - column), _sign(to_row - row)))
            yield self._hexes + (origin * len(STEPS) + direction) * (self._sheep - 1) + sheep - 1

    def observe(self, view: BattleSheep) -> dict[str, ArrayLike]:
        places = np.zeros((self._hexes, 2))
        sheep = np.zeros((self._hexes, view.players))
        for index, (cell, stack) in enumerate(view.snapshot.items()):
            places[index] = cell[0] + 1, cell[1] + 1
            if stack:
                sheep[index, stack.player] = stack.sheep
        return {
            "pasture": planes(self._side, self._side, [view.cells]),
            "hexes": places / self._side,
            "sheep": sheep / self._sheep,
            "tiles": [view.tiles_left / max(1, self._tiles)],
        }


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
