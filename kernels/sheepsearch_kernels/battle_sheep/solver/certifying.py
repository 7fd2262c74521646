"""Writing a chapter of a proof. It walks the checker's own game, and asks the solver for the prover's moves.

Nothing here has to be trusted. Where the solver cannot show again what it said of a pool, the steps for that pool are
taken back, and its splits are proved one by one.
"""

from typing import NamedTuple

import numpy as np

from sheepsearch_kernels.checker import lemmas, positions, steps
from sheepsearch_kernels.checker.positions import DEFENDER, DIRECTIONS, PROVER, Land, Pasture, Position
from sheepsearch_kernels.lowlevel.bits import NONE, as_int, bit, each, mix, popcount
from sheepsearch_kernels.lowlevel.jit import compact, inline, kernel, routine
from sheepsearch_kernels.lowlevel.memory import address, assign, blank, clone, scratch
from sheepsearch_kernels.lowlevel.records import Array, Bits, Int8, Int32, Pointer, Record, Uint8, Uint32, shape
from sheepsearch_kernels.search.counters import Counters, is_stopped
from sheepsearch_kernels.search.ordering import bring_forward

from ..network.policy import MAX_SLIDE_MOVES
from ..rules.board import Board
from ..rules.moves import HEX_SCORE, MAX_SHEEP, State, decode
from . import children, ordering, policy, two_player
from .analysis import UNSETTLED, Proof, analyse, store, uses_table
from .bounds import aim_at, depth_of, lead_of
from .forecast import chance_of, forecast, nodes_of
from .job import LAST, Job
from .node import ME, MOVER, NOBODY, OTHER, PLIES, RIVAL, SLOTS, WAIT, Node, grow_flock, holding, start_from, survey
from .transposition import NO_MOVE

_SPARE_BYTES = 1 << 16  # at the end of a chapter, to close the real positions that are open when it is full
WAYS = 4  # entries in a bucket of the memo
_LATER_FROM = 12  # moves left. A smaller position is finished in its own chapter.
_FORECAST_FROM = 17  # moves left, from which a pool that the table does not know may be dear to try
_POOL_CHANCE, _POOL_NODES = 0.3, 1e6  # the most that are forecast for such a pool
_ENDING_BYTES = 2
_GLANCES = 4  # moves that are tried for a bound before any search


class Entry(Record):
    """Of the memo: a position whose every move has been answered. A false hit only makes a proof that is refused."""

    key: Bits
    place: Int32
    need: Int8


class Desk(Record):
    # Set by Python
    start: Position
    budget: int  # in bytes. From there on, real positions are left to later chapters.
    buckets: int  # of the memo
    most_kept: int
    # The chapter so far
    length: int
    kept: int
    later: int
    logged: int
    last_moves: Array[Uint32] = shape(PLIES)
    is_finished: bool
    is_broken: bool  # the solver gave no move in a real position, so the proof cannot hold


class Writer(NamedTuple):
    proof: Proof
    pasture: Pasture
    desk: Desk
    out: Pointer[Uint8]
    memo: Array[Entry]
    log: Pointer[Int32]  # the memo's entries in the order in which they were written
    later: Array[Position]


_HALF = np.uint64(32)


@kernel
def write_chapter(
    board: Board,
    pasture: Pasture,
    job: Job,
    counters: Counters,
    entries: Array[Bits],
    desk: Desk,
    out: Array[Uint8],
    memo: Array[Entry],
    log: Array[Int32],
    later: Array[Position],
) -> None:
    """`out` and `log` have MAX_CHAPTER_BYTES places."""
    job.path_length = 0
    writer = Writer(
        Proof(board, job, counters, address(entries)), pasture, desk, address(out), memo, address(log), later
    )
    _write(writer, clone(desk.start), as_int(-popcount(desk.start.free) % PLIES))
    desk.is_finished = not is_stopped(counters)


@kernel
def note_result(
    board: Board, state: State, job: Job, counters: Counters, entries: Array[Bits], target: int, move: int
) -> None:
    """Tell the table that this move reaches the mover's target, which the top of a long proof has found."""
    proof = Proof(board, job, counters, address(entries))
    node = blank(Node)
    start_from(board, state, node)
    lead = popcount(holding(node, ME).hexes) - popcount(holding(node, RIVAL).hexes)
    if analyse(proof, node, target - HEX_SCORE * lead) == UNSETTLED and uses_table(job, node):
        node.lower = node.target
        store(proof, node, move, as_int(1) << 30)


# ---- Steps


@inline
def _put(writer: Writer, byte: int) -> None:
    writer.out[writer.desk.length] = byte
    writer.desk.length += 1


@inline
def _entry(writer: Writer, index: int) -> Entry:
    return writer.memo[np.uint64(index)]


@inline
def _take_back(writer: Writer, length: int) -> None:
    desk = writer.desk
    desk.length = length
    while desk.logged and _entry(writer, as_int(writer.log[desk.logged - 1])).place >= length:
        desk.logged -= 1
        _entry(writer, as_int(writer.log[desk.logged])).key = NONE


@routine
def _write(writer: Writer, position: Position, ply: int) -> bool:
    """Write the steps that prove a position's goal. Only one with pools can fail, and its steps are then rubbish."""
    pasture, desk = writer.pasture, writer.desk
    is_full = desk.length > steps.MAX_CHAPTER_BYTES - _SPARE_BYTES
    if is_stopped(writer.proof.counters) or (is_full and position.is_pooled):
        return False
    land = blank(Land)
    lemmas.settle(pasture, position, land)
    if not position.is_pooled:
        _give_land(writer, position, land, ply)
    if _write_ending(writer, position, land):
        return True

    if not position.is_pooled and desk.length > desk.budget and _leave_for_later(writer, position, land):
        return True
    if position.free == NONE:
        holds = False
    elif position.mover == PROVER:
        holds = _write_answer(writer, position, land, ply)
    else:
        holds = _write_every_move(writer, position, land, ply)
    if not holds and not position.is_pooled:
        desk.is_broken = True
        _put(writer, steps.BOUND)
    return holds or not position.is_pooled


@inline
def _write_ending(writer: Writer, position: Position, land: Land) -> bool:
    """If the bounds give the goal. Even if they do not, it may write a step that settles the flocks."""
    is_reached = _is_reached(writer.pasture, position, land)
    if position.flocks_count and not is_reached:
        is_reached = _settle_flocks(writer, position, land)
    if is_reached:
        _put(writer, steps.BOUND)
    return is_reached


@inline
def _is_reached(pasture: Pasture, position: Position, land: Land) -> bool:
    """The ceilings tell cheaply of most positions that the lemma is of no use."""
    slides = lemmas.ceiling(position, land, PROVER, position.free)
    most = min(lemmas.ceiling(position, land, DEFENDER, position.free), popcount(position.free) - slides)
    return slides - most >= position.need + position.flocks_count and lemmas.is_reached(pasture, position, land)


@inline
def _settle_flocks(writer: Writer, position: Position, land: Land) -> bool:
    """If their bounds decide the tie. Returns whether the goal is then reached."""
    pasture = writer.pasture
    own = positions.largest_flock(pasture, position.sides[PROVER].held)
    rival = positions.largest_flock(pasture, position.sides[DEFENDER].held)
    if own - rival >= position.flock_need:
        if own - lemmas.flock_ceiling(pasture, position, land, DEFENDER) >= position.flock_need:
            _put(writer, steps.FLOCKS_WON)
            position.flocks_count = False
            return _is_reached(pasture, position, land)
    elif lemmas.flock_ceiling(pasture, position, land, PROVER) - rival < position.flock_need:
        _put(writer, steps.TIE_GIVEN_UP)
        position.flocks_count = False
        position.need += 1
    return False


@compact
def _give_land(writer: Writer, position: Position, land: Land, ply: int) -> None:
    """Real stacks may get more than their due by this, so the solver must agree."""
    if lemmas.closed_land(position, land):
        given, after = clone(position), clone(land)
        lemmas.give_closed_land(writer.pasture, given, after)
        if _solver_agrees(writer, given, ply, False):
            _put(writer, steps.GIVE_LAND)
            lemmas.give_closed_land(writer.pasture, position, land)


@compact
def _leave_for_later(writer: Writer, position: Position, land: Land) -> bool:
    desk = writer.desk
    is_pressed = desk.length > (desk.budget + steps.MAX_CHAPTER_BYTES) // 2
    if desk.later == steps.MAX_LATER or not (is_pressed or popcount(position.free) >= _LATER_FROM):
        return False
    _put(writer, steps.LATER)
    assign(writer.later[desk.later], position)
    desk.later += 1
    return True


# ---- The defender's turn


@inline
def _key_of(position: Position) -> Bits:
    """Of all but the need. The groups' hashes are added, for their order must not matter."""
    waits = MAX_SHEEP * position.sides[PROVER].waits + position.sides[DEFENDER].waits
    key = mix(mix(position.free) + np.uint64(4 * waits + 2 * position.is_pooled + position.flocks_count))
    if position.flocks_count:
        key = mix(mix(key + position.sides[PROVER].held) + position.sides[DEFENDER].held)
    for who in range(2):
        side = position.sides[who]
        for slot in range(side.count):
            key += mix(mix(side.groups[slot]) + np.uint64(2 * side.spares[slot] + who))
    return key | bit(0)


@inline
def _write_every_move(writer: Writer, position: Position, land: Land, ply: int) -> bool:
    desk = writer.desk
    key = _key_of(position)
    bucket = WAYS * as_int(((key >> _HALF) * np.uint64(desk.buckets)) >> _HALF)
    if _write_same(writer, bucket, key, as_int(position.need)):
        return True
    place = desk.length
    _put(writer, steps.EVERY_MOVE)
    side = position.sides[DEFENDER]
    for origin in each(positions.origins(side)):
        for direction in range(DIRECTIONS):
            _, end = positions.ray(writer.pasture, position.free, origin, direction)
            if not end:
                continue
            if not position.is_pooled:
                _write_real_slide(writer, position, origin, end, ply)
            elif not _write_after(writer, position, origin, end, 1, ply):
                return False
    if positions.may_pass(position) and not _write_after(writer, position, 0, NONE, 0, ply):
        return False

    index = bucket  # the oldest entry gives way
    for other in range(bucket, bucket + WAYS):
        entry = _entry(writer, other)
        if entry.key == key or entry.key == NONE:
            index = other
            break
        index = other if entry.place < _entry(writer, index).place else index
    entry = _entry(writer, index)
    entry.key, entry.place, entry.need = key, place, position.need
    writer.log[desk.logged] = index
    desk.logged += 1
    return True


@inline
def _write_same(writer: Writer, bucket: int, key: Bits, need: int) -> bool:
    desk = writer.desk
    for index in range(bucket, bucket + WAYS):
        entry = _entry(writer, index)
        if entry.key == key and entry.need >= need:
            if writer.out[entry.place] != steps.KEEP:
                if desk.kept == desk.most_kept:
                    return False
                writer.out[entry.place] = steps.KEEP
                desk.kept += 1
            distance = desk.length - entry.place
            _put(writer, steps.SAME)
            for part in range(steps.PLACE_BYTES):
                _put(writer, (distance >> (8 * part)) & 0xFF)
            return True
    return False


@inline
def _write_after(writer: Writer, position: Position, origin: int, end: Bits, sheep: int, ply: int) -> bool:
    """After a slide, or with no sheep after a pass."""
    child = clone(position)
    if sheep:
        positions.slide(child, origin, end, sheep)
    else:
        positions.pass_turn(child)
    return _write(writer, child, (ply + 1) % PLIES)


@routine
def _write_real_slide(writer: Writer, position: Position, origin: int, end: Bits, ply: int) -> None:
    side = position.sides[DEFENDER]
    length = writer.desk.length
    pooled = clone(position)
    pooled.is_pooled = True
    positions.slide(pooled, origin, end, 1)
    if _solver_agrees(writer, pooled, (ply + 1) % PLIES, True):
        _put(writer, steps.POOL)
        if _write(writer, pooled, (ply + 1) % PLIES):
            return
        _take_back(writer, length)
    _put(writer, steps.SPLITS)
    for sheep in range(1, side.spares[positions.slot_of(side, origin)] + 1):
        _write_after(writer, position, origin, end, sheep, ply)


# ---- The prover's turn


@inline
def _write_answer(writer: Writer, position: Position, land: Land, ply: int) -> bool:
    if position.sides[PROVER].count == 0:
        return _write_move(writer, position, WAIT, ply)

    # Step 1. The move that last ended a proof at this ply often does so again.
    if _write_last_move(writer, position, as_int(writer.desk.last_moves[ply]), ply):
        return True

    # Step 2. Take the table's move, or search as the solver did.
    proof = writer.proof
    node = blank(Node)
    target = _set_node(proof.board, position, ply, node)
    score, move = analyse(proof, node, target), node.hint
    if score == UNSETTLED:
        score, move, _ = two_player.try_moves(proof, node)
        target = node.target
    if score >= target and move != NO_MOVE and (move != WAIT or positions.may_pass(position)):
        return _write_move(writer, position, move, ply)
    return _write_plain_answer(writer, position, ply)


@compact
def _write_plain_answer(writer: Writer, position: Position, ply: int) -> bool:
    """Where the solver has no move to show, for it had a bound or had set the land aside. This tries every move."""
    proof = writer.proof
    node = blank(Node)
    target = _set_node(proof.board, position, ply, node)
    aim_at(node, target)
    moves = scratch(np.uint32, MAX_SLIDE_MOVES)
    scores = scratch(np.float32, MAX_SLIDE_MOVES)
    count, _ = policy.score_moves(proof.board, node, moves, scores)
    for place in range(min(count, _GLANCES)):
        bring_forward(moves, scores, place, count)
        if _write_last_move(writer, position, as_int(moves[place]), ply):
            return True
    if depth_of(node) >= two_player.NETWORK_FROM:
        ordering.consult_network(proof, node, moves, scores, count)
    if positions.may_pass(position):
        moves[count], scores[count] = WAIT, LAST
        count += 1
    found = blank(children.Children)
    children.clear(found)
    best, move, _ = two_player.search_moves(proof, node, found, moves, scores, count, count)
    return best >= target and _write_move(writer, position, move, ply)


@inline
def _write_move(writer: Writer, position: Position, move: int, ply: int) -> bool:
    origin, destination, sheep = decode(move)
    number = _number_of(writer.pasture, position, origin, bit(destination), sheep)
    if number < 0 and move != WAIT:
        return False
    _put(writer, steps.PASS if move == WAIT else steps.FIRST_SLIDE + number)
    length = writer.desk.length
    holds = _write_after(writer, position, origin, bit(destination), sheep, ply)
    if writer.desk.length <= length + _ENDING_BYTES:
        writer.desk.last_moves[ply] = move
    return holds


@compact
def _write_last_move(writer: Writer, position: Position, move: int, ply: int) -> bool:
    """If it is a slide after which the bounds give the goal."""
    origin, destination, sheep = decode(move)
    number = _number_of(writer.pasture, position, origin, bit(destination), sheep)
    if number < 0:
        return False
    length = writer.desk.length
    _put(writer, steps.FIRST_SLIDE + number)
    child, land = clone(position), blank(Land)
    positions.slide(child, origin, bit(destination), sheep)
    lemmas.settle(writer.pasture, child, land)
    if _write_ending(writer, child, land):
        writer.desk.last_moves[ply] = move
        return True
    writer.desk.length = length
    return False


@inline
def _number_of(pasture: Pasture, position: Position, origin: int, end: Bits, sheep: int) -> int:
    """As `steps.numbered_slide` counts, or -1 if the checker has no such slide."""
    side = position.sides[PROVER]
    if not (positions.origins(side) & bit(origin) and position.free & end):
        return -1
    number = 0
    for start in each(positions.origins(side)):
        spare = as_int(side.spares[positions.slot_of(side, start)])
        if start != origin:
            number += spare * popcount(pasture.around[start] & position.free)
            continue
        for direction in range(DIRECTIONS):
            found = positions.ray(pasture, position.free, origin, direction)[1]
            if found == end and 0 < sheep <= spare:
                return number + sheep - 1
            number += spare if found else 0
    return -1


# ---- Asking the solver


@compact
def _solver_agrees(writer: Writer, position: Position, ply: int, is_optional: bool) -> bool:
    """Whether the prover has the goal. What `is_optional` is not searched if it looks dear or hopeless."""
    proof = writer.proof
    node = blank(Node)
    target = _set_node(proof.board, position, ply, node)
    score = analyse(proof, node, target)
    if score == UNSETTLED:
        if is_optional and depth_of(node) >= _FORECAST_FROM:
            expected = forecast(proof.board, node)
            if chance_of(-expected[0]) > _POOL_CHANCE or nodes_of(expected) > _POOL_NODES:
                return False
        score = two_player.expand(proof, node)
    return (score >= target) == (position.mover == PROVER)


@compact
def _set_node(board: Board, position: Position, ply: int, node: Node) -> int:
    """Write the position as the solver's node. Returns the mover's target."""
    for who in range(2):
        side, held = position.sides[who ^ position.mover], holding(node, who)
        held.hexes = side.held
        held.spares = NONE
        held.flock = NONE
        held.waits = side.waits
        for slot in range(SLOTS):
            is_live = slot < side.count and side.spares[slot] > 0
            held.groups[slot] = side.groups[slot] if is_live else NONE
            held.spares |= np.uint64(side.spares[slot] if is_live else 0) << np.uint64(8 * slot)
        if position.flocks_count:
            grow_flock(board, held, held.hexes)
    node.favoured = node.narrowed = NOBODY
    if position.is_pooled:
        node.favoured = OTHER if position.mover == PROVER else MOVER
    node.ply = ply
    node.is_all_node = position.mover == DEFENDER
    node.flocks_count = position.flocks_count
    node.full_key[0], node.full_key[1] = mix(position.free), NONE
    survey(board, node, position.free)
    target = (
        HEX_SCORE * position.need + position.flock_need if position.flocks_count else lead_of(as_int(position.need))
    )
    return target if position.mover == PROVER else 1 - target
