"""One thread's part in a proof, and how threads keep out of each other's way.

All threads search the same tree. A thread marks the large subtree that it is in, and the others leave that move for
last (ABDADA). Marks only change the order of moves, so a stale or lost one costs nothing but time.
"""

import numpy as np

from sheepsearch_kernels.lowlevel.bits import NONE, as_int, mix
from sheepsearch_kernels.lowlevel.jit import Bits, Pointer, Record, inline, layout
from sheepsearch_kernels.lowlevel.memory import address, advance, atomic_load, record_at
from sheepsearch_kernels.search.ordering import bring_forward

from ..rules.moves import MAX_SHEEP, slide_of
from .killers import PLY
from .node import PLIES
from .transposition import Key

# The prunings, each of which can be turned off
TABLE, CEILINGS, SURE_MOVES, FLOCK_BOUNDS, SET_ASIDE, PARTS, POOLS = (1 << flag for flag in range(7))
ALL_PRUNINGS = (1 << 7) - 1

FLOCK_SPAN = MAX_SHEEP  # no lead in flocks is greater
LAST = -(2.0**29)  # the score of a move that should be tried last
_PUT_OFF = -(2.0**30)  # and of one that another thread is in
_MARKS = 1 << 12

MARKS = layout(("marks", "u8", _MARKS))
JOB = layout(
    ("prunings", "i8"),
    ("buckets", "i8"),
    ("marks", "u8"),  # the address of the threads' MARKS; 0 for a thread that is alone
    ("census", "u8"),  # the address of this thread's CENSUS, or 0
    ("knobs", "i8", 40),
    ("root_player", "i8"),  # whose score it is
    ("pooled", "i8"),  # a slide, if the job is only to try its pool; or 0
    ("move", "i8"),  # the answer: the move that reaches the target, or else the one with the highest bound
    ("score", "i8"),
    ("finished", "?"),
    ("plies", PLY, PLIES),
    ("padding", "u1", 64),  # keeps other threads' jobs out of this cache line
)


@inline
def has_company(job: Record) -> bool:
    return job.marks != NONE


@inline
def _mark_of(job: Record, key: Key, move: int) -> tuple[Pointer, Bits]:
    """Where a move's mark goes, and the mark. The splits of a slide share it, as they may share a proof."""
    mark = mix(key[0] + np.uint64(slide_of(move)))
    return advance(address(record_at(MARKS, job.marks).marks), as_int(mark) & (_MARKS - 1)), mark


@inline
def next_move(
    job: Record, shared: bool, all_needed: bool, key: Key, moves: Pointer, scores: Pointer, place: int, count: int
) -> int:
    """Bring the best move that is left to `place`, and mark it.

    Threads part where all moves are likely to be needed. Where one may decide, they stay together.
    """
    while True:
        bring_forward(moves, scores, place, count)
        move = as_int(moves[place])
        if not shared:
            return move
        slot, mark = _mark_of(job, key, move)
        if not all_needed or scores[place] == _PUT_OFF or atomic_load(slot) != mark:
            slot[0] = mark
            return move
        scores[place] = _PUT_OFF


@inline
def release(job: Record, shared: bool, key: Key, move: int) -> None:
    if shared:
        _mark_of(job, key, move)[0][0] = NONE
