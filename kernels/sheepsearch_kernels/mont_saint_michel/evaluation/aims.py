"""The journeys that the players may make, as the mover sees them, and what a turn on each is worth to the mover."""

import math

import numpy as np

from sheepsearch_kernels.contract import MAX_PLAYERS
from sheepsearch_kernels.lowlevel.bits import as_int, each
from sheepsearch_kernels.lowlevel.jit import Record, compact, inline, layout
from sheepsearch_kernels.lowlevel.memory import blank, scratch
from sheepsearch_kernels.lowlevel.uint128 import Cells, load, store

from ..rules.board import DIRECTIONS, GATES, SHEEP, only, open_borders, step, union
from ..rules.secrets import knowledge
from ..rules.state import is_single, paths_of, pawn_on, team_of
from .distances import route
from .journeys import turns_to_goal
from .plans import ANY_PLAN, LOOK, RISK, SURVEY, best_plan, take_survey, total_odds
from .race import speed

LATER = 0.8  # the worth of a turn on the mover's next journey, against one on the present journey
SPITE = 0.65  # and of a turn that the rivals lose
_LOOKING_BIAS, _DOUBT = 3.0, 3.0  # turns: players like to look first, and often miss a plan that is so much quicker

_AIM = layout(
    ("route", "u8", 2),  # the cells where a tile may change its length
    ("goals", "u8", 2),
    ("goal", "i8"),
    ("origin", "i8"),
    ("player", "i8"),
    ("turns", "f8"),
    ("stake", "f8"),  # what it is worth to the mover that this journey gets a turn shorter
)
# The first is the mover's present journey. A player has one for each entrance at most, and one more.
AIMS = layout(("of", _AIM, MAX_PLAYERS * (DIRECTIONS + 1)), ("count", "i8"), ("least_chance", "f8"))


@compact
def _add(
    rules: Record, view: Record, aims: Record, player: int, origin: int, goal: int, goals: Cells, chance: float
) -> None:
    if chance < aims.least_chance:
        return
    aim = aims.of[aims.count]
    paths = paths_of(view)
    aims.count += 1
    aim.player = player
    aim.origin = origin
    aim.goal = goal
    aim.stake = chance
    aim.turns = turns_to_goal(rules, view, player, origin, goal, goals)
    store(aim.goals, goals)
    borders = open_borders(paths)
    beside = step(borders, only(origin) | only(goal))
    store(aim.route, route(paths, origin, goal) | beside | step(borders, beside & union(paths)))


@inline
def _add_own(rules: Record, view: Record, survey: Record, aims: Record) -> float:
    """The mover's plan, and the ways on from that sheep or from the corner. Returns the mover's speed."""
    mover = as_int(view.turn)
    green = as_int(view.green)
    plan = best_plan(rules, view, survey, mover, green, as_int(ANY_PLAN))
    _add(rules, view, aims, mover, plan.origin, plan.goal, plan.goals, 1.0)
    origin = plan.goal if plan.goal == SHEEP[plan.entrance] else as_int(rules.starts[pawn_on(rules, view, plan.origin)])
    for entrance in each(np.uint64(green)):
        if GATES[entrance] != plan.goal:
            chance = LATER * view.odds[entrance] / total_odds(view, green)
            _add(rules, view, aims, mover, origin, GATES[entrance], only(GATES[entrance]), chance)
    return speed(plan.turns)


@inline
def _add_other(rules: Record, view: Record, survey: Record, aims: Record, player: int) -> float:
    """Another player's plans, for each thing that they may know. Returns their mean speed."""
    mean = 0.0
    left = as_int(view.green)
    while left:
        possible = knowledge(view, player, left & -left)
        chance = total_odds(view, left & possible) / total_odds(view, as_int(view.green))
        left &= ~possible
        risk = best_plan(rules, view, survey, player, possible, as_int(RISK))
        turns = risk.turns
        looks = 0.0
        if not is_single(possible):
            look = best_plan(rules, view, survey, player, possible, as_int(LOOK))
            turns, looks = min(turns, look.turns), 1 / (1 + math.exp((look.turns - _LOOKING_BIAS - turns) / _DOUBT))
            _add(rules, view, aims, player, look.origin, look.goal, look.goals, chance * looks)
        _add(rules, view, aims, player, risk.origin, risk.goal, risk.goals, chance * (1 - looks))
        mean += chance * speed(turns)
    return mean


@compact
def take_aims(rules: Record, view: Record, aims: Record, least_chance: float) -> None:
    """Journeys that are less likely than `least_chance` are left out."""
    survey = blank(SURVEY)
    speeds = scratch(np.float64, MAX_PLAYERS)
    take_survey(rules, view, survey)
    aims.count = 0
    aims.least_chance = least_chance
    speeds[view.turn] = _add_own(rules, view, survey, aims)
    team = team_of(rules, as_int(view.turn))
    ours = 0.0
    theirs = 0.0
    for player in range(rules.players):
        if player != view.turn:
            speeds[player] = _add_other(rules, view, survey, aims, player)
        ours += speeds[player] * ((team >> player) & 1)
        theirs += speeds[player] * ((~team >> player) & 1)
    for index in range(aims.count):
        aim = aims.of[index]
        aim.stake *= speeds[aim.player] * (1 / ours if (team >> aim.player) & 1 else -SPITE / theirs)


@compact
def turns_gained(rules: Record, after: Record, aims: Record, changed: Cells) -> float:
    """What the mover's side gains by a change on these cells. The mover's hand may have changed too."""
    gain = 0.0
    for index in range(aims.count):
        aim = aims.of[index]
        if index == 0 or (load(aim.route) & changed):
            turns = turns_to_goal(rules, after, aim.player, aim.origin, aim.goal, load(aim.goals))
            gain += aim.stake * (aim.turns - turns)
    return gain
