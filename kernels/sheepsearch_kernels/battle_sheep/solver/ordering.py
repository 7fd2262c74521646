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
from .forecast import Forecast, chance_of, forecast
from .job import LAST
from .node import MOVER, follow

_AHEAD = 2.0**16  # keeps the moves that were looked into before all others
_SETTLED = 2.0**20


@inline
def promise_of(job: Record, expected: Forecast) -> float:
    """How soon to try the move to a node with this forecast: the log of the chance that it works, over its cost."""
    logit, cost_if_reached, cost_if_missed = expected
    works = chance_of(-logit)
    cost = works * math.exp(cost_if_missed) + (1 - works) * math.exp(cost_if_reached)
    return (1 + job.knobs[1] / 10) * math.log(works + 1e-9) - math.log(cost)


@compact
def look_ahead(proof: Proof, node: Record, moves: Pointer, scores: Pointer, count: int, width: int) -> float:
    """Score the likeliest few moves again, by the forecasts of where they lead. Returns the best one's logit."""
    board, job, _, _ = proof
    child = blank(node)
    width = min(count, width)
    hope = -math.inf
    for place in range(width):
        bring_forward(moves, scores, place, count)
    for place in range(width):
        gain = follow(board, node, child, as_int(moves[place]), node.favoured == MOVER)
        score = analyse(proof, child, gain + 1 - node.target)
        census.begin(job, node, census.NETWORK)
        if score == UNSETTLED:
            expected = forecast(board, child)
            hope = max(hope, -expected[0])
            scores[place] = _AHEAD + (0.3 + job.knobs[2] / 10) * scores[place] + SCALE * promise_of(job, expected)
        elif gain - score >= node.target:
            scores[place] = _SETTLED
            return math.inf
        else:
            scores[place] = LAST
    return hope


@inline
def drop_other_splits(moves: Pointer, scores: Pointer, place: int, count: int) -> int:
    """Take the later splits of the slide at `place` out of the list, and return how many moves are left."""
    kept = place + 1
    for index in range(place + 1, count):
        moves[kept] = moves[index]
        scores[kept] = scores[index]
        kept += slide_of(moves[index]) != slide_of(moves[place])
    return kept
