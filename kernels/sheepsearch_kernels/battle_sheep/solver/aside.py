"""Setting aside the land that only one player can reach. docs/solver.md has the arguments."""

import numpy as np

from sheepsearch_kernels.lowlevel.bits import NONE, each, popcount
from sheepsearch_kernels.lowlevel.jit import compact, inline
from sheepsearch_kernels.lowlevel.records import Bits
from sheepsearch_kernels.lowlevel.words import meeting, union

from ..rules.board import Board
from ..rules.moves import HEX_SCORE
from .bounds import most_moves, sure_moves
from .node import (
    ENDLESS_WAITS,
    ME,
    MOVER,
    OTHER,
    RIVAL,
    Node,
    access,
    give_up_groups,
    grow_flock,
    holding,
    region,
    rooms_of,
    spare_at,
    spare_in,
    take_sheep,
)


@inline
def set_aside(board: Board, node: Node) -> int:
    """Turn such land into waiting moves and score, which it returns."""
    lead = node.favoured * _trim_pools(board, node) if node.favoured else 0
    if access(node, ME).alive != access(node, ME).contested:
        lead += _set_aside_for(board, node, ME)
    if access(node, RIVAL).alive != access(node, RIVAL).contested:
        lead -= _set_aside_for(board, node, RIVAL)
    return HEX_SCORE * lead


@inline
def _award(board: Board, node: Node, who: int, hexes: Bits, moves: int) -> None:
    held = holding(node, who)
    held.waits = min(held.waits + moves, ENDLESS_WAITS)
    held.hexes |= hexes
    if node.flocks_count:
        grow_flock(board, held, hexes)


@inline
def _part_of(node: Node, who: int, slots: int) -> tuple[int, Bits]:
    """These groups and all of the player's that share land with them or with each other from there, and that land."""
    rooms = rooms_of(node, who)
    while True:
        room = union(rooms, slots)
        part = meeting(rooms, room)
        if part == slots:
            return part, room
        slots = part


@compact
def _set_aside_for(board: Board, node: Node, who: int) -> int:
    """The groups that the other player cannot disturb, where their most moves are known. Returns those moves.

    While flocks count, they must fill their land, or it matters which hexes they take. A favoured player gets the best
    that could be: their ceiling in moves, and all the land for their flocks.
    """
    is_favoured = node.favoured == (MOVER if who == ME else OTHER)
    alone = access(node, who).alive & ~access(node, who).contested
    settled = 0
    hexes = NONE
    total = 0
    while alone:
        part, room = _part_of(node, who, alone & -alone)
        alone &= ~part
        if part & access(node, who).contested:
            continue
        is_single = popcount(part) == 1
        most = min(spare_in(node, who, part), popcount(room)) if is_single else most_moves(node, who, part)
        if not is_favoured:
            if node.flocks_count and most < popcount(room):
                continue
            if not is_single and sure_moves(board, node, who, part) < most:
                continue
        settled |= part
        hexes |= room
        total += most
    if settled:
        _award(board, node, who, hexes, total)
        give_up_groups(board, node, who, settled)
    return total


@inline
def _trim_pools(board: Board, node: Node) -> int:
    """A pool has no use for more sheep than its room has hexes. Returns the moves that are set aside."""
    who = ME if node.favoured == MOVER else RIVAL
    full = 0
    for slot in each(access(node, who).alive):
        surplus = spare_at(node, who, slot) - popcount(access(node, who).rooms[np.uint64(slot)])
        take_sheep(node, who, slot, max(0, surplus))
        full |= (surplus >= 0) << slot
    full &= meeting(rooms_of(node, who), ~access(node, 1 - who).reach)
    return _fill_private_regions(board, node, who, full) if full else 0


@compact
def _fill_private_regions(board: Board, node: Node, who: int, slots: int) -> int:
    """These pools have a sheep for every hex of their room, so they fill what the other player cannot reach."""
    hexes = NONE
    for slot in each(slots):
        filled = access(node, who).rooms[np.uint64(slot)] & ~access(node, 1 - who).reach & ~hexes
        take_sheep(node, who, slot, popcount(filled))
        hexes |= filled
    _award(board, node, who, hexes, popcount(hexes))
    for index in range(node.count):
        if region(node, index).hexes & hexes:
            region(node, index).slots[who] = 0
    give_up_groups(board, node, who, 0)  # which drops the regions that nobody touches
    return popcount(hexes)
