"""The parts of a board, which share no group. docs/solver.md says why their values can be added."""

from sheepsearch_kernels.lowlevel.bits import NONE, lowest_bit
from sheepsearch_kernels.lowlevel.jit import compact, inline
from sheepsearch_kernels.lowlevel.memory import assign
from sheepsearch_kernels.lowlevel.records import Bits
from sheepsearch_kernels.lowlevel.words import meeting, union

from ..rules.board import Board
from .bounds import most_moves
from .node import ENDLESS_WAITS, ME, NOBODY, RIVAL, Node, give_up_groups, holding, rooms_of


@inline
def first_part(node: Node, hexes: Bits) -> Bits:
    """The free hexes of the part that has the lowest of these."""
    mine, theirs = rooms_of(node, ME), rooms_of(node, RIVAL)
    part, before = lowest_bit(hexes), NONE
    while part != before:
        before = part
        part = union(mine, meeting(mine, before)) | union(theirs, meeting(theirs, before))
    return part


@inline
def likely_lead(node: Node, part: Bits) -> int:
    """The mover's, if no more sheep were stranded."""
    mine = most_moves(node, ME, meeting(rooms_of(node, ME), part))
    return mine - most_moves(node, RIVAL, meeting(rooms_of(node, RIVAL), part))


@compact
def isolate(board: Board, node: Node, part: Bits, alone: Node) -> None:
    """Write a part as a game of its own, in which the mover may pass at will."""
    assign(alone, node)
    alone.narrowed = NOBODY
    for who in range(2):
        give_up_groups(board, alone, who, meeting(rooms_of(alone, who), ~part))
    holding(alone, ME).waits = ENDLESS_WAITS
    holding(alone, RIVAL).waits = 0
