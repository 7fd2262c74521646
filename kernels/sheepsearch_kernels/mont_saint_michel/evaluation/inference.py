"""What the others' progress gives away about the sheep that they have seen."""

import numpy as np

from sheepsearch_kernels.lowlevel.bits import as_int, each
from sheepsearch_kernels.lowlevel.jit import Pointer, Record, compact, inline
from sheepsearch_kernels.lowlevel.memory import scratch
from sheepsearch_kernels.lowlevel.uint128 import Cells, size

from ..rules.board import CELLS, DIRECTIONS, EVERYWHERE, GATES, NOWHERE, SHEEP, Sides, only, union
from ..rules.state import ALL_ENTRANCES, paths_of
from .distances import FAR, cheapest_way, spread

WARY = 2.5  # the odds when the ways tell nothing; they err towards green, which is the dearer colour to miss
MOVED_ON = 0.07  # the odds shrink by this for a sheep that was left for another: nobody looks on after green


@inline
def _gaps_to(paths: Sides, cell: int, costs: Pointer) -> int:
    return size(cheapest_way(paths, cell, costs) & ~union(paths))


@compact
def infer_odds(rules: Record, state: Record) -> None:
    """Set the viewer's odds on each entrance.

    Who has seen green builds to its gate, and who has seen red builds to another sheep or gate. So the odds go by
    how many tiles each of those ways still lacks.
    """
    for entrance in range(DIRECTIONS):
        state.odds[entrance] = 1
    paths = paths_of(state)
    costs = scratch(np.uint8, CELLS)
    for player in range(rules.players):
        seen = state.seen[player] & ~state.failed
        unseen = ALL_ENTRANCES & ~state.failed & ~state.seen[player]
        if ((state.viewer >> player) & 1) or not seen or not unseen:
            continue
        pawns: Cells = NOWHERE
        for pawn in range(player, rules.pawns, rules.players):
            pawns |= only(as_int(state.pawns[pawn]))
        spread(paths, pawns, EVERYWHERE, costs)
        elsewhere, nearest = CELLS, FAR
        for entrance in each(np.uint64(unseen)):
            elsewhere = min(elsewhere, _gaps_to(paths, GATES[entrance], costs), _gaps_to(paths, SHEEP[entrance], costs))
        for entrance in each(np.uint64(state.seen[player])):
            nearest = min(nearest, as_int(costs[SHEEP[entrance]]))
        for entrance in each(np.uint64(seen)):
            lean = (1 + elsewhere) / (1 + _gaps_to(paths, GATES[entrance], costs))
            state.odds[entrance] *= WARY * lean * lean * (1.0 if costs[SHEEP[entrance]] == nearest else MOVED_ON)
