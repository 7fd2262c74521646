"""Random games, with no loop over stacks: a processor cannot predict where such a loop ends.

Each sheep is a bit of a word, 16 for each player, and those of one stack lie side by side. The lowest is the stack's
*foot*, which never moves. For each direction, a word has the other sheep whose stacks can leave that way:

    sheep        0   1   2   3   4   5   6
    hex          c4  c4  c4  c4  f2  f2  f2         a stack of 4 on c4, and one of 3 on f2
    feet         1   0   0   0   1   0   0
    exits east   0   1   1   1   0   0   0

So the six words have one set bit for each legal move. The chosen sheep becomes the foot of a new stack, and those
above it in its stack go along.
"""

import numpy as np

from sheepsearch_kernels import contract
from sheepsearch_kernels.contract import MAX_PLAYERS, OVER, implements
from sheepsearch_kernels.lowlevel.bits import (
    ALL,
    NONE,
    ONE,
    WORD_BITS,
    as_int,
    bit,
    choose,
    each,
    has,
    highest,
    popcount,
    select_bit,
)
from sheepsearch_kernels.lowlevel.jit import inline
from sheepsearch_kernels.lowlevel.memory import blank, scratch
from sheepsearch_kernels.lowlevel.random import random_below
from sheepsearch_kernels.lowlevel.records import Array, Bits, Pointer, Record, Uint8, Uint32, shape

from . import moves
from .board import DIRECTIONS, MAX_HEXES, WEST, Board, slide_towards
from .moves import MAX_SHEEP

_OWN_SHEEP = np.uint64((1 << MAX_SHEEP) - 1)
_SHEEP_BITS = 4  # in the number of one of a player's sheep
_DIRECTIONS_A_WORD = WORD_BITS // MAX_SHEEP
_NO_SHEEP = -1

Move = tuple[int, int, int]  # a sheep, its hex and a direction


class _Flocks(Record):
    feet: Bits
    hex_of: Array[Uint8] = shape(WORD_BITS)  # each foot
    # By hex. The last is for the ground beyond the pasture.
    spare: Array[Bits] = shape(MAX_HEXES + 1)  # the sheep on it, less the foot
    if_free: Array[Bits] = shape(MAX_HEXES + 1)  # all bits if it is free, and else none


@implements(contract.play_out, moves.State)
def play_out(board: Board, state: moves.State, codes: Pointer[Uint32], generator: Pointer[Bits]) -> int:
    # Step 1. Play in the plain way for as long as a stack may still be placed.
    length = 0
    while _is_anyone_placing(board, state) and moves.mover(board, state) != OVER:
        moves.play(board, state, moves.random_move(board, state, codes, generator))
        length += 1
    if state.turn == OVER:
        return length

    # Step 2. Give each sheep its bit.
    flocks = blank(_Flocks)
    exits = scratch(np.uint64, DIRECTIONS)
    _number_sheep(board, state, flocks, exits)

    # Step 3. Play until no sheep has an exit. Each move is drawn one move early, so that the processor can overlap the
    # two. If its exit has closed by then, it is drawn again. Every legal move stays equally likely.
    player = as_int(state.turn)
    move = _draw_move(flocks, exits, player, generator)
    while True:
        if not _is_open(board, state, move):
            if not _any_exit(exits):
                break
            while not _can_move(exits, player):
                player = as_int(board.next_player[np.uint64(player)])
            move = _draw_move(flocks, exits, player, generator)
        following = as_int(board.next_player[np.uint64(player)])
        next_move = _draw_move(flocks, exits, following, generator)
        _slide(board, state, flocks, exits, player, move)
        length += 1
        player, move = following, next_move
    state.turn = OVER
    state.count = 0
    return length


@inline
def _is_anyone_placing(board: Board, state: moves.State) -> bool:
    for player in range(board.players):
        if state.own[player] == NONE:
            return (board.border & state.free) != NONE
    return False


@inline
def _number_sheep(board: Board, state: moves.State, flocks: _Flocks, exits: Pointer[Bits]) -> None:
    for cell in range(MAX_HEXES):
        flocks.spare[cell] = NONE
        flocks.if_free[cell] = ALL if has(state.free, cell) else NONE
    flocks.spare[MAX_HEXES] = NONE
    flocks.if_free[MAX_HEXES] = NONE
    flocks.feet = NONE
    for direction in range(DIRECTIONS):
        exits[direction] = NONE
    for player in range(board.players):
        foot = MAX_SHEEP * player
        for stack in each(state.own[player] & state.tall):
            spare = (bit(state.sheep[stack]) - bit(1)) << np.uint64(foot)
            _settle(board, flocks, exits, stack, foot, spare)
            foot += state.sheep[stack]
        assert foot <= MAX_SHEEP * (player + 1)


@inline
def _settle(board: Board, flocks: _Flocks, exits: Pointer[Bits], cell: int, foot: int, spare: Bits) -> None:
    """Stand a stack on a hex. Its sheep get their exits, and the stacks beside it each lose one."""
    flocks.feet |= bit(foot)
    flocks.hex_of[np.uint64(foot)] = cell
    flocks.spare[np.uint64(cell)] = spare
    flocks.if_free[np.uint64(cell)] = NONE
    for direction in range(DIRECTIONS):
        ahead = board.beside[np.uint64(cell), direction]
        behind = board.beside[np.uint64(cell), (direction + WEST) % DIRECTIONS]
        others = exits[direction] & ~(spare | bit(foot)) & ~flocks.spare[behind]
        exits[direction] = others | (spare & flocks.if_free[ahead])


@inline
def _any_exit(exits: Pointer[Bits]) -> Bits:
    sheep = NONE
    for direction in range(DIRECTIONS):
        sheep |= exits[direction]
    return sheep


@inline
def _gather(exits: Pointer[Bits], player: int, first: int, end: int) -> Bits:
    """A player's exits in some directions, side by side in one word."""
    word = NONE
    for direction in range(first, end):
        own = (exits[direction] >> np.uint64(MAX_SHEEP * player)) & _OWN_SHEEP
        word |= own << np.uint64(MAX_SHEEP * (direction - first))
    return word


@inline
def _can_move(exits: Pointer[Bits], player: int) -> bool:
    return ((_any_exit(exits) >> np.uint64(MAX_SHEEP * player)) & _OWN_SHEEP) != NONE


@inline
def _draw_move(flocks: _Flocks, exits: Pointer[Bits], player: int, generator: Pointer[Bits]) -> Move:
    low = _gather(exits, player, 0, _DIRECTIONS_A_WORD)
    high = _gather(exits, player, _DIRECTIONS_A_WORD, DIRECTIONS)
    if (low | high) == NONE:
        return _NO_SHEEP, 0, 0
    in_low = popcount(low)
    rank = random_below(generator, in_low + popcount(high))
    is_low = rank < in_low
    place = select_bit(choose(is_low, low, high), choose(is_low, rank, rank - in_low))
    sheep = MAX_SHEEP * player + (place & (MAX_SHEEP - 1))
    origin = as_int(flocks.hex_of[np.uint64(highest(flocks.feet & (bit(sheep) - ONE)))])
    return sheep, origin, (place >> _SHEEP_BITS) + choose(is_low, 0, _DIRECTIONS_A_WORD)


@inline
def _is_open(board: Board, state: moves.State, move: Move) -> bool:
    sheep, origin, direction = move
    return sheep != _NO_SHEEP and (board.next_to[np.uint64(origin), np.uint64(direction)] & state.free) != NONE


@inline
def _slide(board: Board, state: moves.State, flocks: _Flocks, exits: Pointer[Bits], player: int, move: Move) -> None:
    sheep, origin, direction = move
    destination = slide_towards(board, state.free, origin, direction)
    assert has(state.free, destination) and has(state.own[player], origin)
    below = bit(sheep) - ONE
    staying = flocks.spare[np.uint64(origin)] & below
    going = flocks.spare[np.uint64(origin)] & ~below & ~bit(sheep)
    flocks.spare[np.uint64(origin)] = staying
    _settle(board, flocks, exits, destination, sheep, going)

    state.sheep[np.uint64(origin)] = 1 + popcount(staying)
    state.sheep[np.uint64(destination)] = 1 + popcount(going)
    state.tall ^= choose(staying == NONE, bit(origin), NONE) | choose(going == NONE, NONE, bit(destination))
    state.own[player & (MAX_PLAYERS - 1)] |= bit(destination)
    state.free ^= bit(destination)
