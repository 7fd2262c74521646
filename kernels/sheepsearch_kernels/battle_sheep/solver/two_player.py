"""The solver for two players: a null-window negamax, with the prunings that docs/solver.md argues."""

import numpy as np

from sheepsearch_kernels.lowlevel.bits import NONE, as_int, bit, has
from sheepsearch_kernels.lowlevel.jit import Pointer, Record, inline, layout, routine
from sheepsearch_kernels.lowlevel.memory import blank, scratch
from sheepsearch_kernels.search.counters import is_stopped
from sheepsearch_kernels.search.ordering import bring_forward, put_first

from ..network.policy import MAX_SLIDE_MOVES, SCALE
from ..rules.moves import HEX_SCORE, decode
from . import census, killers, ordering, policy
from .analysis import UNSETTLED, Proof, analyse, key_in, score_of, store, uses_table
from .bounds import depth_of
from .forecast import forecast
from .job import LAST, POOLS, has_company, next_move, release
from .node import (
    ALL_SLOTS,
    ME,
    MOVER,
    NODE,
    OTHER,
    RIVAL,
    WAIT,
    access,
    follow,
    give_up_groups,
    holding,
    slot_at,
    spare_at,
)
from .transposition import NO_MOVE, UNBOUNDED

# Each of these costs more than it saves in a small search. So it starts from so many moves left.
_KILLER_CUTOFFS_FROM = 4
_CHILD_CUTOFFS_FROM = 7
_POLICY_FROM = 4
_POOLS_FROM = 6
_POOL_ORDER_FROM = 7
_NETWORK_FROM = 14
_SHARED_FROM = 15

_KILLERS_TO_PROBE = 2
_CHILDREN_TO_PROBE = 3
_TRIES_AGAINST_POOLS = 3  # moves. Without a limit, the pools that prove nothing cost more than the others save.
_MOST_PROBES = 8

# The children that were probed and left unsettled, so that none is analysed twice. One more is for any other child.
CHILDREN = layout(("nodes", NODE, _MOST_PROBES + 1), ("count", "i8"), ("moves", "i8", _MOST_PROBES))


@inline
def search(proof: Proof, node: Record, target: int) -> int:
    """Test whether the mover's score reaches `target`.

    A result at or above the target is a lower bound on the true score, and one below it is an upper bound. It means
    nothing once the search has been stopped. Where a player is favoured, a result that is good for them is a guess.
    """
    score = analyse(proof, node, target)
    return expand(proof, node) if score == UNSETTLED else score


@routine
def expand(proof: Proof, node: Record) -> int:
    """Search the moves of a node that `analyse` has left unsettled."""
    assert node.lower < node.target <= node.upper
    _, job, counters, _ = proof
    nodes_before = counters.nodes
    census.count_expansion(job, node)
    best, move, ending = _try_moves(proof, node)
    census.count(job, node, ending)
    if best >= node.target:
        assert best <= node.upper or node.favoured, "only a guess can contradict a bound"
        node.lower = min(best, node.upper)
        killers.remember(job.plies[node.ply], move)
    else:
        assert best >= node.lower or node.favoured, "only a guess can contradict a bound"
        node.upper = max(best, node.lower)
    if not is_stopped(counters):
        census.begin(job, node, census.TABLE)
        census.offer(job, node, counters.nodes - nodes_before)
        if uses_table(job, node):
            store(proof, node, move, counters.nodes - nodes_before)
    return score_of(node)


@inline
def _analyse_move(proof: Proof, node: Record, child: Record, move: int, is_pooled: bool) -> int:
    """Negamax: a move reaches the target if the other player then fails to reach its opposite."""
    census.begin(proof.job, node, census.REGIONS)
    gain = follow(proof.board, node, child, move, is_pooled)
    score = analyse(proof, child, gain + 1 - node.target)
    census.begin(proof.job, node, census.MOVES)
    return score if score == UNSETTLED else gain - score


@inline
def _expand_move(proof: Proof, node: Record, child: Record, move: int) -> int:
    score = (0 if move == WAIT else HEX_SCORE) - expand(proof, child)
    census.begin(proof.job, node, census.MOVES)
    return score


@inline
def _place_of(children: Record, move: int) -> int:
    """Of the child after this move, or else the first that is unused."""
    place = 0
    while place < children.count and children.moves[np.uint64(place)] != move:
        place += 1
    return place


@inline
def _probe(proof: Proof, node: Record, children: Record, move: int) -> int:
    """The move's score if no search is needed for it."""
    place = np.uint64(_place_of(children, move))
    if place < children.count:
        return UNSETTLED
    score = _analyse_move(proof, node, children.nodes[place], move, node.favoured == MOVER)
    if score == UNSETTLED:
        children.moves[place] = move
        children.count += 1
    return score


@inline
def search_splits(proof: Proof, node: Record, children: Record, move: int, not_pooled: Pointer) -> tuple[int, bool]:
    """Search a move, and say whether the result also holds for the other splits of its slide.

    For each slot, `not_pooled` has the ends of the slides whose pools have been tried.
    """
    job = proof.job
    if node.is_all_node and not node.favoured and (job.prunings & POOLS) and move != WAIT:
        origin, destination, _ = decode(move)
        slot = slot_at(node, ME, origin)
        is_worth_it = spare_at(node, ME, slot) > 1 - job.knobs[3] and depth_of(node) >= _POOLS_FROM + job.knobs[4]
        if is_worth_it and not has(not_pooled[slot], destination):
            not_pooled[slot] |= bit(destination)
            useful = census.useful_nodes(job, proof.counters)
            child = children.nodes[np.uint64(children.count)]
            score = _analyse_move(proof, node, child, move, True)
            if score == UNSETTLED:
                if (
                    job.knobs[5]
                    and depth_of(node) >= job.knobs[5]
                    and forecast(proof.board, child)[0] < job.knobs[6] / 10
                ):
                    score = node.target
                else:
                    score = _expand_move(proof, node, child, move)
            if score < node.target:
                return score, True
            census.waste(job, census.useful_nodes(job, proof.counters) - useful)
    place = _place_of(children, move)
    child = children.nodes[np.uint64(place)]
    score = UNSETTLED if place < children.count else _analyse_move(proof, node, child, move, node.favoured == MOVER)
    return _expand_move(proof, node, child, move) if score == UNSETTLED else score, False


@inline
def _try_moves(proof: Proof, node: Record) -> tuple[int, int, int]:
    """The bound, the move that reaches the target if one does, and how the search ended."""
    board, job, counters, _ = proof
    knobs = job.knobs
    target = node.target
    depth = depth_of(node)
    ply = job.plies[np.uint64(node.ply)]
    useful = census.useful_nodes(job, counters)
    children = blank(CHILDREN)
    children.count = 0
    if node.favoured:  # pools are tried in the hope that all their moves fail
        node.is_all_node = node.favoured == MOVER

    # Step 1. Before any move is listed, probe the killers for a cutoff by their bounds or the table.
    if depth >= _KILLER_CUTOFFS_FROM + knobs[7] and (not node.is_all_node or (knobs[8] and node.favoured)):
        for place in range(_KILLERS_TO_PROBE + knobs[9]):
            move = as_int(ply.killers[place])
            if killers.is_slide(board, node, move):
                score = _probe(proof, node, children, move)
                if score >= target:
                    census.waste(job, census.useful_nodes(job, counters) - useful - 1)
                    return score, move, census.BY_PROBE

    # Step 2. List the moves, by the quick policy where their order matters.
    census.begin(job, node, census.POLICY)
    moves = scratch(np.uint32, MAX_SLIDE_MOVES)
    scores = scratch(np.float32, MAX_SLIDE_MOVES)
    hope = 0.0
    tries = _TRIES_AGAINST_POOLS + knobs[10]
    if depth >= (_POOL_ORDER_FROM + knobs[11] if node.favoured == MOVER else _POLICY_FROM + knobs[12]):
        count, logit = policy.score_moves(board, node, moves, scores)
        hope = logit / SCALE
        if not node.favoured and knobs[13]:
            node.is_all_node = hope < (knobs[13] - 100) / 10
        if knobs[14] and node.favoured == OTHER and hope < (knobs[14] - 100) / 10:
            return target - 1, node.hint, census.GAVE_UP
        if knobs[15]:
            tries = (
                1 + (hope > (knobs[15] - 100) / 10) + (hope > (knobs[15] - 85) / 10) + (hope > (knobs[15] - 70) / 10)
            )
    else:
        count = policy.list_moves(board, node, moves, scores)
    census.begin(job, node, census.MOVES)

    # Step 3. Probe the likeliest (enhanced transposition cutoffs). If the proof will be large, ask the network.
    if depth >= _NETWORK_FROM + knobs[16] and count > 1 and node.favoured != MOVER:
        census.begin(job, node, census.NETWORK)
        logit, cost, _ = forecast(board, node)
        if not node.favoured:
            node.is_all_node = logit < knobs[17] / 10
        elif knobs[18] and logit < (knobs[18] - 100) / 10:
            return target - 1, node.hint, census.GAVE_UP
        if not node.is_all_node:
            width = as_int(np.exp(cost / 2) * (0.2 + knobs[19] / 100))
            if width >= 2:
                ordering.look_ahead(proof, node, moves, scores, count, width)
        census.begin(job, node, census.MOVES)
    elif depth >= _CHILD_CUTOFFS_FROM + knobs[20] and not node.is_all_node:
        for place in range(min(count, _CHILDREN_TO_PROBE + knobs[21])):
            bring_forward(moves, scores, place, count)
            move = as_int(moves[place])
            score = _probe(proof, node, children, move)
            if score >= target:
                census.waste(job, census.useful_nodes(job, counters) - useful - 1)
                return score, move, census.BY_PROBE
            if score != UNSETTLED:
                scores[place] = LAST

    # Step 4. Favour the killers and the table's move.
    killers.favour(ply, moves, scores, count, knobs[22])
    if node.hint != NO_MOVE:
        put_first(moves, scores, count, node.hint)
    if holding(node, ME).waits or count == 0:
        moves[count] = WAIT
        scores[count] = LAST
        count += 1

    # Step 5. Search them until one reaches the target.
    is_shared = has_company(job) and depth >= _SHARED_FROM
    key = key_in(node.full_key)
    not_pooled = scratch(np.uint64, 8)
    for slot in range(8):
        not_pooled[slot] = NONE
    best = -UNBOUNDED
    place = 0
    while place < count:
        if node.favoured == OTHER and place == tries:
            return target - 1, node.hint, census.GAVE_UP
        if place and not node.favoured:
            node.is_all_node = True
        spent = census.useful_nodes(job, counters) - useful
        move = next_move(job, is_shared, node.is_all_node, key, moves, scores, place, count)
        score, is_covered = search_splits(proof, node, children, move, not_pooled)
        best = max(best, score)
        release(job, is_shared, key, move)
        if best >= target or is_stopped(counters):
            census.waste(job, spent)
            return best, move, census.BY_LATER if place else census.BY_FIRST
        if is_covered:
            count = ordering.drop_other_splits(moves, scores, place, count)
        place += 1

    # Step 6. With some splits a player is blocked, and need not move. So a favoured player may stop for good.
    if node.favoured == MOVER and access(node, ME).alive and access(node, RIVAL).alive:
        child = children.nodes[np.uint64(children.count)]
        follow(board, node, child, WAIT, True)
        give_up_groups(board, child, RIVAL, ALL_SLOTS)
        best = max(best, -search(proof, child, 1 - target))
    return best, node.hint, census.BY_ALL
