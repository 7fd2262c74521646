"""Random games, with no loop over stacks: a processor cannot predict where such a loop ends.

A stack of n sheep has n - 1 spare ones, and a player has fewer than 16. Each spare sheep gets a byte lane, and those of
one stack lie side by side. A lane holds the sheep's hex, and a bit for each direction in which it can leave:

    lane     0    1    2    3    4
    hex      c4   c4   c4   f2   f2           a stack of 4 on c4, and one of 3 on f2
    exits    101  101  101  010  010

So there is one set bit for each legal move. The chosen lane's sheep becomes the foot of the new stack, and the lanes
after it in its stack go along.
"""

import numpy as np

from sheepsearch_kernels import contract
from sheepsearch_kernels.contract import MAX_PLAYERS, OVER, implements
from sheepsearch_kernels.lowlevel import bytes16
from sheepsearch_kernels.lowlevel.bits import NONE, WORD_BITS, as_int, bit, choose, each, has, popcount, select_bit
from sheepsearch_kernels.lowlevel.bytes16 import (
    LANES,
    Bytes,
    blend,
    both,
    either,
    equal,
    filled,
    greater,
    lane_numbers,
    without,
)
from sheepsearch_kernels.lowlevel.jit import Bits, Pointer, Record, inline
from sheepsearch_kernels.lowlevel.memory import address, scratch
from sheepsearch_kernels.lowlevel.random import random_below

from . import moves
from .board import DIRECTIONS, MAX_HEXES, WEST, slide_towards

_ALL_LANES = MAX_PLAYERS * LANES
_LANE_SHIFT = 3  # a choice is the number of an exit's bit
_DIRECTION_MASK = (1 << _LANE_SHIFT) - 1
_NO_CHOICE = -1
_NO_HEX = MAX_HEXES


@implements(contract.play_out, moves.STATE)
def play_out(board: Record, state: Record, codes: Pointer, generator: Pointer) -> int:
    # Step 1. Play in the plain way for as long as a stack may still be placed.
    length = 0
    while _is_anyone_placing(board, state) and moves.mover(board, state) != OVER:
        moves.play(board, state, moves.random_move(board, state, codes, generator))
        length += 1
    if state.turn == OVER:
        return length

    # Step 2. Give each spare sheep a lane.
    hexes = scratch(np.uint8, _ALL_LANES)
    exits = scratch(np.uint8, _ALL_LANES)
    for player in range(board.players):
        _fill_lanes(board, state, player, hexes, exits)

    # Step 3. Play until all players in a row have had no move.
    # A move is drawn from the exits as they were one move earlier, so that the processor can overlap two moves. If that
    # exit has just closed, it is drawn again from those that are open. Every legal move stays equally likely.
    player = as_int(state.turn)
    earlier_exits = bytes16.load(exits, player)
    passes = 0
    while passes < board.players:
        choice = _draw_choice(earlier_exits, generator)
        if choice != _NO_CHOICE and not _is_open(board, state, player, choice, hexes):
            choice = _draw_choice(bytes16.load(exits, player), generator)
        following = as_int(board.next_player[np.uint64(player)])
        earlier_exits = bytes16.load(exits, following)
        if choice == _NO_CHOICE:
            passes += 1
        else:
            _play_choice(board, state, player, choice, hexes, exits)
            length += 1
            passes = 0
        player = following

    # Step 4. Fill in what the lanes stood in for.
    state.tall = NONE
    for row in range(MAX_HEXES // LANES):
        is_tall = greater(bytes16.load(address(state.sheep), row), filled(1))
        state.tall |= bytes16.bits_of(is_tall) << np.uint64(LANES * row)
    state.turn = OVER
    state.count = 0
    return length


@inline
def _is_anyone_placing(board: Record, state: Record) -> bool:
    for player in range(board.players):
        if state.own[player] == NONE:
            return (board.border & state.free) != NONE
    return False


@inline
def _open_directions(board: Record, free: Bits, cell: int) -> int:
    directions = 0
    for direction in range(DIRECTIONS):
        directions |= ((board.next_to[np.uint64(cell), direction] & free) != NONE) << direction
    return directions


@inline
def _fill_lanes(board: Record, state: Record, player: int, hexes: Pointer, exits: Pointer) -> None:
    own_hexes = filled(0)
    own_exits = filled(0)
    used = 0
    for stack in each(state.own[player] & state.tall):
        rest = greater(lane_numbers(), filled(used - 1))
        own_hexes = blend(rest, filled(stack), own_hexes)
        own_exits = blend(rest, filled(_open_directions(board, state.free, stack)), own_exits)
        used += state.sheep[stack] - 1
    assert used < LANES
    in_use = greater(filled(used), lane_numbers())
    bytes16.store(hexes, player, blend(in_use, own_hexes, filled(_NO_HEX)))
    bytes16.store(exits, player, both(in_use, own_exits))


@inline
def _draw_choice(exits: Bytes, generator: Pointer) -> int:
    """One of the set bits, at random."""
    low, high = bytes16.halves(exits)
    if (low | high) == NONE:
        return _NO_CHOICE
    in_low = popcount(low)
    rank = random_below(generator, in_low + popcount(high))
    is_low = rank < in_low
    return select_bit(choose(is_low, low, high), choose(is_low, rank, rank - in_low)) + choose(is_low, 0, WORD_BITS)


@inline
def _decode(player: int, choice: int, hexes: Pointer) -> tuple[int, int, int]:
    """The lane, its hex and the direction."""
    lane = choice >> _LANE_SHIFT
    return lane, as_int(hexes[LANES * player + lane]), choice & _DIRECTION_MASK


@inline
def _is_open(board: Record, state: Record, player: int, choice: int, hexes: Pointer) -> bool:
    _, origin, direction = _decode(player, choice, hexes)
    return (board.next_to[np.uint64(origin), np.uint64(direction)] & state.free) != NONE


@inline
def _play_choice(board: Record, state: Record, player: int, choice: int, hexes: Pointer, exits: Pointer) -> None:
    lane, origin, direction = _decode(player, choice, hexes)
    destination = slide_towards(board, state.free, origin, direction)
    own_hexes = bytes16.load(hexes, player)
    foot = equal(lane_numbers(), filled(lane))
    going = both(equal(own_hexes, filled(origin)), greater(lane_numbers(), filled(lane)))

    sheep = 1 + popcount(bytes16.bits_of(going))
    assert has(state.free, destination) and sheep < state.sheep[origin]
    state.sheep[np.uint64(origin)] -= sheep
    state.sheep[np.uint64(destination)] = sheep
    state.own[player & (MAX_PLAYERS - 1)] |= bit(destination)
    state.free ^= bit(destination)

    for other in range(board.players):
        closed = _exits_into(board, destination, bytes16.load(hexes, other))
        bytes16.store(exits, other, without(bytes16.load(exits, other), closed))
    own_exits = blend(going, filled(_open_directions(board, state.free, destination)), bytes16.load(exits, player))
    bytes16.store(exits, player, without(own_exits, foot))
    bytes16.store(hexes, player, blend(foot, filled(_NO_HEX), blend(going, filled(destination), own_hexes)))


@inline
def _exits_into(board: Record, cell: int, hexes: Bytes) -> Bytes:
    """For each lane, the exit that leads to this cell, if it has one."""
    found = filled(0)
    for direction in range(DIRECTIONS):
        behind = board.beside[np.uint64(cell), (direction + WEST) % DIRECTIONS]
        found = either(found, both(equal(hexes, filled(behind)), filled(1 << direction)))
    return found
