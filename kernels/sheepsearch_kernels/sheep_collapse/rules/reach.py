"""Where a sheep or the wolf can get with the AP and sprints left, for all cells at once."""

from sheepsearch_kernels.lowlevel.jit import compact, inline
from sheepsearch_kernels.lowlevel.records import Bits, Matrix

from .board import ACTION_POINTS, ROUNDS, SPRINT_COST, SPRINT_STEPS, SPRINTS, Rules
from .grid import DELTA, WAYS, WORDS, Cells, both, either, load, neighbours, shifted
from .state import DAY, State

REACH = ROUNDS * ACTION_POINTS + 1, SPRINTS + 1, WORDS  # a table's shape: by the day's AP left, then sprints left


@inline
def ap_left(state: State) -> int:
    """The mover's, for the rest of the day."""
    return state.ap + (ROUNDS - state.round) * ACTION_POINTS


@inline
def turn_ap(state: State, player: int) -> int:
    """Any player's for their next turn of the day, or 0 if they have none left."""
    if state.phase > DAY or (state.phase == DAY and state.round == ROUNDS and player < state.turn):
        return 0
    return state.ap if player == state.turn else ACTION_POINTS


@inline
def day_ap(state: State, player: int) -> int:
    """And for the rest of the day."""
    if state.phase != DAY:
        return ROUNDS * turn_ap(state, player)
    this_round = turn_ap(state, player) if player >= state.turn else 0
    return this_round + (ROUNDS - state.round) * ACTION_POINTS


@inline
def fits_sprint(ap: int) -> bool:
    """Whether the round has enough for a sprint, when the day has this many AP left."""
    return ap > 0 and (ap - 1) % ACTION_POINTS + 1 >= SPRINT_COST


@inline
def most_steps(ap: int, sprints: int) -> int:
    return ap + min(sprints, ap // SPRINT_COST) * (SPRINT_STEPS - SPRINT_COST)


@inline
def _after_sprint(rules: Rules, cells: Cells) -> Cells:
    ground = load(rules.ground)
    if not rules.straight:
        for _ in range(SPRINT_STEPS):
            cells = neighbours(cells, ground)
        return cells
    ends = cells
    for way in range(WAYS):
        run = cells
        for _ in range(SPRINT_STEPS):
            run = both(shifted(run, DELTA[way]), ground)
        ends = either(ends, run)
    return ends


@compact
def fill_reach(rules: Rules, goal: Cells, most_ap: int, reach: Matrix[Bits]) -> None:
    """Note in a REACH table the cells from which a piece can get to the goal.

    Every move can be made backwards, so within one turn they are also the cells that it can get to from there.
    """
    for ap in range(most_ap + 1):
        for sprints in range(SPRINTS + 1):
            cells = load(reach[ap - 1, sprints]) if ap else goal
            if ap:
                cells = either(cells, neighbours(cells, load(rules.ground)))
            if sprints and fits_sprint(ap):
                cells = either(cells, _after_sprint(rules, load(reach[ap - SPRINT_COST, sprints - 1])))
            for word in range(WORDS):
                reach[ap, sprints, word] = cells[word]
