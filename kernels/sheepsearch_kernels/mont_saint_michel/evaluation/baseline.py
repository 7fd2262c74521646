"""The ways of the baseline player, who heads for the nearest unseen sheep and then for the green entrance."""

import numpy as np

from sheepsearch_kernels.lowlevel.bits import as_int, each
from sheepsearch_kernels.lowlevel.jit import compact, kernel
from sheepsearch_kernels.lowlevel.memory import clone, scratch
from sheepsearch_kernels.lowlevel.records import Array, Pointer, Uint32
from sheepsearch_kernels.lowlevel.uint128 import Cells, first, rest

from ..rules.board import (
    CELLS,
    GATES,
    MONT,
    NOWHERE,
    SHEEP,
    THE_GATES,
    THE_MONT,
    THE_SHEEP,
    Sides,
    avoiding,
    only,
    open_borders,
    step,
    union,
)
from ..rules.play import apply_move
from ..rules.state import Rules, State, decode, is_single, paths_of

# A way's cost sums its cells, both ends included, over open borders and never through the Mont.
_TILE_COST = 2
_EMPTY_COST = 5
_FAR = 200  # the cost of a cell that no way leads to


@compact
def _spread(paths: Sides, start: Cells, wanted: Cells, costs: Pointer[int]) -> None:
    """Write the cost of the cheapest way from `start` to each wanted cell."""
    borders = avoiding(open_borders(paths), THE_MONT)
    laid = union(paths)
    # The cells whose cost is `cost`, and those whose cost is 1 to 4 more.
    cost = _TILE_COST
    touched = start
    dearest = _EMPTY_COST
    nothing: Cells = NOWHERE
    now = start & laid
    in_1 = nothing
    in_2 = nothing
    in_3 = start & ~laid
    in_4 = nothing
    while wanted and cost <= min(dearest, _FAR):
        found = now & wanted
        wanted ^= found
        while found:
            costs[first(found)] = cost
            found = rest(found)
        fresh = step(borders, now) & ~touched
        touched |= fresh
        dearest = cost + _EMPTY_COST if fresh else dearest
        now = in_1
        in_1 = in_2 | (fresh & laid)
        in_2 = in_3
        in_3 = in_4
        in_4 = fresh & ~laid
        cost += 1
    while wanted:
        costs[first(wanted)] = _FAR
        wanted = rest(wanted)


@kernel
def measure_ways(rules: Rules, view: State, moves: Array[Uint32], costs: Array[int]) -> None:
    """Write the cost of the mover's way after each move: 0 for a win, and _FAR for any other entry."""
    knows = is_single(view.green)
    found = scratch(np.uint8, CELLS)
    for index in range(len(moves)):
        after = clone(view)
        apply_move(rules, after, as_int(moves[index]))
        costs[index] = 0 if after.winners else _FAR
        if decode(as_int(moves[index]))[3] == MONT:
            continue
        for pawn in range(view.turn, rules.pawns, rules.players):
            _spread(paths_of(after), only(as_int(after.pawns[pawn])), THE_GATES | THE_SHEEP, found)
            for entrance in each(np.uint64(view.green)):
                costs[index] = min(costs[index], as_int(found[GATES[entrance] if knows else SHEEP[entrance]]))
