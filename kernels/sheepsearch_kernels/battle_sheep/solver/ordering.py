"""The order in which a two-player proof tries moves: the one with the smallest proof should come first."""

import math

from sheepsearch_kernels.lowlevel.bits import as_int, popcount
from sheepsearch_kernels.lowlevel.jit import Pointer, Record, compact, inline
from sheepsearch_kernels.lowlevel.memory import address, blank, copy_bytes
from sheepsearch_kernels.search.ordering import bring_forward

from ..network import forward, policy
from ..network.forward import ACTIVATIONS, FLOCK_LEAD, WINNING, output
from ..network.weights import weights_of
from ..rules.board import MAX_HEXES
from ..rules.moves import HEX_SCORE, STATE
from .bounds import flocks_decide, hexes_in
from .sides import follow

_MOST_SLACK = 3  # that the policy tells apart, either way
_AHEAD = 2.0**16  # keeps the moves that were looked into before all others
# What these count for, against the log odds of winning
_HEX_EASE = 1.5
_FLOCK_EASE = 0.45
_TRUST_IN_POLICY = 0.5
_LEAST_HOPE = 0.7  # the log odds of winning, below which all moves are expected to fail
_LARGE_ROOM = 20  # free hexes
_LARGE_PROOF = 700  # nodes
# The moves to look into: one for each two free hexes beyond the narrow room, and more where proofs have been large
_LEAST_WIDTH = 2
_NARROW_ROOM = 8
_NODES_A_LOOK = 100


@inline
def context_of(slack: int, target: int) -> int:
    return 2 * (max(-_MOST_SLACK, min(_MOST_SLACK + 1, slack)) + _MOST_SLACK) + flocks_decide(target)


@inline
def score_moves(board: Record, side: Record, land: Record, context: int, codes: Pointer, scores: Pointer) -> int:
    return policy.score_slides(board, side, land, address(weights_of(board).proving), context, codes, scores)


@inline
def as_game(side: Record, state: Record) -> None:
    """Write a state with player 0 to move."""
    copy_bytes(address(state.sheep), address(side.sheep), MAX_HEXES)
    state.free = side.free
    state.tall = side.mine | side.theirs
    state.turn = 0
    state.own[0] = side.my_hexes
    state.own[1] = side.their_hexes


@inline
def _edge(activations: Record, lane: int) -> float:
    return output(activations, 0, lane) - output(activations, 1, lane)


@compact
def ease(board: Record, side: Record, target: int, activations: Record) -> float:
    """How easily the network thinks that the mover reaches the target. Leads count, for wide ones have small proofs."""
    state = blank(STATE)
    weights = weights_of(board).network
    level = hexes_in(target)
    as_game(side, state)
    # The network only knows winning. So the mover gets the extra hexes and flock that make the target a win or a draw.
    extra_hexes = popcount(side.their_hexes) - popcount(side.my_hexes) - level
    flock = target - HEX_SCORE * level
    forward.run_trunk(board, state, weights, extra_hexes, (flock > 0) - flock, activations)
    forward.value_head(board, state, weights, activations)
    return (
        _edge(activations, WINNING)
        + _HEX_EASE * forward.hex_lead(board, state, activations, 0)
        + _FLOCK_EASE * _edge(activations, FLOCK_LEAD)
    )


@inline
def is_large(side: Record, ply: Record) -> bool:
    """Whether the proof is likely to repay the network."""
    return popcount(side.free) >= _LARGE_ROOM or (ply.size >= _LARGE_PROOF and not side.is_all_node)


@compact
def score_by_network(
    board: Record, side: Record, land: Record, target: int, ply: Record, codes: Pointer, scores: Pointer
) -> int:
    """List and score the moves afresh, guess whether all will fail, and return how many there are.

    If one may do, look at where the best few lead.
    """
    activations = blank(ACTIVATIONS)
    child = blank(side)
    ease(board, side, target, activations)
    side.is_all_node = _edge(activations, WINNING) < _LEAST_HOPE
    count = forward.score_slides(
        board, side, land, weights_of(board).network, activations, board.players, codes, scores
    )
    width = max(_LEAST_WIDTH, (popcount(side.free) - _NARROW_ROOM) // 2)
    width += as_int(math.sqrt(ply.size / _NODES_A_LOOK))
    width = 0 if side.is_all_node else min(count, width)
    for place in range(width):
        bring_forward(codes, scores, place, count)
    for place in range(width):
        gain = follow(board, side, child, as_int(codes[place]))
        resistance = ease(board, child, gain + 1 - target, activations)
        scores[place] = _AHEAD + _TRUST_IN_POLICY * scores[place] - policy.SCALE * resistance
    return count
