"""What a proof may say of a position without playing on. Each function takes a position that has been surveyed."""

from ..lowlevel.bits import NONE, as_int, each, popcount
from ..lowlevel.jit import compact, inline
from ..lowlevel.records import Bits
from .positions import (
    DEFENDER,
    DIRECTIONS,
    PROVER,
    Land,
    Pasture,
    Position,
    first_of,
    joined,
    largest_flock,
    origins,
    ray,
    slot_of,
    survey,
)


@inline
def ceiling(position: Position, land: Land, who: int, within: Bits) -> int:
    """The most slides that a side's groups can make, of those whose rooms lie `within` this land."""
    side = position.sides[who]
    crowded, reach = NONE, NONE
    for slot in range(side.count):
        room = land.rooms[who, slot]
        if not room & ~within:
            reach |= room
            crowded |= room if _sheep_in(position, land, who, room) > popcount(room) else NONE
    sheep = _sheep_in(position, land, who, within)
    return min(sheep, popcount(reach), popcount(crowded) + sheep - _sheep_in(position, land, who, crowded))


@inline
def _sheep_in(position: Position, land: Land, who: int, within: Bits) -> int:
    """The spare sheep that can get to no other land."""
    side = position.sides[who]
    sheep = 0
    for slot in range(side.count):
        sheep += 0 if land.rooms[who, slot] & ~within else as_int(side.spares[slot])
    return sheep


@inline
def within_range(pasture: Pasture, position: Position, land: Land, who: int) -> Bits:
    """Where a side might ever land. A last spare sheep can only go in a straight line."""
    side = position.sides[who]
    hexes = NONE
    for slot in range(side.count):
        if side.spares[slot] > 1:
            hexes |= land.rooms[who, slot]
        else:
            for origin in each(side.groups[slot]):
                for direction in range(DIRECTIONS):
                    hexes |= ray(pasture, position.free, origin, direction)[0]
    return hexes


@compact
def sure_slides(pasture: Pasture, position: Position, land: Land) -> int:
    """How many slides the prover can make, whatever the defender does. Each stack in turn claims land."""
    side = position.sides[PROVER]
    threatened = within_range(pasture, position, land, DEFENDER)
    once, shared = NONE, NONE  # the regions that one stack touches, and several
    for slot in range(side.count):
        shared |= once & land.rooms[PROVER, slot]
        once |= land.rooms[PROVER, slot]
    needed = NONE  # must stay free for the claims so far
    crossed = NONE  # where those might land
    sure, halves, has_extra = 0, 0, False
    for origin in each(origins(side)):
        slot = slot_of(side, origin)
        sheep = as_int(side.spares[slot])

        # Step 1. Claim the regions that the defender does not touch, but shared ones only if it can fill them.
        private = land.rooms[PROVER, slot] & ~land.reach[DEFENDER]
        if private & crossed or sheep < popcount(private):
            private &= ~shared
        filled = min(sheep, popcount(private))
        sure += filled
        sheep -= filled
        needed |= private
        crossed |= private

        # Step 2. Claim exits for the other sheep. One that the defender can take is worth half a slide.
        exits, has_long_ray = 0, False
        for direction in range(DIRECTIONS):
            beside = pasture.next_to[origin, direction]
            hexes, end = ray(pasture, position.free, origin, direction)
            if not hexes or exits >= 2 * sheep or beside & crossed or hexes & needed:
                continue
            claim = beside if hexes & (threatened | crossed) else hexes
            if beside & threatened:
                exits += 1
                has_long_ray |= end != beside
            else:
                sure += min(sheep, popcount(claim))
                sheep -= min(sheep, popcount(claim))
            needed |= claim
            crossed |= hexes
        halves += min(exits, 2 * sheep)
        has_extra |= has_long_ray and exits <= 2 * (sheep - 1)

    # Step 3. On the move, take an odd exit, or else slide along one and leave it open.
    return sure + halves // 2 + (position.mover == PROVER and (has_extra or halves % 2 == 1))


@inline
def is_reached(pasture: Pasture, position: Position, land: Land) -> bool:
    """Whether the bounds alone give the prover the goal."""
    slides = sure_slides(pasture, position, land)
    most = min(ceiling(position, land, DEFENDER, position.free), popcount(position.free) - slides)
    return slides - most >= position.need + position.flocks_count


@compact
def flock_ceiling(pasture: Pasture, position: Position, land: Land, who: int) -> int:
    """What a side's largest flock can grow to."""
    side = position.sides[who]
    hexes = within_range(pasture, position, land, who)
    slides = ceiling(position, land, who, position.free)
    largest = 0
    rest = side.held | hexes
    while popcount(rest) > largest:
        part, _ = joined(pasture, first_of(rest), rest)
        rest &= ~part
        sheep = 0
        for slot in range(side.count):
            sheep += as_int(side.spares[slot]) if side.groups[slot] & part else 0
        largest = max(largest, popcount(part & side.held) + min(sheep, slides, popcount(part & hexes)))
    return largest


@inline
def wins_flocks(pasture: Pasture, position: Position, land: Land) -> bool:
    own = largest_flock(pasture, position.sides[PROVER].held)
    return own - flock_ceiling(pasture, position, land, DEFENDER) >= position.flock_need


@inline
def closed_land(position: Position, land: Land) -> Bits:
    """The land of the defender's groups that share none with the prover, not even through each other."""
    is_open, before = land.reach[PROVER], NONE
    while is_open != before:
        before = is_open
        for slot in range(position.sides[DEFENDER].count):
            is_open |= land.rooms[DEFENDER, slot] if land.rooms[DEFENDER, slot] & is_open else NONE
    return position.free & ~is_open


@compact
def give_land(pasture: Pasture, position: Position, land: Land, hexes: Bits, slides: int) -> None:
    """The defender gets these regions at once, and a waiting move for each slide that they could make there."""
    position.free &= ~hexes
    position.sides[DEFENDER].held |= hexes
    position.need += slides
    position.sides[DEFENDER].waits += slides
    survey(pasture, position, land)


@inline
def give_closed_land(pasture: Pasture, position: Position, land: Land) -> None:
    if position.free & ~land.reach[PROVER]:
        closed = closed_land(position, land)
        if closed:
            give_land(pasture, position, land, closed, ceiling(position, land, DEFENDER, closed))


@inline
def is_alone(position: Position, land: Land, slot: int) -> bool:
    """Whether no other group of either side touches the room of this stack of the prover's."""
    others = land.reach[DEFENDER]
    for other in range(position.sides[PROVER].count):
        others |= land.rooms[PROVER, other] if other != slot else NONE
    return not land.rooms[PROVER, slot] & others


@compact
def take_land(pasture: Pasture, position: Position, land: Land) -> None:
    """Each such stack turns its slides into waiting moves. While flocks count, only one that can fill its room does."""
    side, free = position.sides[PROVER], position.free
    for slot in range(side.count):
        room = land.rooms[PROVER, slot]
        slides = min(as_int(side.spares[slot]), popcount(room))
        if (slides == popcount(room) or not position.flocks_count) and is_alone(position, land, slot):
            position.free &= ~room
            position.need -= slides
            side.held |= room
            side.waits += slides
    if position.free != free:
        survey(pasture, position, land)


@inline
def give_filled_land(pasture: Pasture, position: Position, land: Land) -> None:
    """A pool with a sheep for each hex of its room gets all of it that the prover cannot reach."""
    filled = NONE
    for slot in range(position.sides[DEFENDER].count):
        room = land.rooms[DEFENDER, slot]
        filled |= room & ~land.reach[PROVER] if position.sides[DEFENDER].spares[slot] == popcount(room) else NONE
    if filled:
        give_land(pasture, position, land, filled, popcount(filled))


@inline
def settle(pasture: Pasture, position: Position, land: Land) -> None:
    """What is done before every step."""
    survey(pasture, position, land)
    if position.is_pooled and position.free & ~land.reach[PROVER]:
        give_filled_land(pasture, position, land)
        give_closed_land(pasture, position, land)
    if position.free & ~land.reach[DEFENDER]:
        take_land(pasture, position, land)
