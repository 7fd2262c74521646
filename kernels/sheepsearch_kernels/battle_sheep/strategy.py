"""What the searchers know of good play, in every phase."""

import math

import numpy as np

from .. import contract
from ..contract import MAX_PLAYERS, OVER, implements
from ..lowlevel.bits import NONE, as_int, bit, each, lowest, popcount
from ..lowlevel.jit import Bits, Pointer, Record, compact, inline, layout, routine
from ..lowlevel.memory import address, blank, clone, scratch
from ..lowlevel.random import random_below
from ..search import evaluation_cache
from .network import forward, policy
from .network.policy import MAX_SLIDE_MOVES
from .network.weights import weights_of
from .rules import moves, tiles

_GREED = 0.015  # the share that a hex is worth, so that a won or lost game is still played well
_MAX_LEAD = 5.0  # hexes, beyond which more are worth nothing
NARROW_LOSS = _GREED * (_MAX_LEAD - 1)  # the share of a sure loss by one hex
_PLACEMENT_FOCUS = 12.0  # a placement's prior grows as exp(this * its share)
_MAX_TILES = 4096  # 60 hexes far apart have under 30 tiles beside each
_FLOAT_DOUBLING = 1 << 23  # adding this to the bits of a float32 doubles it
_FLOAT_ONE = 127 * _FLOAT_DOUBLING
_MAX_SCORE = 40.0 * policy.SCALE
_PLACES_TO_COMPARE = 4  # for each starting stack, on a board that the search has finished
_EXIT_WORTH = 2  # to a starting stack, in hexes that are in line with it

OUTPUTS = layout(("check", "u8"), ("shares", "f8", MAX_PLAYERS), ("scores", "i2", 108))  # an entry of the cache
assert OUTPUTS.itemsize == evaluation_cache.ENTRY_BYTES


@inline
def _rough_exp(power: float) -> float:
    """Within 6%, and rising: a line between each two powers of 2."""
    return float(np.int32(_FLOAT_ONE + power * (_FLOAT_DOUBLING / np.log(2.0))).view(np.float32))


@inline
def _prior_for(score: float) -> float:
    return _rough_exp(max(-_MAX_SCORE, min(_MAX_SCORE, score)) / policy.SCALE)


@compact
def _read_shares(board: Record, activations: Record, shares: Pointer) -> None:
    """After the trunk has run."""
    forward.value_head(board, weights_of(board).network, activations)
    total = 0.0
    for player in range(board.players):
        shares[player] = math.exp(forward.output(activations, player, forward.WINNING))
        total += shares[player]
    for player in range(board.players):
        lead = max(-_MAX_LEAD, min(_MAX_LEAD, forward.output(activations, player, forward.HEX_LEAD)))
        shares[player] = shares[player] / total * (1 - 2 * _MAX_LEAD * _GREED) + _GREED * (_MAX_LEAD + lead)


@inline
def _read_scores(board: Record, activations: Record, codes: Pointer, scores: Pointer) -> int:
    """After the trunk has run, list the slides with their scores."""
    network = weights_of(board).network
    side, land = activations.side, activations.land
    return forward.score_slides(board, side, land, network, activations, board.players, codes, scores)


@compact
def _evaluate(board: Record, state: Record, shares: Pointer) -> None:
    if moves.mover(board, state) == OVER:
        contract.final_shares(board, state, shares)
        return
    activations = blank(forward.ACTIVATIONS)
    forward.run_trunk(board, state, weights_of(board).network, 0, 0, activations)
    _read_shares(board, activations, shares)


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
    forward.run_trunk(board, state, weights_of(board).network, 0, 0, activations)
    count = _read_scores(board, activations, codes, weights)
    for index in range(count):
        weights[index] = _prior_for(weights[index])
    return count


@implements(contract.list_choices, moves.STATE)
def list_choices(board: Record, state: Record, codes: Pointer, weights: Pointer, exact: bool) -> int:
    if moves.is_placing(state):
        return _list_placements(board, state, codes, weights)
    return _list_slides(board, state, codes, weights)


# ---- For MCTS, one pass of the network gives a position's value and its priors


@compact
def _look_up(board: Record, state: Record, key: Bits, cache: Record, outputs: Record) -> None:
    """Fill in the OUTPUTS of an unfinished position, from the cache if it has them."""
    if evaluation_cache.load(cache, key, outputs):
        return
    activations = blank(forward.ACTIVATIONS)
    forward.run_trunk(board, state, weights_of(board).network, 0, 0, activations)
    _read_shares(board, activations, address(outputs.shares))
    scores = scratch(np.float32, MAX_SLIDE_MOVES)
    for index in range(_read_scores(board, activations, scratch(np.uint32, MAX_SLIDE_MOVES), scores)):
        outputs.scores[index] = max(-_MAX_SCORE, min(_MAX_SCORE, scores[index]))
    evaluation_cache.store(cache, key, outputs)


@inline
def _cached_shares(board: Record, state: Record, key: Bits, cache: Record, shares: Pointer) -> None:
    outputs = blank(OUTPUTS)
    _look_up(board, state, key, cache, outputs)
    for player in range(board.players):
        shares[player] = outputs.shares[player]


@inline
def _cached_choices(board: Record, state: Record, key: Bits, cache: Record, codes: Pointer, weights: Pointer) -> int:
    if moves.is_placing(state):
        return _list_placements(board, state, codes, weights)
    outputs = blank(OUTPUTS)
    _look_up(board, state, key, cache, outputs)
    count = moves.list_moves(board, state, codes)  # in the order of the scores
    for index in range(count):
        weights[index] = _rough_exp(outputs.scores[np.uint64(index)] / policy.SCALE)
    return count


@implements(contract.estimate, moves.STATE)
def estimate(board: Record, state: Record, shares: Pointer, codes: Pointer, generator: Pointer, cache: Record) -> None:
    _cached_shares(board, state, moves.key(board, state), cache, shares)


@implements(contract.list_view_choices, moves.STATE)
def list_view_choices(board: Record, state: Record, codes: Pointer, weights: Pointer, cache: Record) -> int:
    return _cached_choices(board, state, moves.key(board, state), cache, codes, weights)


# ---- While tiles remain


@inline
def _room_at(board: Record, free: Bits, cell: int) -> int:
    """A quick measure of a place for a starting stack: its exits, and the hexes in line with it."""
    return _EXIT_WORTH * popcount(board.around[cell] & free) + popcount(board.lines[cell] & free)


@inline
def _roomiest(board: Record, free: Bits, count: int) -> Bits:
    """This many of the free border hexes, or all if there are fewer."""
    left = board.border & free
    chosen = NONE
    for _ in range(min(count, popcount(left))):
        best = 0
        most = -1
        for cell in each(left & ~chosen):
            room = _room_at(board, free, cell)
            if room > most:
                best, most = cell, room
        chosen |= bit(best)
    return chosen


@routine
def _evaluate_by_playout(state: Record, shares: Pointer, generator: Pointer) -> None:
    """Lay the last tiles at random, place the stacks, and evaluate. It spoils the state.

    The network picks each stack's place from the roomiest. A board that was finished at random is only a sample, and
    is not worth that: there each stack simply takes the roomiest place.
    """
    candidates = 1 if state.tiles else _PLACES_TO_COMPARE
    codes = scratch(np.uint32, _MAX_TILES)
    while state.tiles:
        tiles.lay(state, as_int(codes[random_below(generator, tiles.list_tiles(state, codes))]))
    board = state.board
    flocks = state.flocks
    is_evaluated = False
    while moves.mover(board, flocks) != OVER and moves.is_placing(flocks):
        places = _roomiest(board, flocks.free, candidates)
        is_evaluated = candidates > 1
        place = _best_place(board, flocks, places, shares) if is_evaluated else lowest(places)
        moves.play(board, flocks, moves.encode(0, place, 0))
    if not is_evaluated:
        _evaluate(board, flocks, shares)


@inline
def _best_place(board: Record, state: Record, places: Bits, shares: Pointer) -> int:
    """The one that the network likes best for the mover. It writes the shares that follow from it."""
    mover = as_int(state.turn)
    child = blank(state)
    tried = scratch(np.float64, MAX_PLAYERS)
    best = lowest(places)
    for cell in each(places):
        moves.play_into(board, state, child, moves.encode(0, cell, 0))
        _evaluate(board, child, tried)
        if cell == lowest(places) or tried[mover] > shares[mover]:
            best = cell
            for player in range(board.players):
                shares[player] = tried[player]
    return best


@inline
def _list_tiles(state: Record, codes: Pointer, weights: Pointer) -> int:
    count = tiles.list_tiles(state, codes)
    for index in range(count):
        weights[index] = 1
    return count


@implements(contract.estimate, tiles.STATE)
def estimate_tiles(
    rules: Record, state: Record, shares: Pointer, codes: Pointer, generator: Pointer, cache: Record
) -> None:
    if state.tiles or moves.is_placing(state.flocks):
        _evaluate_by_playout(state, shares, generator)
    else:
        _cached_shares(state.board, state.flocks, tiles.key(rules, state), cache, shares)


@implements(contract.list_view_choices, tiles.STATE)
def list_tile_view_choices(rules: Record, state: Record, codes: Pointer, weights: Pointer, cache: Record) -> int:
    if state.tiles:
        return _list_tiles(state, codes, weights)
    return _cached_choices(state.board, state.flocks, tiles.key(rules, state), cache, codes, weights)


@implements(contract.evaluate, tiles.STATE)
def evaluate_tiles(rules: Record, state: Record, shares: Pointer) -> None:
    generator = scratch(np.uint64, 1)
    generator[0] = tiles.key(rules, state)
    _evaluate_by_playout(clone(state), shares, generator)


@implements(contract.list_choices, tiles.STATE)
def list_tile_choices(rules: Record, state: Record, codes: Pointer, weights: Pointer, exact: bool) -> int:
    if state.tiles:
        return _list_tiles(state, codes, weights)
    return list_choices(state.board, state.flocks, codes, weights, exact)
