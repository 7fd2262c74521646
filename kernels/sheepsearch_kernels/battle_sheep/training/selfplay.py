"""One game of the engine against itself, as samples."""

import numpy as np

from sheepsearch_kernels import contract
from sheepsearch_kernels.contract import MAX_MOVES, MAX_PLAYERS, OVER
from sheepsearch_kernels.lowlevel.bits import as_int, popcount
from sheepsearch_kernels.lowlevel.jit import Array, Pointer, Record, compact, kernel, layout
from sheepsearch_kernels.lowlevel.memory import assign, field_address, scratch
from sheepsearch_kernels.lowlevel.random import random_below, random_fraction
from sheepsearch_kernels.search import mcts
from sheepsearch_kernels.search.counters import COUNTERS

from ..network.forward import FLOCK_LEAD, HEX_LEAD, WINNING
from ..network.graph import best_other
from ..rules import moves
from ..rules.board import largest_flock
from ..rules.regions import bound_moves_left
from ..solver import root
from ..solver.job import ALL_PRUNINGS, JOB
from ..solver.transposition import BUCKET_WORDS, UNBOUNDED
from ..strategy import NARROW_LOSS
from .samples import TOP_TARGET

MAX_PLIES = MAX_PLAYERS * moves.MAX_SHEEP
_SOLVED_FROM = 11  # moves left, with two players
_SOLVER_NODES = 4000
_RANDOM_SLIDES = 0.04
_RANDOM_PLACEMENTS = 0.35
_TRUST_IN_LATER = 0.7  # the lambda of TD(lambda)
_LOPSIDED = 0.98  # a win chance
_HASTE = 3  # a lopsided game gets so many times fewer simulations
_EXPLORATION = 1.0
_CAUTION = 0.05
_ONE_TRY = 0.9  # taken off each move's visits, for a single one says little

TOOLS = layout(("tree", mcts.TREE), ("space", mcts.SPACE), ("job", JOB), ("counters", COUNTERS))


@compact
def _solve(
    board: Record, sample: Record, tools: Record, entries: Array, codes: Pointer, policy_targets: Pointer
) -> bool:
    """Note the exact shares, and the move with the best score. False if that takes too long."""
    state = sample.state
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
        root.attempt_two_player(board, state, job, counters, entries, as_int(target))
        if not job.finished:
            return False
        if job.score >= target:
            lower = job.score
            target = job.score + 1
            move = job.move
        else:
            upper = job.score
            target = job.score
    for player in range(2):
        sample.outputs[player, WINNING] = (1 + np.sign(lower if player == job.root_player else -lower)) / 2
    for index in range(state.count):
        policy_targets[index] = codes[index] == move
    return True


@compact
def _search(
    board: Record, sample: Record, tools: Record, nodes: Array, edges: Array, codes: Pointer, policy_targets: Pointer
) -> None:
    """Note each player's share of the win, and each move's visits. The tree is kept from move to move."""
    tree = tools.tree
    totals = tools.space.totals
    mover = as_int(sample.state.turn)
    tree.exploration = _EXPLORATION
    tree.caution = _CAUTION
    tree.depth_limit = mcts.MAX_PATH
    tree.proof = 0
    for player in range(board.players):
        totals[player] = 1e-6
    mcts.search(board, sample.state, tree, nodes, edges, tools.space, tools.counters)

    node = nodes[tree.root]
    own = 0.0
    most = 0.0
    is_won = (tree.proof >> mover) & 1
    for edge in edges[node.first : node.first + node.count]:
        policy_target = float((edge.proof >> mover) & 1) if is_won else max(0.0, edge.visits - _ONE_TRY)
        for index in range(node.count):
            policy_targets[index] = policy_target if codes[index] == edge.move else policy_targets[index]
        if policy_target > most:  # the mover gets their best move's value, since the mean has their poor tries in it
            own = edge.total / edge.visits
            most = policy_target
    own = float(is_won) if tree.proof else max(0.0, min(1.0, (own - NARROW_LOSS) / (1 - 2 * NARROW_LOSS)))
    others = 0.0
    for player in range(board.players):
        totals[player] = max(1e-6, totals[player] / tools.counters.nodes - NARROW_LOSS)
        others += totals[player] if player != mover else 0
    for player in range(board.players):
        sample.outputs[player, WINNING] = own if player == mover else (1 - own) * totals[player] / others


@compact
def _choose(sample: Record, policy_targets: Pointer, generator: Pointer) -> int:
    """Note the policy_targets, and pick a move by their cubes."""
    most = 0.0
    total = 0.0
    chosen = 0
    for index in range(sample.state.count):
        most = max(most, policy_targets[index])
        total += policy_targets[index] ** 3
        chosen = index if random_fraction(generator) * total < policy_targets[index] ** 3 else chosen
    for index in range(sample.state.count if sample.state.count > 1 and not moves.is_placing(sample.state) else 0):
        sample.policy_targets[index] = TOP_TARGET * policy_targets[index] / most + 0.5
    return chosen


@compact
def _look_back(board: Record, end: Record, samples: Array, stands_alone: Pointer) -> None:
    """Blend each position's shares with those that came later, and add how the game ended."""
    shares = scratch(np.float64, MAX_PLAYERS)
    hexes = scratch(np.int64, MAX_PLAYERS)
    flocks = scratch(np.int64, MAX_PLAYERS)
    contract.final_shares(board, end, shares)
    for player in range(board.players):
        hexes[player] = popcount(end.own[player])
        flocks[player] = largest_flock(board, end.own[player])
    for ply in range(len(samples) - 1, -1, -1):
        for player in range(board.players):
            outputs = samples[ply].outputs[player]
            trust = 0.0 if stands_alone[ply] else _TRUST_IN_LATER
            shares[player] = outputs[WINNING] + trust * (shares[player] - outputs[WINNING])
            outputs[WINNING] = shares[player]
            outputs[HEX_LEAD] = hexes[player] - best_other(board, hexes, player)
            outputs[FLOCK_LEAD] = flocks[player] - best_other(board, flocks, player)
            samples[ply].own[player] = end.own[player]


@kernel
def play_game(
    board: Record,
    state: Record,
    simulations: int,
    tools: Record,
    nodes: Array,
    edges: Array,
    entries: Array,
    samples: Array,
) -> int:
    """Play `state` to the end with empty tables, and return the number of samples."""
    codes = scratch(np.uint32, MAX_MOVES)
    policy_targets = scratch(np.float64, MAX_MOVES)
    stands_alone = scratch(np.uint8, MAX_PLIES)
    counters = tools.counters
    generator = field_address(counters, "random")
    plies = 0
    favourite = 0.0
    tools.tree.edges_used = 0
    while moves.mover(board, state) != OVER:
        sample = samples[plies]
        count = moves.list_moves(board, state, codes)
        is_placing = moves.is_placing(state)
        assign(sample.state, state)
        sample.context = board.players
        is_near_end = board.players == 2 and not is_placing and bound_moves_left(board, state) <= _SOLVED_FROM
        is_solved = is_near_end and _solve(board, sample, tools, entries, codes, policy_targets)
        if not is_solved:
            counters.nodes = 0
            counters.stop = 0
            counters.node_limit = simulations // _HASTE if favourite > _LOPSIDED and not is_placing else simulations
            _search(board, sample, tools, nodes, edges, codes, policy_targets)
        favourite = 0.0
        for player in range(board.players):
            favourite = max(favourite, sample.outputs[player, WINNING])
        chosen = _choose(sample, policy_targets, generator)
        at_random = random_fraction(generator) < (_RANDOM_PLACEMENTS if is_placing else _RANDOM_SLIDES)
        stands_alone[plies] = is_solved or at_random
        moves.play(board, state, as_int(codes[random_below(generator, count) if at_random else chosen]))
        plies += 1
    _look_back(board, state, samples[:plies], stands_alone)
    return plies
