"""The routes that the players may take, as the mover sees them, and what a tile does to each."""

import math

import numpy as np

from sheepsearch_kernels.contract import MAX_PLAYERS
from sheepsearch_kernels.lowlevel.bits import as_int, each, lowest
from sheepsearch_kernels.lowlevel.jit import compact, inline
from sheepsearch_kernels.lowlevel.memory import assign
from sheepsearch_kernels.lowlevel.records import Array, Record, shape
from sheepsearch_kernels.lowlevel.shorts import MOST
from sheepsearch_kernels.lowlevel.uint128 import Cells, first, rest

from ..rules.board import ALL_SIDES, DIRECTIONS, OFFSETS, SHEEP
from ..rules.secrets import look_alikes, total_odds
from ..rules.state import Rules, State, team_of
from .chart import GOAL_CELLS, JUMP_TOLL, PAWN_LANE, SHEEP_LANE, Chart, cost_of, draw_chart, gaps_in
from .plans import SPREAD, Plan, Survey, best_plans, entrance_of, quicker_first, take_survey

OWN, LATER, RIVAL = range(3)  # whose an aim is. A partner's count as later ones.
_LEAST_STAKE = 0.08


class _Aim(Record):
    source: int  # the lane of where it starts
    goal: int
    origin: int  # the cell where it starts
    cost: int
    gaps: int
    whose: int
    stake: float  # how much it matters


_MOST_AIMS = (MAX_PLAYERS + 1) * DIRECTIONS


class Aims(Record):
    """The first aim is the mover's plan."""

    chart: Chart
    survey: Survey
    of: Array[_Aim] = shape(_MOST_AIMS)
    count: int
    threat: int  # the rivals' aim that matters most
    lead: float  # the mover's in turns, over the nearest rival


@inline
def chart_aims(rules: Rules, state: State, aims: Aims) -> None:
    """What `take_aims` needs, whatever the mover knows."""
    draw_chart(rules, state, aims.chart)
    take_survey(rules, state, aims.chart, aims.survey)


@inline
def _add(aims: Aims, source: int, origin: int, goal: int, whose: int, stake: float) -> None:
    aim = aims.of[aims.count]
    aims.count += 1
    aim.source = source
    aim.origin = origin
    aim.goal = goal
    aim.cost = cost_of(aims.chart, origin, goal)
    aim.gaps = gaps_in(aim.cost)
    aim.whose = whose
    aim.stake = stake


@inline
def _add_plan(state: State, aims: Aims, plan: Plan, whose: int, stake: float) -> None:
    _add(aims, PAWN_LANE + plan.pawn, as_int(state.pawns[plan.pawn]), plan.goal, whose, stake)


@inline
def _add_own(rules: Rules, state: State, possible: int, aims: Aims) -> float:
    """The mover's plans, and the ways on from the sheep. Returns the turns of the best plan."""
    mover = as_int(state.turn)
    plan, other = quicker_first(best_plans(rules, aims.chart, aims.survey, mover, possible))
    _add_plan(state, aims, plan, OWN, 1.0)
    if other.goal != plan.goal:
        _add_plan(state, aims, other, LATER, math.exp((plan.turns - other.turns) / SPREAD))
    if plan.goal >= SHEEP_LANE:
        for entrance in each(np.uint64(possible)):
            stake = rules.odds[mover, entrance] / total_odds(rules, mover, possible)
            _add(aims, plan.goal, SHEEP[entrance_of(plan.goal)], entrance, LATER, stake)
    return plan.turns


@compact
def take_aims(rules: Rules, state: State, possible: int, aims: Aims) -> None:
    """For a mover who holds these entrances possible."""
    mover = as_int(state.turn)
    aims.count = 0
    own_turns = _add_own(rules, state, possible, aims)
    others = aims.count
    rivals_speed = 0.0
    for player in range(rules.players):
        left = possible if player != mover else 0
        while left:
            theirs = look_alikes(state, player, lowest(np.uint64(left)))
            plan, _ = quicker_first(best_plans(rules, aims.chart, aims.survey, player, theirs))
            chance = total_odds(rules, mover, left & theirs) / total_odds(rules, mover, possible)
            speed = chance * math.exp((own_turns - plan.turns) / SPREAD)
            is_rival = not ((team_of(rules, mover) >> player) & 1)
            _add_plan(state, aims, plan, RIVAL if is_rival else LATER, speed if is_rival else min(speed, 2.0))
            rivals_speed += speed * is_rival
            left &= ~theirs
    aims.lead = -SPREAD * math.log(rivals_speed)

    # The rivals' stakes become shares of 1, and aims that hardly matter go.
    count = 0
    highest = 0.0
    for index in range(aims.count):
        aim = aims.of[index]
        if index >= others and aim.whose == RIVAL:
            aim.stake /= rivals_speed
            if aim.stake > highest:
                highest = aim.stake
                aims.threat = count
        if aim.stake >= _LEAST_STAKE:
            assign(aims.of[count], aim)
            count += 1
    aims.count = count


@inline
def slack(chart: Chart, aim: _Aim, cell: int) -> int:
    """How much more the route costs if it goes through this cell."""
    return cost_of(chart, cell, aim.source) + cost_of(chart, cell, aim.goal) - chart.tolls[cell] - aim.cost


@inline
def cost_through(chart: Chart, aim: _Aim, cell: int, sides: int, menhirs: Cells) -> int:
    """Of the route through a cell that is open on these sides and may jump to `menhirs`, less the cell's own toll."""
    before = as_int(MOST)
    after = 0 if cell == GOAL_CELLS[aim.goal] else MOST
    for side in each(np.uint64(sides & ALL_SIDES)):
        before = min(before, cost_of(chart, cell + OFFSETS[side], aim.source))
        after = min(after, cost_of(chart, cell + OFFSETS[side], aim.goal))
    while menhirs:
        before = min(before, cost_of(chart, first(menhirs), aim.source) + JUMP_TOLL)
        after = min(after, cost_of(chart, first(menhirs), aim.goal) + JUMP_TOLL)
        menhirs = rest(menhirs)
    return before + after
