"""The choices of one decision with their values, and which of them the mover would play.

A mover who has looked at sheep may know one of several things. Each is a *case*: a set of entrances that look alike
to the mover. The mover chooses once for each case, so no choice rests on a colour that they have not seen.
"""

import math

import numpy as np

from sheepsearch_kernels.contract import MAX_PLAYERS
from sheepsearch_kernels.lowlevel.bits import as_int, each, lowest
from sheepsearch_kernels.lowlevel.jit import compact, inline
from sheepsearch_kernels.lowlevel.memory import address, advance, blank, scratch
from sheepsearch_kernels.lowlevel.records import Array, Float32, Pointer, Record, Uint32, shape
from sheepsearch_kernels.search.ordering import bring_heaviest_forward

from ..evaluation.aims import Aims, chart_aims, take_aims
from ..evaluation.policy import write_logits
from ..evaluation.value import VALUES
from ..rules.board import KIND_OF, KINDS
from ..rules.moves import legal_moves
from ..rules.secrets import chance_to_hold, look_alikes, total_odds
from ..rules.state import ACTING, ALL_ENTRANCES, LAY, WALKING, Rules, State, decode

MOST_CHOICES = 256  # no fewer than the walks that two pawns can have
NO_TILE = KINDS  # as the kind that a choice needs
_NEEDS = KINDS + 1
_LEAST_BELIEF = 0.03  # in a case that gets choices of its own
_LEAST_WIDTH = 0.4  # of a case, as a share of the whole width
_RARITY = 2.0  # logits off a lay whose tile the mover surely lacks


class Choices(Record):
    values: Array[Float32] = shape(MOST_CHOICES * VALUES)
    moves: Array[Uint32] = shape(MOST_CHOICES)
    holds: Array[float] = shape(_NEEDS)  # the chance that the mover has each kind
    count: int


@inline
def values_of(choices: Choices, index: int) -> Pointer[Float32]:
    return advance(address(choices.values), index * VALUES)


@inline
def kind_needed(move: int) -> int:
    action, tile, _, _ = decode(move)
    return KIND_OF[tile] if action == LAY else NO_TILE


@inline
def open_entrances(state: State) -> int:
    return ALL_ENTRANCES & ~state.failed


@inline
def first_case(state: State, entrances: int) -> int:
    return look_alikes(state, as_int(state.turn), lowest(np.uint64(entrances)))


@inline
def belief_in(beliefs: Pointer[float], entrances: int) -> float:
    total = 0.0
    for entrance in each(np.uint64(entrances)):
        total += beliefs[entrance]
    return total


@inline
def merit(rules: Rules, player: int, case: int, values: Pointer[Float32]) -> float:
    """The share that the player expects in this case."""
    total = 0.0
    for entrance in each(np.uint64(case)):
        total += rules.odds[player, entrance] * values[entrance * MAX_PLAYERS + player]
    return total / total_odds(rules, player, case)


@inline
def add_choice(choices: Choices, move: int) -> int:
    """Returns its place, where it may have been already. A full list loses its last choice."""
    for index in range(choices.count):
        if choices.moves[index] == move:
            return index
    choices.count = min(choices.count + 1, MOST_CHOICES)
    choices.moves[choices.count - 1] = move
    return choices.count - 1


@inline
def list_unranked(rules: Rules, state: State, moves: Pointer[Uint32]) -> tuple[int, int]:
    """List the legal moves. Returns how many come before the lays or waves, which the policy ranks, and the total."""
    count = legal_moves(rules, state, moves)
    return count if state.phase == WALKING or count == 1 else as_int(state.phase == ACTING), count


@compact
def pick_choices(
    rules: Rules,
    state: State,
    beliefs: Pointer[float],
    width: int,
    moves: Pointer[Uint32],
    logits: Pointer[Float32],
    choices: Choices,
) -> None:
    """A roll, every walk, and about `width` lays or waves. `beliefs` say how much each case matters."""
    aims = blank(Aims)
    listed, count = list_unranked(rules, state, moves)
    choices.count = min(listed, MOST_CHOICES)
    for index in range(choices.count):
        choices.moves[index] = moves[index]
    for kind in range(KINDS):
        choices.holds[kind] = chance_to_hold(state, as_int(state.turn), kind)
    choices.holds[NO_TILE] = 1.0
    if listed == count:
        return

    chart_aims(rules, state, aims)
    tiles = advance(moves, listed)
    ranked = advance(moves, count)
    count -= listed
    left = open_entrances(state)
    while left:
        case = first_case(state, left)
        left &= ~case
        belief = belief_in(beliefs, case)
        is_last_chance = not (left or choices.count)  # a wave has no roll to fall back on
        if belief < _LEAST_BELIEF and not is_last_chance:
            continue
        take_aims(rules, state, case, aims)
        write_logits(rules, state, aims, tiles, count, logits)
        for index in range(count):
            ranked[index] = tiles[index]
            logits[index] -= _RARITY * (1 - choices.holds[kind_needed(as_int(tiles[index]))])
        wanted = min(count, math.ceil(width * max(belief, _LEAST_WIDTH)))
        bring_heaviest_forward(ranked, logits, count, wanted)
        for index in range(wanted):
            add_choice(choices, as_int(ranked[index]))


@compact
def find_plays(
    rules: Rules, mover: int, case: int, choices: Choices, merits: Pointer[float], plays: Pointer[float]
) -> int:
    """Write each choice's merit in this case, and the chance that it is played. Returns the likeliest.

    The mover plays the best choice whose tile they hold. There must be one that needs no tile.
    """
    bests = scratch(np.int64, _NEEDS)
    for kind in range(_NEEDS):
        bests[kind] = -1
    for index in range(choices.count):
        kind = kind_needed(as_int(choices.moves[index]))
        merits[index] = merit(rules, mover, case, values_of(choices, index))
        plays[index] = 0.0
        if bests[kind] < 0 or merits[index] > merits[bests[kind]]:
            bests[kind] = index
    assert bests[NO_TILE] >= 0
    likeliest = 0
    undecided = 1.0
    while undecided > 0:
        kind = NO_TILE
        for other in range(KINDS):
            if bests[other] >= 0 and merits[bests[other]] > merits[bests[kind]]:
                kind = other
        plays[bests[kind]] = undecided * choices.holds[kind]
        undecided *= 1 - choices.holds[kind]
        likeliest = bests[kind] if plays[bests[kind]] > plays[likeliest] else likeliest
        bests[kind] = -1
    return likeliest


@compact
def back_up(rules: Rules, state: State, choices: Choices, values: Pointer[Float32]) -> None:
    """The values of the state, from those of its choices."""
    merits = scratch(np.float64, MOST_CHOICES)
    plays = scratch(np.float64, MOST_CHOICES)
    for index in range(VALUES):
        values[index] = 0
    left = open_entrances(state)
    while left:
        case = first_case(state, left)
        left &= ~case
        find_plays(rules, as_int(state.turn), case, choices, merits, plays)
        for index in range(choices.count):
            for entrance in each(np.uint64(case if plays[index] else 0)):
                for place in range(entrance * MAX_PLAYERS, (entrance + 1) * MAX_PLAYERS):
                    values[place] += plays[index] * min(1.0, max(0.0, values_of(choices, index)[place]))
