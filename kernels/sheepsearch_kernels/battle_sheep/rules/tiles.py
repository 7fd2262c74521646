"""The whole game from the first tile on. The state carries the board that it builds, then plays on it by `moves`.

A tile:   bit 31 set | bits 18-19 shape | bits 9-17 row | bits 0-8 column      of its bounding box's top left

    shape 0:  x x      shape 1:  . x      shape 2:  . x x
               x x                x x                x x
                                   x
"""

import numpy as np

from sheepsearch_kernels import contract
from sheepsearch_kernels.contract import MAX_PLAYERS, implements
from sheepsearch_kernels.lowlevel import shorts
from sheepsearch_kernels.lowlevel.bits import NONE, WORD_BITS, as_int, each, mix
from sheepsearch_kernels.lowlevel.jit import compact, inline, routine
from sheepsearch_kernels.lowlevel.memory import address, advance, assign, blank, keep, scratch
from sheepsearch_kernels.lowlevel.records import Bits, Pointer, Record, Uint16, Uint32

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
_SHAPE_PLACES = np.array(SHAPES) @ (1, grid.MAX_SIDE)
_PLACES = TILE_HEXES + MAX_HEXES
_RECIPROCAL_BITS = 32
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
    reciprocal = (1 << _RECIPROCAL_BITS) // plan.stride + 1  # a product is much faster than a division
    count = 0
    for shape in range(len(SHAPES)):
        for start in range(0, plan.words * WORD_BITS, WORD_BITS):
            covering = touching = NONE
            for column, row in SHAPES[shape]:
                covering |= grid.window(pasture, start + row * plan.stride + column)
                touching |= grid.window(shore, start + row * plan.stride + column)
            for offset in each(touching & ~covering):
                row = ((start + offset) * reciprocal) >> _RECIPROCAL_BITS
                column = start + offset - row * plan.stride
                codes[count] = encode(shape, column - grid.MARGIN, row - grid.MARGIN)
                count += 1
    return count


@inline
def _place(column: int, row: int) -> int:
    """Places rise in reading order."""
    return row * grid.MAX_SIDE + column


@inline
def _list_places(state: State, places: Pointer[Uint16]) -> None:
    """The hexes, with the lowest possible place before them, once for each hex of a tile, and the highest after."""
    for start in range(0, MAX_HEXES, shorts.WIDTH):
        shorts.write(advance(places, TILE_HEXES + start), shorts.filled(np.uint16(shorts.MOST)))
    for index in range(TILE_HEXES):
        places[index] = 0
    for cell in range(state.count):
        places[TILE_HEXES + cell] = _place(state.board.column[cell], state.board.row[cell])


@inline
def _merge_tile(state: State, places: Pointer[Uint16], child: State, move: int) -> None:
    shape, left, top = decode(move)
    count = state.count + TILE_HEXES
    assert count <= MAX_HEXES
    shift = np.uint16(_place(INSET - min(left, INSET), INSET - min(top, INSET)))
    columns, rows = address(child.board.column), address(child.board.row)

    # A merge with no branches: the n-th place is the highest of min(old[n - i], tile[i]), where tile[4] is endless.
    for start in range(0, count, shorts.WIDTH):
        merged = shorts.read(advance(places, start))
        for index in range(TILE_HEXES):
            old = shorts.read(advance(places, start + TILE_HEXES - index))
            new = shorts.filled(np.uint16(_place(left, top) + _SHAPE_PLACES[shape, index]))
            merged = shorts.most(merged, shorts.least(old, new))
        new_columns, new_rows = shorts.bytes_of(shorts.plus(merged, shift))
        shorts.write(advance(columns, start), new_columns)
        shorts.write(advance(rows, start), new_rows)

    players = state.board.players
    child.board.players, child.board.sheep, child.board.weights = players, state.board.sheep, state.board.weights
    child.count = count
    child.tiles = state.tiles - 1
    child.turn = state.turn + 1 if state.turn + 1 < players else 0
    for cell in range(0 if child.tiles else count):
        columns[cell] -= INSET
        rows[cell] -= INSET


@inline
def add_tile(state: State, child: State, move: int) -> None:
    """Write all that counts while tiles remain into `child`, which may be the state itself."""
    places = scratch(np.uint16, _PLACES)
    _list_places(state, places)
    _merge_tile(state, places, child, move)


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


@implements(contract.play_each, State)
def play_each(rules: Board, state: State, codes: Pointer[Uint32]) -> int:
    if state.tiles <= 1:
        return contract.play_listed(rules, state, codes)
    places = scratch(np.uint16, _PLACES)
    _list_places(state, places)
    count = list_tiles(state, codes)
    for index in range(count):
        child = blank(state)
        _merge_tile(state, places, child, as_int(codes[index]))
        keep(child)
    return count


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
