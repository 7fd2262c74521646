"""The best rest of the day for the player to move, by branch and bound.

With free sprints any walk that is short enough can be played, so the search goes from item to item. Straight sprints
depend on the walk's shape and on where the rounds end, so there it goes move by move.
"""

import numpy as np

from sheepsearch_kernels.lowlevel.bits import NONE, WORD_BITS, as_int, each
from sheepsearch_kernels.lowlevel.jit import compact, inline, kernel, routine
from sheepsearch_kernels.lowlevel.memory import address, advance, scratch
from sheepsearch_kernels.lowlevel.records import Bits, Int16, Pointer, Uint8
from sheepsearch_kernels.search.counters import Counters, is_stopped

from ..rules.board import (
    ACTION_POINTS,
    FAR,
    KINDS,
    PATH_WORDS,
    ROUNDS,
    SPRINT_COST,
    SPRINT_STEPS,
    WAY_BITS,
    Rules,
    can_step,
    distances,
    way_at,
    way_down,
)
from ..rules.grid import CELLS, COLUMNS, DELTA, WAYS, holds, load
from ..rules.moves import EMPTY_CHAIN, PATH_SHIFT, SPRINT, THEN_END, joined, sprint_code, step_code
from ..rules.reach import ap_left, fill_reach, fits_sprint, most_steps
from ..rules.state import PLACE, State
from .bounds import (
    FEW_PATHS,
    MANY_PATHS,
    MAX_STEPS,
    Job,
    is_repeat,
    list_items,
    narrow,
    offer,
    spend,
    with_item,
)

_START = COLUMNS  # a spare cell that stands for wherever the route starts
_LONG_SEARCH = 1_000_000
_OUT_AND_BACK = 2  # the steps that enter the cell a sheep is on


@inline
def _is_start(rules: Rules, state: State, cell: int) -> bool:
    return rules.base_of[cell] == state.turn if state.phase == PLACE else cell == state.sheep[state.turn]


@inline
def _steps_to_enter(rules: Rules, start: int, cell: int) -> int:
    return _OUT_AND_BACK if start == cell else as_int(rules.distance[start, cell])


@compact
def _measure(rules: Rules, state: State, job: Job) -> None:
    """Set up a search: the distances at both ends of a route, and no best so far."""
    way_home = address(rules.way_home[state.turn])
    for cell in range(CELLS):
        job.first[cell] = FAR
        job.last[cell] = way_home[cell] * job.home
    for start in range(CELLS):
        if _is_start(rules, state, start):
            job.start = start
            job.last[_START] = job.last[start]
            for cell in range(CELLS):
                job.first[cell] = min(as_int(job.first[cell]), _steps_to_enter(rules, start, cell))
    job.value = -1
    job.left = 0


# ---- From item to item


@inline
def _is_behind_another(rules: Rules, row: Pointer[Uint8], items: Pointer[Int16], count: int, cell: int) -> bool:
    """Whether a shortest way there takes another item, which it never hurts to take first."""
    onward = distances(rules, cell)
    for place in range(count):
        if row[items[place]] + onward[items[place]] <= row[cell] and items[place] != cell:
            return True
    return False


@routine
def _visit(
    rules: Rules,
    job: Job,
    counters: Counters,
    items: Pointer[Int16],
    count: int,
    depth: int,
    steps: int,
    value: int,
    taken: Bits,
) -> None:
    """Go on from the last of the path's `depth` stops."""
    here = as_int(job.path[depth - 1]) if depth else _START
    row = distances(rules, here) if depth else address(job.first)
    offer(job, value, steps - as_int(job.last[here]), depth)
    if spend(counters, job, count) or is_repeat(job, taken, here, steps):
        return
    found = narrow(rules, job, counters, row, steps, items, count, value)
    kept = advance(items, count)
    for place in range(found):
        cell = as_int(kept[place])
        if not _is_behind_another(rules, row, kept, found, cell):
            worth = as_int(job.worth[cell])
            left = steps - as_int(row[cell])
            job.path[depth] = cell
            job.worth[cell] = 0
            _visit(rules, job, counters, kept, found, depth + 1, left, value + worth, with_item(taken, cell))
            job.worth[cell] = worth


@compact
def _walk(rules: Rules, state: State, job: Job, ways: Pointer[int]) -> int:
    """Choose the start, write the steps through the route's stops and on home, and return how many."""
    for start in range(CELLS * (job.length > 0)):
        if _is_start(rules, state, start) and _steps_to_enter(rules, start, job.route[0]) == job.first[job.route[0]]:
            job.start = start
    here = job.start
    length = 0
    for stop in range(job.length + 1):
        row = distances(rules, job.route[stop]) if stop < job.length else address(job.last)
        must_leave = stop < job.length and here == job.route[stop]
        while row[here] or must_leave:
            ways[length] = way_down(rules, row, here)
            here = here + DELTA[ways[length]]
            length = length + 1
            must_leave = False
    return length


@compact
def _split_walk(rules: Rules, state: State, job: Job) -> bool:
    """Turn the route's stops into moves, sprinting as early as possible. False if the walk cannot be played.

    That happens only if it is one step short of the sprints that take all the AP, for a sprint is exactly four steps.
    """
    ways = scratch(np.int64, MAX_STEPS)
    length = _walk(rules, state, job, ways)
    ap = ap_left(state)
    sprints = min(as_int(state.sprints[state.turn]), length // SPRINT_STEPS, ap // SPRINT_COST)
    done = 0
    job.length = 0
    while done < length:
        if sprints and (fits_sprint(ap) or length - done == sprints * SPRINT_STEPS):
            path = 0
            for step in range(SPRINT_STEPS):
                path |= ways[done + step] << (WAY_BITS * step)
            job.route[job.length] = sprint_code(path, 0)
            ap = _ap_after_sprint(ap)
            sprints = sprints - 1
            done = done + SPRINT_STEPS
        else:
            job.route[job.length] = step_code(ways[done], 0)
            ap = ap - 1
            done = done + 1
        job.length += 1
    return ap >= 0


@inline
def _ap_after_sprint(ap: int) -> int:
    """A round's last point is lost if the next move is a sprint."""
    return ap - SPRINT_COST - (not fits_sprint(ap))


@compact
def _plan_by_items(rules: Rules, state: State, job: Job, counters: Counters) -> bool:
    steps = most_steps(ap_left(state), as_int(state.sprints[state.turn]))
    job.home &= state.phase == PLACE or rules.way_home[state.turn, state.sheep[state.turn]] <= steps
    _measure(rules, state, job)
    job.slots = MANY_PATHS if counters.node_limit > _LONG_SEARCH else FEW_PATHS
    for kinds in (1, KINDS):  # blocks alone are quickly done, and set a high mark
        count = list_items(rules, state, job, kinds, steps)
        _visit(rules, job, counters, address(job.lists), count, 0, steps, 0, NONE)
    return _split_walk(rules, state, job)


# ---- Move by move


@routine
def _move_on(
    rules: Rules,
    job: Job,
    counters: Counters,
    items: Pointer[Int16],
    count: int,
    depth: int,
    here: int,
    ap: int,
    sprints: int,
    value: int,
    taken: Bits,
) -> None:
    """Make the last of the path's `depth` moves from `here`, and go on. The path begins with the start, not a move."""
    move = job.path[depth - 1]
    cells = scratch(np.int64, SPRINT_STEPS)
    worths = scratch(np.int64, SPRINT_STEPS)
    length = 0 if depth == 1 else SPRINT_STEPS if move & SPRINT else 1
    for step in range(length):
        here += DELTA[way_at(move >> PATH_SHIFT, step)]
        cells[step] = here
        worths[step] = job.worth[here]
        if worths[step]:
            value = value + worths[step]
            taken = with_item(taken, here)
            job.worth[here] = 0

    if holds(job.reach[ap, sprints], here) and not is_repeat(job, taken, here + sprints * CELLS, ap):
        if job.last[here] == 0:
            offer(job, value, ap, depth)
        steps = most_steps(ap, sprints)
        kept = advance(items, count)
        found = narrow(rules, job, counters, distances(rules, here), steps, items, count, value)
        may_be_quicker = value >= job.value and (value > job.value or ap > job.left + 1)
        if ap and (found or may_be_quicker) and not spend(counters, job, count):
            for word in range(PATH_WORDS * (sprints > 0 and _ap_after_sprint(ap) >= 0)):
                for index in each(rules.sprints[here, word]):
                    job.path[depth] = sprint_code(word * WORD_BITS + index, 0)
                    rest = _ap_after_sprint(ap)
                    _move_on(rules, job, counters, kept, found, depth + 1, here, rest, sprints - 1, value, taken)
            for way in range(WAYS):
                if can_step(rules, here, way):
                    job.path[depth] = step_code(way, 0)
                    _move_on(rules, job, counters, kept, found, depth + 1, here, ap - 1, sprints, value, taken)

    for step in range(length):
        job.worth[cells[step]] += worths[step]


@compact
def _plan_by_moves(rules: Rules, state: State, job: Job, counters: Counters) -> None:
    ap = ap_left(state)
    sprints = as_int(state.sprints[state.turn])
    fill_reach(rules, load(rules.bases[state.turn]) if job.home else load(rules.ground), ap, job.reach)
    if state.phase != PLACE and not holds(job.reach[ap, sprints], state.sheep[state.turn]):
        job.home = False
        fill_reach(rules, load(rules.ground), ap, job.reach)
    _measure(rules, state, job)
    job.slots = MANY_PATHS
    for kinds in (1, KINDS):
        count = list_items(rules, state, job, kinds, most_steps(ap, sprints))
        for start in range(CELLS):
            if _is_start(rules, state, start):
                job.path[0] = start
                _move_on(rules, job, counters, address(job.lists), count, 1, start, ap, sprints, 0, NONE)
    job.start = job.route[0]
    job.length = job.length - 1
    for index in range(job.length):
        job.route[index] = job.route[index + 1]


@inline
def _deal_into_turns(state: State, job: Job) -> None:
    ap = as_int(state.ap)
    index = 0
    for round_ in range(state.round - 1, ROUNDS):
        chain = EMPTY_CHAIN
        while index < job.length and ap >= (SPRINT_COST if job.route[index] & SPRINT else 1):
            chain = joined(chain, job.route[index])
            ap -= SPRINT_COST if job.route[index] & SPRINT else 1
            index += 1
        job.turns[round_] = chain | (THEN_END * (ap > 0))
        ap = ACTION_POINTS


@kernel
def plan_day(rules: Rules, state: State, job: Job, counters: Counters) -> None:
    """Answer the job, in `place` or `day`. If it is stopped, the route is the best found until then."""
    if rules.straight or not _plan_by_items(rules, state, job, counters):
        _plan_by_moves(rules, state, job, counters)
    job.proven = not is_stopped(counters)
    _deal_into_turns(state, job)
