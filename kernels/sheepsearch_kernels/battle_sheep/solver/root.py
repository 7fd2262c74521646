"""The solver's entry points: the top ply, which must name a real move."""

import numpy as np

from sheepsearch_kernels.contract import OVER
from sheepsearch_kernels.lowlevel.bits import NONE, as_int, popcount
from sheepsearch_kernels.lowlevel.jit import Array, Record, inline, kernel
from sheepsearch_kernels.lowlevel.memory import address, blank, scratch
from sheepsearch_kernels.search.counters import is_stopped
from sheepsearch_kernels.search.ordering import sort_by_weight

from ..network.policy import MAX_SLIDE_MOVES
from ..rules import moves
from ..rules.moves import HEX_SCORE
from . import killers, ordering, paranoid, policy, two_player
from .analysis import Proof
from .bounds import flocks_decide, most_moves
from .forecast import forecast
from .node import ALL_SLOTS, ME, NODE, RIVAL, SLOTS, access, holding, start_from
from .transposition import BUCKET_WORDS, UNBOUNDED


@kernel
def attempt_two_player(
    board: Record, state: Record, job: Record, counters: Record, entries: Array, target: int
) -> None:
    """`try_target`, for Python."""
    try_target(board, state, job, counters, entries, target)


@inline
def set_up(board: Record, state: Record, node: Record, target: int) -> int:
    """Make a node with all its real moves, for the mover's target. Returns the score of the mover's lead so far."""
    start_from(board, state, node)
    lead = HEX_SCORE * (popcount(holding(node, ME).hexes) - popcount(holding(node, RIVAL).hexes))
    node.target = target - lead
    node.flocks_count = flocks_decide(target)
    for who in range(2):
        access(node, who).most = most_moves(node, who, ALL_SLOTS)
    return lead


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
    proof = Proof(board, job, counters, address(entries))
    node = blank(NODE)
    lead = set_up(board, state, node, target)

    # Step 2. Order the moves by the network and the killers.
    codes = scratch(np.uint32, MAX_SLIDE_MOVES)
    scores = scratch(np.float32, MAX_SLIDE_MOVES)
    ply = job.plies[node.ply]
    count, _ = policy.score_moves(board, node, codes, scores)
    logit, cost, _ = forecast(board, node)
    node.is_all_node = logit < 0
    job.hopeful = node.is_all_node == (sign < 0)
    if not node.is_all_node and job.knobs[16] < 50:
        ordering.look_ahead(proof, node, codes, scores, count, as_int(np.exp(cost / 2) * 0.2))
    killers.favour(ply, codes, scores, count, job.knobs[22])
    sort_by_weight(codes, scores, count)

    # Step 3. Search them until one reaches the target.
    children = blank(two_player.CHILDREN)
    children.count = 0
    not_pooled = scratch(np.uint64, SLOTS)
    for slot in range(SLOTS):
        not_pooled[slot] = NONE
    best = -UNBOUNDED
    place = 0
    while place < count:
        node.is_all_node |= place > 0
        score, is_covered = two_player.search_splits(proof, node, children, as_int(codes[place]), not_pooled)
        score += lead
        if is_stopped(counters):
            return
        if score > best:
            best = score
            job.move = codes[place]
        if best >= target:
            killers.remember(ply, job.move)
            break
        if is_covered:
            count = ordering.drop_other_splits(codes, scores, place, count)
        place += 1
    job.score = sign * best
    job.finished = True


@kernel
def attempt_paranoid(board: Record, state: Record, job: Record, counters: Record, entries: Array, target: int) -> None:
    """The same for three or four players."""
    job.score = paranoid.search(board, state, job, counters, address(entries), target, 0)
    job.finished = not is_stopped(counters)
