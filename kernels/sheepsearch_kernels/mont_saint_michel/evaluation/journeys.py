"""How many turns a pawn needs to land on a goal: those to lay the rest of its way, and those to roll along it.

A goal must be hit by an exact count, which takes far longer than the last few steps. How long depends on the paths
round it: one dead end or loop can let a second face hit. So the rolls are worked out on the paths as they will be.
"""

import math

import numpy as np

from sheepsearch_kernels.lowlevel.jit import Pointer, Record, compact, inline, layout
from sheepsearch_kernels.lowlevel.memory import blank, scratch
from sheepsearch_kernels.lowlevel.uint128 import Cells, first, load, rest, size, store

from ..rules.board import (
    CELLS,
    EVERYWHERE,
    MONT,
    THE_GATES,
    THE_MONT,
    THE_SHEEP,
    Sides,
    across,
    among,
    avoiding,
    only,
    open_borders,
    step,
    union,
)
from ..rules.state import MAX_PIPS, paths_of
from ..rules.walks import arrivals
from .distances import EMPTY_COST, TILE_COST, TURNS_A_UNIT, cheapest_way, spread
from .laying import turns_to_lay

TURNS_A_WALK = 1.25  # what quicksand loses on top of the turn itself is partly won back by waves
_LANDING, _LEAST_COST = 4.0, 3 * TILE_COST  # for the first guess: turns on top of a way, and the least that it costs
_NEAR = 4  # steps from the goal; further off, only the way and the pawn's neighbours are worked out
_SWEEPS = 3  # more gain nothing, since the paths will have changed by then

# One number of the die from one cell: its share of the faces that show a number, and where it can lead.
_THROW = layout(("ends", "u8", 2), ("cell", "i8"), ("share", "f8"))
_THROWS = layout(("of", _THROW, CELLS * MAX_PIPS))


@compact
def walk_ends(state: Record, paths: Sides, origin: int, pips: int, goals: Cells) -> Cells:
    """Where the pawn can be afterwards. The Mont stands for a hit on one of the goals, which are sheep or gates."""
    came = arrivals(paths, origin, pips)
    menhirs = load(state.menhirs)
    if goals & ((union(came) & THE_SHEEP) | (union(across(among(came, THE_MONT))) & THE_GATES)):
        return THE_MONT
    ends = union(came) & ~THE_MONT
    if (ends & menhirs) and rest(menhirs):
        return ends | menhirs if rest(ends & menhirs) else ends ^ menhirs
    return ends if ends else only(origin)


@inline
def least_of(turns: Pointer, cells: Cells) -> float:
    least = math.inf
    while cells:
        least = min(least, turns[first(cells)])
        cells = rest(cells)
    return least


@compact
def _refine(rules: Record, state: Record, paths: Sides, goal: int, goals: Cells, afar: Cells, turns: Pointer) -> None:
    """Value iteration, outwards from the goal, over the cells that are near it or among `afar`."""
    throws = blank(_THROWS)
    count = 0
    faces = 0
    numbers = 0
    for pips in range(1, MAX_PIPS + 1):
        faces += rules.faces[pips]
        numbers += rules.faces[pips] > 0
    ring = only(goal)
    reached = only(goal) | THE_MONT
    steps = 0
    while ring:
        cells = ring
        while cells:
            cell = first(cells)
            cells = rest(cells)
            for pips in range(1, MAX_PIPS + 1):
                if rules.faces[pips]:
                    throw = throws.of[count]
                    throw.cell = cell
                    throw.share = rules.faces[pips] / faces
                    store(throw.ends, walk_ends(state, paths, cell, pips, goals))
                    count += 1
        steps += 1
        ring = step(paths, ring) & ~reached & (afar if steps > _NEAR else EVERYWHERE)
        reached |= ring
    for _ in range(_SWEEPS):
        for start in range(0, count, numbers):
            mean = TURNS_A_WALK
            for index in range(start, start + numbers):
                mean += throws.of[index].share * least_of(turns, load(throws.of[index].ends))
            turns[throws.of[start].cell] = mean


@compact
def chart_journey(
    rules: Record, state: Record, player: int, origin: int, goal: int, goals: Cells, rolling: Pointer
) -> float:
    """The turns to hit one of `goals`, by the way to `goal`. Writes those of rolling alone, from each cell."""
    paths = paths_of(state)
    costs = scratch(np.uint8, CELLS)
    spread(paths, only(goal), EVERYWHERE, costs)
    borders = open_borders(paths)
    laid = union(paths)
    way = cheapest_way(paths, origin, costs)
    finished = avoiding(borders, ~(laid | way))
    gaps = way & ~laid
    offset = TILE_COST * bool(goals & THE_GATES) - (EMPTY_COST - TILE_COST) * size(gaps)
    for cell in range(CELLS):
        rolling[cell] = _LANDING + TURNS_A_UNIT * max(_LEAST_COST, costs[cell] + offset)
    rolling[MONT] = 0.0
    _refine(rules, state, finished, goal, goals, way | step(finished, only(origin)), rolling)
    return turns_to_lay(rules, state, player, finished, borders, gaps) + rolling[origin]


@inline
def turns_to_goal(rules: Record, state: Record, player: int, origin: int, goal: int, goals: Cells) -> float:
    return chart_journey(rules, state, player, origin, goal, goals, scratch(np.float64, CELLS))
