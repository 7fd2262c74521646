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
from sheepsearch_kernels.lowlevel.jit import inline, routine
from sheepsearch_kernels.lowlevel.memory import blank, scratch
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
def _insert(state: State, column: int, row: int) -> None:
    """Add a hex, keeping them in order of row, then column."""
    columns = state.board.column
    rows = state.board.row
    assert state.count < MAX_HEXES
    cell = state.count
    while cell and (rows[cell - 1] > row or (rows[cell - 1] == row and columns[cell - 1] > column)):
        columns[cell] = columns[cell - 1]
        rows[cell] = rows[cell - 1]
        cell -= 1
    columns[cell] = column
    rows[cell] = row
    state.count += 1


@inline
def _shift_to(state: State, corner: int) -> None:
    columns = state.board.column
    rows = state.board.row
    left = columns[0]
    top = rows[0]
    for cell in range(state.count):
        left = min(left, columns[cell])
    for cell in range(state.count):
        columns[cell] += corner - left
        rows[cell] += corner - top


@inline
def _open_pasture(state: State) -> None:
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
    shape, left, top = decode(move)
    for column, row in SHAPES[shape]:
        _insert(state, left + column, top + row)
    state.tiles -= 1
    state.turn = (state.turn + 1) % state.board.players
    _shift_to(state, INSET if state.tiles else 0)
    if not state.tiles:
        _open_pasture(state)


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
