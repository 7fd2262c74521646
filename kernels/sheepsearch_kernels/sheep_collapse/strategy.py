"""What the searchers know of good play. A position is judged by playing its day out with the planner."""

import math

from .. import contract
from ..contract import MAX_PLAYERS, implements
from ..lowlevel.bits import NONE, as_int
from ..lowlevel.jit import Bits, Pointer, Record, compact, inline, layout
from ..lowlevel.memory import blank, clone
from .evaluation.choices import list_turns, usual_turn
from .evaluation.outlook import (
    add_dawn_shares,
    best_building,
    best_card,
    building_worth,
    deck_size,
    nights_to_come,
    prospect,
)
from .planner.bounds import JOB
from .rules.board import ACTION_POINTS, BLOCK, ROUNDS, WOLF_CARDS
from .rules.grid import WORDS
from .rules.keys import position_key
from .rules.moves import WHOLE_SCATTER, apply, legal_moves, weight
from .rules.state import BUILD, BUY, DAY, PLACE, SCATTER, STATE, spend_night

_SCATTERS = 3  # stand for all that there are
_FAVOURITE = 4.0  # the weight of the planner's choice, against 1
_PRIOR_SPREAD = 0.3  # storeys
_LEAST_WEIGHT = 1e-6

_ROUTES = layout(
    ("turns", "u4", (MAX_PLAYERS, ROUNDS)),
    ("blocks", "u8", (MAX_PLAYERS, WORDS)),  # that each route has yet to take
    ("is_planned", "u1", MAX_PLAYERS),
)


@compact
def _note_route(rules: Record, state: Record, job: Record, routes: Record) -> None:
    player = as_int(state.turn)
    alone = clone(state)
    alone.sheep[player] = job.start
    for round_ in range(state.round - 1, ROUNDS):
        routes.turns[player, round_] = job.turns[round_]
        alone.phase = DAY
        alone.turn = player
        apply(rules, alone, as_int(job.turns[round_]))
    for word in range(WORDS):
        routes.blocks[player, word] = state.items[BLOCK, word] & ~alone.items[BLOCK, word]


@compact
def _play_day(rules: Record, state: Record) -> None:
    """All follow their routes, and plan again when a rival has taken one of their blocks."""
    job = blank(JOB)
    routes = blank(_ROUTES)
    for player in range(MAX_PLAYERS):
        routes.is_planned[player] = False
    while state.phase <= DAY:
        player = as_int(state.turn)
        lost = NONE
        for word in range(WORDS * routes.is_planned[player]):
            lost |= routes.blocks[player, word] & ~state.items[BLOCK, word]
        if lost or not routes.is_planned[player]:
            routes.turns[player, state.round - 1], routes.is_planned[player] = usual_turn(rules, state, job)
            if routes.is_planned[player]:
                _note_route(rules, state, job, routes)
        apply(rules, state, job.start if state.phase == PLACE else as_int(routes.turns[player, state.round - 1]))
        for word in range(WORDS):
            routes.blocks[player, word] &= state.items[BLOCK, word]


@compact
def _evaluate(rules: Record, position: Record, shares: Pointer) -> None:
    for player in range(rules.players):
        shares[player] = 0.0
    state = clone(position)
    if state.phase == SCATTER:
        state.day -= 1  # as it stood last night
        add_dawn_shares(rules, state, nights_to_come(rules, state, 0), 1.0, shares)
        return
    _play_day(rules, state)
    nights = nights_to_come(rules, state, 0)
    while state.phase == BUILD:
        apply(rules, state, best_building(rules, state, nights, as_int(state.turn))[1])
    while state.phase == BUY:
        player = as_int(state.turn)
        sturdy = as_int(state.sturdy[player])
        thin = as_int(state.thin[player])
        apply(rules, state, best_card(rules, state, nights, player, sturdy, thin)[1])
    for drawn in range(WOLF_CARDS):
        dawn = clone(state)
        spend_night(rules, dawn, drawn)
        add_dawn_shares(rules, dawn, nights, rules.deck[drawn].count / deck_size(rules), shares)


@implements(contract.evaluate, STATE)
def evaluate(rules: Record, state: Record, shares: Pointer) -> None:
    _evaluate(rules, state, shares)


@implements(contract.key, STATE)
def key(rules: Record, state: Record) -> Bits:
    return position_key(rules, state)


@inline
def _weigh_evening(rules: Record, state: Record, moves: Pointer, weights: Pointer, count: int) -> None:
    player = as_int(state.turn)
    nights = nights_to_come(rules, state, 0)
    top = -math.inf
    sturdy = as_int(state.sturdy[player])
    thin = as_int(state.thin[player])
    for index in range(count):
        if state.phase == BUILD:
            weights[index] = building_worth(rules, state, nights, player, as_int(moves[index]))
        else:
            weights[index] = prospect(rules, state, nights, player, sturdy, thin, as_int(moves[index]))
        top = max(top, weights[index])
    for index in range(count):
        weights[index] = math.exp((weights[index] - top) / _PRIOR_SPREAD) + _LEAST_WEIGHT


@compact
def _list_choices(rules: Record, state: Record, moves: Pointer, weights: Pointer, exact: bool) -> int:
    """An exact search goes move by move, and its table merges the moves with one result."""
    if state.phase == DAY and not exact:
        return list_turns(rules, state, moves, weights)
    if state.phase == SCATTER and not exact:
        for index in range(_SCATTERS):
            moves[index] = WHOLE_SCATTER | (state.day * _SCATTERS + index)
            weights[index] = 1
        return _SCATTERS
    count = legal_moves(rules, state, moves)
    job = blank(JOB)
    for index in range(count):
        weights[index] = weight(rules, state, as_int(moves[index]))
    if BUILD <= state.phase <= BUY and count > 1:
        _weigh_evening(rules, state, moves, weights, count)
    elif state.phase == PLACE:
        usual_turn(rules, state, job)
        for index in range(count):
            weights[index] = _FAVOURITE if moves[index] == job.start else 1
    elif state.phase == DAY and state.ap == ACTION_POINTS:
        moves[count] = usual_turn(rules, state, job)[0]
        weights[count] = _FAVOURITE
        count += 1
    return count


@implements(contract.list_choices, STATE)
def list_choices(rules: Record, state: Record, moves: Pointer, weights: Pointer, exact: bool) -> int:
    return _list_choices(rules, state, moves, weights, exact)


@implements(contract.is_exhaustive, STATE)
def is_exhaustive(rules: Record, state: Record) -> bool:
    return state.phase != SCATTER and state.phase != DAY
