"""The order in which a two-player proof tries moves: the one with the smallest proof should come first."""

import math

from ...bits import as_int, popcount
from ...jit import Pointer, Record, compact, inline
from ...memory import address, blank, copy_bytes
from ...search.ordering import bring_forward
from .. import judge, policy
from ..board import MAX_HEXES
from ..judge import PROOF_SIZE, THOUGHT, WINNING, figure
from ..moves import HEX_SCORE, STATE
from ..network import network_of
from .bounds import flocks_decide, hexes_in
from .sides import follow

_MOST_SLACK = 3  # that the policy tells apart, either way
_AHEAD = 2.0**16  # keeps the moves that were looked into before all others


@inline
def context_of(slack: int, target: int) -> int:
    return 2 * (max(-_MOST_SLACK, min(_MOST_SLACK + 1, slack)) + _MOST_SLACK) + flocks_decide(target)


@inline
def score_moves(board: Record, side: Record, land: Record, context: int, codes: Pointer, scores: Pointer) -> int:
    return policy.score_slides(board, side, land, address(network_of(board).proving), context, codes, scores)


@inline
def as_game(side: Record, target: int, state: Record) -> tuple[int, int]:
    """Write a state with player 0 to move. Returns the extra hexes and flock that make the target a bare win."""
    copy_bytes(address(state.sheep), address(side.sheep), MAX_HEXES)
    state.free, state.tall, state.turn = side.free, side.mine | side.theirs, 0
    state.own[0], state.own[1] = side.my_hexes, side.their_hexes
    level = hexes_in(target)
    return popcount(side.their_hexes) - popcount(side.my_hexes) - level, 1 + HEX_SCORE * level - target


@compact
def foresee(board: Record, side: Record, target: int, thought: Record) -> tuple[float, float, float]:
    """The logarithms of the odds that the mover reaches the target, and of the nodes to prove and to refute that."""
    state, weights = blank(STATE), network_of(board).proving_judge
    extra_hexes, extra_flock = as_game(side, target, state)
    judge.consider(board, state, weights, extra_hexes, extra_flock, thought)
    judge.appraise(board, weights, thought)
    odds = figure(thought, 0, WINNING) - figure(thought, 1, WINNING)
    return odds, figure(thought, 0, PROOF_SIZE), figure(thought, 1, PROOF_SIZE)


@compact
def reconsider(
    board: Record, side: Record, land: Record, target: int, context: int, codes: Pointer, scores: Pointer, x: Pointer
) -> float:
    """Score the slides afresh by the judge. The larger the proof, the more of them it looks into.

    Returns the log odds of reaching the target.
    """
    thought, child = blank(THOUGHT), blank(side)
    odds, size, other_size = foresee(board, side, target, thought)
    count = judge.score_slides(board, side, land, network_of(board).proving_judge, thought, context, codes, scores)
    stake = math.exp(min(size, other_size + odds + 3)) / (1 + math.exp(-odds))
    width = min(count, as_int(x[1] * stake ** x[2]))
    x[31] += 1 + (width if width > 1 else 0)
    if width < 2:
        return odds
    for place in range(width):
        bring_forward(codes, scores, place, count)
    for place in range(width):
        gain = follow(board, side, child, as_int(codes[place]))
        against, failure, success = foresee(board, child, gain + 1 - target, thought)
        # Trying moves in order of cost over chance takes the least work on average.
        cost = success + math.log(1 + math.exp(min(30.0, x[5] * against + x[4] + x[6] * max(0.0, failure - success))))
        scores[place] = _AHEAD + x[3] * scores[place] - policy.SCALE * cost
    return odds
