"""What the searchers ask of Mont Saint-Michel.

Every world of a search shares what the viewer knows, and holds secrets that the viewer does not. A player who could
choose between moves by their results in those worlds would be using both. So below the root a player has one choice,
picked from their own view. The exception is the viewer in MCTS, whose results are pooled over all worlds.
"""

import numpy as np

from .. import contract
from ..contract import MAX_MOVES, OVER, implements
from ..lowlevel.bits import as_int
from ..lowlevel.jit import Bits, Pointer, Record, compact, inline
from ..lowlevel.memory import blank, scratch
from ..lowlevel.random import random_weighted
from .evaluation.choices import rank_choices
from .evaluation.inference import infer_odds
from .evaluation.plans import total_odds
from .evaluation.race import evaluate_shares
from .rules.moves import legal_moves, weight
from .rules.play import apply_move, mover, seen_by_any
from .rules.secrets import deal_hands, digest, next_in_bag, write_movers_view
from .rules.state import ACTING, DEALING, DRAW, DRAWING, PASS, REVEALING, ROLL, STATE, WAVING, encode

WIDTH = 10  # choices of the viewer


@implements(contract.key, STATE)
def key(rules: Record, state: Record) -> Bits:
    return digest(state)


@implements(contract.view_key, STATE)
def view_key(rules: Record, state: Record) -> Bits:
    view = blank(state)
    write_movers_view(state, view)
    return digest(view)


@implements(contract.has_secrets, STATE)
def has_secrets(rules: Record, state: Record) -> bool:
    return state.viewer != 0


@implements(contract.is_exhaustive, STATE)
def is_exhaustive(rules: Record, state: Record) -> bool:
    return state.viewer == 0


@implements(contract.evaluate, STATE)
def evaluate(rules: Record, state: Record, shares: Pointer) -> None:
    if state.dealt_from and not state.viewer:  # an exact search throws its guesses away
        for player in range(rules.players):
            shares[player] = 0
    else:
        evaluate_shares(rules, state, shares)


@implements(contract.redeal, STATE)
def redeal(rules: Record, state: Record, generator: Pointer) -> None:
    state.dealt_from = state.green
    if not state.viewer:
        return
    deal_hands(rules, state, generator)
    if seen_by_any(state) & state.green:
        infer_odds(rules, state)


@inline
def _has_laid_last(rules: Record, state: Record) -> bool:
    """Whether the mover's next turn, if there is one, is the game's last. A lay in the last turn changes nothing."""
    all_others_skip = (state.skips | (1 << state.turn)) == (1 << rules.players) - 1
    return state.turns + (2 if all_others_skip else 3) >= rules.turn_limit


@inline
def _list_open(rules: Record, state: Record, moves: Pointer, weights: Pointer) -> int:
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
def _list(rules: Record, state: Record, moves: Pointer, weights: Pointer, width: int) -> int:
    if state.viewer and state.phase >= ACTING:
        return rank_choices(rules, state, moves, weights, width)
    if state.viewer and (state.phase == DRAWING or state.phase == DEALING):
        moves[0] = encode(DRAW, next_in_bag(state), 0, 0)
        weights[0] = 1
        return 1
    count = _list_open(rules, state, moves, weights)
    if state.phase == REVEALING:  # green is listed first
        weights[0] = state.odds[state.sheep]
        weights[1] = total_odds(state, state.green & ~(1 << state.sheep))
    return count


@implements(contract.list_choices, STATE)
def list_choices(rules: Record, state: Record, moves: Pointer, weights: Pointer, exact: bool) -> int:
    """Only a full position is searched exactly, and it has no viewer."""
    return _list(rules, state, moves, weights, 1 if state.dealt_from else WIDTH)


@implements(contract.list_view_choices, STATE)
def list_view_choices(rules: Record, state: Record, moves: Pointer, weights: Pointer, cache: Record) -> int:
    return _list(rules, state, moves, weights, WIDTH if (state.viewer >> state.turn) & 1 else 1)


@implements(contract.estimate, STATE)
def estimate(rules: Record, state: Record, shares: Pointer, moves: Pointer, generator: Pointer, cache: Record) -> None:
    """Finish the turn with each player's best-looking choice, then evaluate."""
    weights = scratch(np.float32, MAX_MOVES)
    until = state.turns + (state.phase != ACTING)
    while state.turns < until and mover(rules, state) != OVER:
        count = _list(rules, state, moves, weights, 1)
        apply_move(rules, state, as_int(moves[random_weighted(generator, weights, count)]))
    if mover(rules, state) == OVER:
        contract.final_shares(rules, state, shares)
    else:
        evaluate_shares(rules, state, shares)
