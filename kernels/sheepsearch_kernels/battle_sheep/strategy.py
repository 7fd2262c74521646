"""What the searchers know of good play on a finished board.

A search should play well even when the game is all but decided, so a player's value has their lead in hexes in it.

    alpha-beta:  the win chance, squeezed a little to make room for a lead of up to _MAX_LEAD
    MCTS:        (the win chance + HEX_WORTH * (the lead + MAX_SHEEP)) * WIN_SPAN, for finished games too
"""

import numpy as np

from .. import contract
from ..contract import MAX_PLAYERS, OVER, Cache, implements
from ..lowlevel.bits import as_int, popcount
from ..lowlevel.jit import compact, inline
from ..lowlevel.memory import address, blank, scratch
from ..lowlevel.records import Array, Bits, Float32, Int16, Pointer, Record, Uint32, shape
from ..search import evaluation_cache
from .network import policy
from .network.forward import Activations
from .network.graph import best_other
from .network.policy import MAX_SLIDE_MOVES
from .network.reading import run_network, score_moves
from .rules import moves
from .rules.board import Board
from .rules.moves import MAX_SHEEP

_GREED = 0.015  # the share that a hex is worth to alpha-beta
_MAX_LEAD = 5.0  # hexes, beyond which more are worth nothing to it
NARROW_LOSS = _GREED * (_MAX_LEAD - 1)  # its value of a sure loss by one hex
HEX_WORTH = 0.05  # the share of a win that a hex of lead is worth to MCTS
WIN_SPAN = 1 / (1 + 2 * MAX_SHEEP * HEX_WORTH)  # squeezes its values into the range from 0 to 1
_FLOAT_DOUBLING = 1 << 23  # adding this to the bits of a float32 doubles it
_FLOAT_ONE = 127 * _FLOAT_DOUBLING
_MAX_SCORE = 40.0 * policy.SCALE


class Outputs(Record):
    """An entry of the cache."""

    check: Bits
    chances: Array[Float32] = shape(MAX_PLAYERS)
    leads: Array[Float32] = shape(MAX_PLAYERS)
    scores: Array[Int16] = shape(108)  # of the moves, in the order of the rules' list


assert Outputs.dtype.itemsize == evaluation_cache.ENTRY_BYTES


@inline
def _rough_exp(power: float) -> float:
    """Within 6%, and rising: a line between each two powers of 2."""
    return float(np.int32(_FLOAT_ONE + power * (_FLOAT_DOUBLING / np.log(2.0))).view(np.float32))


@compact
def fill_outputs(board: Board, state: moves.State, outputs: Outputs) -> None:
    """One pass of the network, for an unfinished position."""
    activations = blank(Activations)
    scores = scratch(np.float32, MAX_SLIDE_MOVES)
    run_network(board, state, activations, address(outputs.chances), address(outputs.leads))
    for index in range(score_moves(board, state, activations, scratch(np.uint32, MAX_SLIDE_MOVES), scores)):
        outputs.scores[index] = as_int(max(-_MAX_SCORE, min(_MAX_SCORE, scores[index])))


@inline
def _list_with_priors(
    board: Board, state: moves.State, outputs: Outputs, codes: Pointer[Uint32], weights: Pointer[Float32]
) -> int:
    count = moves.list_moves(board, state, codes)
    for index in range(count):
        weights[index] = _rough_exp(outputs.scores[np.uint64(index)] / policy.SCALE)
    return count


# ---- For alpha-beta


@inline
def bounded_value(chance: float, lead: float) -> float:
    return chance * (1 - 2 * _MAX_LEAD * _GREED) + _GREED * (_MAX_LEAD + max(-_MAX_LEAD, min(_MAX_LEAD, lead)))


@compact
def evaluate_flocks(board: Board, state: moves.State, shares: Pointer[float]) -> None:
    if moves.mover(board, state) == OVER:
        contract.final_shares(board, state, shares)
        return
    chances = scratch(np.float32, MAX_PLAYERS)
    leads = scratch(np.float32, MAX_PLAYERS)
    run_network(board, state, blank(Activations), chances, leads)
    for player in range(board.players):
        shares[player] = bounded_value(chances[player], leads[player])


@implements(contract.evaluate, moves.State)
def evaluate(board: Board, state: moves.State, shares: Pointer[float]) -> None:
    evaluate_flocks(board, state, shares)


@implements(contract.list_choices, moves.State)
def list_choices(
    board: Board, state: moves.State, codes: Pointer[Uint32], weights: Pointer[Float32], exact: bool
) -> int:
    outputs = blank(Outputs)
    fill_outputs(board, state, outputs)
    return _list_with_priors(board, state, outputs, codes, weights)


# ---- For MCTS, one pass of the network gives a position's value and its priors


@compact
def look_up(board: Board, state: moves.State, key: Bits, cache: Cache, outputs: Outputs) -> None:
    """`fill_outputs`, from the cache if it has them."""
    if not evaluation_cache.load(cache, key, outputs):
        fill_outputs(board, state, outputs)
        evaluation_cache.store(cache, key, outputs)


@inline
def cached_choices(
    board: Board, state: moves.State, key: Bits, cache: Cache, codes: Pointer[Uint32], weights: Pointer[Float32]
) -> int:
    outputs = blank(Outputs)
    look_up(board, state, key, cache, outputs)
    return _list_with_priors(board, state, outputs, codes, weights)


@inline
def _scored_value(chance: float, lead: float) -> float:
    return (chance + HEX_WORTH * (max(-MAX_SHEEP, min(MAX_SHEEP, lead)) + MAX_SHEEP)) * WIN_SPAN


@implements(contract.has_score, moves.State)
def has_score(board: Board, state: moves.State) -> bool:
    return True


@implements(contract.add_score, moves.State)
def add_score(board: Board, state: moves.State, shares: Pointer[float]) -> None:
    hexes = scratch(np.int64, MAX_PLAYERS)
    for player in range(board.players):
        hexes[player] = popcount(state.own[player])
    for player in range(board.players):
        shares[player] = _scored_value(shares[player], hexes[player] - best_other(board, hexes, player))


@implements(contract.estimate, moves.State)
def estimate(
    board: Board,
    state: moves.State,
    shares: Pointer[float],
    codes: Pointer[Uint32],
    generator: Pointer[Bits],
    cache: Cache,
) -> None:
    outputs = blank(Outputs)
    look_up(board, state, moves.key(board, state), cache, outputs)
    for player in range(board.players):
        shares[player] = _scored_value(outputs.chances[player], outputs.leads[player])


@implements(contract.list_view_choices, moves.State)
def list_view_choices(
    board: Board, state: moves.State, codes: Pointer[Uint32], weights: Pointer[Float32], cache: Cache
) -> int:
    return cached_choices(board, state, moves.key(board, state), cache, codes, weights)
