"""Play with no search: the evaluation picks among the policy's first choices."""

import numpy as np

from sheepsearch_kernels.contract import MAX_MOVES, MAX_PLAYERS
from sheepsearch_kernels.lowlevel.bits import as_int
from sheepsearch_kernels.lowlevel.jit import compact, inline, kernel
from sheepsearch_kernels.lowlevel.memory import clone, scratch
from sheepsearch_kernels.lowlevel.records import Float32, Pointer, Uint32
from sheepsearch_kernels.search.ordering import bring_forward

from ..rules.board import Rules
from ..rules.moves import apply
from ..rules.state import DAY, State
from .policy import weigh_moves, weigh_turns
from .value import evaluate_shares

_WIDTH = 8


@inline
def weigh_choices(rules: Rules, state: State, moves: Pointer[Uint32], weights: Pointer[Float32]) -> int:
    if state.phase == DAY:
        return weigh_turns(rules, state, moves, weights)
    return weigh_moves(rules, state, moves, weights)


@inline
def shares_after(rules: Rules, state: State, choice: int, breaks_ties: bool, shares: Pointer[float]) -> None:
    after = clone(state)
    apply(rules, after, choice)
    evaluate_shares(rules, after, breaks_ties, shares)


@compact
def best_of(rules: Rules, state: State, moves: Pointer[Uint32], weights: Pointer[Float32], count: int) -> int:
    shares = scratch(np.float64, MAX_PLAYERS)
    chosen = as_int(moves[0])
    most = -1.0
    for place in range(min(count, _WIDTH) if count > 1 else 0):
        bring_forward(moves, weights, place, count)
        shares_after(rules, state, as_int(moves[place]), True, shares)
        if shares[state.turn] > most:
            chosen, most = as_int(moves[place]), shares[state.turn]
    return chosen


@kernel
def greedy_choice(rules: Rules, state: State) -> int:
    """For Python. A player is to move."""
    moves = scratch(np.uint32, MAX_MOVES)
    weights = scratch(np.float32, MAX_MOVES)
    return best_of(rules, state, moves, weights, weigh_choices(rules, state, moves, weights))
