"""The root of alpha-beta: iterative deepening over the worlds that a view allows, and the ranking of its choices."""

import math

import numpy as np

from .. import contract
from ..contract import CHANCE
from ..lowlevel.bits import as_int
from ..lowlevel.jit import Array, Pointer, Record, inline, kernel
from ..lowlevel.memory import address, assign, blank, clone, field_address
from . import transposition
from .alphabeta import (
    MAX_LINE,
    NULL_WINDOW,
    RARE_DEPTH,
    ROOT_SIDE,
    SURE,
    WIN,
    Thread,
    estimate,
    reduced_depth,
    search,
    width_at,
    window_for_part,
)
from .counters import is_stopped
from .ordering import sort_by_weight, swap
from .transposition import EXACT, MISS

_OUTRANKED = -2 * WIN  # at the root: the value of a choice when a better one starts with the same move
# A part of a turn is searched with one more decision, so it would often win by the evaluation's noise alone.
_HALF_TURN_HANDICAP = 0.004


@kernel
def deepen(rules: Record, root: Record, worlds: Array, job: Record, counters: Record, entries: Array) -> None:
    """Search one ply deeper at a time, until the depth limit, a stop or a proof. `job` always holds an answer.

    `worlds` is space for the root's redeals. In a game with no secrets there is one, and it is the root.
    """
    assert len(entries) >= job.entries * transposition.ENTRY_WORDS
    thread = Thread(rules, job, counters, address(entries))
    job.root_player = contract.mover(rules, root)
    job.has_secrets = contract.has_secrets(rules, root)
    assert job.root_player < CHANCE

    # Step 1. Deal the worlds that the root's view allows.
    for world in range(len(worlds)):
        assign(worlds[world], root)
        contract.redeal(rules, worlds[world], field_address(counters, "random"))

    # Step 2. List the choices. The most promising is the answer until one has been searched.
    # A proof takes the usual choices before the rare ones too, so that of equal moves it names one with a purpose.
    defers_rare = job.exact and contract.has_rare_choices(rules, root)
    lists_all = job.exact and not defers_rare
    count = contract.list_choices(rules, root, address(job.moves), address(job.weights), lists_all)
    sort_by_weight(address(job.moves), address(job.weights), count)
    if defers_rare:
        count = contract.add_rare_choices(rules, root, address(job.moves), address(job.weights), count)
    job.root_values[0] = estimate(rules, root, job)
    _publish(job, 1)

    is_exhaustive = job.exact or contract.is_exhaustive(rules, root)
    while job.depth < job.depth_limit and not is_stopped(counters):
        # Step 3. Add the rare choices when the search is deep, or when too few different moves have been ranked.
        is_short = job.depth > 0 and job.ranked < job.top
        if (job.depth + 1 >= RARE_DEPTH or is_short) and not is_exhaustive and contract.has_rare_choices(rules, root):
            count = contract.add_rare_choices(rules, root, address(job.moves), address(job.weights), count)
            is_exhaustive = True

        # Step 4. Search one ply deeper than before. The first ply sorts all choices, and later ones take the best.
        width = count if job.depth == 0 or is_short else max(min(job.top, count), width_at(job, job.depth + 1, count))
        is_whole = is_exhaustive and width == count
        job.estimates = 0 if is_whole else 1
        _search_root(thread, worlds, count, width)
        if is_stopped(counters):
            break
        job.depth += 1

        # Step 5. Finish once a deeper search could change nothing.
        if job.estimates == 0 or _is_decided(job, is_whole):
            job.proven = not job.has_secrets
            break

    # Step 6. Note the principal variation.
    if job.exact and job.proven:
        _prove_line(thread, root, as_int(job.ranked_moves[0]))
    else:
        _trace_line(rules, root, job, thread.table, as_int(job.ranked_moves[0]))


@inline
def _search_root(thread: Thread, worlds: Array, count: int, width: int) -> None:
    """One iteration. It keeps the choices sorted by value, and only the `top` ones get more than a bound."""
    job = thread.job
    top = min(job.top, width)
    for place in range(width):
        floor = job.root_values[top - 1] if place >= top else -WIN
        if floor == WIN:
            return
        if place >= top and _wins_ties(job, job.weights[place], top - 1):
            floor -= 2 * NULL_WINDOW
        twin = _better_twin(thread, worlds[0], place)
        if twin != place:
            floor = max(floor, job.root_values[twin])
        nodes_before = thread.counters.nodes
        value = _mean_over_worlds(thread, worlds, count, place, max(floor, -WIN))
        job.root_nodes[place] += thread.counters.nodes - nodes_before
        if is_stopped(thread.counters):
            return
        if twin != place:
            value = _keep_better_twin(job, twin, place, value)
        _promote(job, place if twin == place or value == _OUTRANKED else twin, value)
        if place + 1 >= top:
            _publish(job, top)
        if top == 1 and job.root_values[0] == -WIN and place + 1 < width:  # if stopped, play one not yet refuted
            job.ranked_moves[0] = job.moves[place + 1]
            job.ranked_values[0] = -SURE
            job.ranked_nodes[0] = job.root_nodes[place + 1]


@inline
def _wins_ties(job: Record, weight: float, place: int) -> bool:
    """Against the root choice at this place. Of whole turns that lead to the same, the likelier reads better."""
    return job.breadth > 0 and not job.exact and weight > job.weights[place]


@inline
def _swap_at_root(job: Record, one: int, other: int) -> None:
    swap(address(job.moves), address(job.weights), one, other)
    job.root_values[one], job.root_values[other] = job.root_values[other], job.root_values[one]
    job.root_nodes[one], job.root_nodes[other] = job.root_nodes[other], job.root_nodes[one]


@inline
def _better_twin(thread: Thread, root: Record, place: int) -> int:
    """Where several moves are ranked: the place of the best choice so far that starts with the same move."""
    job = thread.job
    if job.top > 1:
        move = contract.first_move(thread.rules, root, as_int(job.moves[place]))
        for earlier in range(place):
            if contract.first_move(thread.rules, root, as_int(job.moves[earlier])) == move:
                return earlier
    return place


@inline
def _keep_better_twin(job: Record, twin: int, place: int, value: float) -> float:
    """Put the worse of the two at `place`. Returns the value for `_promote`: OUTRANKED if that is the new one."""
    if value <= job.root_values[twin]:
        return _OUTRANKED
    _swap_at_root(job, twin, place)
    job.root_values[place] = _OUTRANKED
    return value


@inline
def _mean_over_worlds(thread: Thread, worlds: Array, used: int, place: int, floor: float) -> float:
    """A root choice's mean value, or a bound once that cannot be above `floor`."""
    job = thread.job
    reduced = reduced_depth(job, job.depth + 1, place) if job.breadth else job.depth
    child = blank(worlds[0])
    total = np.float64(len(worlds))
    known = 0.0
    for world in range(len(worlds)):
        rest = total - world - 1
        low, high = window_for_part(floor * total, WIN * total, known, 1.0, rest)
        contract.play_into(thread.rules, worlds[world], child, as_int(job.moves[place]))
        extension = as_int(contract.is_mid_turn(thread.rules, child) and not job.exact)
        value = math.inf
        if rest == 0 and low > -WIN and job.depth > 0:
            value = search(thread, child, used, reduced + extension, ROOT_SIDE, low, low + NULL_WINDOW)
        if value > low:
            value = search(thread, child, used, job.depth + extension, ROOT_SIDE, low, high)
        if extension and job.estimates and abs(value) < SURE:
            value = max(-SURE, value - _HALF_TURN_HANDICAP)
        known += value
        if value <= low:
            return min(floor, (known + rest * WIN) / total)
    return known / total


@inline
def _promote(job: Record, place: int, value: float) -> None:
    """Move a root choice ahead of those with lower values."""
    job.root_values[place] = value
    while place > 0:
        ahead = job.root_values[place - 1]
        if ahead > value or (ahead == value and not (value > -WIN and _wins_ties(job, job.weights[place], place - 1))):
            return
        _swap_at_root(job, place - 1, place)
        place -= 1


@inline
def _publish(job: Record, count: int) -> None:
    """Make the first root choices the answer."""
    while job.root_values[count - 1] == _OUTRANKED:
        count -= 1
    for place in range(count):
        job.ranked_moves[place] = job.moves[place]
        job.ranked_values[place] = job.root_values[place]
        job.ranked_nodes[place] = job.root_nodes[place]
    job.ranked = count


@inline
def _is_decided(job: Record, is_exhaustive: bool) -> bool:
    """Whether each ranked choice is a proven win or loss, and none that was left out could be better."""
    for place in range(job.ranked):
        if abs(job.root_values[place]) != WIN:
            return False
    return is_exhaustive or (job.root_values[0] == WIN and job.ranked == job.top)


@kernel
def trace_from(rules: Record, root: Record, choice: int, job: Record, entries: Array) -> None:
    """After `deepen`, note the line that starts with one of the root's choices."""
    _trace_line(rules, root, job, address(entries), choice)


@inline
def _trace_line(rules: Record, root: Record, job: Record, table: Pointer, move: int) -> None:
    """Follow the table from a choice, up to chance's next turn."""
    state = clone(root)
    job.line_length = 0
    bound = EXACT
    while bound != MISS and _add_to_line(rules, state, job, move):
        bound, move = _look_up(rules, state, job, table)


@inline
def _prove_line(thread: Thread, root: Record, move: int) -> None:
    """The same for a proof. The table may have lost an entry or hold only a bound, so each step is searched again."""
    rules, job, counters, table = thread
    state = clone(root)
    job.line_length = 0
    bound = EXACT
    while bound != MISS and _add_to_line(rules, state, job, move):
        search(thread, state, as_int(0), job.depth, ROOT_SIDE, -WIN, WIN)
        if is_stopped(counters):
            return
        bound, move = _look_up(rules, state, job, table)


@inline
def _add_to_line(rules: Record, state: Record, job: Record, move: int) -> bool:
    """Play the move. Returns whether the line can go on."""
    job.line[job.line_length] = move
    job.line_length += 1
    contract.play(rules, state, move)
    return job.line_length < MAX_LINE and contract.mover(rules, state) < CHANCE and not job.has_secrets


@inline
def _look_up(rules: Record, state: Record, job: Record, table: Pointer) -> tuple[int, int]:
    """The kind of bound that the table holds, and its move."""
    key = contract.key(rules, state) ^ job.salt
    bound, _, move, _ = transposition.load(transposition.entry_for(table, job.entries, key), key)
    return bound, move
