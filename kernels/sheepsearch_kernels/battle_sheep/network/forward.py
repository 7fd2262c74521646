"""The forward pass of the small quantised graph network that values a position and its moves.

    node    = rectify(its features' rows + the game's)
    node    = rectify(node + [node, and the sums along three kinds of link] × a matrix)           once for each layer
    player  = rectify(their features' rows + [the sums of their pools of nodes] × their seat's matrix)
    player  = rectify(player + [player, the next one, the one before, the most of the others] × a matrix)
    outputs = player × a matrix
    claims  = a free hex's node × a matrix
    splits  = rectify(a slide's rows + the mover × a matrix + [its origin, its destination] × a matrix) × a matrix

Every value is LANES numbers of 16 bits. The rows are the same for any number of players, and the matrices differ.
"""

import numpy as np

from sheepsearch_kernels.contract import MAX_PLAYERS
from sheepsearch_kernels.lowlevel.bits import each, lowest_bit
from sheepsearch_kernels.lowlevel.jit import compact, inline
from sheepsearch_kernels.lowlevel.memory import address, advance, blank, scratch
from sheepsearch_kernels.lowlevel.records import Array, Float32, Int16, Matrix, Pointer, Record, Uint32, shape
from sheepsearch_kernels.lowlevel.vector import (
    FACTOR_SCALE,
    LANE_MIN,
    LANES,
    Lanes,
    at_least,
    load_row,
    maximum,
    plus,
    positive_lanes,
    store_row,
    times,
    transform,
    zeros,
)

from ..rules.board import MAX_HEXES, Board, end_of, run
from ..rules.moves import State
from ..rules.regions import Land, Side
from . import graph, policy
from .features import sum_rows
from .graph import (
    BESIDE,
    INPUTS,
    ITSELF,
    LANDED_ON_FROM,
    LANDS_ON,
    PLAYER_FEATURES,
    POOLS,
    Graph,
)
from .policy import FEATURES

SCALE = policy.SCALE  # units to 1.0
LAYER_SCALE = FACTOR_SCALE // 2  # the same for the layers' matrices, which so reach from -2 to 2
_FINER = 4  # in the layers, a state has so many times more units, for there each product is rounded
MAX_LAYERS = 4
PLAYER_COUNTS = range(2, MAX_PLAYERS + 1)

# The lanes of a player's outputs. All are about the end of the game.
WINNING = 0  # a logit among the players, for the share of the win
HEX_LEAD = 1  # over the best rival, less the lead by the players' ceilings
FLOCK_LEAD = 2
SHORTFALL = 3  # the hexes by which the player misses their ceiling
DRAWING = 4  # its sum over the players is the logit of a shared win

# The lanes of a hex's claims: a logit for each seat to end with it, one for nobody to, and one to place a stack there
NOBODY = MAX_PLAYERS
PLACING = NOBODY + 1

_COMPARED = 4  # inputs of the matrix that compares the players
_WIDE = INPUTS * LANES
ALL_STATES = MAX_HEXES * LANES
_ALL_INPUTS = MAX_HEXES * _WIDE


class Matrices(Record):
    layers: Matrix[Int16] = shape(MAX_LAYERS, _WIDE, LANES)
    pooling: Matrix[Int16] = shape(MAX_PLAYERS, POOLS * LANES, LANES)
    summary: Matrix[Int16] = shape(_COMPARED * LANES, LANES)
    outputs: Matrix[Int16] = shape(LANES, LANES)
    claims: Matrix[Int16] = shape(LANES, LANES)
    context: Matrix[Int16] = shape(LANES, LANES)
    slide: Matrix[Int16] = shape(2 * LANES, LANES)
    splits: Matrix[Int16] = shape(LANES, LANES)


PAIRED = [name for name in Matrices.dtype.names or () if name != "layers"]  # in the order and the units of `transform`


class Network(Record):
    rows: Matrix[Int16] = shape(graph.TABLES.rows, LANES)
    slide_rows: Matrix[Int16] = shape(policy.TABLES.rows, LANES)
    matrices: Array[Matrices] = shape(len(PLAYER_COUNTS))
    depth: int  # how many of the layers are used


class Activations(Record):
    states: Matrix[Int16] = shape(MAX_HEXES, LANES)  # of the nodes
    summaries: Matrix[Int16] = shape(MAX_PLAYERS, LANES)  # by seat
    outputs: Matrix[Int16] = shape(MAX_PLAYERS, LANES)  # by seat
    side: Side
    land: Land
    graph: Graph


@inline
def _matrices_for(board: Board, network: Network) -> Matrices:
    return network.matrices[np.uint64(board.players - 2)]


@inline
def _add_to(rows: Pointer[Int16], index: int, lanes: Lanes) -> None:
    store_row(rows, index, plus(load_row(rows, index), lanes))


@compact
def _add_products(
    matrix: Pointer[Int16], inputs: Pointer[Int16], width: int, rows: Pointer[Int16], count: int, least: int
) -> None:
    """To each row, add its `width` inputs times the matrix. Two rows at a time share the loads of the matrix."""
    for index in range(0, count - 1, 2):
        products = transform(matrix, advance(inputs, index * width), width, 2)
        for second in range(2):
            store_row(rows, index + second, at_least(plus(load_row(rows, index + second), products[second]), least))
    if count % 2:
        last = count - 1
        product = transform(matrix, advance(inputs, last * width), width, 1)[0]
        store_row(rows, last, at_least(plus(load_row(rows, last), product), least))


@inline
def _advance(matrix: Matrix[Int16], inputs: Pointer[Int16], rows: Pointer[Int16], count: int) -> None:
    _add_products(address(matrix), inputs, len(matrix), rows, count, 0)


@inline
def _conclude(matrix: Matrix[Int16], inputs: Pointer[Int16], rows: Pointer[Int16], count: int) -> None:
    for index in range(count):
        store_row(rows, index, zeros())
    _add_products(address(matrix), inputs, len(matrix), rows, count, LANE_MIN)


@inline
def _finer(lanes: Lanes) -> Lanes:
    """Times _FINER."""
    doubled = plus(lanes, lanes)
    return plus(doubled, doubled)


@compact
def _run_layer(matrix: Pointer[Int16], seen: Graph, states: Pointer[Int16]) -> None:
    """The states come and go unrectified.

    Each node's messages are worked out first, and then added up along the links. The other order would give the same,
    but this way the matrix meets only rectified states, in which two lanes in three are zero and can be skipped.
    """
    messages = scratch(np.int16, _ALL_INPUTS)
    factors = scratch(np.int16, ALL_STATES)
    active = scratch(np.uint64, MAX_HEXES)
    for node in range(seen.nodes):
        state = load_row(states, node)
        store_row(factors, node, plus(state, state))  # doubled, for LAYER_SCALE
        active[node] = positive_lanes(state)
    for node in range(seen.nodes):
        itself = at_least(load_row(states, node), 0)
        beside, lands_on, landed_on_from = zeros(), zeros(), zeros()
        for lane in each(active[node]):
            factor = factors[LANES * node + lane]
            itself = plus(itself, times(load_row(matrix, LANES * ITSELF + lane), factor))
            beside = plus(beside, times(load_row(matrix, LANES * BESIDE + lane), factor))
            lands_on = plus(lands_on, times(load_row(matrix, LANES * LANDS_ON + lane), factor))
            landed_on_from = plus(landed_on_from, times(load_row(matrix, LANES * LANDED_ON_FROM + lane), factor))
        store_row(states, node, itself)
        store_row(messages, INPUTS * node + BESIDE, beside)
        store_row(messages, INPUTS * node + LANDS_ON, lands_on)
        store_row(messages, INPUTS * node + LANDED_ON_FROM, landed_on_from)
    for index in range(seen.link_count):
        link = seen.links[index]
        _add_to(states, link.node, load_row(messages, link.message))


@compact
def run_trunk(board: Board, state: State, network: Network, activations: Activations) -> None:
    """Work out the nodes' states."""
    graph.describe(board, state, 0, 0, activations.side, activations.land, activations.graph)
    propagate(board, network, activations)


@compact
def propagate(board: Board, network: Network, activations: Activations) -> None:
    """The same, for a graph that has been described."""
    seen = activations.graph
    states = address(activations.states)
    game = sum_rows(address(network.rows), address(seen.game_rows), seen.game_features)
    for node in range(seen.hexes):
        own = sum_rows(address(network.rows), address(seen.node_rows[node]), seen.hex_features)
        store_row(states, node, _finer(plus(game, own)))
    for node in range(seen.hexes, seen.nodes):
        own = sum_rows(address(network.rows), address(seen.node_rows[node]), seen.stack_features)
        store_row(states, node, _finer(plus(game, own)))
    for layer in range(network.depth):
        _run_layer(address(_matrices_for(board, network).layers[layer]), seen, states)
    for node in range(seen.nodes):
        store_row(states, node, times(at_least(load_row(states, node), 0), FACTOR_SCALE // _FINER))


@compact
def value_head(board: Board, state: State, network: Network, activations: Activations) -> None:
    """After `run_trunk`, work out each seat's outputs."""
    seen = activations.graph
    matrices = _matrices_for(board, network)
    summaries = address(activations.summaries)
    inputs = scratch(np.int16, _ALL_INPUTS)
    for seat in range(board.players):
        for way, cells in enumerate(graph.pools_for(seen, activations.side, graph.player_in(board, state, seat))):
            total = zeros()
            for cell in each(cells):
                total = plus(total, load_row(address(activations.states), seen.node_at[cell]))
            store_row(inputs, way, total)
        store_row(summaries, seat, sum_rows(address(network.rows), address(seen.player_rows[seat]), PLAYER_FEATURES))
        _advance(matrices.pooling[seat], inputs, advance(summaries, seat * LANES), 1)

    last = board.players - 1
    for seat in range(board.players):
        most = zeros()
        for other in range(board.players):
            if other != seat:
                most = maximum(most, load_row(summaries, other))
        store_row(inputs, _COMPARED * seat, load_row(summaries, seat))
        store_row(inputs, _COMPARED * seat + 1, load_row(summaries, 0 if seat == last else seat + 1))
        store_row(inputs, _COMPARED * seat + 2, load_row(summaries, last if seat == 0 else seat - 1))
        store_row(inputs, _COMPARED * seat + 3, most)
    _advance(matrices.summary, inputs, summaries, board.players)
    _conclude(matrices.outputs, summaries, address(activations.outputs), board.players)


@inline
def output(activations: Activations, seat: int, lane: int) -> float:
    return activations.outputs[seat, lane] / SCALE


@inline
def hex_lead(board: Board, state: State, activations: Activations, seat: int) -> float:
    """Over the best rival. Two players' leads are opposites, so both their outputs go into each."""
    beyond = output(activations, seat, HEX_LEAD)
    if board.players == 2:
        beyond = (beyond - output(activations, 1 - seat, HEX_LEAD)) / 2
    return graph.ceiling_lead(board, activations.graph, graph.player_in(board, state, seat)) + beyond


@compact
def claims_head(board: Board, network: Network, activations: Activations, claims: Pointer[Int16]) -> None:
    """After `run_trunk`, write a row of claims for each free hex's node."""
    _conclude(_matrices_for(board, network).claims, address(activations.states), claims, activations.graph.hexes)


@compact
def score_slides(
    board: Board,
    side: Side,
    land: Land,
    network: Network,
    activations: Activations,
    context: int,
    moves: Pointer[Uint32],
    scores: Pointer[Float32],
) -> int:
    """After `value_head`, the same as `policy.score_slides` but wiser."""
    matrices = _matrices_for(board, network)
    node_at = activations.graph.node_at
    states = address(activations.states)
    outlook = blank(policy.Outlook)
    rows = scratch(np.int64, FEATURES)
    runs = scratch(np.uint64, MAX_HEXES)
    origins = scratch(np.int64, MAX_HEXES)
    ends = scratch(np.int16, _ALL_INPUTS)
    slides = scratch(np.int16, ALL_STATES)
    policy.look_out(board, side, land, context, outlook)
    _conclude(matrices.context, address(activations.summaries), slides, 1)
    from_mover = load_row(slides, 0)
    count = 0
    for origin in each(side.mine):
        exits = board.around[origin] & side.free
        while exits:
            origins[count] = origin
            runs[count] = run(board, side.free, origin, lowest_bit(exits))
            exits &= ~runs[count]
            policy.describe_slide(board, side, land, outlook, origin, runs[count], rows)
            store_row(slides, count, plus(from_mover, sum_rows(address(network.slide_rows), rows, FEATURES)))
            store_row(ends, 2 * count, load_row(states, node_at[origin]))
            store_row(ends, 2 * count + 1, load_row(states, node_at[end_of(runs[count], origin)]))
            count += 1
    _advance(matrices.slide, ends, slides, count)
    splits, listed = ends, 0  # the ends are no longer needed
    _conclude(matrices.splits, slides, splits, count)
    for slide in range(count):
        lanes = advance(splits, slide * LANES)
        listed = policy.list_splits(side, origins[slide], runs[slide], lanes, moves, scores, listed)
    return listed
