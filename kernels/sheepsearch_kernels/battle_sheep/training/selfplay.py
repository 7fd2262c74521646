"""One game of the engine against itself, as samples."""

import numpy as np

from sheepsearch_kernels.contract import MAX_PLAYERS, OVER
from sheepsearch_kernels.lowlevel.bits import NONE, ONE, as_int
from sheepsearch_kernels.lowlevel.jit import compact, kernel
from sheepsearch_kernels.lowlevel.memory import assign, field_address, scratch
from sheepsearch_kernels.lowlevel.random import random_below, random_fraction
from sheepsearch_kernels.lowlevel.records import Array, Bits, Pointer, Record, Uint32
from sheepsearch_kernels.search import mcts
from sheepsearch_kernels.search.counters import Counters
from sheepsearch_kernels.search.tree import NARROW, NO_NODE, Edge, Node, Space, Tree, find_slot, span_of

from ..network.policy import MAX_SLIDE_MOVES
from ..prospects import Prospects, add_position, add_subtree
from ..rules import moves
from ..rules.board import Board
from ..rules.regions import bound_moves_left
from ..solver import root
from ..solver.bounds import hexes_in
from ..solver.job import ALL_PRUNINGS, Job
from ..solver.transposition import BUCKET_WORDS, UNBOUNDED
from .samples import TOP_TARGET, Sample

MAX_PLIES = MAX_PLAYERS * moves.MAX_SHEEP
_SOLVED_FROM = 13  # moves left, with two players
_SOLVER_NODES = 6000
_RANDOM_SLIDES = 0.02
_RANDOM_PLACEMENTS = 0.1
_LOPSIDED = 0.98  # a win chance
_HASTE = 3  # a lopsided game gets so many times fewer simulations, and a starting stack so many times more
_MOST_A_MOVE = 12  # simulations for each legal move
_LEAST_WEIGHT = 1 / 8  # of a line that goes into the prospects
_ONE_TRY = 0.9  # taken off each move's visits, for a single one says little
_SLIDE_FOCUS = 3  # a move is picked by this power of its visits
_PLACEMENT_FOCUS = 1.5


class Tools(Record):
    tree: Tree
    space: Space
    job: Job
    counters: Counters


class Ply(Record):
    """The position's result and leads; the move that was played."""

    is_exact: bool
    is_random: bool


@compact
def _solve(board: Board, state: moves.State, tools: Tools, entries: Array[Bits]) -> tuple[bool, int, int]:
    """Whether the mover's exact score was found in time, that score, and a move that gets it."""
    job = tools.job
    counters = tools.counters
    job.prunings = ALL_PRUNINGS
    job.buckets = len(entries) // BUCKET_WORDS
    job.root_player = state.turn
    counters.nodes = 0
    counters.stop = 0
    counters.node_limit = _SOLVER_NODES
    lower = -UNBOUNDED
    upper = UNBOUNDED
    target = 1
    move = 0
    while lower < upper:
        root.try_target(board, state, job, counters, entries, as_int(target))
        if not job.finished:
            return False, 0, 0
        if job.score >= target:
            lower = job.score
            target = job.score + 1
            move = job.move
        else:
            upper = job.score
            target = job.score
    return True, lower, move


@compact
def _note_score(board: Board, state: moves.State, score: int, prospects: Prospects) -> None:
    """The hexes and the owners stay the network's."""
    add_position(board, state, 1.0, prospects)
    prospects.draw = score == 0
    for player in range(2):
        own = score if player == state.turn else -score
        prospects.chances[player] = (1 + np.sign(own)) / 2
        prospects.leads[player] = hexes_in(own)
        prospects.flock_leads[player] = own - moves.HEX_SCORE * hexes_in(own)


@compact
def _grow(board: Board, state: moves.State, tools: Tools, nodes: Array[Node], edges: Array[Edge]) -> None:
    """The tree is kept from move to move, unless it has no room for this root."""
    tree = tools.tree
    has_edges = tree.edges_used + MAX_SLIDE_MOVES < len(edges)
    if not has_edges or find_slot(nodes, moves.key(board, state) | ONE) == NO_NODE:
        tree.edges_used = 0
        for node in nodes:
            node.key, node.first, node.count, node.width = NONE, 0, 0, NARROW
    tree.proof = 0
    mcts.search(board, state, tree, nodes, edges, tools.space, tools.counters)


@compact
def _search(
    board: Board,
    state: moves.State,
    tools: Tools,
    nodes: Array[Node],
    edges: Array[Edge],
    codes: Pointer[Uint32],
    targets: Pointer[float],
) -> None:
    """Note each move's visits."""
    _grow(board, state, tools, nodes, edges)
    first, end = span_of(nodes[tools.tree.root])
    for index in range(first, end):
        edge = edges[index]
        for index in range(state.count):
            if codes[index] == edge.move:
                targets[index] = max(0.0, edge.visits - _ONE_TRY)


@compact
def _choose(sample: Sample, targets: Pointer[float], generator: Pointer[Bits]) -> int:
    """Note the policy's targets, and pick a move by them."""
    focus = _PLACEMENT_FOCUS if moves.is_placing(sample.state) else _SLIDE_FOCUS
    most = 0.0
    total = 0.0
    chosen = 0
    for index in range(sample.state.count):
        most = max(most, targets[index])
        weight = targets[index] ** focus if targets[index] else 0.0
        total += weight
        if random_fraction(generator) * total < weight:
            chosen = index
    if sample.state.count > 1:
        for index in range(sample.state.count):
            sample.policy_targets[index] = as_int(TOP_TARGET * targets[index] / most + 0.5)
    return chosen


@compact
def _effort(state: moves.State, simulations: int, favourite: float) -> int:
    if moves.is_placing(state):
        return simulations * _HASTE
    return min(simulations // _HASTE if favourite > _LOPSIDED else simulations, _MOST_A_MOVE * state.count)


@kernel
def play_game(
    board: Board,
    state: moves.State,
    simulations: int,
    tools: Tools,
    nodes: Array[Node],
    edges: Array[Edge],
    entries: Array[Bits],
    samples: Array[Sample],
    prospects: Array[Prospects],
    plies: Array[Ply],
) -> int:
    """Play `state` to the end, and return the number of plies. The arrays come zeroed.

    Each ply gets a sample with its policy's targets, and the prospects that its search gave. The last prospects, one
    past the plies, are the result.
    """
    codes = scratch(np.uint32, MAX_SLIDE_MOVES)
    targets = scratch(np.float64, MAX_SLIDE_MOVES)
    counters = tools.counters
    generator = field_address(counters, "random")
    ply = 0
    favourite = 0.0
    while moves.mover(board, state) != OVER:
        count = moves.list_moves(board, state, codes)
        is_placing = moves.is_placing(state)
        assign(samples[ply].state, state)
        samples[ply].context = board.players

        is_exact, score, move = False, 0, 0
        if board.players == 2 and not is_placing and bound_moves_left(board, state) <= _SOLVED_FROM:
            is_exact, score, move = _solve(board, state, tools, entries)
        if is_exact:
            _note_score(board, state, score, prospects[ply])
            for index in range(count):
                targets[index] = codes[index] == move
        else:
            counters.nodes = 0
            counters.stop = 0
            counters.node_limit = _effort(state, simulations, favourite)
            _search(board, state, tools, nodes, edges, codes, targets)
            add_subtree(board, state, nodes, edges, 1.0, _LEAST_WEIGHT, prospects[ply])
        favourite = 0.0
        for player in range(board.players):
            favourite = max(favourite, prospects[ply].chances[player])

        chosen = _choose(samples[ply], targets, generator)
        is_random = random_fraction(generator) < (_RANDOM_PLACEMENTS if is_placing else _RANDOM_SLIDES)
        plies[ply].is_exact = is_exact
        plies[ply].is_random = is_random
        moves.play(board, state, as_int(codes[random_below(generator, count) if is_random else chosen]))
        ply += 1
    add_position(board, state, 1.0, prospects[ply])
    return ply


@kernel
def best_move(
    board: Board, state: moves.State, simulations: int, tools: Tools, nodes: Array[Node], edges: Array[Edge]
) -> int:
    """As a search of so many simulations sees it, with nothing left to chance."""
    counters = tools.counters
    counters.nodes = 0
    counters.stop = 0
    counters.node_limit = min(simulations, _MOST_A_MOVE * state.count * state.count)
    _grow(board, state, tools, nodes, edges)
    return as_int(tools.space.line[0])
