"""What the networks learn from, and a batch of it in arrays of a fixed size."""

from sheepsearch_kernels.contract import MAX_PLAYERS
from sheepsearch_kernels.lowlevel.bits import as_int, each, lowest_bit
from sheepsearch_kernels.lowlevel.jit import compact, inline, kernel
from sheepsearch_kernels.lowlevel.memory import address, blank
from sheepsearch_kernels.lowlevel.records import Array, Float32, Int8, Int32, Matrix, Record, Uint8, shape

from ..network import graph, policy
from ..network.graph import INPUTS, MAX_GAME_FEATURES, MAX_NODE_FEATURES, PLAYER_FEATURES, POOLS, Graph
from ..network.policy import FEATURES
from ..rules import moves
from ..rules.board import DIRECTIONS, MAX_HEXES, Board, end_of, run
from ..rules.moves import MAX_SHEEP, State
from ..rules.regions import Land, Side, spare

TOP_TARGET = 255  # stands for 1 in a byte
MAX_SPLITS = MAX_SHEEP - 1
MOST_MOVES = DIRECTIONS * MAX_SPLITS


class Sample(Record):
    state: State
    board: int  # an index
    context: Int8
    policy_targets: Array[Uint8] = shape(MOST_MOVES)  # of the moves, in proportion; all 0 if they are not known
    # As in Prospects
    owners: Matrix[Uint8] = shape(MAX_HEXES, MAX_PLAYERS)
    draw: Float32
    chances: Array[Float32] = shape(MAX_PLAYERS)
    leads: Array[Float32] = shape(MAX_PLAYERS)
    flock_leads: Array[Float32] = shape(MAX_PLAYERS)
    hexes: Array[Float32] = shape(MAX_PLAYERS)


# A batch's room, in about the proportions that games need
SAMPLES = 192
NODES = 4096
SLIDES = 1024
_LINKS = 12 * NODES
_POOLED = 4 * NODES

NO_ROW = graph.TABLES.rows  # stands for a row of zeros
_LINKED = INPUTS - 1  # a node's inputs other than itself


class Batch(Record):
    """What is not filled in stays 0, and the sample, node and slide of that number are dummies that take it up."""

    # Samples, with their players by seat
    game_rows: Matrix[Int32] = shape(SAMPLES, MAX_GAME_FEATURES)
    player_rows: Matrix[Int32] = shape(SAMPLES, MAX_PLAYERS, PLAYER_FEATURES)
    is_sample: Array[Float32] = shape(SAMPLES)
    draw: Array[Float32] = shape(SAMPLES)
    chances: Matrix[Float32] = shape(SAMPLES, MAX_PLAYERS)
    leads: Matrix[Float32] = shape(SAMPLES, MAX_PLAYERS)  # less the leads by the ceilings
    flock_leads: Matrix[Float32] = shape(SAMPLES, MAX_PLAYERS)
    shortfalls: Matrix[Float32] = shape(SAMPLES, MAX_PLAYERS)
    costs: Array[Float32] = shape(SAMPLES)  # for the proof network: the log of the nodes
    # Nodes
    node_sample: Array[Int32] = shape(NODES)
    node_rows: Matrix[Int32] = shape(NODES, MAX_NODE_FEATURES)
    owners: Matrix[Float32] = shape(NODES, MAX_PLAYERS + 1)  # by seat, and then nobody
    can_own: Matrix[Uint8] = shape(NODES, MAX_PLAYERS + 1)
    can_place: Array[Uint8] = shape(NODES)
    place_targets: Array[Float32] = shape(NODES)
    # Each of these adds a node's state to one input of a node, or to one pool of a seat
    link_slots: Array[Int32] = shape(_LINKS)
    link_nodes: Array[Int32] = shape(_LINKS)
    pool_slots: Array[Int32] = shape(_POOLED)
    pool_nodes: Array[Int32] = shape(_POOLED)
    # Slides
    slide_sample: Array[Int32] = shape(SLIDES)
    slide_rows: Matrix[Int32] = shape(SLIDES, FEATURES)
    slide_ends: Matrix[Int32] = shape(SLIDES, 2)  # nodes
    splits: Array[Int32] = shape(SLIDES)
    split_targets: Matrix[Float32] = shape(SLIDES, MAX_SPLITS)


class Filled(Record):
    samples: int
    nodes: int
    links: int
    pooled: int
    slides: int


@kernel
def pack(boards: Array[Board], samples: Array[Sample], picks: Array[int], batch: Batch) -> int:
    """Put the picked samples into a zeroed batch until it is full, and return how many went in."""
    side = blank(Side)
    land = blank(Land)
    seen = blank(Graph)
    filled = blank(Filled)
    start_batch(filled)
    for pick in picks:
        sample = samples[pick]
        board = boards[sample.board]
        graph.describe(board, sample.state, 0, 0, side, land, seen)
        if not has_room(board, seen, filled):
            break
        pack_graph(board, sample.state, side, seen, filled, batch)
        _pack_prospects(board, sample, side, land, seen, filled, batch)
        if _total_target(sample):
            if moves.is_placing(sample.state):
                _pack_placements(board, sample, seen, filled, batch)
            else:
                _pack_slides(board, sample, side, land, seen, filled, batch)
        filled.samples += 1
        filled.nodes += seen.nodes
    return filled.samples - 1


@inline
def start_batch(filled: Filled) -> None:
    filled.samples = filled.nodes = filled.slides = 1
    filled.links = filled.pooled = 0


@inline
def has_room(board: Board, seen: graph.Graph, filled: Filled) -> bool:
    return (
        filled.samples < SAMPLES
        and filled.nodes + seen.nodes <= NODES
        and filled.links + seen.link_count <= _LINKS
        and filled.pooled + 2 * board.players * seen.nodes <= _POOLED
        and filled.slides + DIRECTIONS * (MAX_SHEEP // 2) <= SLIDES
    )


@compact
def _total_target(sample: Sample) -> int:
    total = 0
    for move in range(MOST_MOVES):
        total += sample.policy_targets[move]
    return total


@compact
def pack_graph(board: Board, state: State, side: Side, seen: graph.Graph, filled: Filled, batch: Batch) -> None:
    """The network's inputs."""
    number = filled.samples
    batch.is_sample[number] = 1
    for index in range(MAX_GAME_FEATURES):
        batch.game_rows[number, index] = seen.game_rows[index] if index < seen.game_features else NO_ROW
    for seat in range(board.players):
        for index in range(PLAYER_FEATURES):
            batch.player_rows[number, seat, index] = seen.player_rows[seat, index]
        for pool, cells in enumerate(graph.pools_for(seen, side, graph.player_in(board, state, seat))):
            for cell in each(cells):
                batch.pool_slots[filled.pooled] = (number * board.players + seat) * POOLS + pool
                batch.pool_nodes[filled.pooled] = filled.nodes + seen.node_at[cell]
                filled.pooled += 1
    for node in range(seen.nodes):
        features = seen.hex_features if node < seen.hexes else seen.stack_features
        batch.node_sample[filled.nodes + node] = number
        for index in range(MAX_NODE_FEATURES):
            batch.node_rows[filled.nodes + node, index] = seen.node_rows[node, index] if index < features else NO_ROW
    for index in range(seen.link_count):
        link = seen.links[index]
        batch.link_slots[filled.links] = _LINKED * (filled.nodes + link.node) + link.message % INPUTS - 1
        batch.link_nodes[filled.links] = filled.nodes + link.message // INPUTS
        filled.links += 1


@compact
def _pack_prospects(
    board: Board, sample: Sample, side: Side, land: Land, seen: graph.Graph, filled: Filled, batch: Batch
) -> None:
    number = filled.samples
    batch.draw[number] = sample.draw
    for seat in range(board.players):
        player = graph.player_in(board, sample.state, seat)
        batch.chances[number, seat] = sample.chances[player]
        batch.leads[number, seat] = sample.leads[player] - graph.ceiling_lead(board, seen, player)
        batch.flock_leads[number, seat] = sample.flock_leads[player]
        batch.shortfalls[number, seat] = seen.ceiling[player] - sample.hexes[player]
    for cell in each(side.free):
        node = filled.nodes + seen.node_at[cell]
        nobody = 1.0
        for seat in range(board.players):
            player = graph.player_in(board, sample.state, seat)
            batch.can_own[node, seat] = graph.can_reach(sample.state, seen, land, player, cell)
            batch.owners[node, seat] = batch.can_own[node, seat] * sample.owners[cell, player] / TOP_TARGET
            nobody -= batch.owners[node, seat]
        batch.can_own[node, MAX_PLAYERS] = True
        batch.owners[node, MAX_PLAYERS] = max(0.0, nobody)


@compact
def _pack_placements(board: Board, sample: Sample, seen: graph.Graph, filled: Filled, batch: Batch) -> None:
    total = _total_target(sample)
    move = 0
    for cell in each(board.border & sample.state.free):
        node = filled.nodes + seen.node_at[cell]
        batch.can_place[node] = True
        batch.place_targets[node] = sample.policy_targets[move] / total
        move += 1  # noqa: SIM113 - `each` is no iterator to `enumerate`


@compact
def _pack_slides(
    board: Board, sample: Sample, side: Side, land: Land, seen: graph.Graph, filled: Filled, batch: Batch
) -> None:
    outlook = blank(policy.Outlook)
    policy.look_out(board, side, land, as_int(sample.context), outlook)
    total = _total_target(sample)
    move = 0
    for origin in each(side.mine):
        exits = board.around[origin] & side.free
        while exits:
            slide = filled.slides
            crossed = run(board, side.free, origin, lowest_bit(exits))
            exits &= ~crossed
            policy.describe_slide(board, side, land, outlook, origin, crossed, address(batch.slide_rows[slide]))
            batch.slide_sample[slide] = filled.samples
            batch.slide_ends[slide, 0] = filled.nodes + seen.node_at[origin]
            batch.slide_ends[slide, 1] = filled.nodes + seen.node_at[end_of(crossed, origin)]
            batch.splits[slide] = spare(side, origin)
            for split in range(spare(side, origin)):
                batch.split_targets[slide, split] = sample.policy_targets[move] / total
                move += 1
            filled.slides += 1
