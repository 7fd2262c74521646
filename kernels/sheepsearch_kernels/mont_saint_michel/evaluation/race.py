"""The evaluation: a race between the players' plans, averaged over the sheep that may be green."""

import math

import numpy as np

from sheepsearch_kernels.contract import MAX_PLAYERS
from sheepsearch_kernels.lowlevel.bits import as_int, each
from sheepsearch_kernels.lowlevel.jit import Pointer, Record, compact, inline
from sheepsearch_kernels.lowlevel.memory import blank, clone, scratch

from ..rules.board import DIRECTIONS, MONT
from ..rules.play import apply_move
from ..rules.secrets import knowledge
from ..rules.state import DRAWING, RED, REVEAL, REVEALING, encode, pawn_on, team_of
from .plans import ANY_PLAN, SURVEY, best_plan, take_survey, total_odds

SPREAD = 6.5  # a lead of this many turns gives odds of e to 1
_OUTCOMES = MAX_PLAYERS * DIRECTIONS


@inline
def speed(turns: float) -> float:
    """A runner's weight in the race."""
    return math.exp(-turns / SPREAD)


@inline
def _wait(rules: Record, state: Record, player: int) -> float:
    """The turns that the player is behind in the order of play."""
    has_played = as_int(state.phase == DRAWING or state.phase == REVEALING)
    place = (player - state.turn - has_played + rules.players) % rules.players
    return place / rules.players + ((state.skips >> player) & 1)


@compact
def _race(rules: Record, state: Record, survey: Record, shares: Pointer) -> None:
    """Each player follows the plan that their own knowledge gives. The truth decides only how it turns out."""
    speeds = scratch(np.float64, _OUTCOMES)
    green = as_int(state.green)
    for player in range(rules.players):
        shares[player] = 0.0
        wait = _wait(rules, state, player)
        rest = green
        while rest:
            possible = knowledge(state, player, rest & -rest)
            plan = best_plan(rules, state, survey, player, possible, as_int(ANY_PLAN))
            if_green = speed(plan.if_green + wait)
            if_red = speed(plan.if_red + wait)
            for entrance in each(np.uint64(rest & possible)):
                speeds[entrance * MAX_PLAYERS + player] = if_green if entrance == plan.entrance else if_red
            rest &= ~possible

    nobody = speed((rules.turn_limit - state.turns) / rules.players)
    for entrance in each(np.uint64(green)):
        total = nobody
        for player in range(rules.players):
            total += speeds[entrance * MAX_PLAYERS + player]
        chance = state.odds[entrance] / total_odds(state, green) / total
        for player in range(rules.players):
            for ally in each(np.uint64(team_of(rules, player))):
                shares[ally] += chance * speeds[entrance * MAX_PLAYERS + player]


@compact
def evaluate_shares(rules: Record, state: Record, shares: Pointer) -> None:
    survey = blank(SURVEY)
    sure = 0.0
    team = team_of(rules, as_int(state.turn))
    if state.pawns[pawn_on(rules, state, MONT)] == MONT:  # its colour is about to be shown
        sure = state.odds[state.sheep] / total_odds(state, as_int(state.green))
        state = clone(state)
        apply_move(rules, state, encode(REVEAL, RED, 0, 0))
    take_survey(rules, state, survey)
    _race(rules, state, survey, shares)
    for player in range(rules.players):
        shares[player] = (1 - sure) * shares[player] + sure * ((team >> player) & 1)
