"""What the searchers know of good play."""

import math

from .. import game
from ..bits import each, popcount
from ..game import implements
from ..jit import Pointer, Record
from . import moves, tiles

WEIGHT = (0.0, 15.0, 22.0, 26.0, 28.0, 30.0, 31.0)


@implements(game.evaluate, moves.STATE)
def evaluate(board: Record, state: Record, shares: Pointer) -> None:
    total = 0.0
    for player in range(board.players):
        points = 32.0 * popcount(state.own[player])
        for cell in each(state.own[player] & state.tall):
            points += (state.sheep[cell] - 1) * WEIGHT[popcount(board.around[cell] & state.free)]
        shares[player] = math.exp(points / 64)
        total += shares[player]
    for player in range(board.players):
        shares[player] /= total


@implements(game.evaluate, tiles.STATE)
def evaluate_tiles(rules: Record, state: Record, shares: Pointer) -> None:
    for player in range(rules.players):
        shares[player] = 1 / rules.players
