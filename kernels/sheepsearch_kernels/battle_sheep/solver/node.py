"""A two-player position in the solver, with its regions, which each move keeps up to date.

A player's sheep that can still move are in up to eight *groups*. A group is a stack, or a pool of several hexes that
share their spare sheep (see docs/solver.md). Each group has a slot, and a set of slots is a number of eight bits.

    slot      7      ...      1          0
    groups    none          b2 d4        a1         the hexes that have an exit
    spares    0x00   ...    0x05       0x02         one byte each
"""

import numpy as np

from sheepsearch_kernels.lowlevel.bits import ALL, NONE, as_int, bit, has, lowest, lowest_bit, popcount
from sheepsearch_kernels.lowlevel.jit import compact, inline
from sheepsearch_kernels.lowlevel.memory import address, assign
from sheepsearch_kernels.lowlevel.records import Array, Bits, Int32, Record, Uint8, shape
from sheepsearch_kernels.lowlevel.words import (
    WORDS,
    Words,
    including,
    keeping,
    load_words,
    meeting,
    no_words,
    store_words,
)

from ..rules.board import Board, flood, is_bottleneck, neighbours
from ..rules.moves import HEX_SCORE, MAX_SHEEP, State, decode, encode, is_spare_code
from ..rules.regions import region_at

ME, RIVAL = range(2)  # the mover, and the other player
MOVER, NOBODY, OTHER = 1, 0, -1  # who is favoured: all that player's slides are pooled
WAIT = encode(1, 1, 0)  # a move on land that was set aside, or the pass of a player who cannot move
ENDLESS_WAITS = 31  # the player may pass for ever
assert is_spare_code(WAIT) and ENDLESS_WAITS > MAX_SHEEP
PLIES = 64
SLOTS = WORDS
ALL_SLOTS = (1 << SLOTS) - 1

_MAX_REGIONS = 3 * MAX_SHEEP + 4  # a hex touches three at most. The size of a node is a whole number of cache lines.
_BYTE = np.uint64(0xFF)
_EACH_BYTE = np.uint64(0x0101010101010101)
_TOP_OF_BYTES = _EACH_BYTE * np.uint64(0x80)
_GATHER_TOPS = np.uint64(0x0002040810204081)
_LAST_BYTE = np.uint64(56)
_BYTES_OF = (0xFF * ((np.arange(1 << SLOTS)[:, None] >> np.arange(SLOTS)) & 1)).astype(np.uint8).view("<u8").ravel()


class Holding(Record):
    groups: Array[Bits] = shape(SLOTS)
    spares: Bits
    hexes: Bits
    flock: Bits  # the largest one. It is kept up to date only while flocks count.
    waits: int  # moves on land that was set aside
    padding: Array[Uint8] = shape(32)  # Vectors are quickest on a cache line.


class Access(Record):
    rooms: Array[Bits] = shape(SLOTS)  # the regions that each group touches
    reach: Bits  # all those together
    alive: int  # the slots in use
    contested: int  # the slots that touch a region which the other player touches too
    most: int  # the ceiling on the player's moves
    padding: Array[Uint8] = shape(32)


class Region(Record):
    """With the slots of each player that touch it."""

    hexes: Bits
    slots: Array[Int32] = shape(2)


class Node(Record):
    holdings: Array[Holding] = shape(2)
    access: Array[Access] = shape(2)
    free: Bits  # that somebody can reach
    count: int  # of the regions
    favoured: int
    ply: int  # counts round, below PLIES
    is_all_node: bool  # an expected all-node: a guess that every move will fail
    flocks_count: bool
    narrowed: Int32  # who tries only their likeliest moves, so that a result that is bad for them is a guess
    # What `analysis.analyse` finds
    target: int  # for the rest of the game
    gained: int  # the score for land that was set aside
    lower: int
    upper: int
    if_reached: int  # where the flocks are settled: the score is at least this if it reaches the target,
    if_missed: int  # and at most this if it does not
    hint: int
    key: Array[Bits] = shape(2)
    full_key: Array[Bits] = shape(2)  # also says who holds each hex
    regions: Array[Region] = shape(_MAX_REGIONS)


@inline
def holding(node: Node, who: int) -> Holding:
    return node.holdings[np.uint64(who)]


@inline
def access(node: Node, who: int) -> Access:
    return node.access[np.uint64(who)]


@inline
def region(node: Node, index: int) -> Region:
    return node.regions[np.uint64(index)]


@inline
def groups_of(node: Node, who: int) -> Words:
    return load_words(address(holding(node, who).groups))


@inline
def rooms_of(node: Node, who: int) -> Words:
    return load_words(address(access(node, who).rooms))


@inline
def spare_at(node: Node, who: int, slot: int) -> int:
    return as_int((holding(node, who).spares >> np.uint64(8 * slot)) & _BYTE)


@inline
def spare_in(node: Node, who: int, slots: int) -> int:
    """The multiplication adds up all the bytes in the last one."""
    return as_int(((holding(node, who).spares & _BYTES_OF[np.uint64(slots)]) * _EACH_BYTE) >> _LAST_BYTE)


@inline
def take_sheep(node: Node, who: int, slot: int, sheep: int) -> None:
    assert sheep <= spare_at(node, who, slot)
    holding(node, who).spares -= np.uint64(sheep) << np.uint64(8 * slot)


@inline
def slots_with(spares: Bits, least: int) -> int:
    """Those that have so many spare sheep or more."""
    tops = (spares + _EACH_BYTE * np.uint64(0x80 - least)) & _TOP_OF_BYTES
    return as_int((tops * _GATHER_TOPS) >> _LAST_BYTE)


@inline
def slot_at(node: Node, who: int, cell: int) -> int:
    """64 if no group has this hex."""
    return lowest(meeting(groups_of(node, who), bit(cell)))


@inline
def start_from(board: Board, state: State, node: Node) -> None:
    """A real position, for the player who is to move."""
    for who in range(2):
        held = holding(node, who)
        held.hexes = state.own[as_int(state.turn) ^ who]
        held.spares = NONE
        held.flock = NONE
        held.waits = 0
        store_words(address(held.groups), no_words())
        stacks = held.hexes & state.tall
        for slot in range(popcount(stacks)):
            held.groups[slot] = lowest_bit(stacks)
            held.spares |= np.uint64(state.sheep[lowest(stacks)] - 1) << np.uint64(8 * slot)
            stacks ^= lowest_bit(stacks)
        grow_flock(board, held, held.hexes)
    node.favoured = NOBODY
    node.narrowed = NOBODY
    node.ply = -popcount(state.free) % PLIES
    node.is_all_node = False
    node.flocks_count = True
    survey(board, node, state.free)


@compact
def survey(board: Board, node: Node, free: Bits) -> None:
    """Find the regions afresh."""
    node.count = 0
    _add_pieces(board, node, free)
    take_stock(board, node)


@inline
def grow_flock(board: Board, held: Holding, fresh: Bits) -> None:
    """After the player has gained these hexes."""
    while fresh:
        flock = flood(board, lowest_bit(fresh), held.hexes)
        if popcount(flock) > popcount(held.flock):
            held.flock = flock
        fresh &= ~flock


@inline
def _add_region(node: Node, hexes: Bits, my_slots: int, their_slots: int) -> None:
    """One that nobody touches is left out."""
    added = region(node, node.count)
    added.hexes = hexes
    added.slots[ME] = my_slots
    added.slots[RIVAL] = their_slots
    node.count += (my_slots | their_slots) != 0


@inline
def _add_piece(node: Node, hexes: Bits, beside: Bits) -> None:
    _add_region(node, hexes, meeting(groups_of(node, ME), beside), meeting(groups_of(node, RIVAL), beside))


@inline
def _add_pieces(board: Board, node: Node, hexes: Bits) -> None:
    while hexes:
        piece, beside = region_at(board, lowest_bit(hexes), hexes)
        _add_piece(node, piece, beside)
        hexes ^= piece


@inline
def take_stock(board: Board, node: Node) -> None:
    """From the regions, work out what each player can reach. Hexes with no exit drop out of their groups."""
    my_rooms, their_rooms = no_words(), no_words()
    my_reach, their_reach = NONE, NONE
    for index in range(node.count):
        found = region(node, index)
        my_rooms = including(my_rooms, found.slots[ME], found.hexes)
        their_rooms = including(their_rooms, found.slots[RIVAL], found.hexes)
        my_reach |= found.hexes if found.slots[ME] else NONE
        their_reach |= found.hexes if found.slots[RIVAL] else NONE
    node.free = my_reach | their_reach
    shore = neighbours(board, node.free) if node.favoured else ALL
    _note_access(node, ME, my_rooms, my_reach, their_reach, shore)
    _note_access(node, RIVAL, their_rooms, their_reach, my_reach, shore)


@inline
def _note_access(node: Node, who: int, rooms: Words, reach: Bits, others_reach: Bits, shore: Bits) -> None:
    found, held = access(node, who), holding(node, who)
    alive = meeting(rooms, ALL)
    store_words(address(found.rooms), rooms)
    found.reach = reach
    found.alive = alive
    found.contested = meeting(rooms, others_reach)
    held.spares &= _BYTES_OF[np.uint64(alive)]
    store_words(address(held.groups), keeping(groups_of(node, who), alive, shore))


@compact
def follow(board: Board, node: Node, child: Node, move: int, is_pooled: bool) -> int:
    """Write the position after a move from the other player's side. Returns the score that the move gains.

    A pooled slide takes one sheep from its group, and its end joins the group.
    """
    assert is_pooled == (node.favoured == MOVER) or not node.favoured
    origin, destination, sheep = decode(move)
    moved = holding(child, RIVAL)
    assign(holding(child, ME), holding(node, RIVAL))
    assign(moved, holding(node, ME))
    child.favoured = OTHER if is_pooled else -node.favoured
    child.narrowed = NOBODY
    child.ply = (node.ply + 1) & (PLIES - 1)
    child.is_all_node = not node.is_all_node
    child.flocks_count = node.flocks_count

    # Step 1. Move the sheep.
    landing = NONE
    unchanged = ALL_SLOTS  # the slots that keep their group
    if sheep:
        assert has(node.free, destination)
        landing = bit(destination)
        unchanged = _move_sheep(node, moved, origin, landing, sheep, is_pooled)
        moved.hexes |= landing
        if node.flocks_count and (board.around[np.uint64(destination)] & moved.hexes):
            grow_flock(board, moved, landing)
    else:
        moved.waits -= 0 < moved.waits < ENDLESS_WAITS

    # Step 2. Only the region where they land changes, and it can fall apart only at a bottleneck.
    child.count = 0
    rest = NONE
    for index in range(node.count):
        old = region(node, index)
        is_hit = (old.hexes & landing) != NONE
        rest |= old.hexes ^ landing if is_hit else NONE
        kept = 0 if is_hit else ALL_SLOTS
        _add_region(child, old.hexes, old.slots[RIVAL] & kept, old.slots[ME] & unchanged & kept)
    if is_bottleneck(board, rest, destination):
        _add_pieces(board, child, rest)
    else:
        _add_piece(child, rest, neighbours(board, rest))
    take_stock(board, child)
    return HEX_SCORE if sheep else 0


@inline
def _move_sheep(node: Node, moved: Holding, origin: int, landing: Bits, sheep: int, is_pooled: bool) -> int:
    """Returns the slots that still hold the group that they held."""
    slot = slot_at(node, ME, origin)
    assert slot < SLOTS and sheep <= spare_at(node, ME, slot)
    arriving = 1 if is_pooled else sheep
    spares = holding(node, ME).spares - (np.uint64(arriving) << np.uint64(8 * slot))
    unchanged = slots_with(spares, 1)
    if not is_pooled:
        slot = lowest(~unchanged)
        spares |= np.uint64(sheep - 1) << np.uint64(8 * slot)
    groups = including(keeping(groups_of(node, ME), unchanged, ALL), (1 << slot) & slots_with(spares, 1), landing)
    store_words(address(moved.groups), groups)
    moved.spares = spares
    return unchanged


@compact
def give_up_groups(board: Board, node: Node, who: int, slots: int) -> None:
    """These groups of a player will not move again."""
    count = node.count
    node.count = 0
    for index in range(count):
        old = region(node, index)
        old.slots[who] &= ~slots
        _add_region(node, old.hexes, old.slots[ME], old.slots[RIVAL])
    take_stock(board, node)
