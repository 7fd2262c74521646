"""Setting aside the land that only one player can reach. docs/solver.md has the argument."""

from sheepsearch_kernels.lowlevel.bits import NONE, popcount
from sheepsearch_kernels.lowlevel.jit import Bits, Record, compact, inline
from sheepsearch_kernels.lowlevel.words import meeting, union

from ..rules.moves import HEX_SCORE
from .bounds import most_moves, sure_moves
from .node import ME, MOVER, OTHER, RIVAL, access, give_up_groups, grow_flock, holding, rooms_of, spare_in


@inline
def _part_of(node: Record, who: int, slots: int) -> tuple[int, Bits]:
    """These groups and all of the player's that share land with them or with each other from there, and that land."""
    rooms = rooms_of(node, who)
    while True:
        room = union(rooms, slots)
        part = meeting(rooms, room)
        if part == slots:
            return part, room
        slots = part


@compact
def _set_aside_for(board: Record, node: Record, who: int) -> int:
    """Returns the player's moves there. While flocks count, the land must be filled, or it matters which hexes are."""
    held = holding(node, who)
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
        if node.flocks_count and most < popcount(room):
            continue
        if is_single or is_favoured or sure_moves(board, node, who, part) == most:
            settled |= part
            hexes |= room
            total += most
    if settled:
        held.waits += total
        held.hexes |= hexes
        if node.flocks_count:
            grow_flock(board, held, hexes)
        give_up_groups(board, node, who, settled)
    return total


@inline
def set_aside(board: Record, node: Record) -> int:
    """Turn such land into waiting moves and score, which it returns."""
    lead = 0
    if access(node, ME).alive != access(node, ME).contested:
        lead += _set_aside_for(board, node, ME)
    if access(node, RIVAL).alive != access(node, RIVAL).contested:
        lead -= _set_aside_for(board, node, RIVAL)
    if not (access(node, ME).alive and access(node, RIVAL).alive):  # nobody is left to wait for
        holding(node, ME).waits = 0
        holding(node, RIVAL).waits = 0
    return HEX_SCORE * lead
