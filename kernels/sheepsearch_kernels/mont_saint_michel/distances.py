"""How far it is from cell to cell, and how many turns that takes.

A way's *cost* sums its cells, both ends included, over open borders and never through the Mont. A unit is about a
third of a turn: walking a cell takes two, and laying its tile three more.
"""

import numpy as np

from ..bits import as_int
from ..jit import Pointer, Record, compact, inline
from ..memory import scratch
from .board import (
    CELLS,
    EVERYWHERE,
    NOWHERE,
    THE_GATES,
    THE_MONT,
    THE_SHEEP,
    Sides,
    across,
    among,
    avoiding,
    holds,
    only,
    open_borders,
    step,
    union,
)
from .state import MAX_PIPS
from .walks import arrivals
from .wide import Cells, first, rest

TILE_COST, EMPTY_COST = 2, 5
FAR = 200  # the cost of a cell that no way leads to
TURNS_A_UNIT = 0.33

# A goal must be hit by an exact count, which takes far longer than the last few steps.
LANDING = 6.5  # turns, if one face of the die hits it now
SECOND_FACE = 1.5  # turns saved if two do
OUT_OF_REACH = 0.9  # the least that is added if none does
_REACH = 4 * TILE_COST  # the part of a way that the landing covers
NEAR = 5 * TILE_COST  # from further away no face is tried


@compact
def spread(paths: Sides, start: Cells, wanted: Cells, costs: Pointer) -> None:
    """Write the cost of the cheapest way from `start` to each wanted cell."""
    borders, laid = avoiding(open_borders(paths), THE_MONT), union(paths)
    # The cells whose cost is `cost`, and those whose cost is 1 to 4 more.
    cost, touched, dearest = TILE_COST, start, EMPTY_COST
    nothing: Cells = NOWHERE
    now, in_1, in_2, in_3, in_4 = start & laid, nothing, nothing, start & ~laid, nothing
    while wanted and cost <= min(dearest, FAR):
        found = now & wanted
        wanted ^= found
        while found:
            costs[first(found)] = cost
            found = rest(found)
        fresh = step(borders, now) & ~touched
        touched |= fresh
        dearest = cost + EMPTY_COST if fresh else dearest
        now, in_1, in_2, in_3, in_4 = in_1, in_2 | fresh & laid, in_3, in_4, fresh & ~laid
        cost += 1
    while wanted:
        costs[first(wanted)] = FAR
        wanted = rest(wanted)


@compact
def route(paths: Sides, origin: int, goal: int) -> Cells:
    """The cells of the cheapest ways, and of those that one tile would make cheaper."""
    there, back = scratch(np.uint8, CELLS), scratch(np.uint8, CELLS)
    spread(paths, only(origin), EVERYWHERE, there)
    spread(paths, only(goal), EVERYWHERE, back)
    laid, limit = union(paths), there[goal] + EMPTY_COST - TILE_COST
    cells: Cells = NOWHERE
    for cell in range(CELLS):
        if there[cell] + back[cell] < limit + (TILE_COST if holds(laid, cell) else EMPTY_COST):
            cells |= only(cell)
    return cells


@inline
def hits(came: Sides) -> Cells:
    """The sheep on which these walks end, and the gates by which they enter the Mont."""
    return union(came) & THE_SHEEP | union(across(among(came, THE_MONT))) & THE_GATES


@inline
def turns_from_afar(cost: int) -> float:
    return LANDING + max(OUT_OF_REACH, TURNS_A_UNIT * (cost - _REACH))


@compact
def turns_to_hit(rules: Record, paths: Sides, origin: int, goals: Cells, cost: int) -> float:
    """How long a pawn needs to land on a sheep, or to enter by one of some gates. `cost` is that of the nearest."""
    faces = 0
    if cost <= NEAR:
        for pips in range(1, MAX_PIPS + 1):
            if rules.faces[pips] and hits(arrivals(paths, origin, pips)) & goals:
                faces += rules.faces[pips]
    if faces:
        return LANDING - 2 * SECOND_FACE * (1 - 1 / faces)
    return turns_from_afar(cost + TILE_COST * bool(goals & THE_GATES))


@compact
def turns_to_goal(rules: Record, paths: Sides, origin: int, goal: int, goals: Cells) -> float:
    costs = scratch(np.uint8, CELLS)
    spread(paths, only(origin), only(goal), costs)
    return turns_to_hit(rules, paths, origin, goals, as_int(costs[goal]))
