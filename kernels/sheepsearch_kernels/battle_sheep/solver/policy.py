"""The quick policy of proofs: a tiny network that scores each move by how small a proof it is likely to give."""

import numpy as np

from sheepsearch_kernels.lowlevel.bits import NONE, as_int, bit, each, has, lowest_bit, popcount
from sheepsearch_kernels.lowlevel.jit import compact, inline
from sheepsearch_kernels.lowlevel.memory import address, advance, blank, scratch
from sheepsearch_kernels.lowlevel.records import Array, Bits, Float32, Pointer, Record, Uint8, Uint32, shape
from sheepsearch_kernels.lowlevel.vector import LANE_MIN, LANES, at_least, plus, store_row, store_run, transform
from sheepsearch_kernels.lowlevel.words import meeting, union

from ..network import proving
from ..network.features import row, slides_of, sum_rows
from ..network.proving import POSITION_FEATURES, SLIDE_FEATURES
from ..network.weights import weights_of
from ..rules.board import Board, end_of, flood, is_bottleneck, neighbours, run
from ..rules.moves import HEX_SCORE, MAX_SHEEP, encode
from ..rules.regions import region_at
from .bounds import Piece, ceiling_on, depth_of, flock_lead, hexes_in, slack_of
from .node import ALL_SLOTS, ME, MOVER, OTHER, RIVAL, Node, access, groups_of, holding, region, spare_at, spare_in

MAX_SLIDES = 6 * MAX_SHEEP

_ALL_HIDDEN = MAX_SLIDES * LANES
_MOST_SLACK = 4  # that is told apart, either way
_MOST_FLOCK_SLACK = 4


class Slides(Record):
    count: int
    origins: Array[Uint8] = shape(MAX_SLIDES)
    slots: Array[Uint8] = shape(MAX_SLIDES)
    runs: Array[Bits] = shape(MAX_SLIDES)  # the hexes that each crosses


class Outlook(Record):
    """What all slides of a position share."""

    rival_runs: Bits
    rival_landings: Bits
    frontiers: Array[Bits] = shape(2)  # the free hexes beside each player's largest flock, if flocks count


@inline
def list_slides(board: Board, node: Node, slides: Slides) -> None:
    """Slides from one pool to the same hex are the same move."""
    count = 0
    for slot in each(access(node, ME).alive):
        landings = NONE
        for origin in each(holding(node, ME).groups[np.uint64(slot)]):
            exits = board.around[np.uint64(origin)] & node.free
            while exits:
                crossed = run(board, node.free, origin, lowest_bit(exits))
                exits &= ~crossed
                landing = bit(end_of(crossed, origin))
                slides.origins[np.uint64(count)] = origin
                slides.slots[np.uint64(count)] = slot
                slides.runs[np.uint64(count)] = crossed
                count += (landings & landing) == NONE
                landings |= landing
    slides.count = count


@inline
def slide_at(slides: Slides, index: int) -> tuple[int, int, Bits]:
    """Its origin, its slot and the hexes that it crosses."""
    place = np.uint64(index)
    return as_int(slides.origins[place]), as_int(slides.slots[place]), slides.runs[place]


@inline
def mode_of(node: Node) -> int:
    return 2 * (node.favoured - OTHER) + node.flocks_count


@inline
def slack_class(node: Node) -> int:
    return max(0, slack_of(node) + _MOST_SLACK)


@inline
def describe_position(board: Board, node: Node, outlook: Outlook, rows: Pointer[int]) -> None:
    mine, theirs = access(node, ME), access(node, RIVAL)
    outlook.rival_runs, outlook.rival_landings = slides_of(board, node.free, union(groups_of(node, RIVAL), ALL_SLOTS))
    flock_class = 0
    for who in range(2):
        outlook.frontiers[who] = neighbours(board, holding(node, who).flock) & node.free if node.flocks_count else NONE
    if node.flocks_count:
        needed = node.target - HEX_SCORE * hexes_in(node.target)
        flock_class = 1 + max(0, flock_lead(node) - needed + _MOST_FLOCK_SLACK)
    my_surplus = max(0, spare_in(node, ME, ALL_SLOTS) - mine.most)
    their_surplus = max(0, spare_in(node, RIVAL, ALL_SLOTS) - theirs.most)
    crowding = max(0, mine.most + theirs.most - popcount(node.free) + 2)
    my_frontier, their_frontier = popcount(outlook.frontiers[ME]), popcount(outlook.frontiers[RIVAL])
    rows[0] = row(proving.STANDING, slack_class(node), mode_of(node), depth_of(node) >> 1)
    rows[1] = row(proving.SURPLUS, my_surplus, their_surplus, crowding)
    rows[2] = row(proving.SHEEP, mine.most, theirs.most, 0)
    rows[3] = row(proving.FLOCK_RACE, flock_class, my_frontier, their_frontier)


@inline
def _most_blocked(board: Board, node: Node, who: int, slots: int) -> tuple[int, int]:
    """The spare sheep and the exits of the group with the most sheep for each exit."""
    sheep, exits = 0, 1
    for slot in each(slots):
        ways = popcount(neighbours(board, holding(node, who).groups[np.uint64(slot)]) & node.free)
        if spare_at(node, who, slot) * exits > sheep * ways:
            sheep = spare_at(node, who, slot)
            exits = ways
    return sheep, exits - 1


@inline
def _stranded(node: Node, who: int, before: Piece, first: Piece, second: Piece, elsewhere: int) -> int:
    """The moves that a player loses when a landing leaves a region in two pieces."""
    return max(0, ceiling_on(node, who, before, (0, 0), elsewhere) - ceiling_on(node, who, first, second, elsewhere))


@inline
def _joined(board: Board, node: Node, who: int, around: Bits) -> int:
    """The size of the flock that a player's sheep would have if it landed among these neighbours."""
    hexes = holding(node, who).hexes
    flock = holding(node, who).flock
    flock = flock if around & flock else NONE
    return 1 + popcount(flock | flood(board, around & hexes & ~flock, hexes))


@inline
def describe_slide(board: Board, node: Node, outlook: Outlook, slides: Slides, index: int, rows: Pointer[int]) -> None:
    origin, slot, crossed = slide_at(slides, index)
    destination = end_of(crossed, origin)
    landing = bit(destination)
    around = board.around[np.uint64(destination)]
    height = spare_at(node, ME, slot) - 1
    friends = ALL_SLOTS ^ (1 << slot)
    exits = board.around[np.uint64(origin)] & node.free
    if node.favoured == MOVER:
        exits = neighbours(board, holding(node, ME).groups[np.uint64(slot)]) & node.free
    here = exits & ~landing
    there = around & node.free

    # Step 1. Find the region of the landing, and who has room in the others.
    whole = NONE
    friends_before, rivals_before, friends_elsewhere, rivals_elsewhere = 0, 0, 0, 0
    for number in range(node.count):
        found = region(node, number)
        if found.hexes & landing:
            whole, friends_before, rivals_before = found.hexes, found.slots[ME] & friends, as_int(found.slots[RIVAL])
        else:
            friends_elsewhere |= found.slots[ME] & friends
            rivals_elsewhere |= found.slots[RIVAL]

    # Step 2. Find the pieces in which the landing leaves it, and who touches them. A third joins the second.
    rest = whole ^ landing
    first, second = rest, NONE
    if is_bottleneck(board, rest, destination):
        first = region_at(board, lowest_bit(there), rest)[0]
        second = rest ^ first
    first_shore, second_shore = neighbours(board, first), neighbours(board, second) if second else NONE
    first_friends = popcount(first), meeting(groups_of(node, ME), first_shore) & friends
    second_friends = popcount(second), meeting(groups_of(node, ME), second_shore) & friends
    first_rivals = popcount(first), meeting(groups_of(node, RIVAL), first_shore)
    second_rivals = popcount(second), meeting(groups_of(node, RIVAL), second_shore)
    size = popcount(whole)
    rivals_stranded = _stranded(node, RIVAL, (size, rivals_before), first_rivals, second_rivals, rivals_elsewhere)
    friends_stranded = _stranded(node, ME, (size, friends_before), first_friends, second_friends, friends_elsewhere)

    # Step 3. Find the rooms of the origin and of the destination.
    rival_reach = access(node, RIVAL).reach & ~whole
    rival_reach |= (first if first_rivals[1] else NONE) | (second if second_rivals[1] else NONE)
    room = access(node, ME).rooms[np.uint64(slot)] & ~whole
    room |= (first if here & first else NONE) | (second if here & second else NONE)
    shore = neighbours(board, room)
    rivals_here = spare_in(node, RIVAL, meeting(groups_of(node, RIVAL), shore))
    friends_here = spare_in(node, ME, meeting(groups_of(node, ME), shore) & friends)
    rivals_there = spare_in(node, RIVAL, first_rivals[1] | second_rivals[1])
    friends_there = spare_in(node, ME, first_friends[1] | second_friends[1])
    overlap = as_int((room & rest) != NONE) + as_int(room == rest)

    # Step 4. Find the threats and the blocks.
    threats = outlook.rival_landings
    if outlook.rival_runs & landing:  # a slide that is cut short ends beside the destination
        threats |= outlook.rival_runs & around
    kind = 8 * has(threats, destination) + 4 * has(outlook.rival_runs, destination)
    kind += 2 * (rivals_before != 0) + (second != NONE)
    blocked_rivals = meeting(groups_of(node, RIVAL), around)
    blocked_friends = meeting(groups_of(node, ME), around) & friends
    rival_sheep, rival_exits = _most_blocked(board, node, RIVAL, blocked_rivals)
    friend_sheep, friend_exits = _most_blocked(board, node, ME, blocked_friends)

    rows[0] = row(proving.URGENCY, height, popcount(exits) - 1, popcount(exits & outlook.rival_landings))
    rows[1] = row(proving.EXITS, height, popcount(here), popcount(there))
    rows[2] = row(proving.ORIGIN_ROOM, height, popcount(room), overlap)
    rows[3] = row(proving.DESTINATION_ROOM, height, popcount(rest), overlap)
    rows[4] = row(proving.ORIGIN, popcount(here), popcount(here & threats), popcount(room & ~rival_reach))
    rows[5] = row(proving.DESTINATION, popcount(there), popcount(there & threats), popcount(rest & ~rival_reach))
    rows[6] = row(proving.RIVAL_BLOCKED, rival_sheep, rival_exits, popcount(blocked_rivals))
    rows[7] = row(proving.FRIEND_BLOCKED, friend_sheep, friend_exits, popcount(blocked_friends))
    rows[8] = row(proving.PATH, popcount(crossed) - 1, kind, node.favoured - OTHER)
    rows[9] = row(proving.STRANDED, rivals_stranded, friends_stranded, max(0, slack_of(node) + 2))
    rows[10] = row(proving.ORIGIN_COMPANY, rivals_here, friends_here, popcount(room) >> 2)
    rows[11] = row(proving.DESTINATION_COMPANY, rivals_there, friends_there, popcount(rest) >> 2)
    _describe_flocks(board, node, outlook, origin, destination, advance(rows, 12))


@inline
def _describe_flocks(
    board: Board, node: Node, outlook: Outlook, origin: int, destination: int, rows: Pointer[int]
) -> None:
    """What the landing adds to the mover's flock, what it denies the rival's, and where the flock can grow next."""
    if not node.flocks_count:
        rows[0] = row(proving.GROWTH, 0, 0, 0)
        rows[1] = row(proving.DENIAL, 0, 0, 0)
        rows[2] = row(proving.FRONTIER, 0, 0, 0)
        return
    around = board.around[np.uint64(destination)]
    mine, theirs = holding(node, ME), holding(node, RIVAL)
    growth = _joined(board, node, ME, around) - popcount(mine.flock)
    denied = _joined(board, node, RIVAL, around) - popcount(theirs.flock)
    there = around & node.free
    here = board.around[np.uint64(origin)] & node.free & ~bit(destination)
    bridges = popcount(there & neighbours(board, mine.hexes & ~mine.flock & ~around))
    is_threatened = has(outlook.rival_landings, destination) + has(outlook.rival_runs, destination)
    is_joined = has(outlook.frontiers[ME], destination)
    rows[0] = row(proving.GROWTH, max(0, growth + 2), 1 + max(0, -growth) // 2, bridges)
    rows[1] = row(proving.DENIAL, max(0, denied + 2), 1 + is_threatened, popcount(there & outlook.frontiers[RIVAL]))
    places = 1 + 2 * is_joined + has(mine.flock, origin)
    frontier = outlook.frontiers[ME]
    rows[2] = row(
        proving.FRONTIER, places, popcount(here & frontier), popcount(there & (~frontier if is_joined else frontier))
    )


@inline
def splits_of(node: Node, slot: int) -> int:
    return 1 if node.favoured == MOVER else spare_at(node, ME, slot)


@compact
def list_moves(board: Board, node: Node, moves: Pointer[Uint32], scores: Pointer[Float32]) -> int:
    """With no preference, for where all will be needed or few are left."""
    slides = blank(Slides)
    list_slides(board, node, slides)
    count = 0
    for index in range(slides.count):
        origin, slot, crossed = slide_at(slides, index)
        store_run(advance(moves, count), encode(origin, end_of(crossed, origin), 1), MAX_SHEEP)
        for split in range(MAX_SHEEP):
            scores[count + split] = 0
        count += splits_of(node, slot)
    return count


@compact
def score_moves(board: Board, node: Node, moves: Pointer[Uint32], scores: Pointer[Float32]) -> tuple[int, int]:
    """The same moves with their scores. Also returns the logit that the mover reaches the target, in SCALE units."""
    weights = weights_of(board).proving
    slides = blank(Slides)
    outlook = blank(Outlook)
    rows = scratch(np.int64, SLIDE_FEATURES)
    lanes = scratch(np.int16, LANES)
    hidden = scratch(np.int16, _ALL_HIDDEN)
    list_slides(board, node, slides)
    describe_position(board, node, outlook, rows)
    shared = sum_rows(address(weights.rows), rows, POSITION_FEATURES)
    for index in range(slides.count):
        describe_slide(board, node, outlook, slides, index, rows)
        store_row(hidden, index, at_least(plus(shared, sum_rows(address(weights.rows), rows, SLIDE_FEATURES)), 0))
    count = 0
    hope = LANE_MIN
    for index in range(slides.count):
        origin, slot, crossed = slide_at(slides, index)
        store_row(lanes, 0, transform(address(weights.splits), advance(hidden, index * LANES), LANES, 1)[0])
        hope = max(hope, as_int(lanes[proving.REACHING]))
        splits = splits_of(node, slot)
        store_run(advance(moves, count), encode(origin, end_of(crossed, origin), 1), MAX_SHEEP)
        if node.favoured == MOVER:
            scores[count] = lanes[proving.POOLED]
        else:
            for split in each(bit(splits) - bit(0)):
                scores[count + split] = lanes[split] + lanes[MAX_SHEEP + splits - 1 - split]
        count += splits
    return count, hope
