"""Each player's quickest plan to win, from what they know, and what their progress gives away.

A plan is either to risk the nearest entrance that may be right, or to look at one sheep first.
"""

import math
from typing import NamedTuple

import numpy as np

from ..bits import as_int, each, popcount
from ..jit import Pointer, Record, compact, inline, layout
from ..memory import address, advance
from .board import CELLS, DIRECTIONS, GATES, NOWHERE, SHEEP, SIZE, THE_GATES, THE_SHEEP, only
from .distances import EMPTY_COST, FAR, TILE_COST, spread, turns_from_afar, turns_to_hit
from .state import ALL_ENTRANCES, MAX_PAWNS, is_single, paths_of
from .wide import Cells

RETRY = 14.0  # turns from a red entrance, back by the corner, to the next try
TELLING = 3  # a looker who gets twice as near that sheep's gate, against the others, doubles its odds so many times
MOST_TOLD = 20.0  # the most that one player's moves change the odds

# Costs of ways on the empty board from a sheep: to its own gate, and to the next gate round.
_TO_OWN_GATE = TILE_COST + (SIZE // 2 - 1) * EMPTY_COST
_TO_NEXT_GATE = _TO_OWN_GATE + 2 * EMPTY_COST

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
def _nearest_gate(costs: Pointer, entrances: int) -> tuple[int, int]:
    """Its cost and its entrance."""
    least, nearest = FAR + 1, 0
    for entrance in each(np.uint64(entrances)):
        if costs[GATES[entrance]] < least:
            least, nearest = as_int(costs[GATES[entrance]]), entrance
    return least, nearest


@inline
def total_odds(state: Record, entrances: int) -> float:
    total = 0.0
    for entrance in each(np.uint64(entrances)):
        total += state.odds[entrance]
    return total


@compact
def best_plan(rules: Record, state: Record, survey: Record, player: int, possible: int) -> Plan:
    """For a player who holds these entrances possible. Only the viewer goes by the state's odds."""
    paths, total, others = paths_of(state), total_odds(state, possible), popcount(np.uint64(possible)) - 1
    best = Plan(math.inf, 0.0, 0.0, 0, 0, 0, NOWHERE)
    for pawn in range(player, rules.pawns, rules.players):
        origin, costs = as_int(state.pawns[pawn]), _costs_from(survey, pawn)
        for entrance in each(np.uint64(possible)):
            chance = state.odds[entrance] / total if state.viewer >> player & 1 else 1 / (others + 1)
            gate, sheep = GATES[entrance], SHEEP[entrance]
            cost = as_int(costs[gate])
            gates = _gates_of(possible) if entrance == _nearest_gate(costs, possible)[1] else only(gate)
            if_green = turns_to_hit(rules, paths, origin, gates, cost)
            if_red = if_green + RETRY * (others + 1) / 2
            turns = chance * if_green + (1 - chance) * if_red
            if turns < best.turns:
                best = Plan(turns, if_green, if_red, entrance, origin, gate, gates)
            if is_single(possible):
                continue
            onward = _costs_from(survey, MAX_PAWNS + entrance)
            look = turns_to_hit(rules, paths, origin, only(sheep), as_int(costs[sheep]))
            if_green = look + turns_from_afar(onward[gate] + TILE_COST)
            if_red = look + turns_from_afar(_nearest_gate(onward, possible & ~(1 << entrance))[0] + TILE_COST)
            if_red += RETRY * (others - 1) / 2
            turns = chance * if_green + (1 - chance) * if_red
            if turns < best.turns:
                best = Plan(turns, if_green, if_red, entrance, origin, sheep, only(sheep))
    return best


@compact
def infer_odds(rules: Record, state: Record, survey: Record) -> None:
    """Set the viewer's odds on each entrance. Who has seen a sheep and makes for its gate has likely seen green."""
    for entrance in range(DIRECTIONS):
        state.odds[entrance] = 1
    for player in range(rules.players):
        seen, unseen = state.seen[player] & ~state.failed, ALL_ENTRANCES & ~state.failed & ~state.seen[player]
        if state.viewer >> player & 1 or not unseen:
            continue
        for entrance in each(np.uint64(seen)):
            own, elsewhere = FAR, FAR
            for pawn in range(player, rules.pawns, rules.players):
                costs = _costs_from(survey, pawn)
                own = min(own, as_int(costs[GATES[entrance]]))
                elsewhere = min(elsewhere, _nearest_gate(costs, unseen)[0])
            lean = (elsewhere / own) / (_TO_NEXT_GATE / _TO_OWN_GATE)  # 1 for a pawn that is still on the sheep
            state.odds[entrance] *= max(1 / MOST_TOLD, min(MOST_TOLD, lean**TELLING))
