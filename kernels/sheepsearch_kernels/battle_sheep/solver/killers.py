"""What a thread remembers of its last proofs at each ply. It only orders moves.

Positions side by side often have the same answer, and using it again makes their proofs meet in the table.
"""

import numpy as np

from sheepsearch_kernels.lowlevel.bits import bit, has
from sheepsearch_kernels.lowlevel.jit import Pointer, Record, inline, layout

from ..network.features import slides_of
from ..network.policy import SCALE
from ..rules.moves import decode

_KILLERS = 6
_BONUS = 2.0 * SCALE  # on the score of the latest
_FADING = 0.75  # from one proof to the one before it

PLY = layout(
    ("killers", "u4", _KILLERS),  # moves that reached the target, the latest first
    ("size", "f8"),  # a running mean of the nodes that they took
)


@inline
def remember(ply: Record, move: int, nodes: int) -> None:
    ply.size = _FADING * ply.size + (1 - _FADING) * nodes
    carried = np.uint32(move)
    for index in range(_KILLERS):
        ply.killers[index], carried = carried, ply.killers[index]
        if carried == move:
            break


@inline
def favour(ply: Record, moves: Pointer, scores: Pointer, count: int) -> None:
    bonus = np.float32(_BONUS)
    for killer in ply.killers:
        for index in range(count):
            scores[index] += bonus if moves[index] == killer else np.float32(0)
        bonus *= np.float32(_FADING)


@inline
def is_slide(board: Record, side: Record, move: int) -> bool:
    origin, destination, sheep = decode(move)
    can_split = has(side.mine, origin) and 0 < sheep < side.sheep[origin]
    return can_split and has(slides_of(board, side.free, bit(origin))[1], destination)
