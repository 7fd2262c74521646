"""The forward pass of the small quantised graph network that values a position and its moves.

    node    = rectify(its features' rows + the game's)
    node    = rectify(node + [node, and the sums along three kinds of link] × a matrix)          LAYERS times
    player  = rectify(their features' rows + [the sums of own and other stacks and land] × a matrix)
    outputs = rectify(player + player × a matrix) × a matrix
    splits  = rectify(a slide's rows + [its origin, its destination] × a matrix) × a matrix  in `policy`'s lanes

Every value is LANES numbers of 16 bits.
"""

import numpy as np

from sheepsearch_kernels.contract import MAX_PLAYERS
from sheepsearch_kernels.lowlevel.bits import each, lowest_bit
from sheepsearch_kernels.lowlevel.jit import Array, Pointer, Record, compact, inline, layout
from sheepsearch_kernels.lowlevel.memory import address, advance, blank, scratch
from sheepsearch_kernels.lowlevel.vector import (
    LANE_MIN,
    LANES,
    at_least,
    load_row,
    plus,
    store_row,
    transform_two,
    zeros,
)

from ..rules.board import MAX_HEXES, end_of, run
from ..rules.regions import LAND, SIDE
from . import graph, policy
from .features import sum_rows
from .graph import GAME_FEATURES, GRAPH, HEX_FEATURES, INPUTS, ITSELF, PLAYER_FEATURES, STACK_FEATURES
from .policy import FEATURES

SCALE = policy.SCALE  # units to 1.0
LAYERS = 3
WINNING, HEX_LEAD, FLOCK_LEAD = range(3)  # a player's outputs: a logit, and two leads at the end of the game

_WIDE = INPUTS * LANES
_PAIR = 2 * LANES
_ALL_STATES = MAX_HEXES * LANES
_ALL_INPUTS = MAX_HEXES * _WIDE

NETWORK = layout(
    ("rows", "i2", (graph.TABLES.rows, LANES)),
    ("slide_rows", "i2", (policy.TABLES.rows, LANES)),
    # Matrices, in the order of `transform_two`
    ("layers", "i2", (LAYERS, _WIDE, LANES)),
    ("pooling", "i2", (_WIDE, LANES)),
    ("summary", "i2", (LANES, LANES)),
    ("outputs", "i2", (LANES, LANES)),
    ("slide", "i2", (_PAIR, LANES)),
    ("splits", "i2", (LANES, LANES)),
)
MATRICES = ("layers", "pooling", "summary", "outputs", "slide", "splits")

ACTIVATIONS = layout(
    ("states", "i2", (MAX_HEXES, LANES)),  # of the nodes
    ("outputs", "i2", (MAX_PLAYERS, LANES)),
    ("side", SIDE),
    ("land", LAND),
    ("graph", GRAPH),
)


@inline
def _add_to(rows: Pointer, index: int, lanes: Record) -> None:
    store_row(rows, index, plus(load_row(rows, index), lanes))


@compact
def _add_products(matrix: Pointer, inputs: Pointer, width: int, rows: Pointer, count: int, least: int) -> None:
    """To each row, add its `width` inputs times the matrix. If the count is odd, one row more is spoiled."""
    for index in range(0, count, 2):
        products = transform_two(matrix, advance(inputs, index * width), width)
        for second in range(2):
            store_row(rows, index + second, at_least(plus(load_row(rows, index + second), products[second]), least))


@inline
def _advance(matrix: Array, inputs: Pointer, rows: Pointer, count: int) -> None:
    _add_products(address(matrix), inputs, len(matrix), rows, count, 0)


@inline
def _conclude(matrix: Array, inputs: Pointer, rows: Pointer, count: int) -> None:
    for index in range(count):
        store_row(rows, index, zeros())
    _add_products(address(matrix), inputs, len(matrix), rows, count, LANE_MIN)


@compact
def run_trunk(
    board: Record, state: Record, network: Record, extra_hexes: int, extra_flock: int, activations: Record
) -> None:
    """Work out the nodes' states. The extras are those of `graph.describe`."""
    seen = activations.graph
    states = address(activations.states)
    inputs = scratch(np.int16, _ALL_INPUTS)
    graph.describe(board, state, extra_hexes, extra_flock, activations.side, activations.land, seen)
    game = sum_rows(address(network.rows), address(seen.game_rows), GAME_FEATURES)
    for node in range(seen.hexes):
        own = sum_rows(address(network.rows), address(seen.node_rows[node]), HEX_FEATURES)
        store_row(states, node, at_least(plus(game, own), 0))
    for node in range(seen.hexes, seen.nodes):
        own = sum_rows(address(network.rows), address(seen.node_rows[node]), STACK_FEATURES)
        store_row(states, node, at_least(plus(game, own), 0))
    for layer in range(LAYERS):
        for node in range(seen.nodes):
            for way in range(INPUTS):
                store_row(inputs, INPUTS * node + way, load_row(states, node) if way == ITSELF else zeros())
        for index in range(seen.link_count):
            link = seen.links[index]
            _add_to(inputs, link.slot, load_row(states, link.node))
        _advance(network.layers[layer], inputs, states, seen.nodes)


@compact
def value_head(board: Record, network: Record, activations: Record) -> None:
    """After `run_trunk`, work out each player's outputs."""
    seen = activations.graph
    summaries = scratch(np.int16, _ALL_STATES)
    inputs = scratch(np.int16, _ALL_INPUTS)
    for player in range(board.players):
        for way, cells in enumerate(graph.parts_for(seen, activations.side, player)):
            total = zeros()
            for cell in each(cells):
                total = plus(total, load_row(address(activations.states), seen.node_at[cell]))
            store_row(inputs, INPUTS * player + way, total)
        store_row(
            summaries, player, sum_rows(address(network.rows), address(seen.player_rows[player]), PLAYER_FEATURES)
        )
    _advance(network.pooling, inputs, summaries, board.players)
    _advance(network.summary, summaries, summaries, board.players)
    _conclude(network.outputs, summaries, address(activations.outputs), board.players)


@inline
def output(activations: Record, player: int, lane: int) -> float:
    return activations.outputs[player, lane] / SCALE


@compact
def score_slides(
    board: Record,
    side: Record,
    land: Record,
    network: Record,
    activations: Record,
    context: int,
    moves: Pointer,
    scores: Pointer,
) -> int:
    """After `run_trunk`, the same as `policy.score_slides` but wiser."""
    node_at = activations.graph.node_at
    states = address(activations.states)
    outlook = blank(policy.OUTLOOK)
    rows = scratch(np.int64, FEATURES)
    runs = scratch(np.uint64, MAX_HEXES)
    origins = scratch(np.int64, MAX_HEXES)
    ends = scratch(np.int16, _ALL_INPUTS)
    slides = scratch(np.int16, _ALL_STATES)
    policy.look_out(board, side, land, context, outlook)
    count = 0
    for origin in each(side.mine):
        exits = board.around[origin] & side.free
        while exits:
            origins[count] = origin
            runs[count] = run(board, side.free, origin, lowest_bit(exits))
            exits &= ~runs[count]
            policy.describe_slide(board, side, land, outlook, origin, runs[count], rows)
            store_row(slides, count, sum_rows(address(network.slide_rows), rows, FEATURES))
            store_row(ends, 2 * count, load_row(states, node_at[origin]))
            store_row(ends, 2 * count + 1, load_row(states, node_at[end_of(runs[count], origin)]))
            count += 1
    _advance(network.slide, ends, slides, count)
    splits, listed = ends, 0  # the ends are no longer needed
    _conclude(network.splits, slides, splits, count)
    for slide in range(count):
        lanes = advance(splits, slide * LANES)
        listed = policy.list_splits(side, origins[slide], runs[slide], lanes, moves, scores, listed)
    return listed
