"""The game that a proof is about. The *prover* plays by the rules, and the *defender* may be given more than that.

Sets of hexes are bitboards. A *group* is a stack with spare sheep, or a *pool* of hexes that share their spare sheep.
"""

from ..lowlevel.bits import NONE, bit, each, lowest, popcount
from ..lowlevel.jit import compact, inline
from ..lowlevel.records import Array, Bits, Int8, Matrix, Record, shape

MAX_HEXES = 64
MAX_SHEEP = 16
MAX_GROUPS = MAX_SHEEP // 2  # each has a sheep that stays and one that can go
DIRECTIONS = 6
PROVER, DEFENDER = 0, 1


class Pasture(Record):
    around: Array[Bits] = shape(MAX_HEXES)
    next_to: Matrix[Bits] = shape(MAX_HEXES, DIRECTIONS)  # the neighbour in each direction, if there is one


class Side(Record):
    held: Bits
    count: Int8  # of the groups
    waits: Int8  # moves on land that has been set aside
    groups: Array[Bits] = shape(MAX_GROUPS)
    spares: Array[Int8] = shape(MAX_GROUPS)


class Position(Record):
    """With its goal: from here on, the prover must take `need` more hexes than the defender."""

    sides: Array[Side] = shape(2)
    free: Bits
    mover: Int8
    is_pooled: bool  # whether the defender's groups are pools
    need: Int8
    flocks_count: bool  # whether a lead of exactly `need` also takes a lead in flocks
    flock_need: Int8


class Land(Record):
    """What each group and each side can get to: the regions of free hexes that they touch."""

    rooms: Matrix[Bits] = shape(2, MAX_GROUPS)
    reach: Array[Bits] = shape(2)


@inline
def joined(pasture: Pasture, start: Bits, within: Bits) -> tuple[Bits, Bits]:
    """The hexes of `within` that are joined to `start`, and all hexes beside those."""
    found, fresh, beside = start, start, NONE
    while fresh:
        for place in each(fresh):
            beside |= pasture.around[place]
        fresh = beside & within & ~found
        found |= fresh
    return found, beside


@inline
def first_of(hexes: Bits) -> Bits:
    return bit(lowest(hexes))


@compact
def largest_flock(pasture: Pasture, hexes: Bits) -> int:
    largest = 0
    while popcount(hexes) > largest:
        flock, _ = joined(pasture, first_of(hexes), hexes)
        largest = max(largest, popcount(flock))
        hexes &= ~flock
    return largest


@inline
def ray(pasture: Pasture, free: Bits, origin: int, direction: int) -> tuple[Bits, Bits]:
    """The hexes that a slide passes over, and the one of them where it ends. Both are empty if it is blocked."""
    hexes, end = NONE, NONE
    ahead = pasture.next_to[origin, direction] & free
    while ahead:
        hexes |= ahead
        end = ahead
        ahead = pasture.next_to[lowest(ahead), direction] & free
    return hexes, end


@inline
def origins(side: Side) -> Bits:
    hexes = NONE
    for slot in range(side.count):
        hexes |= side.groups[slot]
    return hexes


@inline
def slot_of(side: Side, origin: int) -> int:
    slot = 0
    while not side.groups[slot] & bit(origin):
        slot += 1
    return slot


@inline
def slide(position: Position, origin: int, end: Bits, sheep: int) -> None:
    """A legal move. A pool sends one sheep, and the end of its slide joins it."""
    side = position.sides[position.mover]
    slot = slot_of(side, origin)
    side.spares[slot] -= sheep
    if position.mover == DEFENDER and position.is_pooled:
        side.groups[slot] |= end
    elif sheep > 1:
        side.groups[side.count] = end
        side.spares[side.count] = sheep - 1
        side.count += 1
    side.held |= end
    position.free &= ~end
    position.need += 1 if position.mover == DEFENDER else -1
    position.mover = 1 - position.mover


@inline
def may_pass(position: Position) -> bool:
    """A side may pass with a waiting move, or if it cannot move. A defender with pools may pass at any time."""
    side = position.sides[position.mover]
    return side.waits > 0 or side.count == 0 or (position.mover == DEFENDER and position.is_pooled)


@inline
def pass_turn(position: Position) -> None:
    """A side that has no waiting move to use never moves again."""
    side = position.sides[position.mover]
    if side.waits > 0:
        side.waits -= 1
    else:
        side.count = 0
    position.mover = 1 - position.mover


@compact
def survey(pasture: Pasture, position: Position, land: Land) -> None:
    """Find the rooms, and drop whatever can never matter again."""
    for who in range(2):
        for slot in range(position.sides[who].count):
            land.rooms[who, slot] = NONE
    shore = NONE
    rest = position.free
    while rest:
        region, beside = joined(pasture, first_of(rest), rest)
        rest &= ~region
        shore |= beside
        for who in range(2):
            side = position.sides[who]
            for slot in range(side.count):
                land.rooms[who, slot] |= region if side.groups[slot] & beside else NONE
    for who in range(2):
        _drop_stuck_groups(position, land, who, shore)
    position.free = land.reach[PROVER] | land.reach[DEFENDER]
    if not (land.reach[PROVER] and land.reach[DEFENDER]):  # the order of the moves no longer matters
        position.sides[PROVER].waits = position.sides[DEFENDER].waits = 0


@inline
def _drop_stuck_groups(position: Position, land: Land, who: int, shore: Bits) -> None:
    side = position.sides[who]
    count = 0
    reach = NONE
    for slot in range(side.count):
        room = land.rooms[who, slot]
        if room and side.spares[slot] > 0:
            is_pool = who == DEFENDER and position.is_pooled
            side.spares[count] = min(side.spares[slot], popcount(room) if is_pool else MAX_SHEEP)
            side.groups[count] = side.groups[slot] & shore
            land.rooms[who, count] = room
            reach |= room
            count += 1
    side.count = count
    land.reach[who] = reach


@inline
def implies(proven: Position, position: Position) -> bool:
    """Whether the two are the same but for the goal, and the proven goal is at least as hard."""
    is_same = (
        proven.free == position.free
        and proven.mover == position.mover
        and proven.is_pooled == position.is_pooled
        and _has_same_moves(proven.sides[PROVER], position.sides[PROVER])
        and _has_same_moves(proven.sides[DEFENDER], position.sides[DEFENDER])
    )
    if not is_same or proven.need != position.need:
        return is_same and proven.need > position.need
    if not position.flocks_count:
        return True
    return (
        proven.flocks_count
        and proven.flock_need == position.flock_need
        and proven.sides[PROVER].held == position.sides[PROVER].held
        and proven.sides[DEFENDER].held == position.sides[DEFENDER].held
    )


@inline
def _has_same_moves(one: Side, other: Side) -> bool:
    matches = 0
    for first in range(one.count):
        for second in range(other.count):
            if one.groups[first] == other.groups[second] and one.spares[first] == other.spares[second]:
                matches += 1
    return matches == one.count and matches == other.count and one.waits == other.waits
