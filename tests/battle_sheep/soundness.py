"""Compare the solver's margins and flock margins with plain alpha-beta on random small positions.

python -m tests.battle_sheep.soundness 1000000

The positions are of several kinds, each of which works some prunings harder than the others do.
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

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
from sheepsearch_kernels.lowlevel.memory import address, advance, assign, blank, scratch
from sheepsearch_kernels.lowlevel.random import random_below
from sheepsearch_kernels.search.counters import COUNTERS

POSITIONS_A_BOARD = 40
PLAIN_NODES = 10_000
SIDE = 9
BATCH = 2000


class Kind(NamedTuple):
    players: int = 2
    hexes: range = range(10, 29)
    free: range = range(5, 15)  # about
    heights: tuple[int, ...] = (1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 7)
    moves_left: range = range(4, 11)
    is_level: bool = False  # both players could end with the same number of hexes
    is_zugzwang: bool = False  # the mover would do better by passing


KINDS = {
    "cramped": Kind(),
    "pools": Kind(hexes=range(9, 18), free=range(6, 10), heights=(1, 1, 1, 3, 4, 5, 6, 8), moves_left=range(6, 11)),
    "parts": Kind(hexes=range(20, 33), free=range(8, 12), heights=(1, 1, 1, 1, 2, 2, 3), moves_left=range(8, 13)),
    "level hexes": Kind(moves_left=range(5, 11), is_level=True),
    "zugzwang": Kind(hexes=range(8, 16), free=range(4, 9), heights=(1, 1, 2, 3, 4), is_zugzwang=True),
    "open boards": Kind(hexes=range(40, 65), free=range(34, 60), heights=(1, 1, 2, 2, 3), moves_left=range(2, 7)),
    "three players": Kind(players=3),
    "four players": Kind(players=4),
}
# Of a long run. Zugzwang is so rare that finding the positions takes far longer than checking them.
SHARES = {"cramped": 120, "pools": 100, "parts": 40, "level hexes": 99, "zugzwang": 1, "open boards": 40}
SHARES |= {"three players": 50, "four players": 50}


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
def scatter(board, state, count, free_hexes, sheep, generator):
    """Random stacks on all but about `free_hexes` hexes. No game need have led there."""
    state.free, state.tall, state.count = NONE, NONE, moves.UNCOUNTED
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


@kernel
def gains_by_passing(board, state, codes, score):
    passed = blank(state)
    assign(passed, state)
    passed.turn = 1 - state.turn
    passed.count = moves.UNCOUNTED
    budget = scratch(np.int64, 1)
    budget[0] = PLAIN_NODES
    return plain(board, passed, address(codes), budget, as_int(state.turn), score, score + 1) > score and budget[0] >= 0


def random_board(generator, kind):
    """A random walk, so that there are corridors, blobs and holes."""
    size = generator.choice(kind.hexes)
    board, cells, cell, players = new(boards.BOARD), set(), (SIDE // 2, SIDE // 2), kind.players
    for direction in generator.integers(6, size=20 * size).tolist():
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


@kernel
def is_level(state):
    lead = 0
    for cell in range(64):
        lead += state.sheep[cell] * (as_int(has(state.own[0], cell)) - as_int(has(state.own[1], cell)))
    return lead == 0


def cases(kind, seed):
    """Boards and states without end, with their scores by plain search. Each state is overwritten by the next."""
    generator, bits = np.random.default_rng(seed), np.array([seed], np.uint64)
    state, codes, heights = new(moves.STATE), np.empty(MAX_MOVES, np.uint32), np.array(kind.heights)
    while True:
        board, hexes = random_board(generator, kind)
        for free_hexes in generator.choice(kind.free, POSITIONS_A_BOARD).tolist():
            if scatter(board, state, hexes, free_hexes, heights, bits) == OVER:
                continue
            if regions.moves_left(board, state) not in kind.moves_left or (kind.is_level and not is_level(state)):
                continue
            score = plain_score(board, state, codes)
            if score is not None and (not kind.is_zugzwang or gains_by_passing(board, state, codes, score)):
                yield board, state, score


def compare(kind, count, seed, prunings=ALL_PRUNINGS):
    entries = np.zeros(1024, np.uint64)
    for number, (board, state, score) in zip(range(count), cases(kind, seed), strict=False):
        assert solved_score(board, state, prunings, entries) == (score, score), (kind, seed, number, state)


def compare_batch(name, seed):
    compare(KINDS[name], BATCH, seed)
    return name


if __name__ == "__main__":
    batches = -(-int(sys.argv[1]) // BATCH)
    names = [name for name, share in SHARES.items() for _ in range(share)]
    names = np.resize(np.random.default_rng(0).permutation(names), batches).tolist()
    done = Counter()
    with ProcessPoolExecutor(all_cores()) as pool:
        for name in pool.map(compare_batch, names, range(batches)):
            done[name] += BATCH
            print(f"\r{done.total():,} positions agree", end="", flush=True)
    print(":", ", ".join(f"{count:,} {name}" for name, count in done.most_common()))
