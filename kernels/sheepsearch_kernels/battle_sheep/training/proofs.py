"""Samples from real proofs: nodes that a search met, and which of their moves have the smallest proofs."""

import math

import numpy as np

from sheepsearch_kernels.lowlevel.bits import NONE, as_int
from sheepsearch_kernels.lowlevel.jit import compact, inline, kernel
from sheepsearch_kernels.lowlevel.memory import address, assign, blank, field_address, record_at, scratch
from sheepsearch_kernels.lowlevel.random import random_fraction
from sheepsearch_kernels.lowlevel.records import Array, Bits, Pointer, Record, Uint8, shape
from sheepsearch_kernels.search.counters import Counters
from sheepsearch_kernels.search.ordering import sort_by_weight

from ..network.policy import MAX_SLIDE_MOVES, SCALE
from ..rules.board import Board
from ..rules.moves import HEX_SCORE
from ..solver import census, policy, two_player
from ..solver.analysis import UNSETTLED, Proof, analyse
from ..solver.bounds import aim_at
from ..solver.census import Census, Specimen
from ..solver.job import Job
from ..solver.node import MOVER, NOBODY, Node, follow, holding, survey
from ..solver.transposition import BUCKET_WORDS
from .samples import MOST_MOVES, TOP_TARGET

_LARGE = 1500  # nodes. A larger proof gets no policy target, because measuring all its moves would cost too much.
# The chance that one move of such a proof is searched anyway. The network must also see moves that a search skips.
_CURIOSITY = 0.5
_CANDIDATES = 4  # moves that are always measured in full
_CHEAP = 400  # nodes, within which the other moves are measured too
_PATIENCE = 3  # those are given up at this many times the nodes of the smallest proof so far
_LIMIT = 8  # a measurement may take so many times the nodes that the whole sample took
_LEAST_LIMIT = 200
_NOISE = 0.7 * SCALE  # on the order of the moves
_SHARPNESS = 2.5  # a move's share of the policy goes as its nodes to the power of minus this
_NODES_A_BUCKET = 16


class Lesson(Record):
    specimen: Specimen
    board: int  # an index
    policy_targets: Array[Uint8] = shape(MOST_MOVES)  # of the moves, in proportion; all 0 if they are not known


class Prover(Record):
    job: Job
    counters: Counters


@compact
def restore(board: Board, specimen: Specimen, node: Node) -> None:
    """Make the node that the census kept as this specimen."""
    for who in range(2):
        assign(holding(node, who), specimen.holdings[who])
    node.favoured = specimen.favoured
    node.narrowed = NOBODY
    node.ply = 0
    node.is_all_node = False
    survey(board, node, specimen.free)
    aim_at(node, specimen.target)


@inline
def _start_afresh(proof: Proof, limit: int, most_buckets: int) -> None:
    _, job, counters, table = proof
    job.buckets = min(1 + limit // _NODES_A_BUCKET, most_buckets)
    for word in range(BUCKET_WORDS * job.buckets):
        table[word] = NONE
    counters.nodes = 0
    counters.stop = 0
    counters.node_limit = limit


@compact
def _measure(proof: Proof, node: Node, move: int, limit: int, most_buckets: int) -> tuple[bool, int]:
    """Whether a move reaches the target, and the nodes that this takes from an empty table, up to the limit.

    The census keeps the position after it.
    """
    child = blank(node)
    _start_afresh(proof, limit, most_buckets)
    follow(proof.board, node, child, move, node.favoured == MOVER)
    score = analyse(proof, child, HEX_SCORE + 1 - node.target)
    if score == UNSETTLED:
        score = two_player.expand(proof, child)
        if proof.counters.nodes < limit:
            census.keep(record_at(Census, proof.job.census), child, proof.counters.nodes)
    return HEX_SCORE - score >= node.target, min(limit, proof.counters.nodes)


@compact
def _weigh_moves(proof: Proof, node: Node, size: float, most_buckets: int, promises: Pointer[float]) -> int:
    """Write each move's promise, which is minus the log of its proof's nodes. Returns the number of moves."""
    generator = field_address(proof.counters, "random")
    moves = scratch(np.uint32, MAX_SLIDE_MOVES)
    scores = scratch(np.float32, MAX_SLIDE_MOVES)
    indices = scratch(np.uint32, MAX_SLIDE_MOVES)
    count, _ = policy.score_moves(proof.board, node, moves, scores)
    for index in range(count):
        indices[index] = index
        promises[index] = -math.inf
        scores[index] -= _NOISE * math.log(-math.log(1e-9 + random_fraction(generator)))
    sort_by_weight(indices, scores, count)
    limit = _LEAST_LIMIT + as_int(_LIMIT * size)

    if size > _LARGE:
        if count and random_fraction(generator) < _CURIOSITY:
            other = indices[as_int(min(count, 2 * _CANDIDATES) * random_fraction(generator))]
            _measure(proof, node, as_int(moves[other]), limit, most_buckets)
        return 0
    least = limit
    spent = 0
    for place in range(count):
        in_full = place < _CANDIDATES
        if not in_full and spent > _CHEAP and least < limit:
            break
        allowed = limit if in_full else min(limit, _PATIENCE * least + 2)
        works, nodes = _measure(proof, node, as_int(moves[indices[place]]), allowed, most_buckets)
        spent += nodes
        if works and nodes < allowed:
            promises[indices[place]] = -math.log(nodes + 1.0)
            least = min(least, nodes)
    return count


@kernel
def teach(board: Board, lessons: Array[Lesson], prover: Prover, entries: Array[Bits]) -> None:
    """Fill in the policy targets of those lessons whose mover reached the target. The job must have a census."""
    node = blank(Node)
    promises = scratch(np.float64, MAX_SLIDE_MOVES)
    proof = Proof(board, prover.job, prover.counters, address(entries))
    for number in range(len(lessons)):
        lesson = lessons[number]
        if not lesson.specimen.is_reached:
            continue
        restore(board, lesson.specimen, node)
        count = _weigh_moves(proof, node, lesson.specimen.nodes, len(entries) // BUCKET_WORDS, promises)
        best = -math.inf
        for index in range(count):
            best = max(best, promises[index])
        for index in range(count if best > -math.inf else 0):
            lesson.policy_targets[index] = as_int(TOP_TARGET * math.exp(_SHARPNESS * (promises[index] - best)) + 0.5)
