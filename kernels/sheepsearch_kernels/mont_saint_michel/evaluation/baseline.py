"""The ways of the baseline player, who heads for the nearest unseen sheep and then for the green entrance."""

import numpy as np

from sheepsearch_kernels.lowlevel.bits import as_int, each
from sheepsearch_kernels.lowlevel.jit import Array, Record, kernel
from sheepsearch_kernels.lowlevel.memory import clone, scratch

from ..rules.board import CELLS, GATES, MONT, SHEEP, THE_GATES, THE_SHEEP, only
from ..rules.play import apply_move
from ..rules.state import decode, is_single, paths_of
from .distances import FAR, spread


@kernel
def measure_ways(rules: Record, view: Record, moves: Array, costs: Array) -> None:
    """Write the cost of the mover's way after each move: 0 for a win, and FAR for any other entry."""
    knows = is_single(view.green)
    found = scratch(np.uint8, CELLS)
    for index in range(len(moves)):
        after = clone(view)
        apply_move(rules, after, as_int(moves[index]))
        costs[index] = 0 if after.winners else FAR
        if decode(as_int(moves[index]))[3] == MONT:
            continue
        for pawn in range(view.turn, rules.pawns, rules.players):
            spread(paths_of(after), only(as_int(after.pawns[pawn])), THE_GATES | THE_SHEEP, found)
            for entrance in each(np.uint64(view.green)):
                costs[index] = min(costs[index], as_int(found[GATES[entrance] if knows else SHEEP[entrance]]))
