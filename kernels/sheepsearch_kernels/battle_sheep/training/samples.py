"""What the networks learn from, and a batch of it as lists of rows to add."""

import numpy as np

from sheepsearch_kernels.contract import MAX_PLAYERS
from sheepsearch_kernels.lowlevel.bits import NONE, as_int, each, has, lowest_bit
from sheepsearch_kernels.lowlevel.jit import Array, Pointer, Record, compact, inline, kernel, layout
from sheepsearch_kernels.lowlevel.memory import address, blank, scratch
from sheepsearch_kernels.lowlevel.vector import LANES

from ..network import graph, policy
from ..network.graph import GAME_FEATURES, GRAPH, HEX_FEATURES, INPUTS, ITSELF, PLAYER_FEATURES, STACK_FEATURES
from ..network.policy import FEATURES
from ..rules.board import DIRECTIONS, end_of, run
from ..rules.moves import MAX_SHEEP, STATE
from ..rules.regions import LAND, SIDE, spare

OUTPUTS = 3
TOP_TARGET = 255
MAX_SLIDES = DIRECTIONS * (MAX_SHEEP - 1)

SAMPLE = layout(
    ("state", STATE),
    ("board", "i8"),  # an index
    ("context", "i1"),
    # What to learn
    ("policy_targets", "u1", MAX_SLIDES),  # of the moves, in proportion; all 0 if they are not known
    ("outputs", "f4", (MAX_PLAYERS, OUTPUTS)),  # the share of the win, then as in `network`
    ("own", "u8", MAX_PLAYERS),  # at the end of the game; empty if it was not played out
)

# The lists of a batch. Each item is a pair of numbers.
(
    NODE_ROWS,  # node, row of weights
    LINKS,  # input of a node, node
    PLAYER_ROWS,  # player, row of weights
    POOLS,  # input of a player, node
    SLIDE_ROWS,  # slide, row of weights
    ENDS,  # input of a slide, node
    MOVED,  # sample, a move's first lane among all slides
    STAYED,  # the move's policy_target, its second lane
    OWNERS,  # node, the seat that takes it, or MAX_PLAYERS
) = range(9)
LISTS = OWNERS + 1
MAX_ITEMS = GRAPH["links"].shape[0]  # that one sample adds to a list


@inline
def _note(lists: Array, counts: Pointer, kind: int, first: int, second: int) -> None:
    lists[kind, 0, counts[kind]] = first
    lists[kind, 1, counts[kind]] = second
    counts[kind] += 1


@kernel
def gather(boards: Array, samples: Array, lists: Array, lengths: Array) -> tuple[int, int, int]:
    """Fill in the lists and their lengths. Returns the numbers of nodes, players and slides."""
    side = blank(SIDE)
    land = blank(LAND)
    seen = blank(GRAPH)
    outlook = blank(policy.OUTLOOK)
    counts = address(lengths)
    rows = scratch(np.int64, FEATURES)
    nodes = 0
    players = 0
    slides = 0
    for number, sample in enumerate(samples):
        board = boards[sample.board]
        state = sample.state
        graph.describe(board, state, 0, 0, side, land, seen)
        for node in range(seen.nodes):
            for index in range(GAME_FEATURES):
                _note(lists, counts, NODE_ROWS, nodes + node, seen.game_rows[index])
            for index in range(HEX_FEATURES if node < seen.hexes else STACK_FEATURES):
                _note(lists, counts, NODE_ROWS, nodes + node, seen.node_rows[node, index])
            _note(lists, counts, LINKS, INPUTS * (nodes + node) + ITSELF, nodes + node)
        for index in range(seen.link_count):
            _note(lists, counts, LINKS, INPUTS * nodes + seen.links[index].slot, nodes + seen.links[index].node)

        for player in range(board.players):
            for index in range(PLAYER_FEATURES):
                _note(lists, counts, PLAYER_ROWS, players, seen.player_rows[player, index])
            for way, cells in enumerate(graph.parts_for(seen, side, player)):
                for cell in each(cells):
                    _note(lists, counts, POOLS, INPUTS * players + way, nodes + seen.node_at[cell])
            players += 1

        for cell in each(side.free if sample.own[0] else NONE):
            _note(lists, counts, OWNERS, nodes + seen.node_at[cell], _owner(board, sample, cell))

        policy.look_out(board, side, land, as_int(sample.context), outlook)
        move = 0
        for origin in each(side.mine if _has_policy_targets(sample) else NONE):
            exits = board.around[origin] & side.free
            splits = spare(side, origin)
            while exits:
                crossed = run(board, side.free, origin, lowest_bit(exits))
                exits &= ~crossed
                policy.describe_slide(board, side, land, outlook, origin, crossed, rows)
                for index in range(FEATURES):
                    _note(lists, counts, SLIDE_ROWS, slides, rows[index])
                for way, cell in enumerate((origin, end_of(crossed, origin))):
                    _note(lists, counts, ENDS, 2 * slides + way, nodes + seen.node_at[cell])
                for split in range(splits):
                    _note(lists, counts, MOVED, number, LANES * slides + split)
                    _note(
                        lists,
                        counts,
                        STAYED,
                        sample.policy_targets[move],
                        LANES * slides + MAX_SHEEP + splits - 1 - split,
                    )
                    move += 1
                slides += 1
        nodes += seen.nodes
    return nodes, players, slides


@compact
def _owner(board: Record, sample: Record, cell: int) -> int:
    for player in range(board.players):
        if has(sample.own[player], cell):
            return graph.seat_of(board, sample.state, player)
    return MAX_PLAYERS


@compact
def _has_policy_targets(sample: Record) -> bool:
    for move in range(MAX_SLIDES):
        if sample.policy_targets[move]:
            return True
    return False
