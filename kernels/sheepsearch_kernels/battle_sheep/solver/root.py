"""The solver's entry points: the top ply, which must name a real move."""

import numpy as np

from sheepsearch_kernels.contract import OVER
from sheepsearch_kernels.lowlevel.bits import NONE, as_int, mix, popcount
from sheepsearch_kernels.lowlevel.jit import compact, inline, kernel
from sheepsearch_kernels.lowlevel.memory import address, blank, scratch
from sheepsearch_kernels.lowlevel.records import Array, Bits, Uint32
from sheepsearch_kernels.search.counters import Counters, is_stopped

from ..network.policy import MAX_SLIDE_MOVES
from ..rules import moves
from ..rules.board import Board
from ..rules.moves import HEX_SCORE
from . import children, killers, ordering, paranoid, policy, two_player
from .analysis import UNSETTLED, Proof
from .bounds import aim_at
from .forecast import Prediction, chance_of, forecast, nodes_of
from .job import ALL_PRUNINGS, TABLE, Job
from .node import ME, RIVAL, Node, holding, start_from
from .transposition import BUCKET_WORDS


@kernel
def attempt_two_player(
    board: Board, state: moves.State, job: Job, counters: Counters, entries: Array[Bits], target: int
) -> None:
    """`try_target`, for Python."""
    try_target(board, state, job, counters, entries, target)


@compact
def _set_up(board: Board, state: moves.State, node: Node, target: int) -> int:
    """Make a node with all its real moves, for the mover's target. Returns the score of the mover's lead so far."""
    start_from(board, state, node)
    lead = HEX_SCORE * (popcount(holding(node, ME).hexes) - popcount(holding(node, RIVAL).hexes))
    aim_at(node, target - lead)
    node.full_key[0] = mix(node.free)  # for the threads' marks
    node.full_key[1] = NONE
    return lead


@inline
def try_target(
    board: Board, state: moves.State, job: Job, counters: Counters, entries: Array[Bits], target: int
) -> None:
    """Test the root player's score against a target, and put the answer in `job`."""
    assert len(entries) >= job.buckets * BUCKET_WORDS
    job.finished = moves.mover(board, state) == OVER
    if job.finished:
        job.score = paranoid.final_score(board, state, job.root_player)
        return

    # Step 1. Put the question as the mover's.
    sign = 1 if as_int(state.turn) == job.root_player else -1
    proof = Proof(board, job, counters, address(entries))
    node = blank(Node)
    lead = _set_up(board, state, node, target if sign > 0 else 1 - target)
    found = blank(children.Children)
    children.clear(found)
    job.path_length = 0

    # Step 2. Search one pool, or else the moves in the order of the network and the killers.
    if job.pooled:
        best, move = two_player.search_pool(proof, node, found, job.pooled), job.pooled
    else:
        codes = scratch(np.uint32, MAX_SLIDE_MOVES)
        scores = scratch(np.float32, MAX_SLIDE_MOVES)
        ply = job.plies[node.ply]
        count, _ = policy.score_moves(board, node, codes, scores)
        ordering.consult_network(proof, node, codes, scores, count)
        killers.favour(ply, codes, scores, count)
        best, move, _ = two_player.search_moves(proof, node, found, codes, scores, count, count)
        if best >= node.target and not is_stopped(counters):
            killers.remember(ply, move)
    job.score = sign * (best + lead)
    job.move = move
    job.finished = not is_stopped(counters)


@kernel
def attempt_paranoid(
    board: Board, state: moves.State, job: Job, counters: Counters, entries: Array[Bits], target: int
) -> None:
    """The same for three or four players."""
    job.score = paranoid.search(board, state, job, counters, address(entries), target, 0)
    job.finished = not is_stopped(counters)


@kernel
def predict(
    board: Board, state: moves.State, target: int, codes: Array[Uint32], predictions: Array[Prediction]
) -> None:
    """For two players, and the mover's target. The rows are for these moves, and the last is for the position itself.

    The first column is for a move as it is, and the second for the pool of its slide.
    """
    job = blank(Job)
    job.prunings = ALL_PRUNINGS ^ TABLE
    job.census = NONE
    counters = blank(Counters)
    counters.nodes, counters.node_limit = 0, 0
    proof = Proof(board, job, counters, scratch(np.uint64, BUCKET_WORDS))
    node = blank(Node)
    child = blank(Node)
    _set_up(board, state, node, target)
    for index in range(len(codes)):
        for is_pooled in range(2):
            prediction = predictions[index, is_pooled]
            score = children.analyse_move(proof, node, child, as_int(codes[index]), is_pooled == 1)
            prediction.chance, prediction.nodes = score >= node.target, 1
            if score == UNSETTLED:
                expected = forecast(board, child)
                prediction.chance, prediction.nodes = chance_of(-expected[0]), nodes_of(expected)
    expected = forecast(board, node)
    own = predictions[len(codes), 0]
    own.chance, own.nodes = chance_of(expected[0]), nodes_of(expected)
