"""Move codes, and the rules as the searchers see them.

The phase says what a code means. It is a cell in `scatter` and `place`, the sturdy storeys in `build`, and a card in
`buy` and `night`. By day it is a chain of actions, the first lowest, so one code holds a move or a whole turn:

    bit 28: then `end`  |  a 1 that closes the chain  |  ...  |  second action  |  first action

    an action:   path, 2 bits a step  |  shoo  |  sprint          4 bits for a step, 10 for a sprint
"""

import numpy as np

from sheepsearch_kernels import contract
from sheepsearch_kernels.contract import CHANCE, OVER, implements
from sheepsearch_kernels.lowlevel.bits import WORD_BITS, as_int, each, highest, popcount, select_bit
from sheepsearch_kernels.lowlevel.jit import compact, inline, kernel
from sheepsearch_kernels.lowlevel.random import random_below
from sheepsearch_kernels.lowlevel.records import Bits, Pointer, Uint32

from .board import ACTION_POINTS, NO_CARD, PATH_WORDS, SPRINT_COST, SPRINT_STEPS, WAY_BITS, Rules, way_at
from .grid import DELTA, WORDS
from .state import (
    BUILD,
    BUY,
    DAY,
    ENDED,
    NIGHT,
    PLACE,
    SCATTER,
    State,
    build,
    buy,
    can_buy,
    drop,
    drop_cells,
    enter,
    find_quota,
    most_sturdy,
    pass_turn,
    spend_night,
)

SPRINT = 1
SHOO = 2
PATH_SHIFT = 2
STEP_BITS = PATH_SHIFT + WAY_BITS
SPRINT_BITS = PATH_SHIFT + WAY_BITS * SPRINT_STEPS
EMPTY_CHAIN = 1
THEN_END = 1 << 28
END = THEN_END | EMPTY_CHAIN
_LONGEST_CHAIN = ACTION_POINTS * max(STEP_BITS, SPRINT_BITS // SPRINT_COST)  # in bits
assert EMPTY_CHAIN << _LONGEST_CHAIN < THEN_END


@inline
def step_code(way: int, shoo: int) -> int:
    return (EMPTY_CHAIN << STEP_BITS) | (way << PATH_SHIFT) | shoo


@inline
def sprint_code(path: int, shoo: int) -> int:
    return (EMPTY_CHAIN << SPRINT_BITS) | (path << PATH_SHIFT) | shoo | SPRINT


@inline
def joined(chain: int, rest: int) -> int:
    """One chain, which has no `end`, and then another."""
    length = highest(np.uint64(chain))
    return (chain ^ (EMPTY_CHAIN << length)) | ((rest & ~THEN_END) << length) | (rest & THEN_END)


@inline
def first_action(code: int) -> int:
    """The first move of a code of the day."""
    if code == END:
        return END
    length = SPRINT_BITS if code & SPRINT else STEP_BITS
    return (EMPTY_CHAIN << length) | (code & ((1 << length) - 1))


@kernel
def begin(rules: Rules, state: State) -> None:
    """Finish a state that Python has written."""
    if state.phase == SCATTER:
        find_quota(rules, state)


@implements(contract.mover, State)
def mover(rules: Rules, state: State) -> int:
    if SCATTER < state.phase < NIGHT:
        return as_int(state.turn)
    return OVER if state.phase == ENDED else CHANCE


@inline
def _may_sprint(state: State) -> bool:
    return state.ap >= SPRINT_COST and state.sprints[state.turn] > 0


@inline
def _list_actions(rules: Rules, state: State, moves: Pointer[Uint32]) -> int:
    count = 0
    for shoo in range(0, SHOO + 1, SHOO):
        cell = state.wolf if shoo else state.sheep[state.turn]
        for way in each(np.uint64(rules.exits[cell])):
            moves[count] = step_code(way, shoo)
            count += 1
        for word in range(PATH_WORDS * _may_sprint(state)):
            for index in each(rules.sprints[cell, word]):
                moves[count] = sprint_code(word * WORD_BITS + index, shoo)
                count += 1
    moves[count] = END
    return count + 1


@compact
def legal_moves(rules: Rules, state: State, moves: Pointer[Uint32]) -> int:
    if state.phase == DAY:
        return _list_actions(rules, state, moves)
    count = 0
    player = as_int(state.turn)
    if state.phase <= PLACE:
        for word in range(WORDS):
            for index in each(rules.bases[player, word] if state.phase == PLACE else drop_cells(rules, state, word)):
                moves[count] = word * WORD_BITS + index
                count += 1
    elif state.phase == BUILD:
        count = most_sturdy(rules, state, player) + 1
        for added in range(count):
            moves[added] = added
    elif state.phase == BUY:
        for card in range(rules.shepherd_cards):
            moves[count] = card
            count += can_buy(rules, state, player, card)
        moves[count] = NO_CARD
        count += 1
    else:
        for card in range(rules.wolf_cards):
            moves[count] = card
            count += rules.deck[card].count > 0
    return count


@implements(contract.list_moves, State)
def list_moves(rules: Rules, state: State, moves: Pointer[Uint32]) -> int:
    return legal_moves(rules, state, moves)


@inline
def _count_for(rules: Rules, state: State, cell: int) -> int:
    """The steps and sprints of a piece on this cell."""
    count = popcount(rules.exits[cell])
    for word in range(PATH_WORDS * _may_sprint(state)):
        count += popcount(rules.sprints[cell, word])
    return count


@inline
def _count_drops(rules: Rules, state: State) -> int:
    count = 0
    for word in range(WORDS):
        count += popcount(drop_cells(rules, state, word))
    return count


@implements(contract.count_moves, State)
def count_moves(rules: Rules, state: State, moves: Pointer[Uint32]) -> int:
    if state.phase == DAY:
        return _count_for(rules, state, state.sheep[state.turn]) + _count_for(rules, state, state.wolf) + 1
    return _count_drops(rules, state) if state.phase == SCATTER else legal_moves(rules, state, moves)


@implements(contract.weight, State)
def weight(rules: Rules, state: State, move: int) -> int:
    return as_int(rules.deck[move].count) if state.phase == NIGHT else 1


@inline
def _random_drop(rules: Rules, state: State, generator: Pointer[Bits]) -> int:
    pick = random_below(generator, _count_drops(rules, state))
    word = 0
    while pick >= popcount(drop_cells(rules, state, word)):
        pick -= popcount(drop_cells(rules, state, word))
        word += 1
    return word * WORD_BITS + select_bit(drop_cells(rules, state, word), pick)


@compact
def scatter(rules: Rules, state: State, generator: Pointer[Bits]) -> None:
    """Drop all the items that are missing."""
    while state.phase == SCATTER:
        drop(rules, state, _random_drop(rules, state, generator))


@inline
def _act(rules: Rules, state: State, code: int) -> None:
    player = as_int(state.turn)
    chain = code & ~THEN_END
    while chain != EMPTY_CHAIN:
        sprint = chain & SPRINT
        for step in range(SPRINT_STEPS if sprint else 1):
            delta = DELTA[way_at(chain >> PATH_SHIFT, step)]
            if chain & SHOO:
                state.wolf += delta
            else:
                enter(state, player, state.sheep[player] + delta)
        state.ap -= SPRINT_COST if sprint else 1
        state.sprints[player] -= sprint
        chain >>= SPRINT_BITS if sprint else STEP_BITS
    if (code & THEN_END) or state.ap == 0:
        pass_turn(rules, state)


@compact
def apply(rules: Rules, state: State, move: int) -> None:
    if state.phase == DAY:
        _act(rules, state, move)
    elif state.phase == SCATTER:
        drop(rules, state, move)
    elif state.phase == NIGHT:
        spend_night(rules, state, move)
    else:
        if state.phase == PLACE:
            state.sheep[state.turn] = move
        elif state.phase == BUILD:
            build(rules, state, as_int(state.turn), move)
        else:
            buy(rules, state, as_int(state.turn), move)
        pass_turn(rules, state)


@implements(contract.play, State)
def play(rules: Rules, state: State, move: int) -> None:
    apply(rules, state, move)


@implements(contract.winners, State)
def winners(rules: Rules, state: State) -> int:
    top = won = 0
    for player in range(rules.players):
        storeys = state.sturdy[player] + state.thin[player]
        if storeys > top:
            top, won = storeys, 0
        if storeys == top:
            won |= 1 << player
    return won
