"""Turning positions into the networks' training samples."""

import numpy as np

from ...bits import as_int, each, lowest_bit
from ...jit import Array, Pointer, Record, kernel, layout, routine
from ...memory import address, advance, blank, scratch
from ...search.ordering import sort_by_weight
from .. import policy, value
from ..board import run
from ..policy import FEATURES, MAX_SLIDE_MOVES
from ..regions import LAND, SIDE, divide, look_from, spare
from ..solver import duel, order
from ..solver.bounds import flocks_decide, slack_of
from ..solver.sides import follow, simplify

SLIDE_WORDS = FEATURES + 1  # its rows, then its number of splits
_PATIENCE = 3  # a move's proof is given up at this many times the nodes of the smallest so far

# One node of a proof: what each move costs to prove or refute, in the order of `list_moves`
COSTS = layout(
    ("count", "i8"),
    ("words", "i8"),
    ("stream", "u2", MAX_SLIDE_MOVES * SLIDE_WORDS),
    ("nodes", "i8", MAX_SLIDE_MOVES),
    ("works", "u1", MAX_SLIDE_MOVES),
    ("targets", "i8", MAX_SLIDE_MOVES),
)


@routine
def _describe_slides(board: Record, side: Record, land: Record, context: int, stream: Pointer) -> int:
    outlook, length = blank(policy.OUTLOOK), 0
    policy.look_out(board, side, land, context, outlook)
    for origin in each(side.mine):
        exits = board.around[origin] & side.free
        while exits:
            crossed = run(board, side.free, origin, lowest_bit(exits))
            exits &= ~crossed
            policy.describe_slide(board, side, land, outlook, origin, crossed, advance(stream, length))
            stream[length + FEATURES] = spare(side, origin)
            length += SLIDE_WORDS
    return length


@kernel
def describe_value(board: Record, state: Record, stream: Array) -> int:
    """The number of players, the row for winning, and the stream of `value.describe`."""
    stream[0], stream[1] = board.players, value.winning_row(board, state)
    return 2 + value.describe(board, state, advance(address(stream), 2))


@kernel
def describe_play(board: Record, state: Record, side: Record, stream: Array) -> int:
    land = blank(LAND)
    look_from(state, as_int(state.turn), board, side)
    divide(board, side, land)
    return _describe_slides(board, side, land, board.players, address(stream))


@kernel
def weigh_moves(
    board: Record, side: Record, job: Record, meter: Record, entries: Array, target: int, costs: Record, children: Array
) -> None:
    """Search every move of a two-player node on its own, and keep the positions that they lead to."""
    land, child = blank(LAND), blank(SIDE)
    moves, scores = scratch(np.uint32, MAX_SLIDE_MOVES), scratch(np.float32, MAX_SLIDE_MOVES)
    indices = scratch(np.uint32, MAX_SLIDE_MOVES)
    target -= simplify(board, side, land, job, flocks_decide(target))
    context = order.context_of(slack_of(side, land, target), target)
    costs.words = _describe_slides(board, side, land, context, address(costs.stream))
    costs.count = order.score_moves(board, side, land, context, moves, scores)
    for index in range(costs.count):
        indices[index] = index
    sort_by_weight(indices, scores, costs.count)
    limit = meter.node_limit
    for place in range(costs.count):
        index = as_int(indices[place])
        gain = follow(board, side, children[index], as_int(moves[index]))
        follow(board, side, child, as_int(moves[index]))
        job.buckets = max(16, min(limit // 32, len(entries) // 8))
        for word in range(8 * job.buckets):
            entries[word] = 0
        meter.nodes, meter.stop, meter.node_limit = 0, 0, limit
        costs.targets[index] = gain + 1 - target
        score = gain - duel.search(board, child, job, meter, address(entries), gain + 1 - target)
        costs.nodes[index], costs.works[index] = meter.nodes, score >= target and not meter.stop
        if costs.works[index]:
            limit = min(limit, _PATIENCE * meter.nodes + 2)
