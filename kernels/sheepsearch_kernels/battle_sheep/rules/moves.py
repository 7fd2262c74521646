"""The rules on a finished board: starting stacks, slides and the score.

A move:   bits 16-21 origin | bits 8-13 destination | bits 0-3 sheep that slide

A starting stack has only a destination. The splits of one slide are consecutive codes.
"""

import numpy as np

from sheepsearch_kernels import contract
from sheepsearch_kernels.contract import MAX_PLAYERS, OVER, implements
from sheepsearch_kernels.lowlevel.bits import (
    NONE,
    ONE,
    as_int,
    bit,
    each,
    has,
    lowest_bit,
    mix,
    popcount,
    select_bit,
)
from sheepsearch_kernels.lowlevel.jit import inline, routine
from sheepsearch_kernels.lowlevel.memory import advance, assign
from sheepsearch_kernels.lowlevel.random import random_below
from sheepsearch_kernels.lowlevel.records import Array, Bits, Int8, Pointer, Record, Uint32, shape
from sheepsearch_kernels.lowlevel.vector import store_run

from .board import MAX_HEXES, Board, largest_flock, neighbours, slide

MAX_SHEEP = 16
ORIGIN_SHIFT = 16
DESTINATION_SHIFT = 8
HEX_SCORE = 64  # a hex outweighs any difference in flocks, which is within ±MAX_SHEEP
UNCOUNTED = -1


class State(Record):
    sheep: Array[Int8] = shape(MAX_HEXES)
    own: Array[Bits] = shape(MAX_PLAYERS)
    free: Bits
    tall: Bits  # stacks of two or more, whoever owns them
    turn: Bits
    count: int  # of the mover's moves; UNCOUNTED until `mover` has passed over those who have none


@inline
def encode(origin: int, destination: int, sheep: int) -> int:
    return (origin << ORIGIN_SHIFT) | (destination << DESTINATION_SHIFT) | sheep


@inline
def slide_of(code: int) -> int:
    """A number that all the splits of one slide share."""
    return code >> DESTINATION_SHIFT


@inline
def decode(move: int) -> tuple[int, int, int]:
    return (
        (move >> ORIGIN_SHIFT) & (MAX_HEXES - 1),
        (move >> DESTINATION_SHIFT) & (MAX_HEXES - 1),
        move & (MAX_SHEEP - 1),
    )


def is_spare_code(code: int) -> bool:
    """Whether a code is free to mean something else. No slide ends where it starts, so `slide_of` tells it from all."""
    origin, destination, _ = decode(code)
    return origin == destination


@inline
def _seat(state: State) -> int:
    """The turn as an index. The mask tells LLVM that it stays within `own`, so other fields can stay in registers."""
    return as_int(state.turn) & (MAX_PLAYERS - 1)


@inline
def stacks(state: State) -> Bits:
    """The mover's stacks of two or more."""
    return state.own[_seat(state)] & state.tall


@inline
def is_placing(state: State) -> bool:
    return state.own[_seat(state)] == NONE


@inline
def has_only_slides(board: Board, state: State) -> bool:
    for player in range(board.players):
        if state.own[player] == NONE:
            return not board.border & state.free
    return True


@inline
def _count(board: Board, state: State) -> int:
    if is_placing(state):
        return popcount(board.border & state.free)
    count = 0
    for origin in each(stacks(state)):
        count += (state.sheep[origin] - 1) * popcount(board.around[origin] & state.free)
    return count


@routine
def _pass_over_blocked(board: Board, state: State) -> None:
    for _ in range(board.players - 1):
        state.turn = board.next_player[state.turn]
        state.count = _count(board, state)
        if state.count:
            return
    state.turn = OVER


@implements(contract.mover, State)
def mover(board: Board, state: State) -> int:
    if state.count == UNCOUNTED:
        state.count = _count(board, state)
        if not state.count:
            _pass_over_blocked(board, state)
    return as_int(state.turn)


@inline
def _write_move(board: Board, state: State, child: State, move: int) -> None:
    """Write what a move changes into `child`, which is the state itself or a copy of it."""
    origin, destination, sheep = decode(move)
    player = _seat(state)
    free = state.free
    tall = state.tall
    own = state.own[player]
    assert has(free, destination)
    if sheep:
        left = state.sheep[origin] - sheep
        assert left > 0 and has(own, origin)
        child.sheep[origin] = left
        tall ^= np.uint64(left == 1) << np.uint64(origin)
    else:
        sheep = board.sheep
    child.sheep[destination] = sheep
    child.own[player] = own | bit(destination)
    child.tall = tall | (np.uint64(sheep > 1) << np.uint64(destination))
    child.free = free ^ bit(destination)
    child.turn = board.next_player[player]
    child.count = UNCOUNTED


@implements(contract.play, State)
def play(board: Board, state: State, move: int) -> None:
    _write_move(board, state, state, move)


@implements(contract.play_into, State)
def play_into(board: Board, state: State, child: State, move: int) -> None:
    assign(child, state)
    _write_move(board, state, child, move)


@implements(contract.list_moves, State)
def list_moves(board: Board, state: State, moves: Pointer[Uint32]) -> int:
    count = 0
    if is_placing(state):
        for destination in each(board.border & state.free):
            moves[count] = encode(0, destination, 0)
            count += 1
    for origin in each(stacks(state)):
        exits = board.around[origin] & state.free
        while exits:
            first = encode(origin, slide(board, state.free, origin, lowest_bit(exits)), 1)
            store_run(advance(moves, count), first, MAX_SHEEP)  # the next slide overwrites the excess
            count += state.sheep[origin] - 1
            exits &= exits - ONE
    return count


@implements(contract.count_moves, State)
def count_moves(board: Board, state: State, moves: Pointer[Uint32]) -> int:
    return state.count


@implements(contract.random_move, State)
def random_move(board: Board, state: State, moves: Pointer[Uint32], generator: Pointer[Bits]) -> int:
    pick = random_below(generator, state.count)
    for origin in each(stacks(state)):
        exits = board.around[origin] & state.free
        splits = state.sheep[origin] - 1
        if pick < splits * popcount(exits):
            way = as_int(np.uint32(pick) // np.uint32(splits))
            destination = slide(board, state.free, origin, bit(select_bit(exits, way)))
            return encode(origin, destination, pick - way * splits + 1)
        pick -= splits * popcount(exits)
    return encode(0, select_bit(board.border & state.free, pick), 0)


@inline
def score(board: Board, hexes: Bits) -> int:
    return HEX_SCORE * popcount(hexes) + largest_flock(board, hexes)


@implements(contract.winners, State)
def winners(board: Board, state: State) -> int:
    top = won = 0
    for player in range(board.players):
        points = score(board, state.own[player])
        if points > top:
            top, won = points, 0
        if points == top:
            won |= 1 << player
    return won


@implements(contract.key, State)
def key(board: Board, state: State) -> Bits:
    hashed = state.turn
    for player in range(board.players):
        hashed = mix(hashed + ONE) ^ state.own[player]
    heights = NONE  # a stack that cannot move counts the same at any height
    for cell in each(state.tall & neighbours(board, state.free)):
        heights += mix(np.uint64(encode(1, cell, state.sheep[cell])))
    return mix(mix(hashed) + heights)
