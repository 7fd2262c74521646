"""How many turns a player needs to fill the gaps in a way, with the tiles that they hold or may draw."""

import numpy as np

from sheepsearch_kernels.lowlevel.jit import Record, compact
from sheepsearch_kernels.lowlevel.memory import scratch
from sheepsearch_kernels.lowlevel.uint128 import Cells, first, rest

from ..rules.board import ALL_SIDES, KINDS, TILES, Sides, sides_at
from ..rules.state import HAND_SIZE

TURNS_A_DRAW = 0.3  # waiting for a tile is cheap, since most draws come with a lay that was needed anyway


def _fitting_kinds(needed: int, allowed: int) -> int:
    """A bit for each kind that can lie with paths on all the needed sides, and only on allowed ones."""
    fitting = {tile for tiles in TILES for tile in tiles if not (needed & ~tile) and not (tile & ALL_SIDES & ~allowed)}
    return sum(1 << kind for kind in range(KINDS) if fitting.intersection(TILES[kind]))


_SIDE_SETS = range(ALL_SIDES + 1)
_FITTING_KINDS = np.array([[_fitting_kinds(needed, allowed) for allowed in _SIDE_SETS] for needed in _SIDE_SETS])


@compact
def turns_to_lay(rules: Record, state: Record, player: int, needed: Sides, allowed: Sides, gaps: Cells) -> float:
    hand = scratch(np.int64, KINDS)
    unknown = HAND_SIZE
    turns = 0.0
    tiles = 1  # one more that fits anywhere, so that no wait is endless
    for kind in range(KINDS):
        hand[kind] = state.hands[player, kind]
        unknown -= hand[kind]
        tiles += rules.mix[kind]
    while gaps:
        gap = first(gaps)
        gaps = rest(gaps)
        kinds = _FITTING_KINDS[sides_at(needed, gap), sides_at(allowed, gap)]
        misfits = 0
        held = False
        for kind in range(KINDS):
            if not ((kinds >> kind) & 1):
                misfits += rules.mix[kind]
            elif hand[kind] and not held:
                hand[kind] -= 1
                held = True
        miss = misfits / tiles
        turns += 1.0 if held else 1 + TURNS_A_DRAW * miss ** (unknown + 1) / (1 - miss)
    return turns
