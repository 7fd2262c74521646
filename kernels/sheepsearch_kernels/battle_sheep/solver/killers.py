"""What a thread remembers of its last proofs at each ply. It only orders moves.

Positions side by side often have the same answer, and using it again makes their proofs meet in the table.
"""

from typing import Any

import numpy as np

from sheepsearch_kernels.lowlevel.bits import bit, lowest
from sheepsearch_kernels.lowlevel.jit import inline
from sheepsearch_kernels.lowlevel.memory import address
from sheepsearch_kernels.lowlevel.records import Array, Float32, Pointer, Record, Uint32, shape
from sheepsearch_kernels.lowlevel.words import load_words, meeting

from ..network.policy import SCALE
from ..rules.board import DIRECTIONS, Board, slide_towards
from ..rules.moves import decode
from .node import ME, SLOTS, Node, slot_at, spare_at

_KILLERS = 6
_BONUS = 1.8 * SCALE  # on the score of the latest
_FADING = 0.75  # from one proof to the one before it
_NO_BONUS: Any = np.float32(0)


class Ply(Record):
    killers: Array[Uint32] = shape(_KILLERS)  # moves that reached the target, the latest first


@inline
def remember(ply: Ply, move: int) -> None:
    carried = move
    for index in range(_KILLERS):
        ply.killers[index], carried = carried, ply.killers[index]
        if carried == move:
            break


@inline
def favour(ply: Ply, moves: Pointer[Uint32], scores: Pointer[Float32], count: int) -> None:
    bonus: Any = np.float32(_BONUS)
    for killer in ply.killers:
        for index in range(count):
            scores[index] += bonus if moves[index] == killer else _NO_BONUS
        bonus *= np.float32(_FADING)


@inline
def is_slide(board: Board, node: Node, move: int) -> bool:
    origin, destination, sheep = decode(move)
    slot = slot_at(node, ME, origin)
    if slot >= SLOTS or not 0 < sheep <= spare_at(node, ME, slot):
        return False
    direction = lowest(meeting(load_words(address(board.paths[np.uint64(origin)])), bit(destination) & node.free))
    return direction < DIRECTIONS and slide_towards(board, node.free, origin, direction) == destination
