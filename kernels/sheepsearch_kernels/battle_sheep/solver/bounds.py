"""Two players' scores, and the bounds on them that need no search. docs/solver.md has the arguments."""

from sheepsearch_kernels.lowlevel.bits import lowest_bit, popcount
from sheepsearch_kernels.lowlevel.jit import compact, inline
from sheepsearch_kernels.lowlevel.memory import address, blank
from sheepsearch_kernels.lowlevel.records import Bits
from sheepsearch_kernels.lowlevel.words import meeting, union

from ..network.features import slides_of
from ..rules.board import Board, flood
from ..rules.claims import Claims, count_claims, moves_in_turn, start_claims
from ..rules.moves import HEX_SCORE
from .job import FLOCK_SPAN
from .node import (
    ALL_SLOTS,
    ME,
    RIVAL,
    Node,
    access,
    groups_of,
    holding,
    region,
    rooms_of,
    slots_with,
    spare_in,
)

Piece = tuple[int, int]  # of land: its hexes, and the slots that touch it


@inline
def hexes_in(score: int) -> int:
    return (score + HEX_SCORE // 2) // HEX_SCORE


@inline
def lead_of(hexes: int) -> int:
    """The target that this lead in hexes reaches and one less does not, whatever the flocks."""
    return HEX_SCORE * hexes - HEX_SCORE // 2


@inline
def flocks_decide(target: int) -> bool:
    """Whether some lead in hexes reaches the target or not according to the flocks."""
    return -FLOCK_SPAN < target - HEX_SCORE * hexes_in(target) <= FLOCK_SPAN


@inline
def slack_of(node: Node) -> int:
    """The hexes to spare over the target, if no more sheep were stranded."""
    return access(node, ME).most - access(node, RIVAL).most - hexes_in(node.target)


@inline
def depth_of(node: Node) -> int:
    """The most moves that are left."""
    return min(popcount(node.free), access(node, ME).most + access(node, RIVAL).most)


@inline
def ceiling_on(node: Node, who: int, first: Piece, second: Piece, elsewhere: int) -> int:
    """The most moves in two pieces of land, and by the slots that have room elsewhere too.

    Each piece is counted either by its hexes or by the sheep that touch it, whichever gives less.
    """
    first_hexes, first_slots = first
    second_hexes, second_slots = second
    return min(
        spare_in(node, who, first_slots | second_slots | elsewhere),
        first_hexes + spare_in(node, who, second_slots | elsewhere),
        second_hexes + spare_in(node, who, first_slots | elsewhere),
        first_hexes + second_hexes + spare_in(node, who, elsewhere),
    )


@inline
def most_moves(node: Node, who: int, slots: int) -> int:
    """The ceiling for these groups. The regions from the third on count as one piece."""
    first, second, rest = (0, 0), (0, 0), (0, 0)
    for index in range(node.count):
        touching = region(node, index).slots[who] & slots
        if touching:
            rest = (rest[0] + second[0], rest[1] | second[1])
            second = first
            first = (popcount(region(node, index).hexes), touching)
    return min(ceiling_on(node, who, first, second, rest[1]), rest[0] + ceiling_on(node, who, first, second, 0))


@inline
def aim_at(node: Node, target: int) -> None:
    """Make a node ready to be expanded with all its moves, which `analyse` might have set aside."""
    node.target = target
    node.flocks_count = flocks_decide(target)
    for who in range(2):
        access(node, who).most = most_moves(node, who, ALL_SLOTS)


@inline
def within_range(board: Board, node: Node, who: int) -> Bits:
    """Where a player might ever land. A last spare sheep can only go along one of its rays."""
    tall = slots_with(holding(node, who).spares, 2)
    hexes = union(rooms_of(node, who), tall)
    if hexes != access(node, who).reach:
        hexes |= slides_of(board, node.free & ~hexes, union(groups_of(node, who), ~tall))[0]
    return hexes


@compact
def sure_moves(board: Board, node: Node, who: int, slots: int) -> int:
    """A lower bound for these groups, in turn with the other player."""
    own, claims = holding(node, who), blank(Claims)
    start_claims(claims, node.free, access(node, 1 - who).reach, within_range(board, node, 1 - who))
    count_claims(board, claims, slots, address(own.groups), address(access(node, who).rooms), own.spares)
    return moves_in_turn(claims, who == ME)


@inline
def _flock_ceiling(board: Board, node: Node, who: int) -> int:
    """What the largest flock can grow to: all the player's hexes that could join, and their sheep among them."""
    hexes = holding(node, who).hexes
    room = within_range(board, node, who)
    largest = popcount(holding(node, who).flock)
    while room:
        part = flood(board, lowest_bit(room), hexes | room)
        sheep = min(spare_in(node, who, meeting(groups_of(node, who), part)), access(node, who).most)
        largest = max(largest, popcount(part & hexes) + min(sheep, popcount(part & room)))
        room &= ~part
    return largest


@inline
def flock_lead(node: Node) -> int:
    return popcount(holding(node, ME).flock) - popcount(holding(node, RIVAL).flock)


@compact
def flock_bound(board: Board, node: Node, needed: int) -> tuple[bool, int]:
    """Whether it is settled that the final lead in flocks is or is not `needed`, and the bound that settles it."""
    is_ahead = flock_lead(node) >= needed
    ceiling = _flock_ceiling(board, node, RIVAL if is_ahead else ME)
    if is_ahead:
        least = popcount(holding(node, ME).flock) - ceiling
        return least >= needed, least
    most = ceiling - popcount(holding(node, RIVAL).flock)
    return most < needed, most
