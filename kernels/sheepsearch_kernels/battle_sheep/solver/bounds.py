"""Two players' scores, and the bounds on them that need no search."""

from sheepsearch_kernels.lowlevel.bits import bit, each, lowest_bit, popcount
from sheepsearch_kernels.lowlevel.jit import Bits, Record, inline, routine

from ..rules.board import largest_flock
from ..rules.moves import HEX_SCORE
from ..rules.regions import most_moves, region_at, spare, sure_moves, within_range
from .job import CEILINGS, FLOCK_SPAN, SURE_MOVES


@inline
def hexes_in(score: int) -> int:
    return (score + HEX_SCORE // 2) // HEX_SCORE


@inline
def lead_of(hexes: int) -> int:
    """The target that this lead in hexes reaches and one less does not, whatever the flocks."""
    return HEX_SCORE * hexes - HEX_SCORE // 2


@inline
def flocks_decide(target: int) -> bool:
    """Whether some lead in hexes reaches the target or not according to the flocks."""
    return -FLOCK_SPAN < target - HEX_SCORE * hexes_in(target) <= FLOCK_SPAN


@inline
def slack_of(side: Record, land: Record, target: int) -> int:
    """The hexes to spare over the target, if no more sheep were stranded."""
    return most_moves(side, land, side.mine) - most_moves(side, land, side.theirs) - hexes_in(target)


@inline
def hex_bounds(board: Record, side: Record, land: Record, job: Record, target: int) -> tuple[int, int, int]:
    """A lower and an upper bound on the mover's score, and the slack. Only what could settle the target is counted."""
    room = popcount(side.free)
    level = hexes_in(target)
    my_most = room
    their_most = room
    my_least = 0
    their_least = 0
    if job.prunings & CEILINGS:
        my_most = most_moves(side, land, side.mine)
        their_most = most_moves(side, land, side.theirs)
    slack = my_most - their_most - level
    if (job.prunings & SURE_MOVES) and -their_most <= level <= my_most:
        if slack >= 0:
            my_least = sure_moves(board, side, land, side.mine, side.theirs)[2]
        else:
            their_least = sure_moves(board, side, land, side.theirs, side.mine)[1]
    lower = HEX_SCORE * (my_least - min(their_most, room - my_least)) - FLOCK_SPAN
    upper = HEX_SCORE * (min(my_most, room - their_least) - their_least) + FLOCK_SPAN
    return lower, upper, slack


@inline
def _flock_ceiling(board: Record, side: Record, land: Record, hexes: Bits, stacks: Bits, largest: int) -> int:
    """What the `largest` flock of `hexes` can grow to: all their hexes that could join, and their sheep among them."""
    room = within_range(board, side, land, stacks)
    ground = hexes | room
    while room:
        part = region_at(board, lowest_bit(room), ground)[0]
        sheep = 0
        for stack in each(stacks):
            sheep += spare(side, stack) if within_range(board, side, land, bit(stack)) & part else 0
        largest = max(largest, popcount(part & hexes) + min(sheep, popcount(part & room)))
        room &= ~part
    return largest


@routine
def flock_bound(board: Record, side: Record, land: Record, needed: int) -> tuple[bool, int]:
    """Whether it is settled that the final lead in flocks is or is not `needed`, and the bound that settles it."""
    mine = side.my_flock or largest_flock(board, side.my_hexes)
    theirs = side.their_flock or largest_flock(board, side.their_hexes)
    side.my_flock = mine
    side.their_flock = theirs
    if mine - theirs >= needed:
        least = mine - _flock_ceiling(board, side, land, side.their_hexes, side.theirs, theirs)
        return least >= needed, least
    most = _flock_ceiling(board, side, land, side.my_hexes, side.mine, mine) - theirs
    return most < needed, most
