"""What a house is worth: the storeys that it can expect to have at the end of the game.

A table holds that for each number of nights to come, house, and number of *guards*: the nights for which the shop
still has fences. It comes from playing a simpler game perfectly, in which every day brings the same number of blocks.
So it knows when sturdy storeys pay, and that a damaged house may be built again thin.
"""

import math

import numpy as np

from sheepsearch_kernels.contract import MAX_PLAYERS
from sheepsearch_kernels.lowlevel.bits import WORD_BITS, as_int, each
from sheepsearch_kernels.lowlevel.jit import Pointer, Record, compact, inline, kernel
from sheepsearch_kernels.lowlevel.memory import scratch

from ..rules.board import (
    BLOCK,
    FAR,
    FENCE,
    NO_CARD,
    OUTLOOK_GUARDS,
    OUTLOOK_NIGHTS,
    OUTLOOK_STURDY,
    OUTLOOK_THIN,
    WATCH,
    WOLF_CARDS,
)
from ..rules.grid import WORDS
from ..rules.state import can_buy, is_exposed, is_last_day, left_standing, most_sturdy, site

DAILY_BLOCKS = 3
_DAILY_COINS = 10
_RUBBLE = OUTLOOK_STURDY  # the row of damaged houses, by their blocks
_STRANDED = 11  # steps from every base line: nobody is likely to fetch such a block
_COIN_WORTH = 0.03
_USEFUL_COINS = 32
_SPRINTS_WORTH = 0.5
_SPREAD, _SPREAD_A_NIGHT = 0.4, 1.2  # of the final storeys; the second grows with the root of the nights


@inline
def _look_up(rules: Record, nights: int, sturdy: int, thin: int, damaged: bool, guards: int) -> float:
    """Storeys beyond the table are taken to stay."""
    if damaged and nights:
        row = _RUBBLE
        column = thin + sturdy * rules.sturdy_blocks
        beyond = max(0, column - OUTLOOK_THIN + 1) // rules.sturdy_blocks
    else:
        row = min(sturdy, OUTLOOK_STURDY - 1)
        column = thin
        beyond = sturdy - row + max(0, thin - OUTLOOK_THIN + 1)
    return rules.outlook[nights, row, min(column, OUTLOOK_THIN - 1), guards] + beyond


@inline
def deck_size(rules: Record) -> int:
    size = 0
    for card in range(WOLF_CARDS):
        size += rules.deck[card].count
    return size


@compact
def _face_night(rules: Record, nights: int, sturdy: int, thin: int, values: Pointer) -> None:
    """Write for each number of guards the worth of a house just built, with `nights` to come after this one."""
    guarded = scratch(np.float64, OUTLOOK_GUARDS)
    for guards in range(OUTLOOK_GUARDS):
        values[guards] = 0.0
        guarded[guards] = 0.0
    size = deck_size(rules)
    for card in range(WOLF_CARDS):
        chance = rules.deck[card].count / size
        low, high = left_standing(rules.deck[card], sturdy, thin)
        for guards in range(OUTLOOK_GUARDS):
            value = _look_up(rules, nights, low, high, low + high < sturdy + thin, guards)
            values[guards] += chance * value
            if (rules.stops[FENCE] >> card) & 1:
                value = _look_up(rules, nights, sturdy, thin, False, guards)
            guarded[guards] += chance * value
    for guards in range(OUTLOOK_GUARDS - 1, 0, -1):  # rivals empty the shop, so a guard that is not used is lost
        values[guards] = max(values[guards - 1], guarded[guards - 1])


@kernel
def fill_outlook(rules: Record) -> None:
    values = scratch(np.float64, OUTLOOK_GUARDS)
    for sturdy in range(OUTLOOK_STURDY):
        for thin in range(OUTLOOK_THIN):
            for guards in range(OUTLOOK_GUARDS):
                rules.outlook[0, sturdy, thin, guards] = sturdy + thin
    for nights in range(1, min(OUTLOOK_NIGHTS, rules.days + 1)):
        table = rules.outlook[nights]
        for sturdy in range(OUTLOOK_STURDY):
            for thin in range(OUTLOOK_THIN + DAILY_BLOCKS):
                _face_night(rules, nights - 1, sturdy, thin, values)
                # Each dawn's house from which this one can be built is worth at least as much.
                rubble = thin + sturdy * rules.sturdy_blocks - DAILY_BLOCKS
                added, odd = divmod(DAILY_BLOCKS - thin, rules.sturdy_blocks)
                for guards in range(OUTLOOK_GUARDS):
                    if 0 <= rubble < OUTLOOK_THIN:
                        table[_RUBBLE, rubble, guards] = max(table[_RUBBLE, rubble, guards], values[guards])
                    if thin > DAILY_BLOCKS:
                        table[sturdy, thin - DAILY_BLOCKS, guards] = values[guards]
                    elif odd == 0 and added <= sturdy:
                        table[sturdy - added, 0, guards] = max(table[sturdy - added, 0, guards], values[guards])


@compact
def nights_to_come(rules: Record, state: Record, gathered: int) -> int:
    """A guess at how many follow tonight's, if this many more blocks are gathered today."""
    if is_last_day(rules, state):
        return 0
    most = min(rules.days - state.day, OUTLOOK_NIGHTS - 1)
    blocks = as_int(state.supply)
    for word in range(WORDS):
        for index in each(state.items[BLOCK, word]):
            nearest = FAR
            for player in range(rules.players):
                nearest = min(nearest, as_int(rules.way_home[player, word * WORD_BITS + index]))
            if nearest > _STRANDED:
                return most
            blocks += 1
    blocks = max(as_int(state.supply), blocks - gathered)
    daily = DAILY_BLOCKS * rules.players + 1
    return min(most, (blocks + daily - 1) // daily)


@compact
def worth(rules: Record, nights: int, stock: int, sturdy: int, thin: int, damaged: bool, coins: int) -> float:
    """The final storeys that a player can expect at dawn, with this `stock` of fences and watches in the shop."""
    price = (rules.price[FENCE] + rules.price[WATCH]) / 2 + 1
    guards = min(stock / rules.players, (coins + _DAILY_COINS * nights) / price)
    fewer = min(as_int(guards), OUTLOOK_GUARDS - 2)
    low = _look_up(rules, nights, sturdy, thin, damaged, fewer)
    high = _look_up(rules, nights, sturdy, thin, damaged, fewer + 1)
    return (
        low + (high - low) * min(1.0, guards - fewer) + _COIN_WORTH * min(coins, _USEFUL_COINS * min(nights, stock, 1))
    )


@compact
def prospect(rules: Record, state: Record, nights: int, player: int, sturdy: int, thin: int, card: int) -> float:
    """The worth of facing tonight with this house, after buying this card."""
    stock = state.shop[FENCE] + state.shop[WATCH] - (FENCE <= card <= WATCH)
    coins = state.coins[player] - rules.price[card]
    total = 0.0
    stopped = rules.stops[card] if is_exposed(rules, state, player) else -1
    unharmed = worth(rules, nights, stock, sturdy, thin, False, coins)
    for drawn in range(WOLF_CARDS):
        threat = rules.deck[drawn]
        value = unharmed
        if not ((stopped >> drawn) & 1):
            low, high = left_standing(threat, sturdy, thin)
            damaged = low + high < sturdy + thin
            if damaged or threat.steals:
                value = worth(rules, nights, stock, low, high, damaged, coins * (not threat.steals))
            value -= _SPRINTS_WORTH * (threat.scares and nights > 0)
        total += threat.count * value
    return total / deck_size(rules)


@compact
def best_card(rules: Record, state: Record, nights: int, player: int, sturdy: int, thin: int) -> tuple[float, int]:
    best = -math.inf
    chosen = NO_CARD
    for card in range(NO_CARD + 1):
        if can_buy(rules, state, player, card):
            value = prospect(rules, state, nights, player, sturdy, thin, card)
            if value >= best:
                best, chosen = value, card
    return best, chosen


@compact
def building_worth(rules: Record, state: Record, nights: int, player: int, added: int) -> float:
    sturdy, thin, blocks = site(rules, state, player)
    return best_card(rules, state, nights, player, sturdy + added, thin + blocks - added * rules.sturdy_blocks)[0]


@compact
def best_building(rules: Record, state: Record, nights: int, player: int) -> tuple[float, int]:
    best = -math.inf
    chosen = 0
    for added in range(most_sturdy(rules, state, player) + 1):
        value = building_worth(rules, state, nights, player, added)
        if value > best:
            best, chosen = value, added
    return best, chosen


@compact
def add_dawn_shares(rules: Record, state: Record, nights: int, part: float, shares: Pointer) -> None:
    """Add a `part` of each player's chance to win, judged after a night."""
    odds = scratch(np.float64, MAX_PLAYERS)
    top = -math.inf
    total = 0.0
    stock = as_int(state.shop[FENCE] + state.shop[WATCH])
    for player in range(rules.players):
        sturdy = as_int(state.sturdy[player])
        thin = as_int(state.thin[player])
        coins = as_int(state.coins[player])
        odds[player] = worth(rules, nights, stock, sturdy, thin, ((state.damaged >> player) & 1) != 0, coins)
        odds[player] -= _SPRINTS_WORTH * (nights > 0 and state.sprints[player] == 0)
        top = max(top, odds[player])
    for player in range(rules.players):
        odds[player] = _falling(top - odds[player], _SPREAD + _SPREAD_A_NIGHT * math.sqrt(nights))
        total += odds[player]
    for player in range(rules.players):
        shares[player] += part * odds[player] / total


@inline
def _falling(behind: float, spread: float) -> float:
    """Like exp(-behind / spread), but with a long tail: a storey still counts in a game that looks decided."""
    return 1 / (1 + behind / (4 * spread)) ** 4
