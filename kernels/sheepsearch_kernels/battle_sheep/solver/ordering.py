"""The order in which a two-player proof tries moves: the one with the smallest proof should come first."""

import math

from sheepsearch_kernels.lowlevel.bits import as_int, popcount
from sheepsearch_kernels.lowlevel.jit import Pointer, Record, compact, inline
from sheepsearch_kernels.lowlevel.memory import address, blank, copy_bytes

from ...search.ordering import bring_forward
from ..network import forward as judge
from ..network import policy
from ..network.forward import FLOCK_LEAD, HEX_LEAD, THOUGHT, WINNING, figure
from ..network.weights import network_of
from ..rules.board import MAX_HEXES
from ..rules.moves import HEX_SCORE, STATE
from .bounds import flocks_decide, hexes_in
from .sides import follow

_MOST_SLACK = 3  # that the policy tells apart, either way
_AHEAD = 2.0**16  # keeps the moves that were looked into before all others
_HEX_EASE, _FLOCK_EASE, _TRUST_IN_POLICY = 2.0, 0.15, 0.25  # against the log odds of winning
_LARGE_ROOM, _LARGE_PROOF = 20, 700  # free hexes, and nodes
# The moves to look into: one for each two free hexes beyond the narrow room, and more where proofs have been large
_LEAST_WIDTH, _NARROW_ROOM, _NODES_A_LOOK = 2, 8, 100


@inline
def context_of(slack: int, target: int) -> int:
    return 2 * (max(-_MOST_SLACK, min(_MOST_SLACK + 1, slack)) + _MOST_SLACK) + flocks_decide(target)


@inline
def score_moves(board: Record, side: Record, land: Record, context: int, codes: Pointer, scores: Pointer) -> int:
    return policy.score_slides(board, side, land, address(network_of(board).proving), context, codes, scores)


@inline
def as_game(side: Record, state: Record) -> None:
    """Write a state with player 0 to move."""
    copy_bytes(address(state.sheep), address(side.sheep), MAX_HEXES)
    state.free, state.tall, state.turn = side.free, side.mine | side.theirs, 0
    state.own[0], state.own[1] = side.my_hexes, side.their_hexes


@inline
def _edge(thought: Record, lane: int) -> float:
    return figure(thought, 0, lane) - figure(thought, 1, lane)


@compact
def ease(board: Record, side: Record, target: int, thought: Record) -> float:
    """How easily the judge thinks that the mover reaches the target. Leads count, for wide ones have small proofs."""
    state, weights, level = blank(STATE), network_of(board).judge, hexes_in(target)
    as_game(side, state)
    # The judge only knows winning. So the mover gets the extra hexes and flock that make the target a win or a draw.
    extra_hexes, flock = popcount(side.their_hexes) - popcount(side.my_hexes) - level, target - HEX_SCORE * level
    judge.consider(board, state, weights, extra_hexes, (flock > 0) - flock, thought)
    judge.appraise(board, weights, thought)
    return _edge(thought, WINNING) + _HEX_EASE * _edge(thought, HEX_LEAD) + _FLOCK_EASE * _edge(thought, FLOCK_LEAD)


@inline
def is_large(side: Record, ply: Record) -> bool:
    """Whether the proof is likely to repay the judge."""
    return popcount(side.free) >= _LARGE_ROOM or (ply.size >= _LARGE_PROOF and not side.doomed)


@compact
def reconsider(
    board: Record, side: Record, land: Record, target: int, ply: Record, codes: Pointer, scores: Pointer
) -> None:
    """Guess `side.doomed` and score the slides afresh by the judge. If one may do, look at where the best lead."""
    thought, child = blank(THOUGHT), blank(side)
    ease(board, side, target, thought)
    side.doomed = _edge(thought, WINNING) < 0
    count = judge.score_slides(board, side, land, network_of(board).judge, thought, board.players, codes, scores)
    width = max(_LEAST_WIDTH, popcount(side.free) // 2 - _NARROW_ROOM // 2) + as_int(
        math.sqrt(ply.size / _NODES_A_LOOK)
    )
    width = 0 if side.doomed else min(count, width)
    for place in range(width):
        bring_forward(codes, scores, place, count)
    for place in range(width):
        gain = follow(board, side, child, as_int(codes[place]))
        resistance = ease(board, child, gain + 1 - target, thought)
        scores[place] = _AHEAD + _TRUST_IN_POLICY * scores[place] - policy.SCALE * resistance
