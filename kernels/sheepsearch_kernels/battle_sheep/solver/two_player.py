"""The solver for two players.

Scores here count only the hexes still to be taken, plus the final lead in flocks. So positions that differ in who
holds the dead ground share a table entry, for as long as flocks decide nothing.
"""

from typing import NamedTuple

import numpy as np

from sheepsearch_kernels.lowlevel.bits import NONE, as_int, popcount
from sheepsearch_kernels.lowlevel.jit import Bits, Pointer, Record, inline, kernel
from sheepsearch_kernels.lowlevel.memory import assign, blank, prefetch, scratch
from sheepsearch_kernels.lowlevel.recursion import call_back, itself
from sheepsearch_kernels.search.counters import count_node, is_stopped

from ...search.ordering import bring_forward, put_first
from ..network.policy import MAX_SLIDE_MOVES
from ..rules.moves import HEX_SCORE
from ..rules.regions import LAND, most_moves, reach
from . import killers
from . import ordering as order
from . import transposition as table
from .bounds import flock_bound, flocks_decide, hex_bounds, hexes_in, lead_of
from .job import FLOCK_BOUNDS, FLOCK_SPAN, LAST, PARTS, TABLE, has_company, next_move, release
from .sides import ENDLESS_WAITS, WAIT, first_part, follow, key_of, simplify
from .transposition import NO_MOVE, UNBOUNDED, Key

# By the free hexes that are left. Smaller searches do not repay these costs.
_KILLERS_FROM, _GLANCE_FROM, _PARTS_FROM, _SHARED_FROM = 4, 7, 4, 15
_KILLERS_TO_GLANCE_AT, _MOVES_TO_GLANCE_AT = 2, 6
_PATIENCE = 2  # moves that fail before all are expected to
_UNSEEN = -2 * UNBOUNDED


class _Proof(NamedTuple):
    """What every node of a proof has in common."""

    search: Pointer
    board: Record
    job: Record
    meter: Record
    hashed: Pointer


@kernel
def search(board: Record, side: Record, job: Record, meter: Record, hashed: Pointer, target: int) -> int:
    """A bound on the mover's score: a lower one if it reaches `target`, else an upper one. Spoils `side`.

    Meaningless once the meter has stopped, or when a glance has given up.
    """
    count_node(meter)
    land = blank(LAND)
    gained = simplify(board, side, land, job, flocks_decide(target))
    return gained + _bound(_Proof(itself(), board, job, meter, hashed), side, land, target - gained)


@inline
def _search(proof: _Proof, side: Record, target: int) -> int:
    return call_back(proof.search, (proof.board, side, proof.job, proof.meter, proof.hashed, as_int(target)))


@inline
def _try(proof: _Proof, side: Record, move: int, target: int) -> int:
    child = blank(side)
    gain = follow(proof.board, side, child, move)
    return gain - _search(proof, child, gain + 1 - target)


@inline
def _bound(proof: _Proof, side: Record, land: Record, target: int) -> int:
    """From the cheapest way to settle the target to the dearest."""
    job, level, hint = proof.job, hexes_in(target), NO_MOVE
    key = key_of(side)
    bucket = table.bucket_for(proof.hashed, job.buckets, key)
    prefetch(bucket)
    lower, upper, slack = hex_bounds(proof.board, side, land, job, target)
    if not lower < target <= upper:
        return lower if lower >= target else upper
    if job.prunings & TABLE:
        lower, upper, hint = table.narrow(bucket, key, lower, upper, hint)

    full_key = key
    if lower < target <= upper and flocks_decide(target):
        if job.prunings & FLOCK_BOUNDS or side.free == NONE:
            is_settled, flocks = flock_bound(proof.board, side, land, target - HEX_SCORE * level)
            if is_settled:
                return _by_hexes_alone(proof, side, target, HEX_SCORE * level + flocks)
        full_key = table.absorb(table.absorb(key, side.my_hexes), side.their_hexes)
        if job.prunings & TABLE:
            lower, upper, hint = table.narrow(bucket, full_key, lower, upper, hint)
    if not lower < target <= upper:
        return lower if lower >= target else upper
    if job.glancing:
        job.gave_up = True
        return 0

    started = proof.meter.nodes
    if job.prunings & PARTS and land.count > 1 and popcount(side.free) >= _PARTS_FROM and side.mine and side.theirs:
        lower, upper = _by_parts(proof, side, land, target, slack, lower, upper)
    if lower < target <= upper:
        best, hint = _by_moves(proof, side, land, target, slack, full_key, hint)
        lower, upper = (best, upper) if best >= target else (lower, best)

    score = lower if lower >= target else upper
    if job.prunings & TABLE and not is_stopped(proof.meter):
        if not (flocks_decide(target) and hexes_in(score) == level):  # the flocks had no say
            lower, upper = HEX_SCORE * hexes_in(lower) - FLOCK_SPAN, HEX_SCORE * hexes_in(upper) + FLOCK_SPAN
            full_key = key
        table.store(bucket, full_key, lower, upper, hint, proof.meter.nodes - started)
    return score


@inline
def _by_hexes_alone(proof: _Proof, side: Record, target: int, tie: int) -> int:
    """The flocks are settled: `tie` bounds the score at the lead in hexes where they count."""
    level = hexes_in(target)
    if tie >= target:
        score = _search(proof, side, lead_of(level))
        return max(score, tie) if hexes_in(score) >= level else score
    score = _search(proof, side, lead_of(level + 1))
    return min(score, tie) if hexes_in(score) <= level else score


@inline
def _holds_part(proof: _Proof, side: Record, stacks: Bits, for_mover: bool, moves_first: bool, lead: int) -> int:
    """A bound on one player's lead in hexes with just these stacks, when the other may pass at will."""
    part = blank(side)
    if for_mover == moves_first:
        assign(part, side)
    else:
        follow(proof.board, side, part, WAIT)
    part.mine, part.theirs = part.mine & stacks, part.theirs & stacks
    part.my_waits, part.their_waits = (0, ENDLESS_WAITS) if moves_first else (ENDLESS_WAITS, 0)
    if moves_first:
        return hexes_in(_search(proof, part, lead_of(lead)))
    return hexes_in(-_search(proof, part, 1 - lead_of(lead)))


@inline
def _by_parts(
    proof: _Proof, side: Record, land: Record, target: int, slack: int, lower: int, upper: int
) -> tuple[int, int]:
    """Where the board has fallen into parts, a player who answers each move in its own part gets the parts' sum.

    It is tried for the player who is ahead, with the exact value of the smallest part and one test of the rest.
    """
    for_mover, stacks = slack >= 0, side.mine | side.theirs
    waits = side.my_waits if for_mover else side.their_waits
    if waits == ENDLESS_WAITS or (slack == 0 and flocks_decide(target)):  # it would hardly ever succeed
        return lower, upper
    small, rest = stacks, stacks
    while rest:
        part = first_part(land, rest)
        small = part if popcount(reach(land, part)) < popcount(reach(land, small)) else small
        rest ^= part
    if small == stacks:
        return lower, upper

    most = popcount(reach(land, small))
    guess = most_moves(side, land, small & side.mine) - most_moves(side, land, small & side.theirs)
    least, guess = -most, guess if for_mover else -guess
    while least < most and not is_stopped(proof.meter):
        guess = max(least + 1, min(most, guess))
        found = _holds_part(proof, side, small, for_mover, False, guess)
        least, most = (found, most) if found >= guess else (least, found)

    needed = hexes_in(target) + flocks_decide(target) if for_mover else 1 - hexes_in(target)
    lead = least + _holds_part(proof, side, stacks ^ small, for_mover, for_mover, needed - least)
    if lead < needed:
        return lower, upper
    return (HEX_SCORE * lead - FLOCK_SPAN, upper) if for_mover else (lower, FLOCK_SPAN - HEX_SCORE * lead)


@inline
def _glance(proof: _Proof, side: Record, move: int, target: int) -> int:
    """A move's bound if it comes with no search, else _UNSEEN."""
    job = proof.job
    job.glancing, job.gave_up = True, False
    score = _try(proof, side, move, target)
    job.glancing = False
    return _UNSEEN if job.gave_up else score


@inline
def _by_moves(
    proof: _Proof, side: Record, land: Record, target: int, slack: int, key: Key, hint: int
) -> tuple[int, int]:
    """The bound, and the move that reaches the target if one does."""
    job, room, ply, started = proof.job, popcount(side.free), proof.job.plies[side.ply], proof.meter.nodes
    for place in range(_KILLERS_TO_GLANCE_AT if room >= _KILLERS_FROM and not side.doomed else 0):
        move = as_int(ply.killers[place])
        score = _glance(proof, side, move, target) if killers.is_slide(proof.board, side, move) else _UNSEEN
        if score >= target:
            killers.remember(ply, move, 0)
            return score, move

    moves, scores = scratch(np.uint32, MAX_SLIDE_MOVES), scratch(np.float32, MAX_SLIDE_MOVES)
    count = order.score_moves(proof.board, side, land, order.context_of(slack, target), moves, scores)
    for place in range(min(count, _MOVES_TO_GLANCE_AT) if room >= _GLANCE_FROM and not side.doomed else 0):
        bring_forward(moves, scores, place, count)
        move = as_int(moves[place])
        score = _glance(proof, side, move, target)
        if score >= target:
            killers.remember(ply, move, 0)
            return score, move
        scores[place] = scores[place] if score == _UNSEEN else LAST

    if count > 1 and side.theirs and order.is_large(side, ply):
        order.reconsider(proof.board, side, land, target, ply, moves, scores)
    killers.favour(ply, moves, scores, count)
    put_first(moves, scores, count if hint else 0, hint)
    if side.my_waits or not count:
        moves[count], scores[count] = WAIT, LAST
        count += 1

    shared, best = has_company(job) and room >= _SHARED_FROM, -UNBOUNDED
    for place in range(count):
        side.doomed |= place >= _PATIENCE
        move = next_move(job, shared, side.doomed, key, moves, scores, place, count)
        best = max(best, _try(proof, side, move, target))
        release(job, shared, key, move)
        if best >= target or is_stopped(proof.meter):
            killers.remember(ply, move, proof.meter.nodes - started)
            return best, move
    return best, hint
