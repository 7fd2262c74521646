"""The children of a node whose moves are being searched. One that a probe leaves unsettled is not analysed again."""

import numpy as np

from sheepsearch_kernels.lowlevel.bits import NONE
from sheepsearch_kernels.lowlevel.jit import inline
from sheepsearch_kernels.lowlevel.records import Array, Bits, Record, shape

from . import census
from .analysis import UNSETTLED, Proof, analyse
from .node import MOVER, SLOTS, Node, follow

MOST_PROBES = 4


class Children(Record):
    nodes: Array[Node] = shape(MOST_PROBES + 1)  # those that are kept, and one for any other child
    moves: Array[int] = shape(MOST_PROBES)
    count: int
    pooled: Array[Bits] = shape(SLOTS)  # for each slot, the ends of the slides whose pools have been tried


@inline
def clear(children: Children) -> None:
    children.count = 0
    for slot in range(SLOTS):
        children.pooled[slot] = NONE


@inline
def place_of(children: Children, move: int) -> int:
    """Of the child after this move, or else the first that is unused."""
    place = 0
    while place < children.count and children.moves[np.uint64(place)] != move:
        place += 1
    return place


@inline
def child_at(children: Children, place: int) -> Node:
    return children.nodes[np.uint64(place)]


@inline
def analyse_move(proof: Proof, node: Node, child: Node, move: int, is_pooled: bool) -> int:
    """Negamax: a move reaches the target if the other player then fails to reach its opposite."""
    census.begin(proof.job, node, census.REGIONS)
    gain = follow(proof.board, node, child, move, is_pooled)
    score = analyse(proof, child, gain + 1 - node.target)
    census.begin(proof.job, node, census.MOVES)
    return score if score == UNSETTLED else gain - score


@inline
def probe(proof: Proof, node: Node, children: Children, move: int) -> int:
    """The move's score if no search is needed for it, and else UNSETTLED."""
    place = place_of(children, move)
    if place < children.count:
        return UNSETTLED
    score = analyse_move(proof, node, child_at(children, place), move, node.favoured == MOVER)
    if score == UNSETTLED:
        children.moves[np.uint64(place)] = move
        children.count += 1
    return score
