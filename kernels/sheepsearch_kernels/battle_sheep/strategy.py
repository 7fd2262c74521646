"""What the searchers know of good play, in every phase."""

import math

import numpy as np

from .. import contract as game
from ..contract import MAX_PLAYERS, OVER, implements
from ..lowlevel.bits import as_int
from ..lowlevel.jit import Pointer, Record, compact, inline, routine
from ..lowlevel.memory import blank, clone, scratch
from ..lowlevel.random import random_below
from .network import forward as judge
from .network import policy
from .network.weights import network_of
from .rules import moves, tiles
from .rules.board import MAX_HEXES

_GREED = 0.015  # the share that a hex is worth, so that a won or lost game is still played well
_MAX_LEAD = 5.0  # hexes, beyond which more are worth nothing
NARROW_LOSS = _GREED * (_MAX_LEAD - 1)  # the share of a sure loss by one hex
_PLACEMENT_FOCUS = 12.0  # a placement's prior grows as exp(this * its share)
_MAX_TILES = 4096  # 60 hexes far apart have under 30 tiles beside each
_FLOAT_ONE, _FLOAT_DOUBLING = 127 << 23, 1 << 23  # in the bits of a float32
_MAX_SCORE = 40.0 * policy.SCALE


@inline
def _rough_exp(power: float) -> float:
    """Within 6%, and rising: a line between each two powers of 2."""
    return float(np.int32(_FLOAT_ONE + power * (_FLOAT_DOUBLING / np.log(2.0))).view(np.float32))


@compact
def _judge(board: Record, state: Record, shares: Pointer) -> None:
    if moves.mover(board, state) == OVER:
        game.final_shares(board, state, shares)
        return
    weights, thought, total = network_of(board).judge, blank(judge.THOUGHT), 0.0
    judge.consider(board, state, weights, as_int(0), as_int(0), thought)
    judge.appraise(board, weights, thought)
    for player in range(board.players):
        shares[player] = math.exp(judge.figure(thought, player, judge.WINNING))
        total += shares[player]
    for player in range(board.players):
        lead = max(-_MAX_LEAD, min(_MAX_LEAD, judge.figure(thought, player, judge.HEX_LEAD)))
        shares[player] = shares[player] / total * (1 - 2 * _MAX_LEAD * _GREED) + _GREED * (_MAX_LEAD + lead)


@implements(game.evaluate, moves.STATE)
def evaluate(board: Record, state: Record, shares: Pointer) -> None:
    _judge(board, state, shares)


@routine
def _list_placements(board: Record, state: Record, codes: Pointer, weights: Pointer) -> int:
    count, child, shares = moves.list_moves(board, state, codes), blank(state), scratch(np.float64, MAX_PLAYERS)
    for index in range(count):
        moves.play_into(board, state, child, as_int(codes[index]))
        _judge(board, child, shares)
        weights[index] = _rough_exp(_PLACEMENT_FOCUS * shares[as_int(state.turn)])
    return count


@routine
def _list_slides(board: Record, state: Record, codes: Pointer, weights: Pointer) -> int:
    thought, network = blank(judge.THOUGHT), network_of(board)
    judge.consider(board, state, network.judge, as_int(0), as_int(0), thought)
    count = judge.score_slides(board, thought.side, thought.land, network.judge, thought, board.players, codes, weights)
    for index in range(count):
        weights[index] = _rough_exp(max(-_MAX_SCORE, min(_MAX_SCORE, weights[index])) / policy.SCALE)
    return count


@implements(game.list_choices, moves.STATE)
def list_choices(board: Record, state: Record, codes: Pointer, weights: Pointer, exact: bool) -> int:
    if moves.is_placing(state):
        return _list_placements(board, state, codes, weights)
    return _list_slides(board, state, codes, weights)


# ---- While tiles remain


@routine
def _judge_table(state: Record, shares: Pointer, generator: Pointer) -> None:
    """Lay the last tiles at random and give each player their best-looking place, then judge. Spoils the state."""
    codes, weights = scratch(np.uint32, _MAX_TILES), scratch(np.float32, MAX_HEXES)
    while state.tiles:
        tiles.lay(state, as_int(codes[random_below(generator, tiles.list_tiles(state, codes))]))
    board, flocks = state.board, state.flocks
    while moves.mover(board, flocks) != OVER and moves.is_placing(flocks):
        best = 0
        for index in range(_list_placements(board, flocks, codes, weights)):
            best = index if weights[index] > weights[best] else best
        moves.play(board, flocks, as_int(codes[best]))
    _judge(board, flocks, shares)


@implements(game.estimate, tiles.STATE)
def estimate_table(rules: Record, state: Record, shares: Pointer, codes: Pointer, generator: Pointer) -> None:
    _judge_table(state, shares, generator)


@implements(game.evaluate, tiles.STATE)
def evaluate_table(rules: Record, state: Record, shares: Pointer) -> None:
    generator = scratch(np.uint64, 1)
    generator[0] = tiles.key(rules, state)
    _judge_table(clone(state), shares, generator)


@implements(game.list_choices, tiles.STATE)
def list_table_choices(rules: Record, state: Record, codes: Pointer, weights: Pointer, exact: bool) -> int:
    if not state.tiles:
        return list_choices(state.board, state.flocks, codes, weights, exact)
    count = tiles.list_tiles(state, codes)
    for index in range(count):
        weights[index] = 1
    return count
