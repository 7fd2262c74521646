"""Pebbles, a toy game. Players draw from one pile, and whoever has the most when it is empty wins.

A turn is `take` (keep one pebble), `spill` (throw two away) or `roll`. The die shows 1, 2, 2 or 3: the player keeps
a 1 and plays again, keeps a 2, and throws a 3 away. If nobody has kept a pebble, nobody wins.
"""

import numpy as np

from sheepsearch_kernels import contract
from sheepsearch_kernels.contract import CHANCE, MAX_PLAYERS, OVER, implements
from sheepsearch_kernels.lowlevel.bits import mix
from sheepsearch_kernels.lowlevel.records import Array, Record, shape

NAMES = ("take", "spill", "roll", "die:1", "die:2", "die:3")
TAKE, SPILL, ROLL, ONE, TWO, THREE = range(len(NAMES))
DRAWN = (1, 2, 0, 1, 2, 3)


class Rules(Record):
    players: int
    sides: int
    die: bool


class State(Record):
    """Kept, by side."""

    pile: int
    turn: int
    rolling: int
    kept: Array[int] = shape(MAX_PLAYERS)


@implements(contract.mover, State)
def mover(rules, state):
    return OVER if state.pile == 0 else CHANCE if state.rolling else state.turn


@implements(contract.list_moves, State)
def list_moves(rules, state, moves):
    count = 3 if rules.die else 2
    for index in range(count):
        moves[index] = (ONE if state.rolling else TAKE) + index
    return count


@implements(contract.weight, State)
def weight(rules, state, move):
    return 2 if move == TWO else 1


@implements(contract.play, State)
def play(rules, state, move):
    drawn = min(DRAWN[move], state.pile)
    state.pile -= drawn
    state.rolling = move == ROLL
    if move not in (SPILL, THREE):
        state.kept[state.turn % rules.sides] += drawn
    if move not in (ROLL, ONE):
        state.turn = (state.turn + 1) % rules.players


@implements(contract.winners, State)
def winners(rules, state):
    most, won = 1, 0
    for side in range(rules.sides):
        most = max(most, state.kept[side])
    for player in range(rules.players):
        won |= (state.kept[player % rules.sides] == most) << player
    return won


@implements(contract.allies, State)
def allies(rules, state, player):
    return 1 << player | 1 << (player + rules.sides) % rules.players


@implements(contract.key, State)
def key(rules, state):
    packed = state.pile << 3 | state.turn << 1 | state.rolling
    for side in range(rules.sides):
        packed = packed << 8 | state.kept[side]
    return mix(np.uint64(packed))


@implements(contract.evaluate, State)
def evaluate(rules, state, shares):
    total = 0
    for side in range(rules.sides):
        total += 1 + state.kept[side]
    for player in range(rules.players):
        shares[player] = (1 + state.kept[player % rules.sides]) / total
