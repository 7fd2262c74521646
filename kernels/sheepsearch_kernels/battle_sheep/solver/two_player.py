"""The solver for two players: a null-window negamax, with the prunings that docs/solver.md argues.

Scores here count only the hexes still to be taken, plus the final lead in flocks. So positions that differ in who
holds the dead ground share a table entry, for as long as flocks decide nothing.
"""

from typing import NamedTuple

import numpy as np

from sheepsearch_kernels.lowlevel.bits import NONE, as_int, bit, has, popcount
from sheepsearch_kernels.lowlevel.jit import Bits, Pointer, Record, inline, routine
from sheepsearch_kernels.lowlevel.memory import assign, blank, prefetch, scratch
from sheepsearch_kernels.search.counters import count_node, is_stopped
from sheepsearch_kernels.search.ordering import bring_forward, put_first

from ..network.policy import MAX_SLIDE_MOVES
from ..rules.moves import HEX_SCORE, decode
from ..rules.regions import LAND, most_moves, reach
from . import killers, ordering, pools, transposition
from .bounds import flock_bound, flocks_decide, hex_bounds, hexes_in, lead_of
from .job import FLOCK_BOUNDS, FLOCK_SPAN, LAST, PARTS, POOLS, TABLE, has_company, next_move, release
from .sides import ENDLESS_WAITS, WAIT, first_part, follow, key_of, simplify
from .transposition import NO_MOVE, UNBOUNDED, Key

# Each of these costs more than it saves in a small search. So it starts from so many free hexes.
_KILLER_CUTOFFS_FROM = 4
_CHILD_CUTOFFS_FROM = 7
_PARTS_FROM = 4
_POOLS_FROM = 6
_POOL_ORDER_FROM = 11
_SHARED_FROM = 15

_KILLERS_TO_PROBE = 2
_CHILDREN_TO_PROBE = 3
_TRIES_AGAINST_POOLS = 3  # moves. Without a limit, the pools that prove nothing cost more than the others save.
_UNSETTLED = -2 * UNBOUNDED  # what a probe gives where it would have to try moves


class Proof(NamedTuple):
    """What all the nodes of one thread's proof share."""

    board: Record
    job: Record
    counters: Record
    table: Pointer


@routine
def search(proof: Proof, side: Record, target: int, is_probe: bool) -> int:
    """Test whether the mover's score reaches `target`. It overwrites `side`.

    A result at or above the target is a lower bound on the true score, and one below it is an upper bound. It means
    nothing once the search has been stopped. A probe tries no moves, and gives _UNSETTLED if it would have to.

    Where pools favour a player, a result that is good for that player is only a guess.
    """
    assert (side.mine & side.theirs) == NONE
    assert (side.free & (side.my_hexes | side.their_hexes)) == NONE
    board, job, counters, table = proof
    count_node(counters)

    # Step 1. Find the regions, and count at once the land that only one player can reach.
    land = blank(LAND)
    gained = simplify(board, side, land, job, flocks_decide(target))
    target -= gained
    level = hexes_in(target)
    key = key_of(side)
    bucket = transposition.bucket_for(table, job.buckets, key)
    prefetch(bucket)

    # Step 2. Bound the hexes by each player's most moves and sure moves.
    lower, upper, slack = hex_bounds(board, side, land, job, target)
    assert lower <= upper
    if _is_settled(lower, upper, target):
        return gained + _settling_bound(lower, upper, target)

    # Step 3. Look in the transposition table.
    hint = NO_MOVE
    if job.prunings & TABLE:
        lower, upper, hint = transposition.narrow(bucket, key, lower, upper, hint)

    # Step 4. If level hexes would leave it to the flocks, bound those. Once they are settled, only hexes count.
    full_key = key
    if flocks_decide(target) and not _is_settled(lower, upper, target):
        if (job.prunings & FLOCK_BOUNDS) or side.free == NONE:
            are_flocks_settled, flocks = flock_bound(board, side, land, target - HEX_SCORE * level)
            if are_flocks_settled:
                score = _by_hexes_alone(proof, side, target, HEX_SCORE * level + flocks, is_probe)
                return score if score == _UNSETTLED else gained + score
        full_key = transposition.absorb(transposition.absorb(key, side.my_hexes), side.their_hexes)
        if job.prunings & TABLE:
            lower, upper, hint = transposition.narrow(bucket, full_key, lower, upper, hint)
    if _is_settled(lower, upper, target):
        return gained + _settling_bound(lower, upper, target)
    if is_probe:
        return _UNSETTLED

    # Step 5. If the board has fallen into parts, try the sum of their values.
    nodes_before = counters.nodes
    has_parts = land.count > 1 and side.mine != NONE and side.theirs != NONE
    if (job.prunings & PARTS) and has_parts and popcount(side.free) >= _PARTS_FROM:
        lower, upper = _by_parts(proof, side, land, target, slack, lower, upper)

    # Step 6. Try the moves.
    if not _is_settled(lower, upper, target):
        best, hint = _by_moves(proof, side, land, target, slack, full_key, hint)
        if best >= target:
            lower = best
        else:
            upper = best
    if lower > upper:
        assert side.favoured, "only a guess can contradict a bound"
        lower, upper = (upper, upper) if lower >= target else (lower, lower)

    # Step 7. Store the bounds. If the flocks had no say, their hexes hold whoever owns the dead ground. So they are
    # widened to any flocks, and stored under the key that leaves the owners out.
    score = _settling_bound(lower, upper, target)
    if (job.prunings & TABLE) and not is_stopped(counters):
        flocks_had_a_say = flocks_decide(target) and hexes_in(score) == level
        if not flocks_had_a_say:
            lower = HEX_SCORE * hexes_in(lower) - FLOCK_SPAN
            upper = HEX_SCORE * hexes_in(upper) + FLOCK_SPAN
            full_key = key
        transposition.store(bucket, full_key, lower, upper, hint, counters.nodes - nodes_before)
    return gained + score


@inline
def _is_settled(lower: int, upper: int, target: int) -> bool:
    return lower >= target or upper < target


@inline
def _settling_bound(lower: int, upper: int, target: int) -> int:
    return lower if lower >= target else upper


@inline
def _search_move(proof: Proof, side: Record, move: int, target: int, is_probe: bool) -> int:
    """Negamax: a move reaches the target if the other player then fails to reach its opposite."""
    child = blank(side)
    gain = follow(proof.board, side, child, move)
    score = search(proof, child, gain + 1 - target, is_probe)
    return score if score == _UNSETTLED else gain - score


@inline
def expect(side: Record, failures: int) -> None:
    """Guess again whether all moves will fail. Pools are tried in the hope that they do."""
    if side.favoured:
        side.is_all_node = side.favoured == pools.MOVER
    elif failures:
        side.is_all_node = True


@inline
def search_splits(proof: Proof, side: Record, move: int, target: int) -> tuple[int, bool]:
    """Search a move, and say whether the result also holds for the other splits of its slide."""
    origin, destination, sheep = decode(move)
    is_covered = sheep > 0 and has(side.pooled, origin)
    is_worth_a_pool = side.is_all_node and (side.favoured != pools.NOBODY or popcount(side.free) >= _POOLS_FROM)
    if (proof.job.prunings & POOLS) and is_worth_a_pool and not is_covered and pools.can_pool(side, move):
        pooled = blank(side)
        assign(pooled, side)
        pools.start(pooled, origin)
        score = _search_move(proof, pooled, move, target, False)
        if score < target or side.favoured:  # only a real position falls back on single splits
            return score, True
        side.not_pooled |= bit(destination)
    return _search_move(proof, side, move, target, False), is_covered


@inline
def _by_moves(
    proof: Proof, side: Record, land: Record, target: int, slack: int, key: Key, hint: int
) -> tuple[int, int]:
    """The bound, and the move that reaches the target if one does."""
    board, job, counters, _ = proof
    free_hexes = popcount(side.free)
    ply = job.plies[side.ply]
    nodes_before = counters.nodes

    # Step 6a. Before any move is listed, probe the killers for a cutoff by their bounds or the table.
    if free_hexes >= _KILLER_CUTOFFS_FROM and not side.is_all_node:
        for place in range(_KILLERS_TO_PROBE):
            move = as_int(ply.killers[place])
            if killers.is_slide(board, side, move):
                score = _search_move(proof, side, move, target, True)
                if score >= target:
                    killers.remember(ply, move, 0)
                    return score, move

    # Step 6b. List the moves by the quick policy, and probe the likeliest (enhanced transposition cutoffs).
    # The networks know no pools, so they are shown stacks.
    moves = scratch(np.uint32, MAX_SLIDE_MOVES)
    scores = scratch(np.float32, MAX_SLIDE_MOVES)
    shown = blank(side)
    assign(shown, side)
    if side.pooled:
        pools.spread_evenly(shown)
    if side.favoured == pools.MOVER and free_hexes < _POOL_ORDER_FROM:
        count = pools.list_moves(board, shown, moves, scores)
    else:
        count = ordering.score_moves(board, shown, land, ordering.context_of(slack, target), moves, scores)
    if free_hexes >= _CHILD_CUTOFFS_FROM and not side.is_all_node:
        for place in range(min(count, _CHILDREN_TO_PROBE)):
            bring_forward(moves, scores, place, count)
            move = as_int(moves[place])
            score = _search_move(proof, side, move, target, True)
            if score >= target:
                killers.remember(ply, move, 0)
                return score, move
            if score != _UNSETTLED:
                scores[place] = LAST

    # Step 6c. Order them: by the network if the proof will be large, then by the killers and the table's move.
    if count > 1 and side.theirs and ordering.is_large(side, ply):
        count = ordering.score_by_network(board, shown, land, target, ply, moves, scores)
        side.is_all_node = shown.is_all_node
    killers.favour(ply, moves, scores, count)
    if hint != NO_MOVE:
        put_first(moves, scores, count, hint)
    if side.my_waits or count == 0:
        moves[count] = WAIT
        scores[count] = LAST
        count += 1

    # Step 6d. Search them until one reaches the target.
    is_shared = has_company(job) and free_hexes >= _SHARED_FROM
    best = -UNBOUNDED
    place = 0
    side.not_pooled = NONE
    while place < count:
        if side.favoured == pools.OTHER and place == _TRIES_AGAINST_POOLS:
            return target - 1, hint
        expect(side, place)
        move = next_move(job, is_shared, side.is_all_node, key, moves, scores, place, count)
        score, is_covered = search_splits(proof, side, move, target)
        best = max(best, score)
        release(job, is_shared, key, move)
        if best >= target or is_stopped(counters):
            killers.remember(ply, move, counters.nodes - nodes_before)
            return best, move
        if is_covered:
            count = pools.drop_other_splits(moves, scores, place, count)
        place += 1

    # Step 6e. With some splits a player is blocked, and need not move. So a player with pools may stop for good.
    if side.favoured == pools.MOVER and side.mine and side.theirs:
        assign(shown, side)
        shown.mine = NONE
        best = max(best, _search_move(proof, shown, WAIT, target, False))
    return best, hint


@inline
def _by_hexes_alone(proof: Proof, side: Record, target: int, tie: int, is_probe: bool) -> int:
    """The flocks are settled: `tie` bounds the score at the lead in hexes where they count.

    If they favour the mover, that lead is enough. If not, it takes one hex more.
    """
    level = hexes_in(target)
    wins_tie = tie >= target
    score = search(proof, side, lead_of(level if wins_tie else level + 1), is_probe)
    if score == _UNSETTLED:
        return score
    if wins_tie:
        return max(score, tie) if hexes_in(score) >= level else score
    return min(score, tie) if hexes_in(score) <= level else score


@inline
def _by_parts(
    proof: Proof, side: Record, land: Record, target: int, slack: int, lower: int, upper: int
) -> tuple[int, int]:
    """Where the board has fallen into parts, a player who answers each move in its own part gets the parts' sum.

    It is tried for the player who is ahead. It returns the bounds, one of them tighter if that settles the target.
    """
    for_mover = slack >= 0
    waits = side.my_waits if for_mover else side.their_waits
    if waits == ENDLESS_WAITS or (slack == 0 and flocks_decide(target)):  # it would hardly ever succeed
        return lower, upper

    # Step 5a. Find the smallest part.
    stacks = side.mine | side.theirs
    small, rest = stacks, stacks
    while rest:
        part = first_part(land, rest)
        if popcount(reach(land, part)) < popcount(reach(land, small)):
            small = part
        rest ^= part
    if small == stacks:
        return lower, upper

    # Step 5b. Find its exact value, moving second there.
    most = popcount(reach(land, small))
    least = -most
    guess = most_moves(side, land, small & side.mine) - most_moves(side, land, small & side.theirs)
    if not for_mover:
        guess = -guess
    while least < most and not is_stopped(proof.counters):
        guess = max(least + 1, min(most, guess))
        found = _test_part(proof, side, small, for_mover, False, guess)
        if found >= guess:
            least = found
        else:
            most = found

    # Step 5c. Test whether the rest of the board gives what is still needed.
    needed = hexes_in(target) + flocks_decide(target) if for_mover else 1 - hexes_in(target)
    lead = least + _test_part(proof, side, stacks ^ small, for_mover, for_mover, needed - least)
    if lead < needed:
        return lower, upper
    if for_mover:
        return HEX_SCORE * lead - FLOCK_SPAN, upper
    return lower, FLOCK_SPAN - HEX_SCORE * lead


@inline
def _test_part(proof: Proof, side: Record, stacks: Bits, for_mover: bool, moves_first: bool, lead: int) -> int:
    """A bound on one player's lead in hexes with just these stacks, when the other may pass at will."""
    part = blank(side)
    if for_mover == moves_first:
        assign(part, side)
    else:
        follow(proof.board, side, part, WAIT)
    part.mine &= stacks
    part.theirs &= stacks
    part.my_waits = 0 if moves_first else ENDLESS_WAITS
    part.their_waits = ENDLESS_WAITS if moves_first else 0
    if moves_first:
        return hexes_in(search(proof, part, lead_of(lead), False))
    return hexes_in(-search(proof, part, 1 - lead_of(lead), False))
