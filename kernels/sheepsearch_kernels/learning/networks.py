"""A value network and a policy network, over numbers that the game works out.

The value network gets a *row* of inputs for each player. All players share its weights, so it serves any number:

    row -> first layer -> second layer, which also sees the strongest rival's first layer -> logit

The policy network gets a row for each move, and has one layer. In both, a shortcut adds the row straight to the logit.
A row begins with the game's own guess at the logit, so networks that have learned nothing already play sensibly.
"""

import math
from typing import Protocol

import numpy as np

from ..contract import MAX_PLAYERS, AnyRules
from ..lowlevel.floats import dot, rectified_layer
from ..lowlevel.jit import compact, inline
from ..lowlevel.memory import address, advance, record_at, scratch
from ..lowlevel.records import Array, Bits, Float32, Matrix, Pointer, Record, shape
from ..lowlevel.vector import LANES

INPUTS = 2 * LANES
HIDDEN = 2 * LANES
MOVE_INPUTS = LANES
ALL_INPUTS = MAX_PLAYERS * INPUTS
_ALL_HIDDEN = MAX_PLAYERS * HIDDEN
_BOTH_HIDDEN = 2 * HIDDEN


class NetworkRules(AnyRules, Protocol):
    networks: Bits  # the address of the Networks


class Networks(Record):
    first: Matrix[Float32] = shape(HIDDEN // LANES, INPUTS, LANES)
    second: Matrix[Float32] = shape(2 * HIDDEN, LANES)
    output: Array[Float32] = shape(LANES)
    shortcut: Array[Float32] = shape(INPUTS)
    move_first: Matrix[Float32] = shape(MOVE_INPUTS, LANES)
    move_output: Array[Float32] = shape(LANES)
    move_shortcut: Array[Float32] = shape(MOVE_INPUTS)


@inline
def put(row: Pointer[Float32], value: float) -> Pointer[Float32]:
    """Write one input, and return the place for the next."""
    row[0] = value
    return advance(row, 1)


@inline
def clear(row: Pointer[Float32], count: int) -> None:
    for index in range(count):
        row[index] = 0


@compact
def win_shares(rules: NetworkRules, rows: Pointer[Float32], sides: int, shares: Pointer[float]) -> None:
    """Player p is on side `p % sides`, and gets that side's share."""
    networks = record_at(Networks, rules.networks)
    hidden = scratch(np.float32, _ALL_HIDDEN)
    both = scratch(np.float32, _BOTH_HIDDEN)
    last = scratch(np.float32, LANES)
    logits = scratch(np.float64, MAX_PLAYERS)
    for player in range(rules.players):
        for part in range(HIDDEN // LANES):
            outputs = advance(hidden, player * HIDDEN + part * LANES)
            rectified_layer(address(networks.first[part]), advance(rows, player * INPUTS), INPUTS, outputs)

    top = -math.inf
    for player in range(rules.players):
        _join_rivals(hidden, rules.players, sides, player, both)
        rectified_layer(address(networks.second), both, _BOTH_HIDDEN, last)
        logits[player] = dot(last, address(networks.output))
        for start in range(0, INPUTS, LANES):
            logits[player] += dot(advance(rows, player * INPUTS + start), advance(address(networks.shortcut), start))
        top = max(top, logits[player])
        shares[player] = 0.0

    total = 0.0
    for player in range(rules.players):
        odds = math.exp(logits[player] - top)
        shares[player % sides] += odds
        total += odds
    for player in range(rules.players - 1, -1, -1):
        shares[player] = shares[player % sides] / total


@inline
def _join_rivals(hidden: Pointer[Float32], players: int, sides: int, player: int, both: Pointer[Float32]) -> None:
    """The player's own first layer, and then the most that any rival has in each lane."""
    for lane in range(HIDDEN):
        both[lane] = hidden[player * HIDDEN + lane]
        both[HIDDEN + lane] = 0
    for rival in range(players):
        if rival % sides != player % sides:
            for lane in range(HIDDEN):
                both[HIDDEN + lane] = max(both[HIDDEN + lane], hidden[rival * HIDDEN + lane])


@compact
def move_logit(rules: NetworkRules, row: Pointer[Float32]) -> float:
    networks = record_at(Networks, rules.networks)
    hidden = scratch(np.float32, LANES)
    rectified_layer(address(networks.move_first), row, MOVE_INPUTS, hidden)
    return dot(hidden, address(networks.move_output)) + dot(row, address(networks.move_shortcut))


@inline
def logits_to_weights(weights: Pointer[Float32], count: int, least: float) -> None:
    """The best gets 1, and none gets under `least`."""
    top = -math.inf
    for index in range(count):
        top = max(top, weights[index])
    for index in range(count):
        weights[index] = max(least, math.exp(weights[index] - top))
