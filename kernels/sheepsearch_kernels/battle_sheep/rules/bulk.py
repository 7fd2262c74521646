"""The last plies of `perft`, a slide at a time. The splits of a slide differ only in the heights of two stacks."""

import numpy as np

from sheepsearch_kernels import contract
from sheepsearch_kernels.contract import implements
from sheepsearch_kernels.lowlevel.bits import NONE, ONE, bit, each, lowest_bit, popcount
from sheepsearch_kernels.lowlevel.jit import inline, routine
from sheepsearch_kernels.lowlevel.memory import blank, keep, words_of
from sheepsearch_kernels.lowlevel.records import Pointer, Uint32

from . import moves
from .board import Board, slide

_STATE_WORDS = moves.State.dtype.itemsize // 8


@implements(contract.count_two_plies, moves.State)
def count_two_plies(board: Board, state: moves.State, codes: Pointer[Uint32]) -> int:
    """A slide changes the next player's moves in one way: each of their stacks beside its destination loses an exit."""
    free = state.free
    rivals = state.own[board.next_player[state.turn]] & state.tall
    replies_now = 0
    for stack in each(rivals):
        replies_now += (state.sheep[stack] - 1) * popcount(board.around[stack] & free)
    if moves.is_placing(state) or replies_now == 0:
        return _count_one_by_one(board, state, codes)

    total = 0
    for origin in each(moves.stacks(state)):
        splits = state.sheep[origin] - 1
        exits = board.around[origin] & free
        while exits:
            destination = slide(board, free, origin, lowest_bit(exits))
            exits &= exits - ONE
            replies = replies_now
            for stack in each(rivals & board.around[np.uint64(destination)]):
                replies -= state.sheep[stack] - 1
            if replies == 0:  # the next player is passed over
                return _count_one_by_one(board, state, codes)
            total += splits * replies
    return total


@routine
def _count_one_by_one(board: Board, state: moves.State, codes: Pointer[Uint32]) -> int:
    return contract.count_replies(board, state, codes)


@implements(contract.play_each, moves.State)
def play_each(board: Board, state: moves.State, codes: Pointer[Uint32]) -> int:
    """The first split of a slide is played in full. Each further one moves one more sheep across."""
    if moves.is_placing(state):
        return contract.play_listed(board, state, codes)
    free = state.free
    child = blank(state)
    count = 0
    for origin in each(moves.stacks(state)):
        height = state.sheep[origin]
        exits = board.around[origin] & free
        while exits:
            destination = slide(board, free, origin, lowest_bit(exits))
            exits &= exits - ONE
            moves.play_into(board, state, child, moves.encode(origin, destination, 1))
            keep(child)
            both_tall = state.tall | bit(destination)
            for sheep in range(2, height):
                child.sheep[origin] = height - sheep
                child.sheep[np.uint64(destination)] = sheep
                child.tall = both_tall ^ (bit(origin) if height - sheep == 1 else NONE)
                assert _is_after(board, state, moves.encode(origin, destination, sheep), child)
                keep(child)
            count += height - 1
    return count


@inline
def _is_after(board: Board, state: moves.State, move: int, child: moves.State) -> bool:
    """Whether the child is just what playing the move in full gives."""
    played = blank(state)
    moves.play_into(board, state, played, move)
    for word in range(_STATE_WORDS):
        if words_of(played)[word] != words_of(child)[word]:
            return False
    return True
