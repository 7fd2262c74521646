"""What a house is worth: the storeys that it can expect to have at the end of the game.

A table holds that for each number of nights to come, house, and number of *guards*: the nights for which the shop
still has a card that protects a thin house. It comes from playing two simpler games perfectly. In the season of
plenty every day brings a few blocks, and in the lean one none. So it knows when sturdy storeys pay, and
that a damaged house may be built again thin. It follows the rules in use, and the network only corrects it.
"""

import math
from typing import NamedTuple

import numpy as np

from sheepsearch_kernels.learning.networks import clear
from sheepsearch_kernels.lowlevel.bits import WORD_BITS, as_int, each, mix
from sheepsearch_kernels.lowlevel.jit import compact, inline, kernel
from sheepsearch_kernels.lowlevel.memory import address, blank, scratch
from sheepsearch_kernels.lowlevel.records import Float32, Matrix, Pointer, Record, shape

from ..rules.board import BLOCK, FAR, OUTLOOK_GUARDS, OUTLOOK_NIGHTS, OUTLOOK_STURDY, OUTLOOK_THIN, Rules
from ..rules.grid import WORDS
from ..rules.keys import packed, shop_word
from ..rules.state import BUY, SCATTER, State, left_standing, site
from .memo import recall, remember

LEAN, PLENTY = range(2)
_DAILY_BLOCKS = (3, 4, 4, 5)  # in the season of plenty; always 4 would make one odd block look like a lasting flaw
_THIN_BUILT = OUTLOOK_THIN + max(_DAILY_BLOCKS)
_DAILY_COINS = 10
_STURDY_BUILT = _THIN_BUILT // 2  # a house may be built past the edge of the table
_RUBBLE = OUTLOOK_STURDY  # the row of damaged houses, by their blocks


class _Houses(Record):
    worth: Matrix[Float32] = shape(_STURDY_BUILT, _THIN_BUILT, OUTLOOK_GUARDS)


_STRANDED = 11  # steps from every base line: nobody is likely to fetch such a block
_COIN_WORTH = 0.02
_USEFUL_COINS = 32
_MOST_COINS = 30_000  # more make no difference, and would not fit a key
SPRINTS_WORTH = 0.5
_EVERYTHING = -1  # as the wolf cards that are stopped


class Future(NamedTuple):
    """A guess at the rest of the game after tonight. At dawn, tonight is part of it."""

    nights: int
    supply: int
    guards: int  # in the shop
    stranded: int  # blocks


@inline
def _look_up(rules: Rules, season: int, nights: int, sturdy: int, thin: int, damaged: bool, guards: int) -> float:
    """Storeys beyond the table are taken to stay."""
    if damaged and nights:
        row = _RUBBLE
        column = thin + sturdy * rules.sturdy_blocks
        beyond = max(0, column - OUTLOOK_THIN + 1) // rules.sturdy_blocks
    else:
        row = min(sturdy, OUTLOOK_STURDY - 1)
        column = thin
        beyond = sturdy - row + max(0, thin - OUTLOOK_THIN + 1)
    return rules.outlook[season, nights, row, min(column, OUTLOOK_THIN - 1), guards] + beyond


@compact
def _face_night(rules: Rules, season: int, nights: int, sturdy: int, thin: int, values: Pointer[float]) -> None:
    """Write for each number of guards the worth of a house just built, with `nights` to come after this one."""
    guarded = scratch(np.float64, OUTLOOK_GUARDS)
    for guards in range(OUTLOOK_GUARDS):
        values[guards] = 0.0
        guarded[guards] = 0.0
    for card in range(rules.wolf_cards):
        chance = rules.deck[card].count / rules.deck_size
        low, high = left_standing(rules.deck[card], sturdy, thin)
        for guards in range(OUTLOOK_GUARDS):
            value = _look_up(rules, season, nights, low, high, low + high < sturdy + thin, guards)
            values[guards] += chance * value
            if (rules.stops[rules.guard] >> card) & 1:
                value = _look_up(rules, season, nights, sturdy, thin, False, guards)
            guarded[guards] += chance * value
    for guards in range(OUTLOOK_GUARDS - 1, 0, -1):  # rivals empty the shop, so a guard that is not used is lost
        values[guards] = max(values[guards - 1], guarded[guards - 1])


@compact
def _add_day(rules: Rules, season: int, nights: int, built: _Houses, daily: int, chance: float) -> None:
    """Add to the table what each dawn's house is worth if the day brings so many blocks."""
    dawn = blank(_Houses)
    clear(address(dawn.worth), (OUTLOOK_STURDY + 1) * _THIN_BUILT * OUTLOOK_GUARDS)
    for sturdy in range(_STURDY_BUILT):
        for thin in range(OUTLOOK_THIN + daily):
            # Each dawn's house from which this one can be built is worth at least as much.
            rubble = thin + sturdy * rules.sturdy_blocks - daily
            added, odd = divmod(daily - thin, rules.sturdy_blocks)
            for guards in range(OUTLOOK_GUARDS):
                value = built.worth[sturdy, thin, guards]
                if 0 <= rubble < OUTLOOK_THIN:
                    dawn.worth[_RUBBLE, rubble, guards] = max(dawn.worth[_RUBBLE, rubble, guards], value)
                if thin > daily and sturdy < OUTLOOK_STURDY:
                    dawn.worth[sturdy, thin - daily, guards] = value
                elif thin <= daily and odd == 0 and 0 <= sturdy - added < OUTLOOK_STURDY:
                    dawn.worth[sturdy - added, 0, guards] = max(dawn.worth[sturdy - added, 0, guards], value)
    for row in range(OUTLOOK_STURDY + 1):
        for thin in range(OUTLOOK_THIN):
            for guards in range(OUTLOOK_GUARDS):
                rules.outlook[season, nights, row, thin, guards] += chance * dawn.worth[row, thin, guards]


@compact
def _fill_night(rules: Rules, season: int, nights: int) -> None:
    values = scratch(np.float64, OUTLOOK_GUARDS)
    built = blank(_Houses)
    for sturdy in range(_STURDY_BUILT):
        for thin in range(_THIN_BUILT):
            _face_night(rules, season, nights - 1, sturdy, thin, values)
            for guards in range(OUTLOOK_GUARDS):
                built.worth[sturdy, thin, guards] = values[guards]
    if season == LEAN:
        _add_day(rules, season, nights, built, as_int(0), 1.0)
        return
    for daily in _DAILY_BLOCKS:
        _add_day(rules, season, nights, built, daily, 1 / len(_DAILY_BLOCKS))


@kernel
def fill_outlook(rules: Rules) -> None:
    for season in (LEAN, PLENTY):
        for sturdy in range(OUTLOOK_STURDY):
            for thin in range(OUTLOOK_THIN):
                for guards in range(OUTLOOK_GUARDS):
                    rules.outlook[season, 0, sturdy, thin, guards] = sturdy + thin
        for nights in range(1, min(OUTLOOK_NIGHTS, rules.days + 1)):
            _fill_night(rules, season, nights)


@inline
def _daily_blocks(rules: Rules) -> int:
    """That all players gather between them."""
    return 2 * (rules.players + 3)


@compact
def future_of(rules: Rules, state: State) -> Future:
    """The game goes on to its last day if a block is stranded, and else until the blocks are used up."""
    guards = 0
    for card in each(np.uint64(rules.guards)):
        guards += state.shop[card]
    lying = 0
    stranded = 0
    for word in range(WORDS):
        for index in each(state.items[BLOCK, word]):
            nearest = FAR
            for player in range(rules.players):
                nearest = min(nearest, as_int(rules.way_home[player, word * WORD_BITS + index]))
            stranded += nearest > _STRANDED
            lying += 1
    supply = as_int(state.supply)
    nights = min(rules.days - state.day + (state.phase == SCATTER), OUTLOOK_NIGHTS - 1)
    if not stranded:
        days_of_supply = (supply + _daily_blocks(rules) - 1) // _daily_blocks(rules)
        nights = min(nights, days_of_supply + (supply + lying > 0))
    return Future(nights, supply, guards, stranded)


@inline
def plenty_of(rules: Rules, future: Future) -> float:
    """The share of the days to come that the supply will last."""
    return min(1.0, future.supply / (_daily_blocks(rules) * max(1, future.nights)))


@compact
def worth(rules: Rules, future: Future, sturdy: int, thin: int, damaged: bool, coins: int) -> float:
    """The final storeys that a player can expect at dawn."""
    guards = min(future.guards / rules.players, (coins + _DAILY_COINS * future.nights) / (rules.guard_price + 1))
    fewer = min(as_int(guards), OUTLOOK_GUARDS - 2)
    plenty = plenty_of(rules, future)
    total = _COIN_WORTH * min(coins, _USEFUL_COINS * min(future.nights, future.guards, 1))
    for season in (LEAN, PLENTY):
        low = _look_up(rules, season, future.nights, sturdy, thin, damaged, fewer)
        high = _look_up(rules, season, future.nights, sturdy, thin, damaged, fewer + 1)
        total += (plenty if season == PLENTY else 1 - plenty) * (low + (high - low) * min(1.0, guards - fewer))
    return total


@compact
def _night_worth(rules: Rules, future: Future, sturdy: int, thin: int, coins: int, stopped: int) -> float:
    total = 0.0
    unharmed = worth(rules, future, sturdy, thin, False, coins)
    for drawn in range(rules.wolf_cards):
        threat = rules.deck[drawn]
        value = unharmed
        if not ((stopped >> drawn) & 1):
            low, high = left_standing(threat, sturdy, thin)
            damaged = low + high < sturdy + thin
            if damaged or threat.steals:
                value = worth(rules, future, low, high, damaged, coins * (not threat.steals))
            value -= SPRINTS_WORTH * (threat.scares and future.nights > 0)
        total += threat.count * value
    return total / rules.deck_size


@inline
def _worth_with_card(
    rules: Rules, future: Future, sturdy: int, thin: int, coins: int, card: int, is_exposed: bool
) -> float:
    """After buying it."""
    later = Future(future.nights, future.supply, future.guards - ((rules.guards >> card) & 1), future.stranded)
    stopped = as_int(rules.stops[card]) if is_exposed else _EVERYTHING
    return _night_worth(rules, later, sturdy, thin, coins - rules.price[card], stopped)


@compact
def evening_worth(
    rules: Rules, state: State, future: Future, player: int, blocks: int, coins: int, is_home: bool, is_exposed: bool
) -> float:
    """The player's worth if they gather this much more today, and then build and buy as well as they still can."""
    sturdy, thin, loose = site(rules, state, player)
    loose += blocks
    coins = min(coins + state.coins[player], _MOST_COINS)
    card = as_int(state.cards[player])
    may_buy = is_home and is_exposed and not (state.phase == BUY and player < state.turn)
    key = mix(rules.salt ^ packed(sturdy, thin, loose, coins))
    key = mix(key ^ packed(future.nights, future.supply, card, 2 * may_buy + is_exposed))
    key = mix(key ^ shop_word(state))
    best = recall(rules, key)
    if not math.isnan(best):
        return best

    best = -math.inf
    stopped = as_int(rules.stops[card]) if is_exposed else _EVERYTHING
    for added in range(1 if thin else loose // rules.sturdy_blocks + 1):
        low = sturdy + added
        high = thin + loose - added * rules.sturdy_blocks
        best = max(best, _night_worth(rules, future, low, high, coins, stopped))
        for offer in range(rules.shepherd_cards if may_buy else 0):
            if state.shop[offer] and coins >= rules.price[offer]:
                best = max(best, _worth_with_card(rules, future, low, high, coins, offer, is_exposed))
    return remember(rules, key, best)
