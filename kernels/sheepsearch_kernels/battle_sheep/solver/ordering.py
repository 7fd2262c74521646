"""The order in which a two-player proof tries moves: the one with the smallest proof should come first."""

import math

from sheepsearch_kernels.lowlevel.bits import as_int
from sheepsearch_kernels.lowlevel.jit import Pointer, Record, compact, inline
from sheepsearch_kernels.lowlevel.memory import blank
from sheepsearch_kernels.search.ordering import bring_forward

from ..network.policy import SCALE
from ..rules.moves import slide_of
from . import census
from .analysis import UNSETTLED, Proof, analyse
from .forecast import Forecast, chance_of, forecast, nodes_of
from .job import LAST
from .node import MOVER, follow

_AHEAD = 2.0**16  # keeps the moves that were looked into before all others
_SETTLED = 2.0**20
_WIDTH = 0.3  # the moves to look into, over the square root of the nodes that the proof is expected to take
_TRUST_IN_POLICY = 0.3
_CAUTION = 1.0  # the weight of a move's chance against that of its cost


@inline
def _promise_of(job: Record, expected: Forecast) -> float:
    """How soon to try the move to a node with this forecast: the log of the chance that it works, over its cost."""
    return (_CAUTION + job.knobs[1] / 10) * math.log(chance_of(-expected[0])) - math.log(nodes_of(expected))


@compact
def order_by_network(proof: Proof, node: Record, moves: Pointer, scores: Pointer, count: int) -> None:
    """Guess whether all moves will fail. If not, score the likeliest again, by the forecasts of where they lead."""
    board, job, _, _ = proof
    census.begin(job, node, census.NETWORK)
    logit, cost, _ = forecast(board, node)
    if not node.favoured:
        node.is_all_node = logit < job.knobs[17] / 10
    if node.is_all_node and not job.knobs[18]:
        return
    child = blank(node)
    width = min(count, as_int((_WIDTH + job.knobs[19] / 100) * math.exp(cost / 2)))
    for place in range(width):
        bring_forward(moves, scores, place, count)
    for place in range(width):
        gain = follow(board, node, child, as_int(moves[place]), node.favoured == MOVER)
        score = analyse(proof, child, gain + 1 - node.target)
        census.begin(job, node, census.NETWORK)
        if score == UNSETTLED:
            promise = _promise_of(job, forecast(board, child))
            scores[place] = (
                _AHEAD
                + (_TRUST_IN_POLICY + job.knobs[2] / 10) * scores[place]
                + SCALE * (1 + job.knobs[3] / 10) * promise
            )
        elif gain - score >= node.target:
            scores[place] = _SETTLED
            return
        else:
            scores[place] = LAST


@inline
def drop_other_splits(moves: Pointer, scores: Pointer, place: int, count: int) -> int:
    """Take the later splits of the slide at `place` out of the list, and return how many moves are left."""
    kept = place + 1
    for index in range(place + 1, count):
        moves[kept] = moves[index]
        scores[kept] = scores[index]
        kept += slide_of(moves[index]) != slide_of(moves[place])
    return kept
