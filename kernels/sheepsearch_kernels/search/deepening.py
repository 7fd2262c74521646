"""The root of alpha-beta: iterative deepening, and the ranking of its choices."""

import math

from .. import contract
from ..contract import CHANCE, AnyRules, hook
from ..lowlevel.bits import as_int
from ..lowlevel.jit import inline, kernel
from ..lowlevel.memory import address, blank, clone
from ..lowlevel.records import Array, Bits, Pointer, Record
from . import transposition
from .alphabeta import (
    MAX_LINE,
    NULL_WINDOW,
    RARE_DEPTH,
    ROOT_SIDE,
    SURE,
    WIN,
    Job,
    Thread,
    estimate,
    reduced_depth,
    search,
    width_at,
)
from .counters import Counters, is_stopped
from .ordering import sort_by_weight, swap
from .transposition import EXACT, MISS

UNRANKED = -2 * WIN  # the value of a root choice that is left out of the answer


@kernel
def deepen(rules: AnyRules, root: Record, job: Job, counters: Counters, entries: Array[Bits]) -> None:
    """Search one ply deeper at a time, until the depth limit, a stop or a proof. `job` always holds an answer."""
    assert len(entries) >= job.entries * transposition.ENTRY_WORDS
    thread = Thread(rules, job, counters, address(entries))
    job.root_player = contract.mover(rules, root)
    job.has_secrets = contract.has_secrets(rules, root)
    assert job.root_player < CHANCE

    # Step 1. List the choices. The most promising is the answer until one has been searched.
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
        # Step 2. Add the rare choices when the search is deep, or when too few different moves have been ranked.
        is_short = job.depth > 0 and job.ranked < job.top
        if (job.depth + 1 >= RARE_DEPTH or is_short) and not is_exhaustive and contract.has_rare_choices(rules, root):
            count = contract.add_rare_choices(rules, root, address(job.moves), address(job.weights), count)
            is_exhaustive = True

        # Step 3. Search one ply deeper than before. The first ply sorts all choices, and later ones take the best.
        width = count if job.depth == 0 or is_short else max(min(job.top, count), width_at(job, job.depth + 1, count))
        is_whole = is_exhaustive and width == count
        job.estimates = 0 if is_whole else 1
        _search_root(thread, root, count, width)
        if is_stopped(counters):
            break
        job.depth += 1

        # Step 4. Finish once a deeper search could change nothing.
        if job.estimates == 0 or _is_decided(job, is_whole):
            job.proven = not job.has_secrets
            break

    # Step 5. Note the principal variation.
    if job.exact and job.proven:
        _prove_line(thread, root, as_int(job.ranked_moves[0]))
    else:
        _trace_line(rules, root, job, thread.table, as_int(job.ranked_moves[0]))


@inline
def _search_root(thread: Thread, root: Record, count: int, width: int) -> None:
    """One iteration. It keeps the choices sorted by value, and only the `top` ones get more than a bound."""
    job = thread.job
    top = min(job.top, width)
    for place in range(width):
        floor = job.root_values[top - 1] if place >= top else -WIN
        if floor == WIN:
            return
        if place >= top and _wins_ties(job, job.weights[place], top - 1):
            floor -= 2 * NULL_WINDOW
        rank_choice(thread, root, count, place, max(floor, -WIN))
        if is_stopped(thread.counters):
            return
        if place + 1 >= top:
            _publish(job, top)
        if top == 1 and job.root_values[0] == -WIN and place + 1 < width:  # if stopped, play one not yet refuted
            job.ranked_moves[0] = job.moves[place + 1]
            job.ranked_values[0] = -SURE
            job.ranked_nodes[0] = job.root_nodes[place + 1]


@inline
def _wins_ties(job: Job, weight: float, place: int) -> bool:
    """Against the root choice at this place. Of whole turns that lead to the same, the likelier reads better."""
    return job.breadth > 0 and not job.exact and weight > job.weights[place]


@inline
def swap_at_root(job: Job, one: int, other: int) -> None:
    swap(address(job.moves), address(job.weights), one, other)
    job.root_values[one], job.root_values[other] = job.root_values[other], job.root_values[one]
    job.root_nodes[one], job.root_nodes[other] = job.root_nodes[other], job.root_nodes[one]


@hook
def rank_choice(thread: Thread, root: Record, used: int, place: int, floor: float) -> None:
    """Search the root's choice at this place, and `promote` it. A value up to `floor` need only be a bound."""
    value = search_choice(thread, root, used, place, floor, WIN, True)
    if not is_stopped(thread.counters):
        promote(thread.job, place, value)


@inline
def search_choice(thread: Thread, root: Record, used: int, place: int, low: float, high: float, scouts: bool) -> float:
    """If it `scouts`, it first tries a null window at `low`."""
    job = thread.job
    nodes_before = thread.counters.nodes
    reduced = reduced_depth(job, job.depth + 1, place) if job.breadth else job.depth
    child = blank(root)
    contract.play_into(thread.rules, root, child, as_int(job.moves[place]))
    extension = as_int(contract.is_mid_turn(thread.rules, child) and not job.exact)
    value = math.inf
    if scouts and low > -WIN and job.depth > 0:
        value = search(thread, child, used, reduced + extension, ROOT_SIDE, low, low + NULL_WINDOW)
    if value > low:
        value = search(thread, child, used, job.depth + extension, ROOT_SIDE, low, high)
    job.root_nodes[place] += thread.counters.nodes - nodes_before
    return value


@inline
def promote(job: Job, place: int, value: float) -> None:
    """Move a root choice ahead of those with lower values."""
    job.root_values[place] = value
    while place > 0:
        ahead = job.root_values[place - 1]
        if ahead > value or (ahead == value and not (value > -WIN and _wins_ties(job, job.weights[place], place - 1))):
            return
        swap_at_root(job, place - 1, place)
        place -= 1


@inline
def _publish(job: Job, count: int) -> None:
    """Make the first root choices the answer."""
    while job.root_values[count - 1] == UNRANKED:
        count -= 1
    for place in range(count):
        job.ranked_moves[place] = job.moves[place]
        job.ranked_values[place] = job.root_values[place]
        job.ranked_nodes[place] = job.root_nodes[place]
    job.ranked = count


@inline
def _is_decided(job: Job, is_exhaustive: bool) -> bool:
    """Whether each ranked choice is a proven win or loss, and none that was left out could be better."""
    for place in range(job.ranked):
        if abs(job.root_values[place]) != WIN:
            return False
    return is_exhaustive or (job.root_values[0] == WIN and job.ranked == job.top)


@kernel
def trace_from(rules: AnyRules, root: Record, choice: int, job: Job, entries: Array[Bits]) -> None:
    """After `deepen`, note the line that starts with one of the root's choices."""
    _trace_line(rules, root, job, address(entries), choice)


@inline
def _trace_line(rules: AnyRules, root: Record, job: Job, table: Pointer[Bits], move: int) -> None:
    """Follow the table from a choice, up to chance's next turn."""
    state = clone(root)
    job.line_length = 0
    bound = EXACT
    while bound != MISS and _add_to_line(rules, state, job, move):
        bound, move = _look_up(rules, state, job, table, job.exact)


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
        bound, move = _look_up(rules, state, job, table, False)


@inline
def _add_to_line(rules: AnyRules, state: Record, job: Job, move: int) -> bool:
    """Play the move. Returns whether the line can go on."""
    job.line[job.line_length] = move
    job.line_length += 1
    contract.play(rules, state, move)
    return job.line_length < MAX_LINE and contract.mover(rules, state) < CHANCE and not job.has_secrets


@inline
def _look_up(rules: AnyRules, state: Record, job: Job, table: Pointer[Bits], must_be_best: bool) -> tuple[int, int]:
    """The kind of bound that the table holds, and its move."""
    key = contract.key(rules, state) ^ job.salt
    bound, depth, move, value = transposition.load(transposition.entry_for(table, job.entries, key), key)
    is_best = depth == transposition.TO_THE_END and (bound == EXACT or abs(value) == WIN)
    return bound if is_best or not must_be_best else MISS, move
