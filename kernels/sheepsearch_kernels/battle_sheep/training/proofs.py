"""Samples from real proofs: which moves reach a target, and with how many nodes."""

import math

import numpy as np

from sheepsearch_kernels.lowlevel.bits import NONE, as_int, popcount
from sheepsearch_kernels.lowlevel.jit import Array, Record, compact, kernel, layout
from sheepsearch_kernels.lowlevel.memory import address, assign, blank, field_address, scratch
from sheepsearch_kernels.lowlevel.random import random_below, random_fraction
from sheepsearch_kernels.search.counters import COUNTERS
from sheepsearch_kernels.search.ordering import sort_by_weight

from ..network import policy
from ..network.forward import ACTIVATIONS
from ..network.policy import MAX_SLIDE_MOVES
from ..rules.moves import HEX_SCORE
from ..rules.regions import LAND, SIDE, look_from
from ..solver import ordering, two_player
from ..solver.bounds import flocks_decide, slack_of
from ..solver.job import ALL_PRUNINGS, JOB
from ..solver.sides import WAIT, follow, simplify
from ..solver.transposition import BUCKET_WORDS, NO_MOVE
from .samples import TOP_TARGET

_CANDIDATES = 4  # moves that are always measured in full
_CHEAP = 500  # nodes, within which the other moves are measured too
_PATIENCE = 3  # those are given up at this many times the nodes of the smallest proof so far
_NOISE = 0.7 * policy.SCALE  # on the order of the moves
_REPLIES = 4
_SHARPNESS = 3  # a move's policy_target goes as its nodes to the power of minus this
_NODES_A_BUCKET = 16

PROVER = layout(("job", JOB), ("counters", COUNTERS), ("samples", "i8"))


@compact
def _measure(board: Record, side: Record, target: int, limit: int, prover: Record, entries: Array) -> tuple[bool, int]:
    """Whether the mover reaches the target, and the nodes that this takes from an empty table, up to the limit."""
    job = prover.job
    counters = prover.counters
    spoiled = blank(side)
    job.prunings = ALL_PRUNINGS
    job.buckets = min(1 + limit // _NODES_A_BUCKET, len(entries) // BUCKET_WORDS)
    for word in range(BUCKET_WORDS * job.buckets):
        entries[word] = NONE
    counters.nodes = 0
    counters.stop = 0
    counters.node_limit = limit
    assign(spoiled, side)
    proof = two_player.Proof(board, job, counters, address(entries))
    score = two_player.search(proof, spoiled, target, False)
    return score >= target, min(limit, counters.nodes)


@compact
def _weigh_moves(
    board: Record, side: Record, land: Record, target: int, limit: int, prover: Record, entries: Array, samples: Array
) -> int:
    """Measure the likeliest moves one by one. Returns the one with the smallest proof, or NO_MOVE."""
    child = blank(SIDE)
    generator = field_address(prover.counters, "random")
    moves = scratch(np.uint32, MAX_SLIDE_MOVES)
    scores = scratch(np.float32, MAX_SLIDE_MOVES)
    indices = scratch(np.uint32, MAX_SLIDE_MOVES)
    policy_targets = scratch(np.float64, MAX_SLIDE_MOVES)
    context = ordering.context_of(slack_of(side, land, target), target)
    count = ordering.score_moves(board, side, land, context, moves, scores)
    for index in range(count):
        indices[index] = index
        policy_targets[index] = 0
        scores[index] -= _NOISE * math.log(-math.log(1e-9 + random_fraction(generator)))
    sort_by_weight(indices, scores, count)

    best = NO_MOVE
    least = limit
    spent = 0
    after = HEX_SCORE + 1 - target
    for place in range(count):
        index = as_int(indices[place])
        in_full = place < _CANDIDATES
        if not in_full and spent > _CHEAP:
            break
        follow(board, side, child, as_int(moves[index]))
        allowed = limit if in_full else min(limit, _PATIENCE * least + 2)
        fails, nodes = _measure(board, child, after, allowed, prover, entries)
        spent += nodes
        if nodes == limit:
            return NO_MOVE
        if nodes < allowed and not fails:
            policy_targets[index] = (nodes + 1.0) ** -_SHARPNESS
            best, least = (as_int(moves[index]), nodes) if nodes < least else (best, least)
    if best != NO_MOVE and count > 1:
        sample = samples[prover.samples]
        prover.samples += 1
        ordering.as_game(side, sample.state)
        sample.context = context
        for index in range(count):
            sample.policy_targets[index] = TOP_TARGET * policy_targets[index] * (least + 1.0) ** _SHARPNESS + 0.5
    return best


@compact
def _resist(board: Record, side: Record, target: int, prover: Record) -> int:
    """Play the hardest-looking of a few random moves, and return the next player's target."""
    land = blank(LAND)
    child = blank(SIDE)
    chosen = blank(SIDE)
    moves = scratch(np.uint32, MAX_SLIDE_MOVES)
    scores = scratch(np.float32, MAX_SLIDE_MOVES)
    target -= simplify(board, side, land, prover.job, flocks_decide(target))
    count = ordering.score_moves(board, side, land, 0, moves, scores)
    after = follow(board, side, chosen, as_int(WAIT)) + 1 - target
    least = math.inf
    for _ in range(_REPLIES if count else 0):
        after = HEX_SCORE + 1 - target
        follow(board, side, child, as_int(moves[random_below(field_address(prover.counters, "random"), count)]))
        ease = ordering.ease(board, child, after, blank(ACTIVATIONS))
        if ease < least:
            least = ease
            assign(chosen, child)
    assign(side, chosen)
    return after


@kernel
def walk(board: Record, state: Record, score: int, limit: int, prover: Record, entries: Array, samples: Array) -> None:
    """Go down one branch of the proof that the mover's final score does or does not reach this one."""
    side = blank(SIDE)
    child = blank(SIDE)
    land = blank(LAND)
    prover.job.prunings = ALL_PRUNINGS
    look_from(state, as_int(state.turn), board, side)
    target = score - HEX_SCORE * (popcount(side.my_hexes) - popcount(side.their_hexes))
    reaches, nodes = _measure(board, side, target, limit, prover, entries)
    if nodes == limit:
        return
    if not reaches:
        target = _resist(board, side, target, prover)
    while prover.samples < len(samples):
        target -= simplify(board, side, land, prover.job, flocks_decide(target))
        move = _weigh_moves(board, side, land, target, limit, prover, entries, samples)
        if move == NO_MOVE:
            return
        target = follow(board, side, child, move) + 1 - target
        assign(side, child)
        target = _resist(board, side, target, prover)
        if _measure(board, side, target, 2, prover, entries)[1] == 1:  # the bounds see it
            return
