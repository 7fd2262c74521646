"""Checking one chapter of a proof: a tree of steps, written depth first, with a byte or a few for each position."""

from typing import NamedTuple

from ..lowlevel.bits import NONE, as_int, each, lowest
from ..lowlevel.jit import inline, kernel, routine
from ..lowlevel.records import Array, Bits, Record, Uint8, shape
from .lemmas import give_closed_land, is_reached, settle, wins_flocks
from .positions import (
    DIRECTIONS,
    PROVER,
    Land,
    Pasture,
    Position,
    implies,
    may_pass,
    origins,
    pass_turn,
    ray,
    slide,
    slot_of,
)

# The steps. One from FIRST_SLIDE on is a slide of the prover, by its place in the order of `numbered_slide`.
BOUND, EVERY_MOVE, KEEP, SAME, LATER, PASS, POOL, SPLITS, FLOCKS_WON, TIE_GIVEN_UP, GIVE_LAND = range(11)
FIRST_SLIDE = 16
PLACE_BYTES = 3  # after SAME
MAX_CHAPTER_BYTES = 1 << (8 * PLACE_BYTES)
MAX_LATER = 1 << 14  # positions that one chapter leaves to others
MAX_DEPTH = 100  # 30 slides, 15 waiting moves and as many passes make 90

# Why a chapter fails
HOLDS, CUT_SHORT, NO_SUCH_STEP, NOT_REACHED, FLOCKS_OPEN, NOT_PROVEN, TOO_MANY, TOO_DEEP, LEFT_OVER = range(9)


class Ply(Record):
    position: Position
    origin: int  # of the slide that is being checked from there, for a message
    end: int
    sheep: int  # 0 for a pass


class Kept(Record):
    position: Position
    place: int  # of its step
    is_proven: bool


class Work(Record):
    path: Array[Ply] = shape(MAX_DEPTH + 1)
    land: Land
    place: int  # of the next byte
    depth: int  # of the last position
    nodes: int
    kept: int
    later: int


class Chapter(NamedTuple):
    steps: Array[Uint8]
    kept: Array[Kept]  # room for as many as it says that it keeps
    later: Array[Position]  # and for those that it leaves to later chapters


@kernel
def check_chapter(pasture: Pasture, work: Work, steps: Array[Uint8], kept: Array[Kept], later: Array[Position]) -> int:
    """Of the first position of the path. If it HOLDS, that has its goal provided that the `later` positions have."""
    fault = _check(pasture, work, Chapter(steps, kept, later), as_int(0))
    return LEFT_OVER if fault == HOLDS and work.place < len(steps) else fault


@inline
def _read(work: Work, chapter: Chapter) -> int:
    """Past the end it gives a value that is no step."""
    work.place += 1
    return as_int(chapter.steps[work.place - 1]) if work.place <= len(chapter.steps) else -1


@routine
def _check(pasture: Pasture, work: Work, chapter: Chapter, depth: int) -> int:
    position, land = work.path[depth].position, work.land
    work.depth = depth
    work.nodes += 1
    if depth == MAX_DEPTH:
        return TOO_DEEP
    settle(pasture, position, land)

    # Step 1. Change the goal or the land, in ways that cannot help the prover.
    step = _read(work, chapter)
    if step == GIVE_LAND:
        give_closed_land(pasture, position, land)
        step = _read(work, chapter)
    if position.flocks_count and step == FLOCKS_WON:
        if not wins_flocks(pasture, position, land):
            return FLOCKS_OPEN
        position.flocks_count = False
        step = _read(work, chapter)
    elif position.flocks_count and step == TIE_GIVEN_UP:
        position.flocks_count = False
        position.need += 1
        step = _read(work, chapter)

    # Step 2. End the proof here, or play on.
    if step == BOUND:
        return HOLDS if is_reached(pasture, position, land) else NOT_REACHED
    if step == SAME:
        return _check_same(work, chapter, position)
    if step == LATER:
        if work.later == len(chapter.later):
            return TOO_MANY
        chapter.later[work.later] = position
        work.later += 1
        return HOLDS
    if position.mover == PROVER:
        if step == PASS and may_pass(position):
            return _check_pass(pasture, work, chapter, depth)
        if step >= FIRST_SLIDE:
            origin, end, sheep = numbered_slide(pasture, position, step - FIRST_SLIDE)
            if end:
                return _check_slide(pasture, work, chapter, depth, origin, end, sheep, False)
    elif step == EVERY_MOVE:
        return _check_every_move(pasture, work, chapter, depth)
    elif step == KEEP:
        return _check_and_keep(pasture, work, chapter, depth)
    return CUT_SHORT if step < 0 else NO_SUCH_STEP


@inline
def numbered_slide(pasture: Pasture, position: Position, number: int) -> tuple[int, Bits, int]:
    """The prover's slides are counted by origin, direction and sheep. One that does not exist has no end."""
    side = position.sides[PROVER]
    for origin in each(origins(side)):
        spare = as_int(side.spares[slot_of(side, origin)])
        for direction in range(DIRECTIONS):
            if pasture.next_to[origin, direction] & position.free:
                if number < spare:
                    return origin, ray(pasture, position.free, origin, direction)[1], number + 1
                number -= spare
    return 0, NONE, 0


@inline
def _check_slide(
    pasture: Pasture, work: Work, chapter: Chapter, depth: int, origin: int, end: Bits, sheep: int, pools: bool
) -> int:
    ply, after = work.path[depth], work.path[depth + 1]
    ply.origin, ply.end, ply.sheep = origin, lowest(end), sheep
    after.position = ply.position
    after.position.is_pooled |= pools
    slide(after.position, origin, end, sheep)
    return _check(pasture, work, chapter, depth + 1)


@inline
def _check_pass(pasture: Pasture, work: Work, chapter: Chapter, depth: int) -> int:
    ply, after = work.path[depth], work.path[depth + 1]
    ply.sheep = 0
    after.position = ply.position
    pass_turn(after.position)
    return _check(pasture, work, chapter, depth + 1)


@inline
def _check_every_move(pasture: Pasture, work: Work, chapter: Chapter, depth: int) -> int:
    """The defender's. For each slide of a real stack, the proof first says whether it deals with a pool."""
    position = work.path[depth].position
    side = position.sides[position.mover]
    for origin in each(origins(side)):
        for direction in range(DIRECTIONS):
            _, end = ray(pasture, position.free, origin, direction)
            if not end:
                continue
            work.depth = depth
            step = POOL if position.is_pooled else _read(work, chapter)
            if step != POOL and step != SPLITS:
                return CUT_SHORT if step < 0 else NO_SUCH_STEP
            splits = 1 if step == POOL else as_int(side.spares[slot_of(side, origin)])
            for sheep in range(1, splits + 1):
                fault = _check_slide(pasture, work, chapter, depth, origin, end, sheep, step == POOL)
                if fault != HOLDS:
                    return fault
    return _check_pass(pasture, work, chapter, depth) if may_pass(position) else HOLDS


@inline
def _check_and_keep(pasture: Pasture, work: Work, chapter: Chapter, depth: int) -> int:
    if work.kept == len(chapter.kept):
        return TOO_MANY
    kept = chapter.kept[work.kept]
    work.kept += 1
    kept.position = work.path[depth].position
    kept.place = work.place - 1
    fault = _check_every_move(pasture, work, chapter, depth)
    kept.is_proven = fault == HOLDS
    return fault


@inline
def _check_same(work: Work, chapter: Chapter, position: Position) -> int:
    """The next bytes say how far back the step of a kept position is."""
    place = work.place - 1
    for index in range(PLACE_BYTES):
        byte = _read(work, chapter)
        if byte < 0:
            return CUT_SHORT
        place -= byte << (8 * index)
    low, high = 0, work.kept
    while low < high:
        middle = (low + high) // 2
        kept = chapter.kept[middle]
        if kept.place == place:
            return HOLDS if kept.is_proven and implies(kept.position, position) else NOT_PROVEN
        low, high = (middle + 1, high) if kept.place < place else (low, middle)
    return NOT_PROVEN
