"""A position from one player's side, its regions of free hexes, and bounds on the moves that are left.

The bounds hold whatever the other players do, and the solver's proofs rest on them. docs/solver.md has the arguments.
"""

from typing import Any

import numpy as np

from sheepsearch_kernels.lowlevel.bits import NONE, bit, each, lowest_bit, popcount
from sheepsearch_kernels.lowlevel.jit import inline, kernel, routine
from sheepsearch_kernels.lowlevel.memory import address, blank, copy_bytes, scratch
from sheepsearch_kernels.lowlevel.records import Array, Bits, Int8, Record, shape

from .board import MAX_HEXES, Board, neighbours
from .claims import MAX_GROUPS, Claims, count_claims, moves_in_turn, start_claims
from .moves import State


class Side(Record):
    sheep: Array[Int8] = shape(MAX_HEXES)
    free: Bits
    mine: Bits  # stacks of two or more; after `divide`, only those with an exit
    theirs: Bits  # the same, of all other players
    my_hexes: Bits
    their_hexes: Bits


class Land(Record):
    count: int
    regions: Array[Bits] = shape(MAX_HEXES)  # the joined sets of free hexes that some stack touches
    room: Array[Bits] = shape(MAX_HEXES)  # for each stack, the regions that it touches


@inline
def look_from(state: State, player: int, board: Board, side: Side) -> None:
    copy_bytes(address(side.sheep), address(state.sheep), MAX_HEXES)
    side.free = state.free
    side.my_hexes = state.own[player]
    side.their_hexes = board.hexes & ~state.free & ~side.my_hexes
    side.mine = state.tall & side.my_hexes
    side.theirs = state.tall & side.their_hexes


@inline
def spare(side: Side, stack: int) -> int:
    return side.sheep[stack] - 1


@inline
def total_spare(side: Side, stacks: Bits) -> int:
    total = 0
    for stack in each(stacks):
        total += spare(side, stack)
    return total


@inline
def region_at(board: Board, start: Bits, free: Bits) -> tuple[Bits, Bits]:
    """The free hexes joined to `start`, and all hexes beside them."""
    region = start
    beside = neighbours(board, start)
    edge = beside & free & ~region
    while edge:
        region |= edge
        beside |= neighbours(board, edge)
        edge = beside & free & ~region
    return region, beside


@inline
def divide(board: Board, side: Side, land: Land) -> None:
    """Find the regions. Stacks with no exit and hexes that nobody can reach drop out of `side`."""
    stacks = side.mine | side.theirs
    exits = NONE
    for stack in each(stacks):
        land.room[stack] = NONE
        exits |= board.around[stack] & side.free
    count = 0
    reached = NONE
    touching = NONE
    while exits:
        region, beside = region_at(board, lowest_bit(exits), side.free)
        for stack in each(beside & stacks):
            land.room[stack] |= region
        land.regions[count] = region
        count += 1
        reached |= region
        touching |= beside
        exits &= ~region
    land.count = count
    side.free = reached
    side.mine &= touching
    side.theirs &= touching


@inline
def reach(land: Land, stacks: Bits) -> Bits:
    hexes = NONE
    for stack in each(stacks):
        hexes |= land.room[stack]
    return hexes


@inline
def most_moves(side: Side, land: Land, stacks: Bits) -> int:
    """An upper bound for these stacks: all the hexes of crowded rooms, and all the sheep that have other room."""
    if land.count == 1:
        return min(total_spare(side, stacks), popcount(side.free))
    crowded = NONE
    for stack in each(stacks):
        room = land.room[stack]
        sheep = 0
        for other in each(stacks):
            sheep += spare(side, other) if (land.room[other] & ~room) == NONE else 0
        crowded |= room if sheep > popcount(room) else NONE
    most = popcount(crowded)
    all_sheep = 0
    reached = NONE
    for stack in each(stacks):
        most += spare(side, stack) if land.room[stack] & ~crowded else 0
        all_sheep += spare(side, stack)
        reached |= land.room[stack]
    return min(most, all_sheep, popcount(reached))


@inline
def within_range(board: Board, side: Side, land: Land, stacks: Bits) -> Bits:
    """Where these stacks might ever land. A last spare sheep can only go in a straight line."""
    hexes = NONE
    for stack in each(stacks):
        goes_straight = spare(side, stack) == 1
        hexes |= land.room[stack] & board.lines[stack] if goes_straight else land.room[stack]
    return hexes


@routine
def sure_moves(board: Board, side: Side, land: Land, stacks: Bits, rivals: Bits) -> tuple[int, int]:
    """Lower bounds for these stacks: against any number of rival moves, and in turn with one rival who moves first."""
    assert popcount(stacks) <= MAX_GROUPS
    groups, rooms = scratch(np.uint64, MAX_GROUPS), scratch(np.uint64, MAX_GROUPS)
    spares, count = NONE, 0
    for stack in each(stacks):
        groups[count], rooms[count] = bit(stack), land.room[stack]
        spares |= np.uint64(spare(side, stack)) << np.uint64(8 * count)
        count += 1
    claims = blank(Claims)
    start_claims(claims, side.free, reach(land, rivals), within_range(board, side, land, rivals))
    count_claims(board, claims, (1 << count) - 1, groups, rooms, spares)
    assert claims.safe <= total_spare(side, stacks)
    return claims.safe, moves_in_turn(claims, False)


@kernel
def moves_left(board: Board, state: State) -> int:
    """`bound_moves_left`, for Python."""
    return bound_moves_left(board, state)


@routine
def bound_moves_left(board: Board, state: State) -> int:
    """An upper bound for all players' stacks together."""
    side = blank(Side)
    land = blank(Land)
    look_from(state, 0, board, side)
    divide(board, side, land)
    return min(most_moves(side, land, side.mine) + most_moves(side, land, side.theirs), popcount(side.free))


@kernel
def bound_hexes(board: Board, state: State, bounds: Array[Any]) -> None:
    """For each player, the hexes that they can make sure of, and the most that they can end with."""
    side = blank(Side)
    land = blank(Land)
    look_from(state, 0, board, side)
    divide(board, side, land)
    live = side.mine | side.theirs
    for player in range(board.players):
        stacks = live & state.own[player]
        held = popcount(state.own[player])
        bounds[player, 0] = held + sure_moves(board, side, land, stacks, live ^ stacks)[0]
        bounds[player, 1] = held + most_moves(side, land, stacks)
