"""The order in which a two-player proof tries moves: the one with the smallest proof should come first."""

import math

from sheepsearch_kernels.lowlevel.bits import as_int
from sheepsearch_kernels.lowlevel.jit import compact, inline
from sheepsearch_kernels.lowlevel.memory import blank
from sheepsearch_kernels.lowlevel.records import Float32, Pointer, Uint32
from sheepsearch_kernels.search.ordering import bring_forward

from ..network.policy import SCALE
from ..rules.moves import slide_of
from . import census
from .analysis import UNSETTLED, Proof, analyse
from .forecast import Forecast, chance_of, forecast, nodes_of
from .job import LAST
from .node import MOVER, Node, follow

_AHEAD = 2.0**16  # keeps the moves that were looked into before all others
_SETTLED = 2.0**20
_WIDTH = 0.33  # the moves to look into, over the square root of the nodes that the proof is expected to take
# What these count for, against the killers' bonus
_TRUST_IN_POLICY = 0.4
_TRUST_IN_NETWORK = 2.5 * SCALE


@inline
def _promise_of(expected: Forecast) -> float:
    """How soon to try the move to a node with this forecast: the log of the chance that it works, over its cost."""
    return math.log(chance_of(-expected[0]) / nodes_of(expected))


@compact
def consult_network(proof: Proof, node: Node, moves: Pointer[Uint32], scores: Pointer[Float32], count: int) -> None:
    """Guess whether all moves will fail. Then look into the likeliest moves: the larger the proof, the more of them."""
    census.begin(proof.job, node, census.NETWORK)
    logit, cost_if_reached, _ = forecast(proof.board, node)
    if not node.favoured and node.narrowed != MOVER:
        node.is_all_node = logit < 0
    width = min(count, as_int(_WIDTH * math.exp(cost_if_reached / 2)))
    for place in range(width):
        bring_forward(moves, scores, place, count)
    _score_by_forecasts(proof, node, moves, scores, width)


@inline
def _score_by_forecasts(proof: Proof, node: Node, moves: Pointer[Uint32], scores: Pointer[Float32], count: int) -> None:
    """Score these moves again by where they lead. A move whose bounds already reach the target ends the work."""
    board, job, _, _ = proof
    child = blank(node)
    for place in range(count):
        gain = follow(board, node, child, as_int(moves[place]), node.favoured == MOVER)
        score = analyse(proof, child, gain + 1 - node.target)
        census.begin(job, node, census.NETWORK)
        if score == UNSETTLED:
            promise = _promise_of(forecast(board, child))
            scores[place] = _AHEAD + _TRUST_IN_POLICY * scores[place] + _TRUST_IN_NETWORK * promise
        elif gain - score >= node.target:
            scores[place] = _SETTLED
            return
        else:
            scores[place] = LAST


@inline
def drop_other_splits(moves: Pointer[Uint32], scores: Pointer[Float32], place: int, count: int) -> int:
    """Take the later splits of the slide at `place` out of the list, and return how many moves are left."""
    kept = place + 1
    for index in range(place + 1, count):
        moves[kept] = moves[index]
        scores[kept] = scores[index]
        kept += slide_of(moves[index]) != slide_of(moves[place])
    return kept
