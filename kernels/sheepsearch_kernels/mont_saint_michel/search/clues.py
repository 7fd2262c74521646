"""What the players' moves give away about the sheep that they have seen.

A player's *clues* say how likely their moves were if each entrance is green, where the likeliest has 1. They rest on
public states alone, so they are the same for every viewer. Each player's odds are the product of the others' clues.
"""

import math

import numpy as np

from sheepsearch_kernels.contract import MAX_PLAYERS
from sheepsearch_kernels.lowlevel.bits import as_int, each
from sheepsearch_kernels.lowlevel.jit import compact, inline, kernel
from sheepsearch_kernels.lowlevel.memory import address, blank, clone, scratch
from sheepsearch_kernels.lowlevel.records import Matrix, Record, shape
from sheepsearch_kernels.search.counters import Counters

from ..evaluation.chart import SHEEP_LANE, Chart, cost_of, draw_chart, gaps_in
from ..rules.board import CELLS, DIRECTIONS, KINDS, SHEEP
from ..rules.secrets import write_public
from ..rules.state import ENTER, WALKING, Rules, State, decode, is_single
from .choices import (
    NO_TILE,
    Choices,
    add_choice,
    first_case,
    kind_needed,
    merit,
    open_entrances,
    pick_choices,
    values_of,
)
from .expectimax import Thread, glance
from .root import Space, unlimited


class Clues(Record):
    """`of` goes by how good the moves were. `slips` counts only those that nobody makes on purpose, and never fades."""

    of: Matrix[float] = shape(MAX_PLAYERS, DIRECTIONS)
    slips: Matrix[float] = shape(MAX_PLAYERS, DIRECTIONS)


# A player is careful or hasty. A move whose share has a logit lower by this much is then played 1/e as often.
_TEMPERATURES = (0.03, 0.15)
_SLIP = 0.02  # the least likelihood of any move
_BLUNDER = 0.001  # and further, of passing up an entrance that is known to be green, or taking one known to be red
_DETOUR = 0.1  # likewise, of going out of one's way to a sheep when the green one is known
_MOST_SLIPS = 1e-4
# The least clues. A bluffer acts for a long time as if a red sheep were green, but hardly anybody does the reverse.
_BLUFF, _FEINT = 0.02, 0.002
_WIDTH = 12
_DOUBT = 1e-3  # keeps logits finite
_NEEDS = KINDS + 1

_WARY = 1.5  # the clue to a seen sheep when the board tells nothing
_MOVED_ON = 0.07  # it shrinks by this for a sheep that was left for another: nobody looks on after green


@inline
def _logit(share: float) -> float:
    return math.log((share + _DOUBT) / (1 - share + _DOUBT))


@compact
def _likelihood(rules: Rules, mover: int, case: int, choices: Choices, played: int, temperature: float) -> float:
    """The chance of the choice that was played, over all the sets of kinds that the mover may have held."""
    weights = scratch(np.float64, _NEEDS)  # of all the choices that need each kind, where the played one has 1
    for kind in range(_NEEDS):
        weights[kind] = 0.0
    played_logit = _logit(merit(rules, mover, case, values_of(choices, played)))
    for index in range(choices.count):
        lead = _logit(merit(rules, mover, case, values_of(choices, index))) - played_logit
        weights[kind_needed(as_int(choices.moves[index]))] += math.exp(min(lead / temperature, 30.0))
    likelihood = 0.0
    for held in range(1 << KINDS):
        chance = 1.0
        total = weights[NO_TILE]
        for kind in range(KINDS):
            holds = 1.0 if kind == kind_needed(as_int(choices.moves[played])) else choices.holds[kind]
            chance *= holds if (held >> kind) & 1 else 1 - holds
            total += weights[kind] * ((held >> kind) & 1)
        if chance > 0:
            likelihood += chance / total
    return likelihood


@inline
def _is_blunder(case: int, choices: Choices, played: int) -> bool:
    """Whether a sure win was passed up, or an entrance that is known to be red was taken for one that may be green."""
    action, entrance, _, _ = decode(as_int(choices.moves[played]))
    is_entry = action == ENTER
    if is_entry and ((case >> entrance) & 1):
        return False
    for index in range(choices.count):
        action, entrance, _, _ = decode(as_int(choices.moves[index]))
        if action == ENTER and (case == 1 << entrance or (is_entry and ((case >> entrance) & 1))):
            return True
    return False


@inline
def _is_detour(rules: Rules, state: State, case: int, choices: Choices, played: int) -> bool:
    """Whether a player who knows the green sheep went to look at another, although some walk was better."""
    mover = as_int(state.turn)
    _, _, _, destination = decode(as_int(choices.moves[played]))
    is_look = False
    for sheep in each(np.uint64(open_entrances(state) & ~state.seen[mover])):
        is_look |= destination == SHEEP[sheep]
    if state.phase != WALKING or not is_look or not is_single(case):
        return False
    own = merit(rules, mover, case, values_of(choices, played))
    for index in range(choices.count):
        if merit(rules, mover, case, values_of(choices, index)) > own:
            return True
    return False


@inline
def _rescale(state: State, player: int, clues: Clues) -> None:
    highest = 0.0
    for entrance in each(np.uint64(open_entrances(state))):
        highest = max(highest, clues.of[player, entrance])
    for entrance in each(np.uint64(open_entrances(state))):
        floor = _FEINT if (state.seen[player] >> entrance) & 1 else _BLUFF
        clues.of[player, entrance] = max(floor, clues.of[player, entrance] / highest)


@compact
def learn_from(rules: Rules, state: State, choices: Choices, played: int, clues: Clues) -> None:
    """Update the mover's clues by the choice that they played."""
    mover = as_int(state.turn)
    left = open_entrances(state)
    while left:
        case = first_case(state, left)
        left &= ~case
        likelihood = _SLIP
        for temperature in _TEMPERATURES:
            likelihood += _likelihood(rules, mover, case, choices, played, temperature) / len(_TEMPERATURES)
        slip = _DETOUR if _is_detour(rules, state, case, choices, played) else 1.0
        if _is_blunder(case, choices, played):
            slip = _BLUNDER
            likelihood = _SLIP
        for entrance in each(np.uint64(case)):
            clues.of[mover, entrance] *= likelihood
            clues.slips[mover, entrance] = max(_MOST_SLIPS, clues.slips[mover, entrance] * slip)
    _rescale(state, mover, clues)


@inline
def write_odds(clues: Clues, rules: Rules) -> None:
    for player in range(rules.players):
        for entrance in range(DIRECTIONS):
            odds = 1.0
            for other in range(rules.players):
                odds *= 1.0 if other == player else clues.of[other, entrance] * clues.slips[other, entrance]
            rules.odds[player, entrance] = odds


@inline
def has_cases(state: State) -> bool:
    """Whether the mover may know more than everybody does."""
    return first_case(state, open_entrances(state)) != open_entrances(state)


@kernel
def set_odds(clues: Clues, rules: Rules) -> None:
    write_odds(clues, rules)


@kernel
def observe(rules: Rules, state: State, move: int, space: Space, clues: Clues) -> None:
    """Update the clues by a player's move."""
    if not has_cases(state):
        return
    rules = clone(rules)
    public = blank(state)
    chart = blank(Chart)
    choices = blank(Choices)
    beliefs = scratch(np.float64, DIRECTIONS)
    write_odds(clues, rules)
    write_public(state, as_int(0), public)
    draw_chart(rules, public, chart)
    for entrance in range(DIRECTIONS):
        beliefs[entrance] = 1 / DIRECTIONS
    thread = Thread(rules, unlimited(blank(Counters)), beliefs, address(space.moves), address(space.logits))
    pick_choices(rules, public, beliefs, as_int(_WIDTH), thread.moves, thread.logits, choices)
    played = add_choice(choices, move)
    glance(thread, public, chart, choices)
    learn_from(rules, public, choices, played, clues)


@inline
def _nearest(rules: Rules, state: State, chart: Chart, player: int, goal: int) -> int:
    """The cost from the player's nearer pawn."""
    twin = (player + rules.players) % rules.pawns
    return min(cost_of(chart, as_int(state.pawns[player]), goal), cost_of(chart, as_int(state.pawns[twin]), goal))


@kernel
def read_board(rules: Rules, state: State, clues: Clues) -> None:
    """Guess the clues where the moves that led here are not known.

    Who has seen green builds to its gate, and who has seen red builds to another sheep or gate. So the guess goes by
    how many tiles each of those routes still lacks.
    """
    chart = blank(Chart)
    draw_chart(rules, state, chart)
    for player in range(rules.players):
        elsewhere = CELLS
        last_look = 1 << 30
        for entrance in range(DIRECTIONS):
            clues.of[player, entrance] = clues.slips[player, entrance] = 1.0
            to_sheep = _nearest(rules, state, chart, player, SHEEP_LANE + entrance)
            if (state.seen[player] >> entrance) & 1:
                last_look = min(last_look, to_sheep)
            elif (open_entrances(state) >> entrance) & 1:
                elsewhere = min(elsewhere, gaps_in(to_sheep), gaps_in(_nearest(rules, state, chart, player, entrance)))
        if elsewhere == CELLS:
            continue
        for entrance in each(np.uint64(state.seen[player] & open_entrances(state))):
            lean = (1 + elsewhere) / (1 + gaps_in(_nearest(rules, state, chart, player, entrance)))
            is_last = _nearest(rules, state, chart, player, SHEEP_LANE + entrance) == last_look
            clues.of[player, entrance] = _WARY * lean * lean * (1.0 if is_last else _MOVED_ON)
        _rescale(state, player, clues)
