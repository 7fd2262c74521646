"""Each player's quickest plan to win, from what they know and believe.

A plan is either to risk an entrance that may be right, or to look at one sheep first.
"""

import math
from typing import NamedTuple

import numpy as np

from sheepsearch_kernels.lowlevel.bits import as_int, each
from sheepsearch_kernels.lowlevel.jit import compact, inline
from sheepsearch_kernels.lowlevel.memory import scratch
from sheepsearch_kernels.lowlevel.records import Array, Pointer, Record, shape

from ..rules.board import DIRECTIONS, SHEEP
from ..rules.state import MAX_PAWNS, Rules, State, is_single
from .chart import SHEEP_LANE, Chart, cost_of
from .rolls import Journeys, roll_twice, turns_to_hit

RETRY = 14.0  # turns from a red entrance, back by the corner, to the next try
SPREAD = 6.5  # a lead of this many turns gives odds of e to 1
RULED_OUT = 1e-5  # odds that stand for none
_NEGLIGIBLE = 1e-3  # of the highest odds: a player makes no plan for an entrance with less


class Survey(Record):
    of: Array[Journeys] = shape(MAX_PAWNS)


class Plan(NamedTuple):
    turns: float  # expected
    if_green: float  # if the entrance that it tries or looks at is the green one
    if_red: float
    pawn: int
    goal: int  # a lane of the chart


@inline
def entrance_of(goal: int) -> int:
    return goal % DIRECTIONS


@inline
def take_survey(rules: Rules, state: State, chart: Chart, survey: Survey) -> None:
    for pawn in range(rules.pawns):
        roll_twice(rules, state, chart, as_int(state.pawns[pawn]), survey.of[pawn])


@inline
def plausible(rules: Rules, player: int, possible: int) -> int:
    """Those of the possible entrances that the player takes seriously."""
    highest = 0.0
    for entrance in each(np.uint64(possible)):
        highest = max(highest, rules.odds[player, entrance])
    for entrance in each(np.uint64(possible)):
        possible ^= (rules.odds[player, entrance] < _NEGLIGIBLE * highest) << entrance
    return possible


@inline
def _retries(odds: Pointer[float], entrances: int) -> float:
    """How many of these prove red if the likeliest is tried first, times their total odds."""
    retries = 0.0
    for entrance in each(np.uint64(entrances)):
        for earlier in each(np.uint64(entrances & ((1 << entrance) - 1))):
            retries += min(odds[entrance], odds[earlier])
    return retries


@inline
def _better(plan: Plan, turns: float, chance: float, if_green: float, if_red: float, pawn: int, goal: int) -> Plan:
    """`turns` are those to the goal, and `if_green` and `if_red` come after them."""
    expected = turns + chance * if_green + (1 - chance) * if_red
    return Plan(expected, turns + if_green, turns + if_red, pawn, goal) if expected < plan.turns else plan


@compact
def best_plans(rules: Rules, chart: Chart, survey: Survey, player: int, possible: int) -> tuple[Plan, Plan]:
    """The best way to risk an entrance, and the best way to look first. Who knows the entrance has only the former."""
    odds = scratch(np.float64, DIRECTIONS)
    possible = plausible(rules, player, possible)
    total = 0.0
    for entrance in each(np.uint64(possible)):
        odds[entrance] = rules.odds[player, entrance]
        total += odds[entrance]
    risk = look = Plan(math.inf, 0.0, 0.0, as_int(0), as_int(0))
    for entrance in each(np.uint64(possible)):
        others = possible & ~(1 << entrance)
        chance = odds[entrance] / total
        others_odds = 0.0
        onward = 0.0
        for other in each(np.uint64(others)):
            others_odds += odds[other]
            onward += odds[other] * turns_to_hit(cost_of(chart, SHEEP[entrance], other))
        retries = RETRY * _retries(odds, others) / others_odds if others else 0.0
        entering = turns_to_hit(cost_of(chart, SHEEP[entrance], entrance))
        for pawn in range(player, rules.pawns, rules.players):
            turns = survey.of[pawn].turns
            risk = _better(risk, np.float64(turns[entrance]), chance, 0.0, RETRY + retries, pawn, entrance)
            if others:
                sheep = SHEEP_LANE + entrance
                look = _better(
                    look, np.float64(turns[sheep]), chance, entering, onward / others_odds + retries, pawn, sheep
                )
    return risk, risk if is_single(possible) else look


@inline
def quicker_first(plans: tuple[Plan, Plan]) -> tuple[Plan, Plan]:
    risk, look = plans
    return (look, risk) if look.turns < risk.turns else (risk, look)
