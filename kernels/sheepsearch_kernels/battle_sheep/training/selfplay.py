"""One game of the engine against itself, as samples."""

import numpy as np

from sheepsearch_kernels import contract as game
from sheepsearch_kernels.contract import MAX_MOVES, MAX_PLAYERS, OVER
from sheepsearch_kernels.lowlevel.bits import as_int, popcount
from sheepsearch_kernels.lowlevel.jit import Array, Pointer, Record, compact, kernel, layout
from sheepsearch_kernels.lowlevel.memory import assign, field_address, scratch
from sheepsearch_kernels.lowlevel.random import random_below, random_fraction
from sheepsearch_kernels.search import mcts
from sheepsearch_kernels.search.counters import METER

from ..network.forward import FLOCK_LEAD, HEX_LEAD, WINNING
from ..network.graph import best_other
from ..rules import moves
from ..rules.board import largest_flock
from ..rules.regions import moves_left
from ..solver import root
from ..solver.job import ALL_PRUNINGS, JOB
from ..solver.transposition import BUCKET_WORDS, UNBOUNDED
from ..strategy import NARROW_LOSS
from .samples import TOP_MERIT

MAX_PLIES = MAX_PLAYERS * moves.MAX_SHEEP
_SOLVED_FROM, _SOLVER_NODES = 11, 4000  # moves left, with two players
_RANDOM_SLIDES, _RANDOM_PLACEMENTS = 0.04, 0.35
_TRUST_IN_LATER = 0.7  # the lambda of TD(lambda)
_LOPSIDED, _HASTE = 0.98, 3  # after this win chance, so many times fewer simulations
_EXPLORATION, _CAUTION = 1.0, 0.05
_ONE_TRY = 0.9  # taken off each move's visits, for a single one says little

TOOLS = layout(("tree", mcts.TREE), ("space", mcts.SPACE), ("job", JOB), ("meter", METER))


@compact
def _solve(board: Record, sample: Record, tools: Record, entries: Array, codes: Pointer, merits: Pointer) -> bool:
    """Note the exact shares, and the move with the best score. False if that takes too long."""
    state, job, meter = sample.state, tools.job, tools.meter
    job.prunings, job.buckets, job.hero = ALL_PRUNINGS, len(entries) // BUCKET_WORDS, state.turn
    meter.nodes, meter.stop, meter.node_limit = 0, 0, _SOLVER_NODES
    lower, upper, target, move = -UNBOUNDED, UNBOUNDED, 1, 0
    while lower < upper:
        root.attempt_duel(board, state, job, meter, entries, as_int(target))
        if not job.finished:
            return False
        if job.score >= target:
            lower, target, move = job.score, job.score + 1, job.move
        else:
            upper, target = job.score, job.score
    for player in range(2):
        sample.figures[player, WINNING] = (1 + np.sign(lower if player == job.hero else -lower)) / 2
    for index in range(state.count):
        merits[index] = codes[index] == move
    return True


@compact
def _search(
    board: Record, sample: Record, tools: Record, nodes: Array, edges: Array, codes: Pointer, merits: Pointer
) -> None:
    """Note each player's share of the win, and each move's visits. The tree is kept from move to move."""
    tree, totals, mover = tools.tree, tools.space.totals, as_int(sample.state.turn)
    tree.exploration, tree.caution, tree.depth_limit, tree.proof = _EXPLORATION, _CAUTION, mcts.MAX_PATH, 0
    for player in range(board.players):
        totals[player] = 1e-6
    mcts.grow(board, sample.state, tree, nodes, edges, tools.space, tools.meter)

    node, own, most = nodes[tree.root], 0.0, 0.0
    is_won = tree.proof >> mover & 1
    for edge in edges[node.first : node.first + node.count]:
        merit = float(edge.proof >> mover & 1) if is_won else max(0.0, edge.visits - _ONE_TRY)
        for index in range(node.count):
            merits[index] = merit if codes[index] == edge.move else merits[index]
        if merit > most:  # the mover gets their best move's value, since the mean has their poor tries in it
            own, most = edge.total / edge.visits, merit
    own = float(is_won) if tree.proof else max(0.0, min(1.0, (own - NARROW_LOSS) / (1 - 2 * NARROW_LOSS)))
    others = 0.0
    for player in range(board.players):
        totals[player] = max(1e-6, totals[player] / tools.meter.nodes - NARROW_LOSS)
        others += totals[player] if player != mover else 0
    for player in range(board.players):
        sample.figures[player, WINNING] = own if player == mover else (1 - own) * totals[player] / others


@compact
def _choose(sample: Record, merits: Pointer, generator: Pointer) -> int:
    """Note the merits, and pick a move by their cubes."""
    most, total, chosen = 0.0, 0.0, 0
    for index in range(sample.state.count):
        most = max(most, merits[index])
        total += merits[index] ** 3
        chosen = index if random_fraction(generator) * total < merits[index] ** 3 else chosen
    for index in range(sample.state.count if sample.state.count > 1 and not moves.is_placing(sample.state) else 0):
        sample.merits[index] = TOP_MERIT * merits[index] / most + 0.5
    return chosen


@compact
def _look_back(board: Record, end: Record, samples: Array, stands_alone: Pointer) -> None:
    """Blend each position's shares with those that came later, and add how the game ended."""
    shares, hexes, flocks = (
        scratch(np.float64, MAX_PLAYERS),
        scratch(np.int64, MAX_PLAYERS),
        scratch(np.int64, MAX_PLAYERS),
    )
    game.final_shares(board, end, shares)
    for player in range(board.players):
        hexes[player], flocks[player] = popcount(end.own[player]), largest_flock(board, end.own[player])
    for ply in range(len(samples) - 1, -1, -1):
        for player in range(board.players):
            figures, trust = samples[ply].figures[player], 0.0 if stands_alone[ply] else _TRUST_IN_LATER
            shares[player] = figures[WINNING] + trust * (shares[player] - figures[WINNING])
            figures[WINNING] = shares[player]
            figures[HEX_LEAD] = hexes[player] - best_other(board, hexes, player)
            figures[FLOCK_LEAD] = flocks[player] - best_other(board, flocks, player)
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
    codes, merits = scratch(np.uint32, MAX_MOVES), scratch(np.float64, MAX_MOVES)
    stands_alone, meter = scratch(np.uint8, MAX_PLIES), tools.meter
    generator, plies, favourite = field_address(meter, "random"), 0, 0.0
    tools.tree.edges_used = 0
    while moves.mover(board, state) != OVER:
        sample, count, is_placing = samples[plies], moves.list_moves(board, state, codes), moves.is_placing(state)
        assign(sample.state, state)
        sample.context = board.players
        is_near_end = board.players == 2 and not is_placing and moves_left(board, state) <= _SOLVED_FROM
        is_solved = is_near_end and _solve(board, sample, tools, entries, codes, merits)
        if not is_solved:
            meter.nodes, meter.stop = 0, 0
            meter.node_limit = simulations // _HASTE if favourite > _LOPSIDED and not is_placing else simulations
            _search(board, sample, tools, nodes, edges, codes, merits)
        favourite = 0.0
        for player in range(board.players):
            favourite = max(favourite, sample.figures[player, WINNING])
        chosen = _choose(sample, merits, generator)
        at_random = random_fraction(generator) < (_RANDOM_PLACEMENTS if is_placing else _RANDOM_SLIDES)
        stands_alone[plies] = is_solved or at_random
        moves.play(board, state, as_int(codes[random_below(generator, count) if at_random else chosen]))
        plies += 1
    _look_back(board, state, samples[:plies], stands_alone)
    return plies
