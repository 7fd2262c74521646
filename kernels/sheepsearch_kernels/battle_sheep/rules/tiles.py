"""The whole game from the first tile on. The state carries the board that it builds, then plays on it by `moves`.

A tile:   bit 31 set | bits 18-19 shape | bits 9-17 row | bits 0-8 column      of its bounding box's top left

    shape 0:  x x      shape 1:  . x      shape 2:  . x x
               x x                x x                x x
                                   x
"""

import numpy as np

from sheepsearch_kernels import contract
from sheepsearch_kernels.contract import MAX_PLAYERS, implements
from sheepsearch_kernels.lowlevel.bits import NONE, WORD_BITS, each, mix
from sheepsearch_kernels.lowlevel.jit import compact, inline, routine
from sheepsearch_kernels.lowlevel.memory import address, assign, blank, scratch
from sheepsearch_kernels.lowlevel.records import Bits, Pointer, Record, Uint32

from . import grid, moves
from .board import MAX_HEXES, Board, fill_in
from .grid import PLANE_WORDS

TILE_HEXES = 4
SHAPES = (
    ((0, 0), (1, 0), (0, 1), (1, 1)),
    ((1, 0), (0, 1), (1, 1), (0, 2)),
    ((1, 0), (2, 0), (0, 1), (1, 1)),
)
INSET = 3  # while tiles remain, the pasture starts in column d and row 4
TILE_FLAG = 1 << 31
_COLUMNS, _ROWS = np.array(SHAPES).transpose(2, 0, 1).copy()
_COORDINATE_BITS = 9
_COORDINATE_MASK = (1 << _COORDINATE_BITS) - 1


class State(Record):
    tiles: int  # still to lay
    turn: int
    count: int  # hexes so far
    board: Board  # until the last tile, only its columns and rows
    flocks: moves.State  # from the last tile on


@inline
def encode(shape: int, column: int, row: int) -> int:
    return TILE_FLAG | (((shape << _COORDINATE_BITS) | row) << _COORDINATE_BITS) | column


@inline
def decode(move: int) -> tuple[int, int, int]:
    return (move >> (2 * _COORDINATE_BITS)) & 3, move & _COORDINATE_MASK, (move >> _COORDINATE_BITS) & _COORDINATE_MASK


@routine
def list_tiles(state: State, codes: Pointer[Uint32]) -> int:
    if state.count == 0:
        for shape in range(len(SHAPES)):
            codes[shape] = encode(shape, INSET, INSET)
        return len(SHAPES)
    plan = blank(grid.Grid)
    grid.draw(plan, state.board.column, state.board.row, state.count)
    pasture = grid.pasture(plan)
    shore = grid.cleared(plan, scratch(np.uint64, PLANE_WORDS))
    for word in range(plan.words):
        shore[word] = grid.beside(plan, pasture, word * WORD_BITS)
    count = 0
    for shape in range(len(SHAPES)):
        for start in range(0, plan.words * WORD_BITS, WORD_BITS):
            covering = touching = NONE
            for column, row in SHAPES[shape]:
                covering |= grid.window(pasture, start + row * plan.stride + column)
                touching |= grid.window(shore, start + row * plan.stride + column)
            for offset in each(touching & ~covering):
                row, column = divmod(start + offset, plan.stride)
                codes[count] = encode(shape, column - grid.MARGIN, row - grid.MARGIN)
                count += 1
    return count


@inline
def add_tile(state: State, child: State, move: int) -> None:
    """Write all that counts while tiles remain into `child`, which may be the state itself."""
    shape, left, top = decode(move)
    assert state.count + TILE_HEXES <= MAX_HEXES
    corner = INSET if state.tiles > 1 else 0
    across, down = corner - min(left, INSET), corner - min(top, INSET)
    columns, rows = address(state.board.column), address(state.board.row)
    new_columns, new_rows = address(child.board.column), address(child.board.row)

    # Merge the tile's hexes with the others, from the last in reading order to the first.
    cell = state.count - 1
    for index in range(TILE_HEXES - 1, -1, -1):
        column, row = left + _COLUMNS[shape, index], top + _ROWS[shape, index]
        while cell >= 0 and encode(0, columns[cell], rows[cell]) > encode(0, column, row):
            new_columns[cell + index + 1], new_rows[cell + index + 1] = columns[cell] + across, rows[cell] + down
            cell -= 1
        new_columns[cell + index + 1], new_rows[cell + index + 1] = column + across, row + down
    while cell >= 0:
        new_columns[cell], new_rows[cell] = columns[cell] + across, rows[cell] + down
        cell -= 1

    players = state.board.players
    child.board.players, child.board.sheep, child.board.weights = players, state.board.sheep, state.board.weights
    child.count = state.count + TILE_HEXES
    child.tiles = state.tiles - 1
    child.turn = state.turn + 1 if state.turn + 1 < players else 0


@compact
def open_pasture(state: State) -> None:
    fill_in(state.board, state.count)
    flocks = state.flocks
    for cell in range(MAX_HEXES):
        flocks.sheep[cell] = 0
    for player in range(MAX_PLAYERS):
        flocks.own[player] = NONE
    flocks.free = state.board.hexes
    flocks.tall = NONE
    flocks.turn = state.turn
    flocks.count = moves.UNCOUNTED


@routine
def lay(state: State, move: int) -> None:
    add_tile(state, state, move)
    if not state.tiles:
        open_pasture(state)


@implements(contract.mover, State)
def mover(rules: Board, state: State) -> int:
    return state.turn if state.tiles else moves.mover(state.board, state.flocks)


@implements(contract.list_moves, State)
def list_moves(rules: Board, state: State, codes: Pointer[Uint32]) -> int:
    return list_tiles(state, codes) if state.tiles else moves.list_moves(state.board, state.flocks, codes)


@implements(contract.play, State)
def play(rules: Board, state: State, move: int) -> None:
    if state.tiles:
        lay(state, move)
    else:
        moves.play(state.board, state.flocks, move)


@implements(contract.play_into, State)
def play_into(rules: Board, state: State, child: State, move: int) -> None:
    """Most of a state is the board's tables, which are not used before the last tile."""
    if state.tiles:
        add_tile(state, child, move)
        if not child.tiles:
            open_pasture(child)
    else:
        assign(child, state)
        moves.play(child.board, child.flocks, move)


@implements(contract.winners, State)
def winners(rules: Board, state: State) -> int:
    return moves.winners(state.board, state.flocks)


@implements(contract.key, State)
def key(rules: Board, state: State) -> Bits:
    if state.tiles:
        hashed = mix(np.uint64(state.tiles * MAX_PLAYERS + state.turn))
    else:
        hashed = moves.key(state.board, state.flocks)
    for cell in range(state.count):
        hashed = mix(hashed + np.uint64(encode(0, state.board.column[cell], state.board.row[cell])))
    return hashed
