"""How threads share a proof.

All threads search the same tree, and leave marks at its large nodes. Where all moves are likely to be needed, a thread
leaves for last those that another is in (ABDADA). Where one may decide, it follows the other. And it leaves a node that
another has settled. No result rests on a mark, so a stale or lost one costs nothing but time.
"""

import numpy as np

from sheepsearch_kernels.lowlevel.bits import NONE, as_int, mix
from sheepsearch_kernels.lowlevel.jit import inline
from sheepsearch_kernels.lowlevel.memory import (
    address,
    advance,
    atomic_load,
    compare_and_swap,
    field_address,
    record_at,
)
from sheepsearch_kernels.lowlevel.records import Array, Bits, Float32, Pointer, Record, Uint32, shape
from sheepsearch_kernels.search.counters import Counters, is_stopped
from sheepsearch_kernels.search.ordering import bring_forward, put_first

from ..rules.moves import slide_of
from .job import MAX_PATH, Job
from .transposition import Key

_PUT_OFF = -(2.0**30)  # the score of a move that another thread is in
_MARKS = 1 << 12
_MOVE_BITS = np.uint64((1 << 24) - 1)
_LEADING = -1  # in place of a slide, for the mark that names the move to follow
_LEAVING = 2  # in `counters.stop`, while a thread goes back up to a node that another has settled


class Marks(Record):
    marks: Array[Bits] = shape(_MARKS)


@inline
def has_company(job: Job) -> bool:
    return job.marks != NONE


@inline
def _place_of(job: Job, mark: Bits) -> Pointer[Bits]:
    return advance(address(record_at(Marks, job.marks).marks), as_int(mark) & (_MARKS - 1))


@inline
def _mark_of(key: Key, number: int) -> Bits:
    return mix(key[0] + np.uint64(number))


@inline
def next_move(
    job: Job,
    shared: bool,
    all_needed: bool,
    key: Key,
    moves: Pointer[Uint32],
    scores: Pointer[Float32],
    place: int,
    count: int,
) -> int:
    """Bring the best move that is left to `place`, and mark it. The splits of a slide share a mark."""
    if shared and not all_needed:
        mark = _mark_of(key, _LEADING)
        led = atomic_load(_place_of(job, mark)) ^ mark
        if led <= _MOVE_BITS:
            put_first(moves, scores, count, as_int(led))
        bring_forward(moves, scores, place, count)
        _place_of(job, mark)[0] = mark ^ np.uint64(moves[place])
        return as_int(moves[place])
    while True:
        bring_forward(moves, scores, place, count)
        move = as_int(moves[place])
        if not shared:
            return move
        mark = _mark_of(key, slide_of(move))
        if scores[place] == _PUT_OFF or atomic_load(_place_of(job, mark)) != mark:
            _place_of(job, mark)[0] = mark
            return move
        scores[place] = _PUT_OFF


@inline
def release(job: Job, shared: bool, key: Key, move: int) -> None:
    if shared:
        _place_of(job, _mark_of(key, slide_of(move)))[0] = NONE


@inline
def can_enter(job: Job) -> bool:
    return has_company(job) and job.path_length < MAX_PATH


@inline
def enter(job: Job, counters: Counters, key: Key, target: int) -> None:
    """A shared node. If another thread has settled one above it, this thread stops until it is back there."""
    for level in range(job.path_length):
        mark = job.path[level]
        if atomic_load(_place_of(job, mark)) == mark and compare_and_swap(field_address(counters, "stop"), 0, _LEAVING):
            job.overtaken = level
            _place_of(job, mark)[0] = NONE  # in case the table has lost the result
    job.path[job.path_length] = mix(key[1] + np.uint64(target))
    job.path_length += 1


@inline
def leave(job: Job, counters: Counters) -> bool:
    """After any result has been stored. Returns whether this is the node that another thread settled."""
    job.path_length -= 1
    mark = job.path[job.path_length]
    if not is_stopped(counters):
        _place_of(job, mark)[0] = mark
    return job.overtaken == job.path_length and compare_and_swap(field_address(counters, "stop"), _LEAVING, 0)
