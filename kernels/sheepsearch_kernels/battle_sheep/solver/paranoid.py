"""The solver for three and four players: one, the hero, against all the others together.

The bounds, the table and the move order carry over from two players. Setting regions aside does not: with several
rivals, more hexes are not always what a player of the coalition wants.
"""

import numpy as np

from sheepsearch_kernels.contract import OVER
from sheepsearch_kernels.lowlevel.bits import as_int, popcount
from sheepsearch_kernels.lowlevel.jit import Pointer, Record, inline, kernel
from sheepsearch_kernels.lowlevel.memory import address, blank, scratch
from sheepsearch_kernels.search.counters import count_node, is_stopped

from ...search.ordering import put_first
from ..network.policy import MAX_SLIDE_MOVES, score_slides
from ..network.weights import network_of
from ..rules import moves
from ..rules.moves import HEX_SCORE
from ..rules.regions import LAND, SIDE, divide, look_from, most_moves, sure_moves
from . import transposition as table
from .job import CEILINGS, FLOCK_SPAN, SURE_MOVES, TABLE, has_company, next_move, release
from .transposition import NO_MOVE, UNBOUNDED, Key

_SHARED_FROM = 9  # free hexes; smaller searches are not worth a mark


@inline
def final_score(board: Record, state: Record, hero: int) -> int:
    rival = 0
    for player in range(board.players):
        rival = max(rival, moves.score(board, state.own[player]) if player != hero else 0)
    return moves.score(board, state.own[hero]) - rival


@inline
def _bounds(board: Record, state: Record, side: Record, land: Record, job: Record) -> tuple[int, int]:
    live, hero_least, hero_most, rival_least, rival_most = side.mine | side.theirs, 0, 0, 0, 0
    for player in range(board.players):
        stacks, held = live & state.own[player], popcount(state.own[player])
        most = held + (most_moves(side, land, stacks) if job.prunings & CEILINGS else popcount(side.free))
        least = held + (sure_moves(board, side, land, stacks, live ^ stacks)[0] if job.prunings & SURE_MOVES else 0)
        if player == job.hero:
            hero_least, hero_most = least, most
        else:
            rival_least, rival_most = max(rival_least, least), max(rival_most, most)
    return HEX_SCORE * (hero_least - rival_most) - FLOCK_SPAN, HEX_SCORE * (hero_most - rival_least) + FLOCK_SPAN


@inline
def _key_of(board: Record, state: Record, side: Record) -> Key:
    key = table.first_key(as_int(state.turn))
    for player in range(board.players):
        stacks = (side.mine | side.theirs) & state.own[player]
        key = table.absorb_stacks(table.absorb(table.absorb(key, state.own[player]), stacks), side, stacks)
    return key


@kernel
def search(board: Record, state: Record, job: Record, meter: Record, hashed: Pointer, target: int, ply: int) -> int:
    """A bound on the hero's score: a lower one if it reaches `target`, else an upper one.

    Meaningless once the meter has stopped. At ply 0 it cuts nothing short, and puts the move in `job`.
    """
    count_node(meter)
    mover = moves.mover(board, state)
    if mover == OVER:
        return final_score(board, state, job.hero)
    side, land, child = blank(SIDE), blank(LAND), blank(state)
    look_from(state, mover, board, side)
    divide(board, side, land)
    lower, upper = _bounds(board, state, side, land, job)
    if ply and (lower >= target or upper < target):
        return lower if lower >= target else upper
    key = _key_of(board, state, side)
    bucket, hint = table.bucket_for(hashed, job.buckets, key), NO_MOVE
    if job.prunings & TABLE:
        lower, upper, hint = table.narrow(bucket, key, lower, upper, hint)
        if ply and (lower >= target or upper < target):
            return lower if lower >= target else upper

    codes, scores = scratch(np.uint32, MAX_SLIDE_MOVES), scratch(np.float32, MAX_SLIDE_MOVES)
    count = score_slides(board, side, land, address(network_of(board).playing), board.players, codes, scores)
    put_first(codes, scores, count, hint)
    sign = 1 if mover == job.hero else -1
    shared = has_company(job) and popcount(side.free) >= _SHARED_FROM
    started, best = meter.nodes, -sign * UNBOUNDED
    for place in range(count):
        move = next_move(job, shared, place > 0, key, codes, scores, place, count)
        moves.play_into(board, state, child, move)
        score = search(board, child, job, meter, hashed, target, ply + 1)
        release(job, shared, key, move)
        if is_stopped(meter):
            return 0
        if sign * score > sign * best:
            best, hint = score, move
        if (best >= target) == (mover == job.hero):
            break
    if job.prunings & TABLE:
        lower, upper = (best, upper) if best >= target else (lower, best)
        table.store(bucket, key, lower, upper, hint, meter.nodes - started)
    job.move = hint  # ply 0 is the last to write it
    return best
