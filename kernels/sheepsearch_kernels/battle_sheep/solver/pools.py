"""Pools, with which one proof covers all the splits of a slide. docs/solver.md has the argument.

The player who slides does not say how many sheep go. Both ends of the slide become a pool, and share the spare sheep:

    7 . . .    ->    (1 . . 1) + 5 sheep, which may later leave from either hex

That can only favour them. So if they still fail, every split fails. If they succeed, nothing is proven.

Of a pool's hexes, only one is among the side's stacks. That is its leader. It holds the pool's spare sheep, and its
room is that of all the hexes, so the bounds see the pool as one stack.
"""

from sheepsearch_kernels.lowlevel.bits import NONE, bit, each, has, lowest, lowest_bit, popcount
from sheepsearch_kernels.lowlevel.jit import Bits, Pointer, Record, inline

from ..rules.board import end_of, run
from ..rules.moves import decode, encode, slide_of
from ..rules.regions import MAX_POOLS, reach, spare

MOVER, NOBODY, OTHER = 1, 0, -1  # who is favoured


@inline
def pool_of(side: Record, cell: int) -> Bits:
    hexes = NONE
    for slot in range(MAX_POOLS):
        hexes |= side.pools[slot] if has(side.pools[slot], cell) else NONE
    return hexes


@inline
def can_pool(side: Record, move: int) -> bool:
    """Whether the move is one of several splits, and the mover may have one more pool."""
    origin, destination, sheep = decode(move)
    has_slot = False
    for slot in range(MAX_POOLS):
        has_slot |= side.pools[slot] == NONE
    has_splits = sheep > 0 and spare(side, origin) > 1
    return has_splits and has_slot and side.favoured != OTHER and not has(side.not_pooled, destination)


@inline
def start(side: Record, origin: int) -> None:
    """Make one of the mover's stacks a pool of one hex. `can_pool` holds."""
    side.favoured = MOVER
    side.pooled |= bit(origin)
    for slot in range(MAX_POOLS):
        if side.pools[slot] == NONE:
            side.pools[slot] = bit(origin)
            break


@inline
def extend(side: Record, child: Record, origin: int, destination: int) -> None:
    """Write the pools and stacks after a slide from a pool. It takes one sheep, and its end joins the pool."""
    pool = pool_of(side, origin)
    leader = lowest(pool & side.mine)
    assert popcount(pool & side.mine) == 1 and spare(side, leader) > 0
    child.sheep[leader] -= 1
    child.pooled |= bit(destination)
    for slot in range(MAX_POOLS):
        child.pools[slot] |= bit(destination) if side.pools[slot] == pool else NONE
    child.theirs = side.mine ^ (bit(leader) if spare(side, leader) == 1 else NONE)


@inline
def _stacks_of_favoured(side: Record) -> Bits:
    return side.mine if side.favoured == MOVER else side.theirs


@inline
def _set_stacks_of_favoured(side: Record, stacks: Bits) -> None:
    if side.favoured == MOVER:
        side.mine = stacks
    else:
        side.theirs = stacks


@inline
def open_up(side: Record) -> None:
    """Before `divide`: make each hex of a pool a stack, with all the pool's sheep. A pool with no leader is over."""
    stacks = _stacks_of_favoured(side)
    for slot in range(MAX_POOLS):
        pool = side.pools[slot]
        if pool & stacks:
            sheep = side.sheep[lowest(pool & stacks)]
            for cell in each(pool):
                side.sheep[cell] = sheep
            stacks |= pool
    _set_stacks_of_favoured(side, stacks)


@inline
def close_up(side: Record, land: Record) -> None:
    """After `divide`: each pool keeps its hexes that have an exit, and gets a leader. A lone hex is a stack again."""
    stacks = _stacks_of_favoured(side)
    side.pooled = NONE
    for slot in range(MAX_POOLS):
        pool = side.pools[slot] & stacks
        followers = pool ^ lowest_bit(pool)
        room = reach(land, pool)
        for cell in each(pool):
            land.room[cell] = room
        stacks ^= followers
        side.pools[slot] = pool if followers else NONE
        side.pooled |= side.pools[slot]
    _set_stacks_of_favoured(side, stacks)


@inline
def spread_evenly(side: Record) -> None:
    """Turn the pools into stacks, for the networks. Each hex gets a spare sheep at least, so that no slide is lost."""
    stacks = _stacks_of_favoured(side)
    for slot in range(MAX_POOLS):
        pool = side.pools[slot]
        if pool & stacks:
            sheep = spare(side, lowest(pool & stacks))
            hexes = popcount(pool)
            for cell in each(pool):
                share = (sheep + hexes - 1) // hexes
                side.sheep[cell] = 1 + max(1, share)
                sheep -= share
                hexes -= 1
            stacks |= pool
        side.pools[slot] = NONE
    _set_stacks_of_favoured(side, stacks)
    side.pooled = NONE


@inline
def drop_other_splits(moves: Pointer, scores: Pointer, place: int, count: int) -> int:
    """Take the later splits of the slide at `place` out of the list, and return how many moves are left."""
    kept = place + 1
    for index in range(place + 1, count):
        moves[kept] = moves[index]
        scores[kept] = scores[index]
        kept += slide_of(moves[index]) != slide_of(moves[place])
    return kept


@inline
def list_moves(board: Record, side: Record, moves: Pointer, scores: Pointer) -> int:
    """The moves of `side.mine` with no preference, for where all will be needed."""
    count = 0
    for origin in each(side.mine):
        exits = board.around[origin] & side.free
        while exits:
            crossed = run(board, side.free, origin, lowest_bit(exits))
            exits &= ~crossed
            for sheep in range(1, side.sheep[origin]):
                moves[count] = encode(origin, end_of(crossed, origin), sheep)
                scores[count] = 0
                count += 1
    return count
