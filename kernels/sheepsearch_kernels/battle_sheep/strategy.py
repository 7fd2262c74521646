"""What the searchers know of good play, in every phase."""

import math

import numpy as np

from .. import contract
from ..contract import MAX_PLAYERS, OVER, implements
from ..lowlevel.bits import as_int
from ..lowlevel.jit import Pointer, Record, compact, inline, routine
from ..lowlevel.memory import blank, clone, scratch
from ..lowlevel.random import random_below
from .network import forward, policy
from .network.weights import weights_of
from .rules import moves, tiles
from .rules.board import MAX_HEXES

_GREED = 0.015  # the share that a hex is worth, so that a won or lost game is still played well
_MAX_LEAD = 5.0  # hexes, beyond which more are worth nothing
NARROW_LOSS = _GREED * (_MAX_LEAD - 1)  # the share of a sure loss by one hex
_PLACEMENT_FOCUS = 12.0  # a placement's prior grows as exp(this * its share)
_MAX_TILES = 4096  # 60 hexes far apart have under 30 tiles beside each
_FLOAT_DOUBLING = 1 << 23  # adding this to the bits of a float32 doubles it
_FLOAT_ONE = 127 * _FLOAT_DOUBLING
_MAX_SCORE = 40.0 * policy.SCALE


@inline
def _rough_exp(power: float) -> float:
    """Within 6%, and rising: a line between each two powers of 2."""
    return float(np.int32(_FLOAT_ONE + power * (_FLOAT_DOUBLING / np.log(2.0))).view(np.float32))


@compact
def _evaluate(board: Record, state: Record, shares: Pointer) -> None:
    if moves.mover(board, state) == OVER:
        contract.final_shares(board, state, shares)
        return
    weights = weights_of(board).network
    activations = blank(forward.ACTIVATIONS)
    total = 0.0
    forward.run_trunk(board, state, weights, 0, 0, activations)
    forward.value_head(board, weights, activations)
    for player in range(board.players):
        shares[player] = math.exp(forward.output(activations, player, forward.WINNING))
        total += shares[player]
    for player in range(board.players):
        lead = max(-_MAX_LEAD, min(_MAX_LEAD, forward.output(activations, player, forward.HEX_LEAD)))
        shares[player] = shares[player] / total * (1 - 2 * _MAX_LEAD * _GREED) + _GREED * (_MAX_LEAD + lead)


@implements(contract.evaluate, moves.STATE)
def evaluate(board: Record, state: Record, shares: Pointer) -> None:
    _evaluate(board, state, shares)


@routine
def _list_placements(board: Record, state: Record, codes: Pointer, weights: Pointer) -> int:
    count = moves.list_moves(board, state, codes)
    child = blank(state)
    shares = scratch(np.float64, MAX_PLAYERS)
    for index in range(count):
        moves.play_into(board, state, child, as_int(codes[index]))
        _evaluate(board, child, shares)
        weights[index] = _rough_exp(_PLACEMENT_FOCUS * shares[as_int(state.turn)])
    return count


@routine
def _list_slides(board: Record, state: Record, codes: Pointer, weights: Pointer) -> int:
    activations = blank(forward.ACTIVATIONS)
    network = weights_of(board)
    forward.run_trunk(board, state, network.network, 0, 0, activations)
    count = forward.score_slides(
        board, activations.side, activations.land, network.network, activations, board.players, codes, weights
    )
    for index in range(count):
        weights[index] = _rough_exp(max(-_MAX_SCORE, min(_MAX_SCORE, weights[index])) / policy.SCALE)
    return count


@implements(contract.list_choices, moves.STATE)
def list_choices(board: Record, state: Record, codes: Pointer, weights: Pointer, exact: bool) -> int:
    if moves.is_placing(state):
        return _list_placements(board, state, codes, weights)
    return _list_slides(board, state, codes, weights)


# ---- While tiles remain


@routine
def _evaluate_by_playout(state: Record, shares: Pointer, generator: Pointer) -> None:
    """Lay the last tiles at random and give each player their best-looking place, then network. Spoils the state."""
    codes = scratch(np.uint32, _MAX_TILES)
    weights = scratch(np.float32, MAX_HEXES)
    while state.tiles:
        tiles.lay(state, as_int(codes[random_below(generator, tiles.list_tiles(state, codes))]))
    board = state.board
    flocks = state.flocks
    while moves.mover(board, flocks) != OVER and moves.is_placing(flocks):
        best = 0
        for index in range(_list_placements(board, flocks, codes, weights)):
            best = index if weights[index] > weights[best] else best
        moves.play(board, flocks, as_int(codes[best]))
    _evaluate(board, flocks, shares)


@implements(contract.estimate, tiles.STATE)
def estimate_tiles(rules: Record, state: Record, shares: Pointer, codes: Pointer, generator: Pointer) -> None:
    _evaluate_by_playout(state, shares, generator)


@implements(contract.evaluate, tiles.STATE)
def evaluate_tiles(rules: Record, state: Record, shares: Pointer) -> None:
    generator = scratch(np.uint64, 1)
    generator[0] = tiles.key(rules, state)
    _evaluate_by_playout(clone(state), shares, generator)


@implements(contract.list_choices, tiles.STATE)
def list_tile_choices(rules: Record, state: Record, codes: Pointer, weights: Pointer, exact: bool) -> int:
    if not state.tiles:
        return list_choices(state.board, state.flocks, codes, weights, exact)
    count = tiles.list_tiles(state, codes)
    for index in range(count):
        weights[index] = 1
    return count
