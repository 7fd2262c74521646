"""A learned score for each slide and split, at about the cost of listing them.

The splits of one slide share its features. Each feature picks a row of weights, the rows are added, and a split's
score is two lanes of the sum:

    lanes 0-15: by the sheep that move        lanes 16-31: by the sheep that stay
"""

import numpy as np

from sheepsearch_kernels.lowlevel.bits import NONE, bit, each, has, lowest_bit, popcount
from sheepsearch_kernels.lowlevel.jit import inline, routine
from sheepsearch_kernels.lowlevel.memory import advance, blank, scratch
from sheepsearch_kernels.lowlevel.records import Bits, Float32, Int16, Pointer, Record, Uint32
from sheepsearch_kernels.lowlevel.vector import LANES, store_row, store_run

from ..rules.board import Board, bottlenecks, end_of, run
from ..rules.moves import MAX_SHEEP, encode
from ..rules.regions import Land, Side, reach, region_at, spare
from .features import Tables, row, slides_of, sum_rows

SCALE = 256  # weight units to one of logit
CONTEXTS = 16
MAX_SLIDE_MOVES = 6 * MAX_SHEEP + MAX_SHEEP  # of one player, with room for `store_run`

TABLES = Tables()
_EXITS = TABLES.add(MAX_SHEEP, 6, 6)
_ROOMS = TABLES.add(14, 14, 2)
_ORIGIN = TABLES.add(6, 4, 8)
_DESTINATION = TABLES.add(6, 4, 8)
_URGENCY = TABLES.add(10, 6, 4)
_RIVAL_BLOCKED = TABLES.add(10, 5, 3)
_FRIEND_BLOCKED = TABLES.add(10, 5, 3)
_PATH = TABLES.add(5, 16, 8)
_STRANDED = TABLES.add(7, 5, CONTEXTS)
_ORIGIN_COMPANY = TABLES.add(8, 8, 5)
_DESTINATION_COMPANY = TABLES.add(8, 8, 5)
_FLOCKS = TABLES.add(4, 4, CONTEXTS)
FEATURES = len(TABLES)

Parts = tuple[Bits, ...]


class Outlook(Record):
    """What all slides of a position share."""

    context: int  # below CONTEXTS: what the caller is playing for
    bottlenecks: Bits
    rival_reach: Bits
    rival_runs: Bits
    rival_landings: Bits


@inline
def look_out(board: Board, side: Side, land: Land, context: int, outlook: Outlook) -> None:
    outlook.context = context
    outlook.bottlenecks = bottlenecks(board, side.free)
    outlook.rival_reach = reach(land, side.theirs)
    outlook.rival_runs, outlook.rival_landings = slides_of(board, side.free, side.theirs)


@inline
def _most_blocked(board: Board, side: Side, stacks: Bits) -> tuple[int, int]:
    """The spare sheep and the exits of the stack with the most sheep for each exit."""
    sheep, exits = 0, 1
    for stack in each(stacks):
        ways = popcount(board.around[stack] & side.free)
        if spare(side, stack) * exits > sheep * ways:
            sheep = spare(side, stack)
            exits = ways
    return sheep, exits - 1


@inline
def _room_after(board: Board, land: Land, stack: int, free: Bits, parts: Parts) -> Bits:
    """A stack's room once a landing has left one region in these parts."""
    room = land.room[stack] & free
    for part in parts:
        room &= ~part if (board.around[stack] & part) == NONE else room
    return room


@inline
def _company(
    board: Board, side: Side, land: Land, stacks: Bits, free: Bits, parts: Parts, here: Bits, there: Bits
) -> tuple[Bits, int, int, int]:
    """After a landing: these stacks' reach, their newly stranded sheep, and their sheep that reach `here`, `there`."""
    reached = NONE
    stranded = 0
    sheep_here = 0
    sheep_there = 0
    for stack in each(stacks):
        after = _room_after(board, land, stack, free, parts)
        sheep = spare(side, stack)
        reached |= after
        stranded += max(0, min(sheep, popcount(land.room[stack])) - popcount(after))
        sheep_here += sheep if after & here else 0
        sheep_there += sheep if after & there else 0
    return reached, stranded, sheep_here, sheep_there


@inline
def describe_slide(
    board: Board, side: Side, land: Land, outlook: Outlook, origin: int, crossed: Bits, rows: Pointer[int]
) -> None:
    destination = end_of(crossed, origin)
    free = side.free ^ bit(destination)
    friends = side.mine ^ bit(origin)
    here = board.around[origin] & free
    there = board.around[destination] & free

    region, second = NONE, NONE
    for index in range(land.count):
        region |= land.regions[index] & free if has(land.regions[index], destination) else NONE
    if has(outlook.bottlenecks, destination):
        first = region_at(board, lowest_bit(there), free)[0]
        second = region_at(board, lowest_bit(there & ~first), free)[0]
        parts = first, second, region ^ first ^ second
        room = _room_after(board, land, origin, free, parts)
        rivals = _company(board, side, land, side.theirs, free, parts, room, region)
        own = _company(board, side, land, friends, free, parts, room, region)
    else:
        room = _room_after(board, land, origin, free, (region,))
        rivals = _company(board, side, land, side.theirs, free, (region,), room, region)
        own = _company(board, side, land, friends, free, (region,), room, region)
    rival_reach, rivals_stranded, rivals_here, rivals_there = rivals
    _, friends_stranded, friends_here, friends_there = own

    height = spare(side, origin)
    around = board.around[destination]
    exits = board.around[origin] & side.free
    threats = outlook.rival_landings
    if has(outlook.rival_runs, destination):  # a slide that is cut short ends beside the destination
        threats |= outlook.rival_runs & around
    kind = (
        8 * has(threats, destination)
        + 4 * has(outlook.rival_runs, destination)
        + 2 * has(outlook.rival_reach, destination)
    )
    rows[0] = row(_EXITS, height, popcount(here), popcount(there))
    rows[1] = row(_ROOMS, popcount(room), popcount(region), (room & region) != NONE)
    rows[2] = row(_ORIGIN, popcount(here), popcount(here & threats), popcount(room & ~rival_reach))
    rows[3] = row(_DESTINATION, popcount(there), popcount(there & threats), popcount(region & ~rival_reach))
    rows[4] = row(_URGENCY, height - 1, popcount(exits) - 1, popcount(exits & outlook.rival_landings))
    sheep, ways = _most_blocked(board, side, around & side.theirs)
    rows[5] = row(_RIVAL_BLOCKED, sheep, ways, popcount(around & side.theirs))
    sheep, ways = _most_blocked(board, side, around & friends)
    rows[6] = row(_FRIEND_BLOCKED, sheep, ways, popcount(around & friends))
    rows[7] = row(_PATH, popcount(crossed) - 1, kind + (second != NONE), popcount(side.free) >> 2)
    rows[8] = row(_STRANDED, rivals_stranded, friends_stranded, outlook.context)
    rows[9] = row(_ORIGIN_COMPANY, rivals_here, friends_here, popcount(room) >> 1)
    rows[10] = row(_DESTINATION_COMPANY, rivals_there, friends_there, popcount(region) >> 1)
    rows[11] = row(_FLOCKS, popcount(around & side.my_hexes), popcount(around & side.their_hexes), outlook.context)


@inline
def list_splits(
    side: Side,
    origin: int,
    crossed: Bits,
    lanes: Pointer[Int16],
    moves: Pointer[Uint32],
    scores: Pointer[Float32],
    count: int,
) -> int:
    """Add one slide's moves and their scores to the `count` so far."""
    splits = spare(side, origin)
    store_run(advance(moves, count), encode(origin, end_of(crossed, origin), 1), MAX_SHEEP)
    for split in each(bit(splits) - bit(0)):
        scores[count + split] = lanes[split] + lanes[MAX_SHEEP + splits - 1 - split]
    return count + splits


@routine
def score_slides(
    board: Board,
    side: Side,
    land: Land,
    weights: Pointer[Int16],
    context: int,
    moves: Pointer[Uint32],
    scores: Pointer[Float32],
) -> int:
    """Write the moves of `side.mine` and their scores, and return how many."""
    outlook = blank(Outlook)
    rows = scratch(np.int64, FEATURES)
    lanes = scratch(np.int16, LANES)
    look_out(board, side, land, context, outlook)
    count = 0
    for origin in each(side.mine):
        exits = board.around[origin] & side.free
        while exits:
            crossed = run(board, side.free, origin, lowest_bit(exits))
            exits &= ~crossed
            describe_slide(board, side, land, outlook, origin, crossed, rows)
            store_row(lanes, 0, sum_rows(weights, rows, FEATURES))
            count = list_splits(side, origin, crossed, lanes, moves, scores, count)
    return count
