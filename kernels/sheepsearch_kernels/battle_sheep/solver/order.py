"""The order in which a two-player proof tries moves."""

import numpy as np

from ...bits import as_int
from ...game import MAX_PLAYERS
from ...jit import Pointer, Record, compact, inline
from ...memory import address, blank, copy_bytes, scratch
from .. import moves, policy, value
from ..board import MAX_HEXES
from ..network import network_of
from .bounds import flocks_decide

_HEX_WORTH, _ODDS_WORTH = 400, 300  # in the policy's units, for a hex of lead and for e times the odds of winning
_LEAST_CHANCE = 1e-4
_MOST_SLACK = 3  # that the policy tells apart, either way


@inline
def context_of(slack: int, target: int) -> int:
    return 2 * (max(-_MOST_SLACK, min(_MOST_SLACK + 1, slack)) + _MOST_SLACK) + flocks_decide(target)


@inline
def score_moves(board: Record, side: Record, land: Record, context: int, codes: Pointer, scores: Pointer) -> int:
    return policy.score_slides(board, side, land, address(network_of(board).proving), context, codes, scores)


@compact
def look_ahead(board: Record, side: Record, codes: Pointer, scores: Pointer, count: int) -> float:
    """Add to these moves' scores by what the value network expects after each. None goes down.

    Returns the best win chance among them.
    """
    state, child = blank(moves.STATE), blank(moves.STATE)
    chances, hexes = scratch(np.float64, MAX_PLAYERS), scratch(np.float64, MAX_PLAYERS)
    copy_bytes(address(state.sheep), address(side.sheep), MAX_HEXES)
    state.free, state.tall, state.turn = side.free, side.mine | side.theirs, 0
    state.own[0], state.own[1] = side.my_hexes, side.their_hexes
    hope = 0.0
    for place in range(count):
        moves.play_into(board, state, child, as_int(codes[place]))
        value.predict(board, child, address(network_of(board).value), chances, hexes)
        odds = (chances[0] + _LEAST_CHANCE) / (chances[1] + _LEAST_CHANCE) / _LEAST_CHANCE
        scores[place] += _HEX_WORTH * (hexes[0] - hexes[1] + MAX_HEXES) + _ODDS_WORTH * np.log(odds)
        hope = max(hope, chances[0])
    return hope
