"""Compare the solver's margins and flock margins with plain alpha-beta on random small positions.

python -m tests.battle_sheep.soundness 1000000
"""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from sheepsearch.engine.run import MAX_COUNT
from sheepsearch.games.battle_sheep.solver.scores import Bounds
from sheepsearch.games.battle_sheep.weights import in_use
from sheepsearch_kernels.battle_sheep.rules import board as boards
from sheepsearch_kernels.battle_sheep.rules import moves, regions
from sheepsearch_kernels.battle_sheep.solver import root
from sheepsearch_kernels.battle_sheep.solver.job import ALL_PRUNINGS, JOB
from sheepsearch_kernels.contract import MAX_MOVES, OVER
from sheepsearch_kernels.cores import all_cores
from sheepsearch_kernels.lowlevel.bits import NONE, as_int, bit, has
from sheepsearch_kernels.lowlevel.jit import kernel, new
from sheepsearch_kernels.lowlevel.memory import address, advance, blank, scratch
from sheepsearch_kernels.lowlevel.random import random_below
from sheepsearch_kernels.search.counters import COUNTERS

POSITIONS_A_BOARD = 10
PLAIN_NODES = 10_000
SIDE = 9


@kernel
def plain(board, state, codes, budget, root_player, alpha, beta):
    """Minimax with nothing but the cut-offs of alpha-beta."""
    mover = moves.mover(board, state)
    budget[0] -= 1
    if mover == OVER or budget[0] < 0:
        rival = 0
        for player in range(board.players):
            if player != root_player:
                rival = max(rival, moves.score(board, state.own[player]))
        return moves.score(board, state.own[root_player]) - rival
    count, child = moves.list_moves(board, state, codes), blank(state)
    for index in range(count):
        moves.play_into(board, state, child, as_int(codes[index]))
        score = plain(board, child, advance(codes, count), budget, root_player, alpha, beta)
        alpha, beta = (max(alpha, score), beta) if mover == root_player else (alpha, min(beta, score))
        if alpha >= beta or budget[0] < 0:
            break
    return alpha if mover == root_player else beta


@kernel
def plain_score(board, state, codes):
    """None if it is too large for plain search."""
    budget = scratch(np.int64, 1)
    budget[0] = PLAIN_NODES
    score = plain(board, state, address(codes), budget, as_int(state.turn), as_int(-9999), as_int(9999))
    return score if budget[0] >= 0 else None


@kernel
def scatter(board, state, count, free_hexes, generator):
    """Random stacks on all but about `free_hexes` hexes. No game need have led there."""
    state.free, state.tall, state.count = NONE, NONE, moves.UNCOUNTED
    sheep = (1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 7)
    for player in range(4):
        state.own[player] = NONE
    for cell in range(count):
        state.sheep[cell] = 0
        owner, used = cell if cell < board.players else random_below(address(generator), board.players), 0
        for other in range(cell):
            used += state.sheep[other] if has(state.own[owner], other) else 0
        if used == 16 or (cell >= board.players and random_below(address(generator), count) < free_hexes):
            state.free |= bit(cell)
            continue
        state.sheep[cell] = min(16 - used, sheep[random_below(address(generator), len(sheep))])
        state.own[owner] |= bit(cell)
        state.tall |= bit(cell) if state.sheep[cell] > 1 else NONE
    state.turn = random_below(address(generator), board.players)
    return moves.mover(board, state)


def random_board(generator, players):
    """A random walk, so that there are corridors, blobs and holes."""
    board, cells, cell, size = new(boards.BOARD), set(), (SIDE // 2, SIDE // 2), generator.integers(10, 29)
    for direction in generator.integers(6, size=200).tolist():
        cells.add(cell)
        if len(cells) == size:
            break
        cell = (cell[0] + boards.ROW_STEP[direction]) % SIDE, (cell[1] + boards.COLUMN_STEP[direction]) % SIDE
    board["row"][: len(cells)], board["column"][: len(cells)] = zip(*sorted(cells), strict=True)
    board["players"], board["sheep"], board["weights"] = players, 16, in_use().ctypes.data
    boards.survey(board, len(cells))
    return board, len(cells)


def solved_score(board, state, prunings, entries):
    job, counters, bounds = new(JOB), new(COUNTERS), Bounds()
    job["prunings"], job["buckets"], job["root_player"], counters["node_limit"] = (
        prunings,
        len(entries) // 8,
        state["turn"],
        MAX_COUNT,
    )
    attempt = root.attempt_two_player if board["players"] == 2 else root.attempt_paranoid
    entries[:] = 0
    while bounds.lower < bounds.upper:
        target = bounds.next_target()
        attempt(board, state, job, counters, entries, target)
        setattr(bounds, "lower" if job["score"] >= target else "upper", int(job["score"]))
    return bounds.lower, bounds.upper


def compare(count, seed, players=2, prunings=ALL_PRUNINGS, moves_left=range(4, 11)):
    generator, bits = np.random.default_rng(seed), np.array([seed], np.uint64)
    state, codes, entries = new(moves.STATE), np.empty(MAX_MOVES, np.uint32), np.zeros(1024, np.uint64)
    while count > 0:
        board, hexes = random_board(generator, players)
        for free_hexes in generator.integers(5, 15, size=POSITIONS_A_BOARD).tolist():
            if (
                scatter(board, state, hexes, free_hexes, bits) == OVER
                or regions.moves_left(board, state) not in moves_left
            ):
                continue
            expected = plain_score(board, state, codes)
            if expected is None:
                continue
            assert solved_score(board, state, prunings, entries) == (expected, expected), (seed, count, state)
            count -= 1


if __name__ == "__main__":
    batches = -(-int(sys.argv[1]) // 10_000)
    with ThreadPoolExecutor(all_cores()) as pool:
        for done, _ in enumerate(pool.map(lambda seed: compare(10_000, seed), range(batches)), 1):
            print(f"\r{done * 10_000:,} positions agree", end="", flush=True)
    print()
