"""The solver's entry points: the top ply, which must name a real move."""

import numpy as np

from sheepsearch_kernels.contract import OVER
from sheepsearch_kernels.lowlevel.bits import as_int, popcount
from sheepsearch_kernels.lowlevel.jit import Array, Record, inline, kernel
from sheepsearch_kernels.lowlevel.memory import address, blank, scratch
from sheepsearch_kernels.search.counters import is_stopped
from sheepsearch_kernels.search.ordering import sort_by_weight

from ..network.policy import MAX_SLIDE_MOVES
from ..rules import moves
from ..rules.moves import HEX_SCORE
from ..rules.regions import LAND, SIDE, divide, look_from
from . import killers, ordering, paranoid, pools, two_player
from .transposition import BUCKET_WORDS, UNBOUNDED


@kernel
def attempt_two_player(
    board: Record, state: Record, job: Record, counters: Record, entries: Array, target: int
) -> None:
    """`try_target`, for Python."""
    try_target(board, state, job, counters, entries, target)


@inline
def try_target(board: Record, state: Record, job: Record, counters: Record, entries: Array, target: int) -> None:
    """Test the root player's score against a target, and put the answer in `job`."""
    assert len(entries) >= job.buckets * BUCKET_WORDS
    job.finished = moves.mover(board, state) == OVER
    if job.finished:
        job.score = paranoid.final_score(board, state, job.root_player)
        return

    # Step 1. Put the question as the mover's.
    sign = 1 if as_int(state.turn) == job.root_player else -1
    if sign < 0:
        target = 1 - target
    side = blank(SIDE)
    land = blank(LAND)
    look_from(state, as_int(state.turn), board, side)
    divide(board, side, land)
    lead = HEX_SCORE * (popcount(side.my_hexes) - popcount(side.their_hexes))

    # Step 2. Order the moves by the network and the killers.
    codes = scratch(np.uint32, MAX_SLIDE_MOVES)
    scores = scratch(np.float32, MAX_SLIDE_MOVES)
    ply = job.plies[side.ply]
    ordering.score_by_network(board, side, land, target - lead, ply, codes, scores)
    job.hopeful = side.is_all_node == (sign < 0)
    killers.favour(ply, codes, scores, state.count)
    sort_by_weight(codes, scores, state.count)

    # Step 3. Search them until one reaches the target.
    proof = two_player.Proof(board, job, counters, address(entries))
    best = -UNBOUNDED
    place = 0
    count = as_int(state.count)
    while place < count:
        two_player.expect(side, place)
        score, is_covered = two_player.search_splits(proof, side, as_int(codes[place]), target - lead)
        score += lead
        if is_stopped(counters):
            return
        if score > best:
            best = score
            job.move = codes[place]
        if best >= target:
            killers.remember(ply, job.move, counters.nodes)
            break
        if is_covered:
            count = pools.drop_other_splits(codes, scores, place, count)
        place += 1
    job.score = sign * best
    job.finished = True


@kernel
def attempt_paranoid(board: Record, state: Record, job: Record, counters: Record, entries: Array, target: int) -> None:
    """The same for three or four players."""
    job.score = paranoid.search(board, state, job, counters, address(entries), target, 0)
    job.finished = not is_stopped(counters)
