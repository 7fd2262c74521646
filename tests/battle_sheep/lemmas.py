"""Each lemma of the checker, alone, against brute force on every small board.

python -m tests.battle_sheep.lemmas 6     every board of up to six hexes, with up to three stacks of up to four sheep
"""

import itertools
import sys

import numpy as np

from sheepsearch.verifying.rules import HEX_SCORE, STEPS, Table
from sheepsearch_kernels.checker import lemmas, positions
from sheepsearch_kernels.checker.positions import DEFENDER, DIRECTIONS, PROVER, Land, Position
from sheepsearch_kernels.lowlevel.bits import NONE, as_int, bit, each, popcount
from sheepsearch_kernels.lowlevel.jit import compact, kernel, routine
from sheepsearch_kernels.lowlevel.memory import blank, clone

NAMES = ("survey", "ceiling", "sure slides", "flock ceiling", "pools", "closed land", "filled land", "own land")
SURVEY, CEILING, SURE_SLIDES, FLOCK_CEILING, POOLS, CLOSED_LAND, FILLED_LAND, OWN_LAND = range(len(NAMES))
USED, BROKEN = range(2)
MOST_STACKS, MOST_HEIGHT = 3, 4

# What brute force measures. The first three are for the prover against the defender, and the others with their help.
SCORE, LEAD, SLIDES, MOST_SLIDES, MOST_FLOCK = range(5)
WORST = 9999


@routine
def brute(pasture, position, measure, who, passes) -> int:
    """Every move of both sides, with no lemma. `who` is measured."""
    side = position.sides[position.mover]
    if passes >= 2 and not (can_slide(pasture, position, PROVER) or can_slide(pasture, position, DEFENDER)):
        flock = positions.largest_flock(pasture, position.sides[who].held)
        if measure == SCORE:
            return flock - positions.largest_flock(pasture, position.sides[DEFENDER].held) - HEX_SCORE * position.need
        return flock if measure == MOST_FLOCK else -position.need if measure == LEAD else 0
    is_pool = position.mover == DEFENDER and position.is_pooled
    sign = 1 if position.mover == PROVER or measure >= MOST_SLIDES else -1
    gain = as_int(measure in (SLIDES, MOST_SLIDES) and position.mover == who)
    best = -WORST
    for slot in range(side.count):
        for origin in each(side.groups[slot]):
            for direction in range(DIRECTIONS):
                end = positions.ray(pasture, position.free, origin, direction)[1]
                for sheep in range(1, 1 + min(side.spares[slot], 1 if is_pool else WORST) if end else 0):
                    child = clone(position)
                    positions.slide(child, origin, end, sheep)
                    drop_if_spent(child.sides[position.mover], slot)
                    best = max(best, sign * (gain + brute(pasture, child, measure, who, as_int(0))))
    if best == -WORST or side.waits or is_pool:
        child = clone(position)
        positions.pass_turn(child)
        best = max(best, sign * brute(pasture, child, measure, who, passes + 1))
    return sign * best


@compact
def drop_if_spent(side, slot) -> None:
    """The last group takes its slot."""
    if not side.spares[slot]:
        side.count -= 1
        side.groups[slot], side.spares[slot] = side.groups[side.count], side.spares[side.count]


@compact
def can_slide(pasture, position, who) -> bool:
    side, exits = position.sides[who], NONE
    for slot in range(side.count):
        for origin in each(side.groups[slot]):
            exits |= pasture.around[origin] & position.free
    return exits != NONE


@compact
def measured(pasture, position, measure, who) -> int:
    return brute(pasture, position, as_int(measure), as_int(who), as_int(0))


@compact
def value(pasture, position) -> int:
    return measured(pasture, position, SCORE if position.flocks_count else LEAD, PROVER)


@kernel
def score_of(pasture, position):
    return value(pasture, position)


@compact
def note(counts, lemma, is_used, holds) -> None:
    counts[lemma, USED] += is_used
    counts[lemma, BROKEN] += not holds


@compact
def check_bounds(pasture, position, land, counts) -> None:
    for who in range(2):
        most = lemmas.ceiling(position, land, who, position.free)
        note(counts, CEILING, most < popcount(position.free), most >= measured(pasture, position, MOST_SLIDES, who))
        most = lemmas.flock_ceiling(pasture, position, land, who)
        note(counts, FLOCK_CEILING, True, most >= measured(pasture, position, MOST_FLOCK, who))
    sure = lemmas.sure_slides(pasture, position, land)
    note(counts, SURE_SLIDES, sure > 0, sure <= measured(pasture, position, SLIDES, PROVER))


@compact
def check_changes(pasture, position, land, exact, counts) -> None:
    """None may help the prover."""
    for lemma in (CLOSED_LAND, FILLED_LAND, OWN_LAND):
        after, rooms = clone(position), clone(land)
        if lemma == CLOSED_LAND:
            lemmas.give_closed_land(pasture, after, rooms)
        elif lemma == OWN_LAND:
            lemmas.take_land(pasture, after, rooms)
        elif position.is_pooled:
            lemmas.give_filled_land(pasture, after, rooms)
        if after.free != position.free:
            note(counts, lemma, True, value(pasture, after) <= exact)


@routine
def check(pasture, start, counts, depth) -> None:
    """This position, and those after the defender's slide with a pool and the prover's slide of one sheep."""
    position, land = clone(start), blank(Land)
    positions.survey(pasture, position, land)
    exact = value(pasture, position)
    note(counts, SURVEY, position.free != start.free, exact == value(pasture, start))
    check_changes(pasture, position, land, exact, counts)
    if position.flocks_count:
        check_bounds(pasture, position, land, counts)
    side = position.sides[position.mover]
    for origin in each(positions.origins(side) if depth else NONE):
        for direction in range(DIRECTIONS):
            end = positions.ray(pasture, position.free, origin, direction)[1]
            if not end:
                continue
            child = clone(position)
            child.is_pooled |= position.mover == DEFENDER
            positions.slide(child, origin, end, 1)
            drop_if_spent(child.sides[position.mover], positions.slot_of(side, origin))
            check(pasture, child, counts, depth - 1)
            if child.is_pooled != position.is_pooled:
                pooled = value(pasture, child)
                for sheep in range(1, 1 + side.spares[positions.slot_of(side, origin)]):
                    split = clone(position)
                    positions.slide(split, origin, end, sheep)
                    drop_if_spent(split.sides[DEFENDER], positions.slot_of(side, origin))
                    note(counts, POOLS, True, pooled <= value(pasture, split))


@kernel
def check_layouts(pasture, layouts, counts):
    """A layout has each hex's sheep, which are negative for the defender. Each is tried in every state of play."""
    for layout in layouts:
        for state in range(16):
            position = blank(Position)
            position.free, position.need, position.flock_need, position.is_pooled = NONE, 0, 0, False
            position.mover, position.flocks_count = state & 1, (state & 2) != 0
            for who in range(2):
                side = position.sides[who]
                side.held, side.count, side.waits = NONE, 0, (state >> (2 + who)) & 1
            for place in range(len(layout)):
                side = position.sides[PROVER if layout[place] > 0 else DEFENDER]
                position.free |= NONE if layout[place] else bit(place)
                side.held |= bit(place) if layout[place] else NONE
                if abs(layout[place]) > 1:
                    side.groups[side.count], side.spares[side.count] = bit(place), abs(layout[place]) - 1
                    side.count += 1
            check(pasture, position, counts, as_int(2 if state < 4 else 0))


def table_of(cells):
    return Table(frozenset(cells), {}, 0, 16, 0)


def boards(most_hexes):
    """Every joined set of hexes, in one of its orientations."""
    found = [table_of([(0, 0)])]
    for _ in range(most_hexes - 1):
        grown = (
            each.hexes | {(row + down, column + right)}
            for each in found
            for row, column in each.hexes
            for down, right in STEPS
            if (row + down, column + right) not in each.hexes
        )
        found = list({table.key(): table for table in (table_of(each).least_image() for each in grown)}.values())
        yield from found


def layouts_of(hexes):
    heights = [height for height in range(-MOST_HEIGHT, MOST_HEIGHT + 1) if height]
    found = []
    for count in range(1, MOST_STACKS + 1):
        for places in itertools.combinations(range(hexes), count):
            for stacks in itertools.product(heights, repeat=count):
                found.append([dict(zip(places, stacks, strict=True)).get(place, 0) for place in range(hexes)])
    return np.array(found, np.int64)


def new_counts():
    return np.zeros((len(NAMES), 2), np.int64)


def check_every_board(most_hexes):
    """For each lemma, how often it said something, and how often that was false."""
    counts = new_counts()
    for hexes, tables in itertools.groupby(boards(most_hexes), lambda table: len(table.hexes)):
        layouts = layouts_of(hexes)
        for table in tables:
            check_layouts(table.pasture(), layouts, counts)
    return counts


if __name__ == "__main__":
    totals = check_every_board(int(sys.argv[1]))
    for name, (used, broken) in zip(NAMES, totals, strict=True):
        print(f"{name:<14}{used:>15,} cases, {broken:,} wrong")
    sys.exit(int(totals[:, BROKEN].any()))
