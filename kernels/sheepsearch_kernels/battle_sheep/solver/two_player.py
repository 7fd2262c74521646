"""The solver for two players: a null-window negamax, with the prunings that docs/solver.md argues."""

import numpy as np

from sheepsearch_kernels.lowlevel.bits import as_int, bit, has, popcount
from sheepsearch_kernels.lowlevel.jit import inline, routine
from sheepsearch_kernels.lowlevel.memory import blank, scratch
from sheepsearch_kernels.lowlevel.records import Bits, Float32, Pointer, Uint32
from sheepsearch_kernels.search.counters import is_stopped
from sheepsearch_kernels.search.ordering import bring_forward, put_first

from ..network.policy import MAX_SLIDE_MOVES, SCALE
from ..rules.moves import HEX_SCORE, decode
from . import census, killers, ordering, parts, policy, sharing
from .analysis import (
    UNSETTLED,
    Proof,
    analyse,
    check_node,
    has_guess,
    key_in,
    look_again,
    score_of,
    store,
    store_guess,
    uses_table,
)
from .bounds import depth_of, hexes_in, lead_of, slack_of
from .children import MOST_PROBES, Children, analyse_move, child_at, clear, place_of, probe
from .job import FLOCK_SPAN, LAST, NARROW_PASS, PARTS, POOLS, Job
from .node import (
    ALL_SLOTS,
    ENDLESS_WAITS,
    ME,
    MOVER,
    NOBODY,
    OTHER,
    RIVAL,
    WAIT,
    Node,
    access,
    follow,
    give_up_groups,
    holding,
    slot_at,
)
from .transposition import NO_MOVE, UNBOUNDED

# Each of these costs more than it saves in a small search. So it starts from so many moves left.
_POLICY_FROM = 4
_KILLER_PROBES_FROM = 4
_POOLS_FROM = 6
_POLICY_FOR_POOLS_FROM = 7
_CHILD_PROBES_FROM = 7
_PARTS_FROM = 8
_NARROWED_FROM = 10
_SHARED_FROM = 14
NETWORK_FROM = 19

_KILLERS_TO_PROBE = 2
_CHILDREN_TO_PROBE = MOST_PROBES - _KILLERS_TO_PROBE
# Pools that prove nothing must fail cheaply, and so must a narrow pass. So there, one move is tried for each of these
# that the quick policy's logit of success is above.
_HOPES = (-1.5 * SCALE, -0.5 * SCALE, 1.0 * SCALE, 2.5 * SCALE)
_NARROW_PASS_TRIES = 6  # in the position where the pass starts
_PLAIN_HOPE = 2 * SCALE  # where the policy is not asked

Result = tuple[int, int, int]  # a bound, the move that reaches the target if one does, and how the search ended


@inline
def search(proof: Proof, node: Node, target: int) -> int:
    """Test whether the mover's score reaches `target`.

    A result at or above the target is a lower bound on the true score, and one below it is an upper bound. It means
    nothing once the search has been stopped. It is a guess if it is good for a favoured player, or bad for a narrowed
    one.
    """
    score = analyse(proof, node, target)
    return expand(proof, node) if score == UNSETTLED else score


@routine
def expand(proof: Proof, node: Node) -> int:
    """Go on with a node that `analyse` has left unsettled."""
    assert node.lower < node.target <= node.upper
    _, job, counters, _ = proof
    nodes_before = counters.nodes
    useful = census.useful_nodes(job, counters)
    census.count_expansion(job, node)
    if node.favoured:  # pools are tried in the hope that all their moves fail
        node.is_all_node = node.favoured == MOVER

    if depth_of(node) < _NARROWED_FROM:
        node.narrowed = NOBODY
    if node.narrowed and uses_table(job, node) and has_guess(proof, node):
        census.count(job, node, census.BY_TABLE)
        return _guessed_score(node)
    node.is_all_node &= node.narrowed != MOVER

    is_shared = sharing.can_enter(job) and depth_of(node) >= _SHARED_FROM
    if is_shared:
        sharing.enter(job, counters, key_in(node.full_key), node.target)

    # Step 1. If the board has fallen into parts, try the sum of their values.
    best, move, ending = UNBOUNDED, node.hint, census.BY_PARTS
    if node.is_all_node and node.count > 1 and depth_of(node) >= _PARTS_FROM and (job.prunings & PARTS):
        best = _bound_by_parts(proof, node)

    # Step 2. Try the moves.
    if best >= node.target:
        census.waste(job, census.useful_nodes(job, counters) - useful)
        best, move, ending = try_moves(proof, node)

    # Step 3. Keep what was found.
    census.count(job, node, ending)
    is_guess = node.narrowed == (OTHER if best >= node.target else MOVER)
    if is_guess and uses_table(job, node) and not is_stopped(counters):
        store_guess(proof, node, counters.nodes - nodes_before)
    if not (is_guess or is_stopped(counters)):
        _tighten(proof, node, best)
    if not (is_guess or is_stopped(counters)):
        _keep(proof, node, move, ending, counters.nodes - nodes_before)
    if is_shared and sharing.leave(job, counters):
        return score_of(node) if look_again(proof, node) else expand(proof, node)
    return _guessed_score(node) if is_guess else score_of(node)


@inline
def _guessed_score(node: Node) -> int:
    """As if the narrowed player had been proven to fail. The node must not be stored after this."""
    if node.narrowed == MOVER:
        node.upper = node.target - 1
    else:
        node.lower = node.target
    return score_of(node)


@inline
def _tighten(proof: Proof, node: Node, best: int) -> None:
    """A guess gives way to the bound that it crosses. In a real position, such a crossing stops the job."""
    if best >= node.target:
        node.lower = min(best, node.upper) if node.favoured else best
    else:
        node.upper = max(best, node.lower) if node.favoured else best
    check_node(proof, node)


@inline
def _keep(proof: Proof, node: Node, move: int, ending: int, nodes: int) -> None:
    job = proof.job
    if node.lower >= node.target:
        killers.remember(job.plies[np.uint64(node.ply)], move)
    census.begin(job, node, census.TABLE)
    if ending != census.GAVE_UP or nodes > _KILLERS_TO_PROBE:  # training must not learn from the policy's own word
        census.offer(job, node, nodes)
    if uses_table(job, node):
        store(proof, node, move, nodes)


@inline
def try_moves(proof: Proof, node: Node) -> Result:
    board, job, counters, _ = proof
    depth = depth_of(node)
    ply = job.plies[np.uint64(node.ply)]
    useful = census.useful_nodes(job, counters)
    children = blank(Children)
    clear(children)

    # Step 2a. Before any move is listed, probe the killers for a cutoff by their bounds or the table.
    if depth >= _KILLER_PROBES_FROM and not node.is_all_node:
        for place in range(_KILLERS_TO_PROBE):
            move = as_int(ply.killers[place])
            score = probe(proof, node, children, move) if killers.is_slide(board, node, move) else UNSETTLED
            if score >= node.target:
                census.waste(job, census.useful_nodes(job, counters) - useful - 1)
                return score, move, census.BY_PROBE

    # Step 2b. List the moves, by the quick policy where their order matters.
    census.begin(job, node, census.POLICY)
    moves = scratch(np.uint32, MAX_SLIDE_MOVES)
    scores = scratch(np.float32, MAX_SLIDE_MOVES)
    if depth >= (_POLICY_FOR_POOLS_FROM if node.favoured == MOVER else _POLICY_FROM) and access(node, ME).alive:
        count, hope = policy.score_moves(board, node, moves, scores)
    else:
        count, hope = policy.list_moves(board, node, moves, scores), _PLAIN_HOPE
    census.begin(job, node, census.MOVES)
    tries = _tries_for(hope) if node.favoured == OTHER or node.narrowed == MOVER else MAX_SLIDE_MOVES
    if tries == 0:
        return node.target - 1, node.hint, census.GAVE_UP

    # Step 2c. If the proof will be large, ask the network. If not, probe the likeliest moves for a cutoff.
    if depth >= NETWORK_FROM and count > 1 and node.favoured != MOVER:
        ordering.consult_network(proof, node, moves, scores, count)
    elif depth >= _CHILD_PROBES_FROM and not node.is_all_node:
        for place in range(min(count, _CHILDREN_TO_PROBE)):
            bring_forward(moves, scores, place, count)
            move = as_int(moves[place])
            score = probe(proof, node, children, move)
            if score >= node.target:
                census.waste(job, census.useful_nodes(job, counters) - useful - 1)
                return score, move, census.BY_PROBE
            if score != UNSETTLED:
                scores[place] = LAST

    # Step 2d. Favour the killers and the table's move.
    killers.favour(ply, moves, scores, count)
    if node.hint != NO_MOVE:
        put_first(moves, scores, count, node.hint)
    if holding(node, ME).waits or count == 0:
        moves[count] = WAIT
        scores[count] = LAST
        count += 1

    # Step 2e. Search them.
    best, move, ending = search_moves(proof, node, children, moves, scores, count, tries)
    if ending != census.BY_ALL:
        return best, node.hint if ending == census.GAVE_UP else move, ending

    # Step 2f. With some splits a player is blocked, and need not move. So a favoured player may stop for good.
    if node.favoured == MOVER and access(node, ME).alive and access(node, RIVAL).alive:
        child = child_at(children, children.count)
        follow(board, node, child, WAIT, True)
        give_up_groups(board, child, RIVAL, ALL_SLOTS)
        best = max(best, -search(proof, child, 1 - node.target))
    return best, node.hint, ending


@inline
def _tries_for(hope: int) -> int:
    tries = 0
    for least in _HOPES:
        tries += hope > least
    return tries


@inline
def search_moves(
    proof: Proof,
    node: Node,
    children: Children,
    moves: Pointer[Uint32],
    scores: Pointer[Float32],
    count: int,
    tries: int,
) -> Result:
    """Until one reaches the target. If none does, the move is the one with the highest bound.

    To refute a wrong move costs as much as to prove a right one. So a mover who is expected to succeed first gets a
    narrow pass, in which they try only their likeliest moves, here and below, and a failure is not proven.
    """
    is_hopeful = not (node.favoured or node.narrowed or node.is_all_node)
    if is_hopeful and depth_of(node) >= NETWORK_FROM and (proof.job.prunings & NARROW_PASS):
        node.narrowed = MOVER
        best, move, ending = _search_in_turn(proof, node, children, moves, scores, count, _NARROW_PASS_TRIES)
        node.narrowed = NOBODY
        if best >= node.target or is_stopped(proof.counters):
            return best, move, ending
        clear(children)  # their bounds are guesses now
    return _search_in_turn(proof, node, children, moves, scores, count, tries)


@inline
def _search_in_turn(
    proof: Proof,
    node: Node,
    children: Children,
    moves: Pointer[Uint32],
    scores: Pointer[Float32],
    count: int,
    tries: int,
) -> Result:
    _, job, counters, _ = proof
    is_shared = sharing.has_company(job) and depth_of(node) >= _SHARED_FROM
    key = key_in(node.full_key)
    useful = census.useful_nodes(job, counters)
    best, best_move = -UNBOUNDED, NO_MOVE
    place = 0
    while place < count:
        if place == tries:
            return node.target - 1, NO_MOVE, census.GAVE_UP
        node.is_all_node |= place > 0 and not node.favoured and node.narrowed != MOVER
        spent = census.useful_nodes(job, counters) - useful
        may_part = node.is_all_node and place > 0  # the first move is the likeliest to prove the guess wrong
        move = sharing.next_move(job, is_shared, may_part, key, moves, scores, place, count)
        score = UNBOUNDED
        if _should_pool(job, node, children, move):
            score = search_pool(proof, node, children, move)
        if score < node.target:
            count = ordering.drop_other_splits(moves, scores, place, count)
        else:
            score = _search_move(proof, node, children, move)
        sharing.release(job, is_shared, key, move)
        if score >= node.target or is_stopped(counters):
            census.waste(job, spent)
            return score, move, census.BY_LATER if place else census.BY_FIRST
        if score > best:
            best, best_move = score, move
        place += 1
    return best, best_move, census.BY_ALL


@inline
def _search_move(proof: Proof, node: Node, children: Children, move: int) -> int:
    place = place_of(children, move)
    child = child_at(children, place)
    score = UNSETTLED if place < children.count else analyse_move(proof, node, child, move, node.favoured == MOVER)
    if score == UNSETTLED:
        child.narrowed = -node.narrowed
        score = (0 if move == WAIT else HEX_SCORE) - expand(proof, child)
        census.begin(proof.job, node, census.MOVES)
    return score


@inline
def _should_pool(job: Job, node: Node, children: Children, move: int) -> bool:
    """A real position tries each slide's pool once, before its splits."""
    if node.favoured or not node.is_all_node or move == WAIT or not job.prunings & POOLS:
        return False
    origin, destination, _ = decode(move)
    return depth_of(node) >= _POOLS_FROM and not has(children.pooled[slot_at(node, ME, origin)], destination)


@inline
def search_pool(proof: Proof, node: Node, children: Children, move: int) -> int:
    """In a real position. A score below the target is an upper bound for every split. Any other means nothing."""
    origin, destination, _ = decode(move)
    children.pooled[slot_at(node, ME, origin)] |= bit(destination)
    useful = census.useful_nodes(proof.job, proof.counters)
    child = child_at(children, children.count)
    score = analyse_move(proof, node, child, move, True)
    if score == UNSETTLED:
        score = HEX_SCORE - expand(proof, child)
    if score >= node.target:
        census.waste(proof.job, census.useful_nodes(proof.job, proof.counters) - useful)
    return score


@routine
def _bound_by_parts(proof: Proof, node: Node) -> int:
    """An upper bound on the mover's score: the other player answers each move in the part where it was made."""
    # Step 1a. It is hardly worth a try unless the ceilings alone leave the mover short.
    needed = hexes_in(node.target)
    if slack_of(node) >= 0 or holding(node, ME).waits == ENDLESS_WAITS or holding(node, RIVAL).waits == ENDLESS_WAITS:
        return UNBOUNDED

    # Step 1b. Find the value of each part but the largest. Those are small, so the table soon has them.
    largest = parts.first_part(node, node.free)
    rest = node.free ^ largest
    if not rest:
        return UNBOUNDED
    lead = 0
    while rest:
        part = parts.first_part(node, rest)
        rest ^= part
        if popcount(part) > popcount(largest):
            part, largest = largest, part
        least, most = -popcount(part), popcount(part)
        guess = parts.likely_lead(node, part)
        while least < most and not is_stopped(proof.counters):
            guess = max(least + 1, min(most, guess))
            found = _test_part(proof, node, part, guess)
            least, most = (found, most) if found >= guess else (least, found)
        lead += most

    # Step 1c. Test whether the largest gives what is still needed.
    lead += _test_part(proof, node, largest, needed - lead)
    return HEX_SCORE * lead + FLOCK_SPAN if lead < needed else UNBOUNDED


@inline
def _test_part(proof: Proof, node: Node, part: Bits, lead: int) -> int:
    """A bound on the mover's lead in hexes in one part."""
    alone = blank(node)
    parts.isolate(proof.board, node, part, alone)
    return hexes_in(search(proof, alone, lead_of(lead)))
