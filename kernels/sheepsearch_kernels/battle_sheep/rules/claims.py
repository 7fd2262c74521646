"""Counting a player's sure moves, one stack at a time. docs/solver.md has the argument.

A stack claims the regions that it has to itself, then rays. No claimed slide can land on a hex that another claim
needs. A ray with an exit that a rival can block is half a move: when one of a pair is blocked, the other is played.
"""

import numpy as np

from sheepsearch_kernels.lowlevel.bits import NONE, as_int, each, lowest_bit, popcount
from sheepsearch_kernels.lowlevel.jit import inline
from sheepsearch_kernels.lowlevel.records import Bits, Pointer, Record

from .board import Board, run

MAX_GROUPS = 8  # of one player: each has at least two of the sheep
_BYTE = np.uint64(0xFF)


class Claims(Record):
    free: Bits
    rival_reach: Bits  # the regions that a rival touches
    threatened: Bits  # where a rival might land
    shared: Bits  # the regions that several of the player's stacks touch
    needed: Bits  # the hexes that must stay free for the claims so far
    crossed: Bits  # the hexes on which those claims might land
    safe: int  # moves that no number of rival moves can prevent
    rays: int  # half moves
    has_free_move: bool  # whether a first move along a long ray would leave all the halves standing


@inline
def count_claims(
    board: Board, claims: Claims, slots: int, groups: Pointer[Bits], rooms: Pointer[Bits], spares: Bits
) -> None:
    """Count the claims of the groups in these slots. `spares` has a byte for each, and `claims` has been started."""
    once = NONE
    for slot in each(slots):
        claims.shared |= once & rooms[slot]
        once |= rooms[slot]
    for slot in each(slots):
        _add_claims(board, claims, groups[slot], as_int((spares >> np.uint64(8 * slot)) & _BYTE), rooms[slot])


@inline
def start_claims(claims: Claims, free: Bits, rival_reach: Bits, threatened: Bits) -> None:
    claims.free = free
    claims.rival_reach = rival_reach
    claims.threatened = threatened
    claims.shared = NONE
    claims.needed = NONE
    claims.crossed = NONE
    claims.safe = 0
    claims.rays = 0
    claims.has_free_move = False


@inline
def _add_claims(board: Board, claims: Claims, origins: Bits, spare: int, room: Bits) -> None:
    """For one stack, or for a pool of stacks that share their spare sheep. `room` is the regions that they touch."""
    # Step 1. Claim the regions that no rival touches. Shared ones go to a stack only if it can fill them.
    private = room & ~claims.rival_reach
    if (room & claims.crossed) != NONE or spare < popcount(private):
        private &= ~claims.shared
    sheep = max(0, spare - popcount(private))
    claims.needed |= private
    claims.crossed |= private

    # Step 2. Claim rays for the sheep that are left.
    rays = 0
    has_long_ray = False
    for origin in each(origins):
        exits = board.around[np.uint64(origin)] & claims.free & ~claims.crossed
        while exits and 2 * sheep > rays:
            exit_bit = lowest_bit(exits)
            exits ^= exit_bit
            hexes = run(board, claims.free, origin, exit_bit)
            if hexes & claims.needed:
                continue
            if exit_bit & claims.threatened:
                rays += 1
                claims.needed |= exit_bit
                has_long_ray |= hexes != exit_bit
            else:
                claim = exit_bit if hexes & (claims.threatened | claims.crossed) else hexes
                sheep -= min(sheep, popcount(claim))
                claims.needed |= claim
            claims.crossed |= hexes

    rays = min(rays, 2 * sheep)
    claims.safe += spare - sheep
    claims.rays += rays
    claims.has_free_move |= has_long_ray and 2 * sheep > rays + 1


@inline
def moves_in_turn(claims: Claims, moves_first: bool) -> int:
    """The sure moves against one rival, who gets one move between each two of the player's."""
    has_extra_move = moves_first and (claims.has_free_move or (claims.rays & 1) == 1)
    return claims.safe + (claims.rays >> 1) + has_extra_move
