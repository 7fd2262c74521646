"""What MCTS and alpha-beta ask of Mont Saint-Michel. The game's own search is in `search`.

Every world of a search shares what the viewer knows, and holds secrets that the viewer does not. A player who could
choose between moves by their results in those worlds would be using both. So below the root a player has one choice,
picked from their own view. The exception is the viewer in MCTS, whose results are pooled over all worlds.
"""

import math

import numpy as np

from .. import contract
from ..contract import LEAST_WEIGHT, Cache, implements
from ..learning.networks import logits_to_weights
from ..lowlevel.bits import as_int, lowest
from ..lowlevel.jit import compact, inline
from ..lowlevel.memory import blank, scratch
from ..lowlevel.records import Bits, Float32, Pointer, Uint32
from ..search.counters import Counters
from ..search.ordering import bring_forward
from .evaluation.chart import Chart, draw_chart
from .evaluation.value import VALUES
from .rules.board import DIRECTIONS
from .rules.moves import legal_moves, weight
from .rules.secrets import deal_hands, digest, knowledge, next_in_bag, total_odds, write_public
from .rules.state import (
    ACTING,
    DEALING,
    DRAW,
    DRAWING,
    NO_MOVE,
    PASS,
    REVEALING,
    ROLL,
    WALKING,
    WAVING,
    Rules,
    State,
    encode,
)
from .search.choices import merit
from .search.expectimax import Thread, weigh_move
from .search.root import expected_shares, rank_moves, unlimited, write_beliefs

_ONE_CHOICE_GLANCES, _ALL_CHOICES_GLANCES = 5, 12  # how many of the policy's first moves are evaluated
_TEMPERATURE = 0.015  # a choice whose share is lower by this much has 1/e of the weight
_WALKS_ROOM = 1024  # moves; an evaluation lists no others than walks


@inline
def _movers_knowledge(state: State) -> int:
    return knowledge(state, as_int(state.turn), as_int(state.green))


@inline
def _judge(state: State) -> int:
    """The player whose hand and odds the evaluation goes by."""
    return lowest(np.uint64(state.viewer)) if state.viewer else as_int(state.turn)


@compact
def _evaluate(rules: Rules, state: State, shares: Pointer[float]) -> None:
    beliefs = scratch(np.float64, DIRECTIONS)
    write_beliefs(rules, _judge(state), as_int(state.green), beliefs)
    room = scratch(np.uint32, _WALKS_ROOM), scratch(np.float32, _WALKS_ROOM)
    thread = Thread(rules, unlimited(blank(Counters)), beliefs, room[0], room[1])
    expected_shares(thread, state, _judge(state), as_int(NO_MOVE), as_int(0), shares)


@compact
def _rank_choices(
    rules: Rules, state: State, moves: Pointer[Uint32], weights: Pointer[Float32], wants_all: bool
) -> int:
    """The policy's first moves are weighed by a glance, and the others by the policy. The best comes first."""
    mover = as_int(state.turn)
    possible = _movers_knowledge(state)
    public = blank(state)
    chart = blank(Chart)
    values = scratch(np.float32, VALUES)
    beliefs = scratch(np.float64, DIRECTIONS)
    count = rank_moves(rules, state, possible, moves, weights)
    if count == 1:
        weights[0] = 1
        return 1
    write_public(state, 1 << mover, public)
    draw_chart(rules, public, chart)
    write_beliefs(rules, mover, possible, beliefs)
    room = scratch(np.uint32, _WALKS_ROOM), scratch(np.float32, _WALKS_ROOM)
    thread = Thread(rules, unlimited(blank(Counters)), beliefs, room[0], room[1])
    glances = (
        count if state.phase == WALKING else min(count, _ALL_CHOICES_GLANCES if wants_all else _ONE_CHOICE_GLANCES)
    )
    last_logit = weights[glances - 1]
    worst = math.inf
    for index in range(glances):
        weigh_move(thread, public, chart, as_int(moves[index]), as_int(0), values)
        weights[index] = merit(rules, mover, possible, values) / _TEMPERATURE
        worst = min(worst, weights[index])
    for index in range(glances, count):
        weights[index] += worst - last_logit
    bring_forward(moves, weights, 0, glances)
    count = count if wants_all else 1
    logits_to_weights(weights, count, LEAST_WEIGHT)
    return count


@implements(contract.key, State)
def key(rules: Rules, state: State) -> Bits:
    return digest(state)


@implements(contract.view_key, State)
def view_key(rules: Rules, state: State) -> Bits:
    view = blank(state)
    write_public(state, 1 << state.turn, view)
    view.green = _movers_knowledge(state)
    return digest(view)


@implements(contract.has_secrets, State)
def has_secrets(rules: Rules, state: State) -> bool:
    return state.viewer != 0


@implements(contract.is_exhaustive, State)
def is_exhaustive(rules: Rules, state: State) -> bool:
    return state.viewer == 0


@implements(contract.evaluate, State)
def evaluate(rules: Rules, state: State, shares: Pointer[float]) -> None:
    if state.dealt_from and not state.viewer:  # an exact search throws its guesses away
        for player in range(rules.players):
            shares[player] = 0
    else:
        _evaluate(rules, state, shares)


@implements(contract.redeal, State)
def redeal(rules: Rules, state: State, generator: Pointer[Bits]) -> None:
    state.dealt_from = state.green
    if state.viewer:
        deal_hands(rules, state, generator)


@inline
def _has_laid_last(rules: Rules, state: State) -> bool:
    """Whether the mover's next turn, if there is one, is the game's last. A lay in the last turn changes nothing."""
    all_others_skip = (state.skips | (1 << state.turn)) == (1 << rules.players) - 1
    return state.turns + (2 if all_others_skip else 3) >= rules.turn_limit


@inline
def _list_open(rules: Rules, state: State, moves: Pointer[Uint32], weights: Pointer[Float32]) -> int:
    """All the moves, with chance's odds. Below the root, those that cannot change who wins in time are merged."""
    if state.dealt_from and state.turns + 1 == rules.turn_limit and (state.phase == ACTING or state.phase == WAVING):
        moves[0] = encode(ROLL if state.phase == ACTING else PASS, 0, 0, 0)
        weights[0] = 1
        return 1
    count = legal_moves(rules, state, moves)
    if state.dealt_from and state.phase == DRAWING and _has_laid_last(rules, state):
        count = 1
    for index in range(count):
        weights[index] = weight(rules, state, as_int(moves[index]))
    return count


@compact
def _list(rules: Rules, state: State, moves: Pointer[Uint32], weights: Pointer[Float32], wants_all: bool) -> int:
    if state.viewer and state.phase >= ACTING:
        return _rank_choices(rules, state, moves, weights, wants_all)
    if state.viewer and (state.phase == DRAWING or state.phase == DEALING):
        moves[0] = encode(DRAW, next_in_bag(state), 0, 0)
        weights[0] = 1
        return 1
    count = _list_open(rules, state, moves, weights)
    if state.phase == REVEALING:  # green is listed first
        weights[0] = rules.odds[_judge(state), state.sheep]
        weights[1] = total_odds(rules, _judge(state), state.green & ~(1 << state.sheep))
    return count


@implements(contract.list_choices, State)
def list_choices(rules: Rules, state: State, moves: Pointer[Uint32], weights: Pointer[Float32], exact: bool) -> int:
    """Only a full position is searched exactly, and it has no viewer."""
    return _list(rules, state, moves, weights, state.dealt_from == 0)


@implements(contract.list_view_choices, State)
def list_view_choices(
    rules: Rules, state: State, moves: Pointer[Uint32], weights: Pointer[Float32], cache: Cache
) -> int:
    return _list(rules, state, moves, weights, ((state.viewer >> state.turn) & 1) != 0)
