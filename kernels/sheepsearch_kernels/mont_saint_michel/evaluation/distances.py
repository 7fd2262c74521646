"""How far it is from cell to cell.

A way's *cost* sums its cells, both ends included, over open borders and never through the Mont. A unit is about a
third of a turn: walking a cell takes two, and laying its tile three more.
"""

import numpy as np

from sheepsearch_kernels.lowlevel.jit import Pointer, compact
from sheepsearch_kernels.lowlevel.memory import scratch
from sheepsearch_kernels.lowlevel.uint128 import Cells, first, rest

from ..rules.board import CELLS, EVERYWHERE, NOWHERE, THE_MONT, Sides, avoiding, holds, only, open_borders, step, union

TILE_COST = 2
EMPTY_COST = 5
FAR = 200  # the cost of a cell that no way leads to
TURNS_A_UNIT = 0.3


@compact
def spread(paths: Sides, start: Cells, wanted: Cells, costs: Pointer) -> None:
    """Write the cost of the cheapest way from `start` to each wanted cell."""
    borders = avoiding(open_borders(paths), THE_MONT)
    laid = union(paths)
    # The cells whose cost is `cost`, and those whose cost is 1 to 4 more.
    cost = TILE_COST
    touched = start
    dearest = EMPTY_COST
    nothing: Cells = NOWHERE
    now = start & laid
    in_1 = nothing
    in_2 = nothing
    in_3 = start & ~laid
    in_4 = nothing
    while wanted and cost <= min(dearest, FAR):
        found = now & wanted
        wanted ^= found
        while found:
            costs[first(found)] = cost
            found = rest(found)
        fresh = step(borders, now) & ~touched
        touched |= fresh
        dearest = cost + EMPTY_COST if fresh else dearest
        now = in_1
        in_1 = in_2 | (fresh & laid)
        in_2 = in_3
        in_3 = in_4
        in_4 = fresh & ~laid
        cost += 1
    while wanted:
        costs[first(wanted)] = FAR
        wanted = rest(wanted)


@compact
def route(paths: Sides, origin: int, goal: int) -> Cells:
    """The cells of the cheapest ways, and of those that one tile would make cheaper."""
    there = scratch(np.uint8, CELLS)
    back = scratch(np.uint8, CELLS)
    spread(paths, only(origin), EVERYWHERE, there)
    spread(paths, only(goal), EVERYWHERE, back)
    laid = union(paths)
    limit = there[goal] + EMPTY_COST - TILE_COST
    cells: Cells = NOWHERE
    for cell in range(CELLS):
        if there[cell] + back[cell] < limit + (TILE_COST if holds(laid, cell) else EMPTY_COST):
            cells |= only(cell)
    return cells


@compact
def cheapest_way(paths: Sides, cell: int, costs: Pointer) -> Cells:
    """The cells of one cheapest way from this cell back to where `costs` were spread from."""
    borders = avoiding(open_borders(paths), THE_MONT)
    way = only(cell)
    while True:
        around = step(borders, only(cell))
        while around:
            cell = first(around) if costs[first(around)] < costs[cell] else cell
            around = rest(around)
        if holds(way, cell):
            return way
        way |= only(cell)
