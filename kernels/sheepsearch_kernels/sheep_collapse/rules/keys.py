"""A position's hash. It leaves out what can no longer matter, which is what makes the last evening solvable."""

import numpy as np

from sheepsearch_kernels.lowlevel.bits import ONE, WORD_BITS, as_int, each, mix
from sheepsearch_kernels.lowlevel.jit import compact, inline
from sheepsearch_kernels.lowlevel.records import Bits

from .board import ACTION_POINTS, KINDS, MAX_SHEPHERD_CARDS, ROUNDS, Rules
from .grid import WORDS
from .reach import most_steps
from .state import DAY, State, is_home, is_last_day


@inline
def packed(first: int, second: int, third: int, fourth: int) -> Bits:
    """Four numbers from -1 that fit in 16 bits each."""
    return np.uint64((first + 1) | ((second + 1) << 16) | ((third + 1) << 32) | ((fourth + 1) << 48))


@inline
def shop_word(state: State) -> Bits:
    """A byte for each kind of card."""
    word = 0
    for card in range(MAX_SHEPHERD_CARDS):
        word |= as_int(state.shop[card]) << (8 * card)
    return np.uint64(word)


@inline
def _is_in_reach(rules: Rules, state: State, cell: int) -> bool:
    """Whether a sheep may yet enter the cell, in the last round."""
    for player in range(state.turn, rules.players):
        steps = most_steps(as_int(state.ap) if player == state.turn else ACTION_POINTS, as_int(state.sprints[player]))
        if rules.distance[state.sheep[player], cell] <= steps:
            return True
    return False


@compact
def position_key(rules: Rules, state: State) -> Bits:
    is_evening = state.phase > DAY
    is_last_round = state.phase == DAY and state.round == ROUNDS
    is_last = state.phase >= DAY and is_last_day(rules, state)
    wolf = rules.base_of[state.wolf] if is_evening else state.wolf
    key = mix(packed(state.phase, state.round, state.turn, state.ap))
    key = mix(key ^ packed(wolf, state.day, state.supply, state.damaged))
    key = mix(key ^ shop_word(state))
    dearest = 0
    for card in range(rules.shepherd_cards):
        dearest = max(dearest, rules.price[card])

    for player in range(rules.players):
        sheep = as_int(state.sheep[player])
        sprints = as_int(state.sprints[player])
        coins = as_int(state.coins[player])
        if is_evening or (is_last_round and player < state.turn):
            sheep = as_int(is_home(rules, state, player))
            sprints = 0
            coins *= sheep or not is_last
        key = mix(key ^ packed(sheep, sprints, state.cards[player], state.blocks[player]))
        key = mix(key ^ packed(state.sturdy[player], state.thin[player], 0, 0))
        key = mix(key ^ np.uint64(min(coins, dearest) if is_last else coins))

    if is_last and is_evening:
        return key ^ ONE
    for word in range(WORDS):
        wanted = state.filled[word]
        if is_last and is_last_round:
            for index in each(state.filled[word]):
                wanted ^= np.uint64(not _is_in_reach(rules, state, word * WORD_BITS + index)) << np.uint64(index)
        for kind in range(KINDS):
            key = mix(key ^ (state.items[kind, word] & wanted))
    return mix(key ^ (np.uint64(is_last) << ONE))
