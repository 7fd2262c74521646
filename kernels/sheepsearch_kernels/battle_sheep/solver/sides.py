"""A two-player position in the solver: moving, hashing, and taking it apart."""

from sheepsearch_kernels.lowlevel.bits import NONE, bit, each, has, lowest_bit, popcount
from sheepsearch_kernels.lowlevel.jit import Bits, Record, inline, routine
from sheepsearch_kernels.lowlevel.memory import address, copy_bytes

from ..rules.board import MAX_HEXES
from ..rules.moves import HEX_SCORE, decode
from ..rules.regions import MAX_POOLS, PLIES, divide, most_moves, reach, sure_moves
from . import pools, transposition
from .job import SET_ASIDE
from .transposition import Key

WAIT = 1 << 8  # a move on land that was set aside, or the pass of a player who cannot move; no slide has this code
ENDLESS_WAITS = 31  # more than any player has: they may pass for ever


@inline
def follow(board: Record, side: Record, child: Record, move: int) -> int:
    """Write the position after a move from the other player's side. Returns the score that the move gains."""
    origin, destination, sheep = decode(move)
    copy_bytes(address(child.sheep), address(side.sheep), MAX_HEXES)
    child.free = side.free
    child.mine = side.theirs
    child.my_hexes = side.their_hexes
    child.my_waits = side.their_waits
    child.theirs = side.mine
    child.their_hexes = side.my_hexes
    child.their_waits = side.my_waits
    child.my_flock = side.their_flock
    child.their_flock = side.my_flock
    child.ply = (side.ply + 1) % PLIES
    child.is_all_node = not side.is_all_node
    child.favoured = -side.favoured
    child.pooled = side.pooled
    for slot in range(MAX_POOLS):
        child.pools[slot] = side.pools[slot]
    if not sheep:
        child.their_waits -= 0 < side.my_waits < ENDLESS_WAITS
        return 0
    assert has(side.free, destination)
    if has(side.pooled, origin):
        pools.extend(side, child, origin, destination)
    else:
        left = side.sheep[origin] - sheep
        assert left > 0 and has(side.mine, origin)
        child.sheep[origin] = left
        child.sheep[destination] = sheep
        child.theirs = (side.mine ^ (bit(origin) if left == 1 else NONE)) | (bit(destination) if sheep > 1 else NONE)
    child.free = side.free ^ bit(destination)
    child.their_hexes = side.my_hexes | bit(destination)
    child.their_flock = 0 if board.around[destination] & side.my_hexes else side.my_flock
    return HEX_SCORE


@inline
def key_of(side: Record) -> Key:
    """Of all that the hexes still to be taken depend on."""
    waits = side.my_waits * (ENDLESS_WAITS + 1) + side.their_waits
    key = transposition.first_key(3 * waits + side.favoured - pools.OTHER)
    for leader in each(side.pooled & (side.mine | side.theirs)):
        key = transposition.absorb(key, pools.pool_of(side, leader))
    key = transposition.absorb(transposition.absorb(transposition.absorb(key, side.free), side.mine), side.theirs)
    return transposition.absorb_stacks(key, side, side.mine | side.theirs)


@inline
def undisturbed(land: Record, stacks: Bits, hexes: Bits) -> Bits:
    """The stacks that nothing on these hexes can affect, not even through another of the stacks."""
    before = NONE
    while stacks != before and stacks:
        before = stacks
        for stack in each(stacks):
            if land.room[stack] & hexes:
                stacks ^= bit(stack)
                hexes |= land.room[stack]
    return stacks


@inline
def first_part(land: Record, stacks: Bits) -> Bits:
    """The lowest of the stacks, and all that share land with it or with each other from there."""
    return stacks ^ undisturbed(land, stacks, reach(land, lowest_bit(stacks)))


@routine
def _known_yield(board: Record, side: Record, land: Record, alone: Bits, flocks_count: bool) -> tuple[Bits, Bits, int]:
    """Those of one player's undisturbed stacks whose most moves are known, their room, and those moves.

    While flocks count, only stacks that fill their room: otherwise it matters which hexes they take.
    """
    stacks = NONE
    hexes = NONE
    total = 0
    while alone:
        part = first_part(land, alone)
        alone ^= part
        room = reach(land, part)
        most = most_moves(side, land, part)
        if flocks_count and most < popcount(room):
            continue
        if part == lowest_bit(part) or sure_moves(board, side, land, part, NONE)[0] == most:
            stacks |= part
            hexes |= room
            total += most
    return stacks, hexes, total


@inline
def simplify(board: Record, side: Record, land: Record, job: Record, flocks_count: bool) -> int:
    """Find the regions, and turn land that only one player can reach into waiting moves and score, which it returns."""
    if side.pooled:
        pools.open_up(side)
    divide(board, side, land)
    if side.pooled:
        pools.close_up(side, land)
    gained = 0
    if (job.prunings & SET_ASIDE) and (land.count > 1 or not (side.mine and side.theirs)):
        mine = undisturbed(land, side.mine, reach(land, side.theirs))
        theirs = undisturbed(land, side.theirs, reach(land, side.mine))
        if mine:
            stacks, hexes, moves = _known_yield(board, side, land, mine, flocks_count)
            side.mine = side.mine ^ stacks
            side.free = side.free ^ hexes
            side.my_hexes = side.my_hexes | hexes
            side.my_waits = min(side.my_waits + moves, ENDLESS_WAITS)
            side.my_flock = 0 if hexes else side.my_flock
            gained += moves
        if theirs:
            stacks, hexes, moves = _known_yield(board, side, land, theirs, flocks_count)
            side.theirs = side.theirs ^ stacks
            side.free = side.free ^ hexes
            side.their_hexes = side.their_hexes | hexes
            side.their_waits = min(side.their_waits + moves, ENDLESS_WAITS)
            side.their_flock = 0 if hexes else side.their_flock
            gained -= moves
    if not (side.mine and side.theirs):  # nobody is left to wait for
        side.my_waits = 0
        side.their_waits = 0
    return HEX_SCORE * gained
