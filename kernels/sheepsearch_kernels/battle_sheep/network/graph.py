"""A position as the network sees it: a node for each free hex and each stack that can move, and links between them.

Each node and each player has features. They are counts, such as exits, room and who gets where first, and players
go by their seat after the mover. So they carry over to any board, however it is turned.
"""

import numpy as np

from sheepsearch_kernels.contract import MAX_PLAYERS
from sheepsearch_kernels.lowlevel.bits import NONE, as_int, bit, each, has, highest, lowest, lowest_bit, popcount
from sheepsearch_kernels.lowlevel.jit import compact, inline
from sheepsearch_kernels.lowlevel.memory import address, scratch
from sheepsearch_kernels.lowlevel.records import Array, Bits, Matrix, Pointer, Record, Uint8, Uint16, shape

from ..rules.board import DIRECTIONS, MAX_HEXES, WEST, Board, bottlenecks, flood, neighbours, step
from ..rules.moves import MAX_SHEEP, State
from ..rules.regions import Land, Side, divide, look_from, most_moves, reach, spare, sure_moves, total_spare
from .features import Tables, row, slides_of

_LEAD = 6  # the greatest lead in hexes or flock that is told apart
_LEADS = 2 * _LEAD + 1
_ROOMS = 12  # free hexes, in threes
_THREATS = 3  # none of a player's slides reaches a hex, one crosses it, or one ends on it

TABLES = Tables()
# The game's features
_GAME = TABLES.add(MAX_PLAYERS - 1, _ROOMS, MAX_PLAYERS)
_STANDING = TABLES.add(_LEADS, _LEADS)
# A player's
_SEAT = TABLES.add(MAX_PLAYERS, MAX_PLAYERS - 1, 2)
_CEILING = TABLES.add(_LEADS, _ROOMS, 2)
_FLOOR = TABLES.add(_LEADS, _LEADS)
_SURPLUS = TABLES.add(8, MAX_SHEEP)
_TERRITORY = TABLES.add(MAX_SHEEP, 22)
_DISPUTED = TABLES.add(MAX_SHEEP, 8, 2)
_FLOCK_LEAD = TABLES.add(_LEADS, 8, 3)
_FLOCKS = TABLES.add(12, 8)
# A free hex's
_RING = TABLES.add(7, 2, 12)
_SLIDES = TABLES.add(3, 3, 3)
_CLAIMS = TABLES.add(MAX_PLAYERS + 1, 10, 10)
_MY_JOIN = TABLES.add(10, 6)
_NEXT_JOIN = TABLES.add(10, 6)
# A stack's
_EXITS = TABLES.add(MAX_SHEEP, 6, MAX_PLAYERS)
_SAFE_EXITS = TABLES.add(10, 5, 6)
_RUNS = TABLES.add(MAX_SHEEP, 14)
_ROOM = TABLES.add(MAX_SHEEP, 20)
_PRIVATE_ROOM = TABLES.add(MAX_SHEEP, 14)
_HOME = TABLES.add(MAX_SHEEP, 16)
_OWN_FLOCK = TABLES.add(8, 4, 2)
# A new table goes last, so that training can start from weights that lack it.
_GROWTH = TABLES.add(8, 10, _LEADS)  # a player's
_FAR_JOIN = TABLES.add(10, 6, _THREATS * (MAX_PLAYERS - 2))  # a free hex's, for the third seat and for the fourth
_PLACE = TABLES.add(2, 7, 16)  # a free hex's, while starting stacks are placed
# Only the proof network has these.
QUESTION = TABLES.add(6, 9, 9)  # the game's
CEILINGS = TABLES.add(14, 14, 3)  # the game's
POOL = TABLES.add(12, 10, 4)  # a stack's

GAME_FEATURES = 2
MAX_GAME_FEATURES = GAME_FEATURES + 2
PLAYER_FEATURES = 9
STACK_FEATURES = 7
_COMMON_HEX_FEATURES = 5
MAX_NODE_FEATURES = _COMMON_HEX_FEATURES + (MAX_PLAYERS - 2) + 1
POOLS = 5  # sets of nodes that are summed for each player

# A link takes one node's state to an input of another node:   message = INPUTS * the sender's number + the input
INPUTS = 4
ITSELF, BESIDE, LANDS_ON, LANDED_ON_FROM = range(INPUTS)


class Link(Record):
    node: Uint8
    message: Uint8


class Graph(Record):
    hexes: int  # how many nodes are free hexes; the stacks come after them
    nodes: int
    game_features: int
    hex_features: int
    stack_features: int
    node_at: Array[Uint8] = shape(MAX_HEXES)
    game_rows: Array[Uint16] = shape(MAX_GAME_FEATURES)
    player_rows: Matrix[Uint16] = shape(MAX_PLAYERS, PLAYER_FEATURES)  # by seat
    node_rows: Matrix[Uint16] = shape(MAX_HEXES, MAX_NODE_FEATURES)
    link_count: int
    links: Array[Link] = shape(4 * DIRECTIONS * MAX_HEXES)
    # For each player
    stacks: Array[Bits] = shape(MAX_PLAYERS)
    home: Array[Bits] = shape(MAX_PLAYERS)  # the hexes that are fewer steps from their stacks than from any other
    runs: Array[Bits] = shape(MAX_PLAYERS)
    landings: Array[Bits] = shape(MAX_PLAYERS)
    ceiling: Array[int] = shape(MAX_PLAYERS)  # the most hexes that they can end with
    flock: Array[int] = shape(MAX_PLAYERS)  # the largest
    frontier: Array[Bits] = shape(MAX_PLAYERS)  # the nodes on or beside that flock
    joins: Matrix[Uint8] = shape(MAX_PLAYERS, MAX_HEXES)  # the hexes in their flocks on or beside each node


@inline
def _others(board: Board, sets: Pointer[Bits], player: int) -> Bits:
    union = NONE
    for other in range(board.players):
        union |= sets[other] if other != player else NONE
    return union


@inline
def best_other(board: Board, counts: Pointer[int], player: int) -> int:
    best = -MAX_HEXES
    for other in range(board.players):
        best = max(best, counts[other] if other != player else best)
    return best


@inline
def _lead(board: Board, counts: Pointer[int], player: int) -> int:
    return max(0, _LEAD + counts[player] - best_other(board, counts, player))


@inline
def seat_of(board: Board, state: State, player: int) -> int:
    return player - as_int(state.turn) + (board.players if player < state.turn else 0)


@inline
def player_in(board: Board, state: State, seat: int) -> int:
    player = as_int(state.turn) + seat
    return player - board.players if player >= board.players else player


@inline
def _add_unreached_regions(board: Board, free: Bits, side: Side, land: Land) -> None:
    """A player who has yet to place a stack may still go there."""
    while free & ~side.free:
        region = flood(board, lowest_bit(free & ~side.free), free)
        land.regions[land.count] = region
        land.count += 1
        side.free |= region


@inline
def _claim_homes(board: Board, free: Bits, graph: Graph) -> Bits:
    """Returns the hexes that are a tie."""
    edges = scratch(np.uint64, MAX_PLAYERS)
    disputed = NONE
    for player in range(board.players):
        edges[player] = graph.stacks[player]
        graph.home[player] = NONE
    while free:
        reached = NONE
        for player in range(board.players):
            edges[player] = neighbours(board, edges[player]) & free
            disputed |= reached & edges[player]
            reached |= edges[player]
        for player in range(board.players):
            graph.home[player] |= edges[player] & ~disputed
        free &= ~reached if reached else NONE
    return disputed


@inline
def _measure_flocks(board: Board, hexes: Bits, nodes: Bits, joins: Pointer[Uint8]) -> tuple[int, Bits]:
    """Returns the size of the largest flock, and the nodes on or beside it."""
    for cell in range(MAX_HEXES):
        joins[cell] = 0
    largest = 0
    frontier = NONE
    while hexes:
        flock = flood(board, lowest_bit(hexes), hexes)
        near = (flock | neighbours(board, flock)) & nodes
        for cell in each(near):
            joins[cell] += popcount(flock)
        if popcount(flock) >= largest:
            frontier = near if popcount(flock) > largest else frontier | near
            largest = popcount(flock)
        hexes ^= flock
    return largest, frontier


@inline
def _link(graph: Graph, count: int, node: int, way: int, source: int) -> int:
    link = graph.links[np.uint64(count)]
    link.node = node
    link.message = INPUTS * source + way
    return count + 1


@compact
def _connect(board: Board, free: Bits, stacks: Bits, graph: Graph) -> None:
    """Number the nodes, and link each to its neighbours and to where a slide from it would end."""
    node_at = address(graph.node_at)
    ends = scratch(np.uint8, MAX_HEXES)
    count = 0
    graph.hexes = popcount(free)
    graph.nodes = 0
    for group in (free, stacks):
        for cell in each(group):
            node_at[cell] = graph.nodes
            graph.nodes += 1
    for direction in range(DIRECTIONS):
        for cell in range(MAX_HEXES):
            ends[cell] = node_at[cell]
        origins = step(board, free, direction + WEST if direction < WEST else direction - WEST) & (free | stacks)
        while origins:  # from the far end of each line
            cell = highest(origins) if direction < WEST else lowest(origins)
            origins ^= bit(cell)
            ahead = lowest(board.next_to[np.uint64(cell), np.uint64(direction)])
            ends[cell] = ends[ahead]
            count = _link(graph, count, node_at[cell], BESIDE, node_at[ahead])
            count = _link(graph, count, node_at[cell], LANDS_ON, ends[cell])
            count = _link(graph, count, ends[cell], LANDED_ON_FROM, node_at[cell])
            count = _link(graph, count, node_at[ahead], BESIDE, node_at[cell]) - has(free, cell)  # else it comes twice
    graph.link_count = count


@inline
def _threat(graph: Graph, player: int, cell: int) -> int:
    return as_int(has(graph.runs[player], cell)) + as_int(has(graph.landings[player], cell))


@inline
def _join_row(table: tuple[int, int, int, int], graph: Graph, player: int, cell: int, kind: int) -> int:
    joined = as_int(graph.joins[player, cell])
    return row(table, joined, max(0, graph.flock[player] + 1 - joined), kind)


@compact
def _describe_hexes(board: Board, state: State, side: Side, land: Land, graph: Graph) -> None:
    mover = as_int(state.turn)
    narrow = bottlenecks(board, side.free)
    after = as_int(board.next_player[mover])
    far_runs = NONE
    far_landings = NONE
    claimants = scratch(np.uint8, MAX_HEXES)
    for cell in range(MAX_HEXES):
        claimants[cell] = MAX_PLAYERS
    for player in range(board.players):
        if seat_of(board, state, player) > 1:
            far_runs |= graph.runs[player]
            far_landings |= graph.landings[player]
        for cell in each(graph.home[player]):
            claimants[cell] = seat_of(board, state, player)
    for index in range(land.count):
        region = land.regions[index]
        shore = neighbours(board, region)
        mine = total_spare(side, side.mine & shore)
        theirs = total_spare(side, side.theirs & shore)
        for cell in each(region):
            rows = address(graph.node_rows[graph.node_at[cell]])
            far = as_int(has(far_runs, cell)) + as_int(has(far_landings, cell))
            rows[0] = row(_RING, popcount(board.around[cell] & region), has(narrow, cell), popcount(region) - 1)
            rows[1] = row(_SLIDES, _threat(graph, mover, cell), _threat(graph, after, cell), far)
            rows[2] = row(_CLAIMS, as_int(claimants[cell]), mine, theirs)
            rows[3] = _join_row(_MY_JOIN, graph, mover, cell, 0)
            rows[4] = _join_row(_NEXT_JOIN, graph, after, cell, 0)


@compact
def _describe_hexes_further(board: Board, state: State, free: Bits, is_set_up: bool, graph: Graph) -> None:
    """The features that two players do not need once their stacks are placed."""
    for seat in range(2, board.players):
        player = player_in(board, state, seat)
        for cell in each(free):
            kind = _THREATS * (seat - 2) + _threat(graph, player, cell)
            graph.node_rows[graph.node_at[cell], graph.hex_features] = _join_row(_FAR_JOIN, graph, player, cell, kind)
        graph.hex_features += 1
    if not is_set_up:
        for cell in each(free):
            exits = popcount(board.around[cell] & free)
            place = row(_PLACE, has(board.border, cell), exits, popcount(board.lines[cell] & free))
            graph.node_rows[graph.node_at[cell], graph.hex_features] = place
        graph.hex_features += 1


@compact
def _describe_stacks(board: Board, state: State, side: Side, land: Land, graph: Graph, player: int) -> None:
    free = side.free
    seat = seat_of(board, state, player)
    home = graph.home[player]
    private = ~reach(land, _others(board, address(graph.stacks), player))
    rival_landings = _others(board, address(graph.landings), player)
    for stack in each(graph.stacks[player]):
        sheep = spare(side, stack)
        exits = board.around[stack] & free
        near = (exits | neighbours(board, exits)) & home
        threats = 2 * min(2, popcount(exits & rival_landings)) + (seat > 0)
        flock = as_int(graph.joins[player, stack])
        rows = address(graph.node_rows[graph.node_at[stack]])
        rows[0] = row(_EXITS, sheep, popcount(exits) - 1, seat)
        rows[1] = row(_SAFE_EXITS, max(0, sheep - 1), popcount(exits & ~rival_landings), threats)
        rows[2] = row(_RUNS, sheep, popcount(slides_of(board, free, bit(stack))[0]) - 1, 0)
        rows[3] = row(_ROOM, sheep, popcount(land.room[stack]) - 1, 0)
        rows[4] = row(_PRIVATE_ROOM, sheep, popcount(land.room[stack] & private), 0)
        rows[5] = row(_HOME, sheep, popcount(near | (neighbours(board, near) & home)), 0)
        rows[6] = row(_OWN_FLOCK, flock - 1, graph.flock[player] - flock, seat)


@compact
def describe(
    board: Board, state: State, extra_hexes: int, extra_flock: int, side: Side, land: Land, graph: Graph
) -> None:
    """Fill in `side`, `land` and `graph`. The mover's hexes and largest flock count as larger by the two extras."""
    mover = as_int(state.turn)
    look_from(state, mover, board, side)
    divide(board, side, land)
    unplaced = 0
    for player in range(board.players):
        unplaced += state.own[player] == NONE and (board.border & state.free) != NONE
    if unplaced:
        _add_unreached_regions(board, state.free, side, land)
    free = side.free
    live = side.mine | side.theirs
    _connect(board, free, live, graph)

    floors = scratch(np.int64, MAX_PLAYERS)
    ceilings = address(graph.ceiling)
    most = scratch(np.int64, MAX_PLAYERS)
    flocks = scratch(np.int64, MAX_PLAYERS)
    for player in range(board.players):
        own = state.own[player]
        stacks = live & state.own[player]
        graph.stacks[player] = stacks
        graph.runs[player], graph.landings[player] = slides_of(board, free, stacks)
        joins = address(graph.joins[player])
        graph.flock[player], graph.frontier[player] = _measure_flocks(board, own, free | stacks, joins)
        flocks[player] = graph.flock[player] + extra_flock * (player == mover)
        held = popcount(own) + extra_hexes * (player == mover)
        most[player] = most_moves(side, land, stacks)
        floors[player] = held + sure_moves(board, side, land, stacks, live ^ stacks)[1]
        ceilings[player] = held + most[player] if own or not unplaced else board.sheep
    disputed = _claim_homes(board, free, graph)
    room = popcount(free) // 3

    graph.game_rows[0] = row(_GAME, board.players - 2, room, unplaced)
    graph.game_rows[1] = row(_STANDING, _lead(board, ceilings, mover), _lead(board, flocks, mover), 0)
    _describe_hexes(board, state, side, land, graph)
    graph.game_features = GAME_FEATURES
    graph.stack_features = STACK_FEATURES
    graph.hex_features = _COMMON_HEX_FEATURES
    _describe_hexes_further(board, state, free, unplaced == 0, graph)
    for player in range(board.players):
        seat = seat_of(board, state, player)
        sheep = total_spare(side, graph.stacks[player])
        lead = _lead(board, ceilings, player)
        flock_lead = _lead(board, flocks, player)
        frontier = graph.frontier[player]
        rows = address(graph.player_rows[seat])
        rows[0] = row(_SEAT, seat, board.players - 2, state.own[player] == NONE)
        rows[1] = row(_CEILING, lead, room, seat)
        rows[2] = row(_FLOOR, lead, ceilings[player] - floors[player], 0)
        rows[3] = row(_SURPLUS, sheep - most[player], most[player], 0)
        rows[4] = row(_TERRITORY, sheep, popcount(graph.home[player]), 0)
        rows[5] = row(_DISPUTED, sheep, popcount(disputed), seat)
        rows[6] = row(_FLOCK_LEAD, flock_lead, sheep, abs(lead - _LEAD))
        rows[7] = row(_FLOCKS, graph.flock[player], popcount(state.own[player]) - graph.flock[player], 0)
        rows[8] = row(_GROWTH, popcount(frontier & free), total_spare(side, frontier & live), flock_lead)
        _describe_stacks(board, state, side, land, graph, player)


@inline
def pools_for(graph: Graph, side: Side, player: int) -> tuple[Bits, Bits, Bits, Bits, Bits]:
    """The nodes in each of a player's POOLS: own and other stacks, own and other land, and the frontier."""
    stacks = graph.stacks[player]
    home = graph.home[player]
    return stacks, (side.mine | side.theirs) ^ stacks, home, side.free ^ home, graph.frontier[player]


@inline
def ceiling_lead(board: Board, graph: Graph, player: int) -> int:
    """The player's lead in hexes if no more sheep are stranded."""
    return graph.ceiling[player] - best_other(board, address(graph.ceiling), player)


@inline
def can_reach(state: State, graph: Graph, land: Land, player: int, cell: int) -> bool:
    may_place = state.own[player] == NONE and graph.ceiling[player] > 0
    return may_place or has(reach(land, graph.stacks[player]), cell)
