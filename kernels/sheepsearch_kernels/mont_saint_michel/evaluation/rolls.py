"""What the next two rolls can do for a pawn, for all eight goals.

A goal must be hit by an exact count, which takes far longer than the last few steps. How long depends on the paths
round it: one dead end or loop can let a second face hit.
"""

import math

import numpy as np

from sheepsearch_kernels.lowlevel import shorts
from sheepsearch_kernels.lowlevel.bits import as_int
from sheepsearch_kernels.lowlevel.jit import compact, inline
from sheepsearch_kernels.lowlevel.memory import blank, scratch
from sheepsearch_kernels.lowlevel.records import Array, Bits, Float32, Record, shape
from sheepsearch_kernels.lowlevel.shorts import WIDTH
from sheepsearch_kernels.lowlevel.uint128 import Cells, first, load, rest, store

from ..rules.board import (
    DIRECTIONS,
    MONT,
    SHEEP,
    THE_GATES,
    THE_MONT,
    THE_SHEEP,
    among,
    holds,
    only,
    sides_at,
    union,
)
from ..rules.state import MAX_PIPS, Rules, State, paths_of
from ..rules.walks import onward, usable_exits
from .chart import GOALS, SHEEP_LANE, Chart, cost_of, gaps_in, least_among, turns_in

TURNS_A_WALK = 1.25  # what quicksand loses on top of the turn itself is partly won back by waves
_LANDING = 4.0  # turns to hit a goal, on top of the route
_LEAST_WALKING = 1.8  # turns; it is no use to stand any nearer
_SETBACK = 10.0  # turns lost by a walk that can only end in a wrong entrance


class _Throw(Record):
    """One number of the die: its share of the faces that show a number, where it leads, and the goals that it hits."""

    ends: Array[Bits] = shape(2)
    hits: int
    share: Float32
    setback: Float32


class _Throws(Record):
    of: Array[_Throw] = shape(MAX_PIPS)
    count: int


class Journeys(Record):
    """All is by goal."""

    throws: _Throws
    turns: Array[Float32] = shape(GOALS)  # to hit it: the best estimate
    rolling: Array[Float32] = shape(
        GOALS
    )  # if the pawn starts with a roll, even where a gap had better be filled first
    hits_in_two: Array[Float32] = shape(GOALS)  # the chance, if both rolls show a number


@inline
def turns_to_hit(cost: int) -> float:
    """From the cost of the route alone."""
    return _LANDING + max(turns_in(cost), gaps_in(cost) + _LEAST_WALKING)


@inline
def _after_jumps(ends: Cells, menhirs: Cells) -> Cells:
    if (ends & menhirs) and rest(menhirs):
        return ends | menhirs if rest(ends & menhirs) else ends ^ menhirs
    return ends


@compact
def _list_throws(rules: Rules, state: State, origin: int, throws: _Throws) -> None:
    paths = paths_of(state)
    last_exits = usable_exits(paths)
    exits = usable_exits(among(paths, ~THE_MONT))
    here = only(origin)
    came = here, here, here, here  # so the first step may take any exit
    throws.count = 0
    for pips in range(1, rules.most_pips + 1):
        before = came
        came = onward(exits, before)
        if not rules.faces[pips]:
            continue
        ends = union(came)
        hits = 0
        if union(before) & THE_GATES:
            last = onward(last_exits, before)
            ends = union(last) & ~THE_MONT
            hits = sides_at(last, MONT)
        if ends & THE_SHEEP:
            for sheep in range(DIRECTIONS):
                hits |= holds(ends, SHEEP[sheep]) << (SHEEP_LANE + sheep)
        throw = throws.of[throws.count]
        throws.count += 1
        throw.hits = hits
        throw.share = rules.faces[pips] / rules.number_count
        throw.setback = _SETBACK if hits and not ends else 0.0
        store(throw.ends, _after_jumps(ends, load(state.menhirs)) if ends else here)


@compact
def _roll_once(rules: Rules, state: State, chart: Chart, cell: int, throws: _Throws) -> None:
    """Fill in the chart's `rolls` for a cell. `throws` gets the cell's."""
    costs = scratch(np.uint16, WIDTH)
    turns = scratch(np.float32, GOALS)
    hits = scratch(np.float32, GOALS)
    _list_throws(rules, state, cell, throws)
    for goal in range(GOALS):
        turns[goal] = TURNS_A_WALK
        hits[goal] = 0
    for index in range(throws.count):
        throw = throws.of[index]
        shorts.write(costs, least_among(chart, load(throw.ends)))
        for goal in range(GOALS):
            hit = throw.share * np.float32((throw.hits >> goal) & 1)
            hits[goal] += hit
            turns[goal] += (throw.share - hit) * (np.float32(turns_to_hit(as_int(costs[goal]))) + throw.setback)
    roll = chart.rolls[cell]
    for goal in range(GOALS):
        roll.turns[goal] = _unless_laying_is_better(turns[goal], cost_of(chart, cell, goal))
        roll.hits[goal] = hits[goal]
    store(chart.rolled, load(chart.rolled) | only(cell))


@inline
def _unless_laying_is_better(rolling: float, cost: int) -> float:
    return min(rolling, turns_to_hit(cost) if gaps_in(cost) else math.inf)


@compact
def roll_twice(rules: Rules, state: State, chart: Chart, origin: int, journeys: Journeys) -> None:
    spare = blank(_Throws)
    turns = scratch(np.float32, GOALS)
    hits = scratch(np.float32, GOALS)
    _roll_once(rules, state, chart, origin, journeys.throws)
    for goal in range(GOALS):
        journeys.rolling[goal] = TURNS_A_WALK
        journeys.hits_in_two[goal] = 0
    for index in range(journeys.throws.count):
        throw = journeys.throws.of[index]
        for goal in range(GOALS):
            turns[goal] = math.inf
            hits[goal] = 0
        ends = load(throw.ends)
        while ends:
            end = first(ends)
            ends = rest(ends)
            if not holds(load(chart.rolled), end):
                _roll_once(rules, state, chart, end, spare)
            roll = chart.rolls[end]
            for goal in range(GOALS):
                turns[goal] = min(turns[goal], roll.turns[goal])
                hits[goal] = max(hits[goal], roll.hits[goal])
        for goal in range(GOALS):
            hit = throw.share * np.float32((throw.hits >> goal) & 1)
            journeys.rolling[goal] += (throw.share - hit) * (turns[goal] + throw.setback)
            journeys.hits_in_two[goal] += hit + (throw.share - hit) * hits[goal]
    for goal in range(GOALS):
        journeys.turns[goal] = _unless_laying_is_better(journeys.rolling[goal], cost_of(chart, origin, goal))


@inline
def chance_to_hit(journeys: Journeys, goals: int) -> float:
    """That the next number hits one of these."""
    chance = 0.0
    for index in range(journeys.throws.count):
        throw = journeys.throws.of[index]
        chance += throw.share * ((throw.hits & goals) != 0)
    return chance
