"""Random positions for the soundness check, and plain search to score them.

A *sketch* is a position as rows of column, row, owner and sheep. A free hex has no sheep. No game need have led there.
"""

from typing import NamedTuple

import numpy as np

from sheepsearch.games.battle_sheep.weights import STORE
from sheepsearch_kernels.battle_sheep.rules import board as boards
from sheepsearch_kernels.battle_sheep.rules import moves, regions
from sheepsearch_kernels.contract import MAX_MOVES, OVER
from sheepsearch_kernels.lowlevel.bits import NONE, as_int, bit
from sheepsearch_kernels.lowlevel.jit import kernel, routine
from sheepsearch_kernels.lowlevel.memory import address, advance, assign, blank, scratch
from sheepsearch_kernels.lowlevel.records import new

COLUMN, ROW, OWNER, SHEEP = range(4)
POSITIONS_A_BOARD = 40
PLAIN_NODES = 20_000
SIDE = 9
CHILDREN = 30  # that are bred from one wild zugzwang
MUTATIONS = 3  # that must each keep the zugzwang, from one child to the next

# The twelve turns and reflections of the hexagon, as matrices for (column, row)
TURN, REFLECTION = np.array([[0, 1], [-1, 1]]), np.array([[0, 1], [1, 0]])
ORIENTATIONS = [
    np.linalg.matrix_power(TURN, turns) @ last for last in (np.eye(2, dtype=int), REFLECTION) for turns in range(6)
]
STEPS = np.array([boards.COLUMN_STEP, boards.ROW_STEP]).T


class Kind(NamedTuple):
    players: int = 2
    hexes: range = range(10, 29)
    free: range = range(5, 15)  # about
    heights: tuple[int, ...] = (1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 7)
    moves_left: range = range(4, 11)
    is_level: bool = False  # both players could end with the same number of hexes
    is_zugzwang: bool = False  # the mover would do better by passing
    is_paired: bool = False  # two such positions lie side by side


class Sketch(NamedTuple):
    hexes: np.ndarray
    players: int
    turn: int

    def set_up(self, orientation=ORIENTATIONS[0]):
        """The board and the state."""
        hexes = self.hexes.copy()
        hexes[:, :OWNER] = hexes[:, :OWNER] @ orientation
        hexes[:, :OWNER] -= hexes[:, :OWNER].min(axis=0)
        hexes = hexes[np.lexsort((hexes[:, COLUMN], hexes[:, ROW]))]
        board, state = new(boards.Board), new(moves.State)
        board["players"], board["sheep"], board["weights"] = self.players, moves.MAX_SHEEP, STORE.in_use().ctypes.data
        fill(board, state, hexes, self.turn)
        return board, state


@kernel
def fill(board, state, hexes, turn):
    for cell in range(len(hexes)):
        board.column[cell], board.row[cell], sheep = hexes[cell, COLUMN], hexes[cell, ROW], hexes[cell, SHEEP]
        state.sheep[cell] = sheep
        state.own[hexes[cell, OWNER]] |= bit(cell) if sheep else NONE
        state.free |= NONE if sheep else bit(cell)
        state.tall |= bit(cell) if sheep > 1 else NONE
    boards.fill_in(board, len(hexes))
    state.turn, state.count = turn, moves.UNCOUNTED
    moves.mover(board, state)


# ---- Plain search

_codes = np.empty(MAX_MOVES, np.uint32)


@routine
def plain(board, state, codes, budget, root_player, alpha, beta) -> int:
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
def _plain_score(board, state, codes, nodes, passes):
    start = blank(state)
    assign(start, state)
    if passes:
        start.turn, start.count = 1 - state.turn, moves.UNCOUNTED
    budget = scratch(np.int64, 1)
    budget[0] = nodes
    score = plain(board, start, address(codes), budget, as_int(state.turn), as_int(-9999), as_int(9999))
    return score if budget[0] >= 0 else None


def plain_score(board, state, nodes=PLAIN_NODES, passes=False):
    """The mover's, who may have to pass first. None if it is too large for plain search."""
    return _plain_score(board, state, _codes, nodes, passes)


# ---- Making sketches


def random_cells(generator, size):
    """A random walk, so that there are corridors, blobs and holes."""
    walk = STEPS[generator.integers(6, size=20 * size)].cumsum(axis=0) % SIDE
    return np.array(list(dict.fromkeys(map(tuple, walk.tolist())))[:size])


def scattered(generator, kind):
    """Random stacks on all but about so many hexes of random boards. Each player has at least one."""
    while True:
        cells = random_cells(generator, generator.choice(kind.hexes))
        shape = POSITIONS_A_BOARD, len(cells)
        owners, sheep = generator.integers(kind.players, size=shape), generator.choice(kind.heights, shape)
        is_free = generator.integers(len(cells), size=shape) < generator.choice(kind.free, (POSITIONS_A_BOARD, 1))
        owners[:, : kind.players], is_free[:, : kind.players] = range(kind.players), False
        sheep[is_free] = 0
        for player in range(kind.players):
            sheep[(owners == player) & ((sheep * (owners == player)).cumsum(axis=1) > moves.MAX_SHEEP)] = 0
        for own, stacks, turn in zip(owners, sheep, generator.integers(kind.players, size=shape[0]), strict=True):
            yield Sketch(np.column_stack([cells, own, stacks]), kind.players, int(turn))


def flocks_of(sketch):
    return np.bincount(sketch.hexes[:, OWNER], sketch.hexes[:, SHEEP], sketch.players)


def is_of_kind(sketch, kind):
    flocks = flocks_of(sketch)
    if not 0 < flocks.min() <= flocks.max() <= moves.MAX_SHEEP or (kind.is_level and flocks[0] != flocks[1]):
        return False
    board, state = sketch.set_up()
    if state["turn"] == OVER or regions.moves_left(board, state) not in kind.moves_left:
        return False
    if not kind.is_zugzwang:
        return True
    score = plain_score(board, state) if state["turn"] == sketch.turn else None
    return score is not None and (plain_score(board, state, passes=True) or score) > score


def mutated(generator, sketch, kind):
    """With one hex changed, taken away or added."""
    hexes = sketch.hexes.tolist()
    place, direction, owner, height, change = (
        int(value * generator.random()) for value in (len(hexes), 6, 2, len(kind.heights), 4)
    )
    contents = [owner, kind.heights[height] * (generator.random() < 0.5)]
    cell = (sketch.hexes[place, :OWNER] + STEPS[direction]).tolist()
    if change == 0:
        del hexes[place]
    elif change == 1 and len(hexes) < kind.hexes.stop and cell not in [each[:OWNER] for each in hexes]:
        hexes.append(cell + contents)
    else:
        hexes[place][OWNER:] = contents
    return sketch._replace(hexes=np.array(hexes))


def bred(generator, kind):
    """Zugzwangs of any size are very rare in the wild. But a small one is not, and a small change often keeps it."""
    any_size = kind._replace(moves_left=range(2, kind.moves_left.stop))
    for sketch in scattered(generator, kind._replace(hexes=range(6, 11), free=range(3, 6))):
        if not is_of_kind(sketch, any_size):
            continue
        size = kept = 0
        for _ in range(50 * CHILDREN):
            child = mutated(generator, sketch, kind)
            if is_of_kind(child, any_size._replace(moves_left=range(size, kind.moves_left.stop))):
                sketch, size = child, min(regions.moves_left(*child.set_up()), kind.moves_left.start)
                kept += size == kind.moves_left.start
                if kept and kept % MUTATIONS == 0:
                    yield sketch
            if kept == CHILDREN * MUTATIONS:
                break


def with_waiting_moves(generator, sketch):
    """The mover gets a move on an island, and the other player one before it. Now the mover can wait."""
    column, row = sketch.hexes[generator.integers(len(sketch.hexes)), COLUMN], sketch.hexes[:, ROW].max()
    islands = [[column + step, row + 2 + 2 * owner, owner, 2 - 2 * step] for owner in range(2) for step in range(2)]
    return Sketch(np.vstack([sketch.hexes, islands]), 2, 1 - sketch.turn)


def side_by_side(generator, one, other):
    """Either player may have either role in the second."""
    hexes = other.hexes.copy()
    hexes[:, ROW] += one.hexes[:, ROW].max() + 2 - hexes[:, ROW].min()
    hexes[:, OWNER] ^= generator.integers(2)
    return Sketch(np.vstack([one.hexes, hexes]), 2, int(generator.integers(2)))


def sketches(kind, seed):
    """Without end."""
    generator = np.random.default_rng(seed)
    if not kind.is_zugzwang:
        yield from (sketch for sketch in scattered(generator, kind) if is_of_kind(sketch, kind))
    if kind.is_paired:
        pairs = (
            side_by_side(generator, *pair) for pair in zip(bred(generator, kind), bred(generator, kind), strict=True)
        )
        yield from (sketch for sketch in pairs if flocks_of(sketch).max() <= moves.MAX_SHEEP)
    for sketch in bred(generator, kind):
        yield sketch
        waiting = with_waiting_moves(generator, sketch)
        if flocks_of(waiting).max() <= moves.MAX_SHEEP:
            yield waiting
