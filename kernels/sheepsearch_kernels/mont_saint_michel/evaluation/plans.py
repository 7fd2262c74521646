"""Each player's quickest plan to win, from what they know.

A plan is either to risk an entrance that may be right, or to look at one sheep first.
"""

import math
from typing import NamedTuple

import numpy as np

from sheepsearch_kernels.lowlevel.bits import as_int, each
from sheepsearch_kernels.lowlevel.jit import Pointer, Record, compact, inline, layout
from sheepsearch_kernels.lowlevel.memory import address, advance, scratch
from sheepsearch_kernels.lowlevel.uint128 import Cells

from ..rules.board import CELLS, DIRECTIONS, GATES, NOWHERE, SHEEP, THE_GATES, THE_SHEEP, only
from ..rules.state import ALL_ENTRANCES, MAX_PAWNS, is_single, paths_of
from .distances import FAR, TURNS_A_UNIT, spread
from .journeys import turns_to_goal

RETRY = 14.0  # turns from a red entrance, back by the corner, to the next try
ENTERING = 6.5  # turns from a sheep into the Mont, on top of the way's cost

RISK, LOOK = 1, 2  # the kinds of plan, as bits
ANY_PLAN = RISK | LOOK

# The costs from each pawn, and then from each sheep, to the gates and the sheep. Other cells are left unwritten.
SURVEY = layout(("costs", "u1", (MAX_PAWNS + DIRECTIONS) * CELLS))


class Plan(NamedTuple):
    turns: float  # expected
    if_green: float  # if the entrance that it tries or looks at is the green one
    if_red: float
    entrance: int
    origin: int
    goal: int  # a sheep or a gate
    goals: Cells  # that sheep, or all the gates that may be right


@inline
def _costs_from(survey: Record, source: int) -> Pointer:
    return advance(address(survey.costs), source * CELLS)


@inline
def _gates_of(entrances: int) -> Cells:
    gates: Cells = NOWHERE
    for entrance in each(np.uint64(entrances)):
        gates |= only(GATES[entrance])
    return gates


@compact
def take_survey(rules: Record, state: Record, survey: Record) -> None:
    for pawn in range(rules.pawns):
        spread(paths_of(state), only(as_int(state.pawns[pawn])), THE_GATES | THE_SHEEP, _costs_from(survey, pawn))
    for sheep in each(np.uint64(ALL_ENTRANCES & ~state.failed)):
        spread(paths_of(state), only(SHEEP[sheep]), THE_GATES, _costs_from(survey, MAX_PAWNS + sheep))


@inline
def _nearest_entrance(costs: Pointer, entrances: int) -> int:
    least = FAR + 1
    nearest = 0
    for entrance in each(np.uint64(entrances)):
        if costs[GATES[entrance]] < least:
            least = as_int(costs[GATES[entrance]])
            nearest = entrance
    return nearest


@inline
def total_odds(state: Record, entrances: int) -> float:
    total = 0.0
    for entrance in each(np.uint64(entrances)):
        total += state.odds[entrance]
    return total


@compact
def _turns_afterwards(survey: Record, odds: Pointer, entrance: int, others: int, kind: int) -> tuple[float, float]:
    """What is left to do once this entrance proves green, and once it proves red. The likeliest is tried next."""
    onward = _costs_from(survey, MAX_PAWNS + entrance)
    total = 0.0
    if_red = 0.0
    for other in each(np.uint64(others)):
        total += odds[other]
        if_red += odds[other] * (ENTERING + TURNS_A_UNIT * onward[GATES[other]] if kind == LOOK else RETRY)
        for earlier in each(np.uint64(others & ((1 << other) - 1))):
            if_red += RETRY * min(odds[other], odds[earlier])
    if_green = ENTERING + TURNS_A_UNIT * onward[GATES[entrance]] if kind == LOOK else 0.0
    return if_green, if_red / total if others else RETRY


@compact
def best_plan(rules: Record, state: Record, survey: Record, player: int, possible: int, kinds: int) -> Plan:
    """For a player who holds these entrances possible. Only the viewer goes by the state's odds."""
    odds = scratch(np.float64, DIRECTIONS)
    total = 0.0
    for entrance in each(np.uint64(possible)):
        odds[entrance] = state.odds[entrance] if (state.viewer >> player) & 1 else 1.0
        total += odds[entrance]
    best = Plan(math.inf, 0.0, 0.0, 0, 0, 0, NOWHERE)
    for pawn in range(player, rules.pawns, rules.players):
        origin = as_int(state.pawns[pawn])
        costs = _costs_from(survey, pawn)
        for place in each(np.uint64(RISK if is_single(possible) else kinds)):
            for entrance in each(np.uint64(possible)):
                kind = 1 << place
                chance = odds[entrance] / total
                goal = SHEEP[entrance] if kind == LOOK else GATES[entrance]
                if_green, if_red = _turns_afterwards(survey, odds, entrance, possible & ~(1 << entrance), kind)
                afterwards = chance * if_green + (1 - chance) * if_red
                if TURNS_A_UNIT * costs[goal] + afterwards >= best.turns:  # too far to be worth charting
                    continue
                takes_any = kind == RISK and entrance == _nearest_entrance(costs, possible)
                goals = _gates_of(possible) if takes_any else only(goal)
                turns = turns_to_goal(rules, state, player, origin, goal, goals)
                if turns + afterwards < best.turns:
                    best = Plan(turns + afterwards, turns + if_green, turns + if_red, entrance, origin, goal, goals)
    return best
