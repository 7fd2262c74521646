"""Games in which each player takes the best choice at a glance, with some moves tried at random."""

import numpy as np

from sheepsearch_kernels import contract
from sheepsearch_kernels.contract import MAX_PLAYERS
from sheepsearch_kernels.learning.networks import ALL_INPUTS
from sheepsearch_kernels.learning.samples import COMPARED, NO_MOVE, Comparison, Step, set_targets
from sheepsearch_kernels.lowlevel.bits import as_int, lowest
from sheepsearch_kernels.lowlevel.jit import compact, inline, kernel
from sheepsearch_kernels.lowlevel.memory import address, advance, assign, blank, clone, scratch
from sheepsearch_kernels.lowlevel.random import random_below, random_fraction
from sheepsearch_kernels.lowlevel.records import Array, Bits, Float32, Pointer, Uint32
from sheepsearch_kernels.search.counters import Counters
from sheepsearch_kernels.search.ordering import swap

from ..evaluation.aims import Aims, chart_aims, take_aims
from ..evaluation.chart import Chart, draw_chart
from ..evaluation.policy import write_move_row
from ..evaluation.value import ALL_ROWS, VALUES, write_rows
from ..rules.board import DIRECTIONS
from ..rules.play import apply_move
from ..rules.secrets import look_alikes, write_public
from ..rules.state import ACTING, ENDED, ROLLING, WALKING, WAVING, Rules, State
from ..search.choices import MOST_CHOICES, Choices, add_choice, find_plays, merit, pick_choices, values_of
from ..search.clues import Clues, has_cases, learn_from, write_odds
from ..search.expectimax import Thread, glance, weigh, weigh_move
from ..search.root import Space, rank_moves, unlimited

_LAYS, _WAVES = 7, 14
_ODD_CHOICES = 0.04  # any of those that were judged
_ODD_MOVES = 0.02  # any that is legal
_COMPARED_LAYS, _COMPARED_WAVES = 0.04, 0.2  # of the turns
_TIPS = 0.15  # the share of games in which a player starts with a look at a sheep


@inline
def _green(state: State) -> int:
    return lowest(np.uint64(state.green))


@inline
def _movers_case(state: State) -> int:
    return look_alikes(state, as_int(state.turn), _green(state))


@inline
def _take_truth(state: State, values: Pointer[Float32], shares: Pointer[float]) -> None:
    for player in range(MAX_PLAYERS):
        shares[player] = values[_green(state) * MAX_PLAYERS + player]


@compact
def _compare(
    thread: Thread, state: State, public: State, chart: Chart, generator: Pointer[Bits], lesson: Comparison
) -> bool:
    """Half the moves are the policy's first, and half are taken at random. Returns whether there were any."""
    rules = thread.rules
    aims = blank(Aims)
    values = scratch(np.float32, VALUES)
    chosen = scratch(np.uint32, COMPARED)
    case = _movers_case(state)
    skipped = as_int(state.phase == ACTING)
    count = rank_moves(rules, state, case, thread.moves, thread.logits) - skipped
    if count < 2:
        return False
    moves = advance(thread.moves, skipped)
    chart_aims(rules, public, aims)
    take_aims(rules, public, case, aims)
    for place in range(min(count, COMPARED)):
        if place >= COMPARED // 2:
            swap(moves, thread.logits, place, place + random_below(generator, count - place))
        chosen[place] = moves[place]
    for place in range(COMPARED):
        lesson.shares[place] = NO_MOVE
        if place < count:
            write_move_row(public, aims, as_int(chosen[place]), address(lesson.rows[place]))
            weigh_move(thread, public, chart, as_int(chosen[place]), as_int(0), values)
            lesson.shares[place] = merit(rules, as_int(state.turn), case, values)
    return True


@compact
def _decide(
    thread: Thread, state: State, public: State, chart: Chart, clues: Clues, generator: Pointer[Bits], step: Step
) -> None:
    """Play one move, and note what was expected of the best and of the one played."""
    rules = thread.rules
    choices = blank(Choices)
    merits = scratch(np.float64, MOST_CHOICES)
    plays = scratch(np.float64, MOST_CHOICES)
    case = _movers_case(state)
    for entrance in range(DIRECTIONS):  # the other cases get a few choices too, for the clues
        thread.beliefs[entrance] = 1.0 if entrance == _green(state) else 0.05 * (1 - ((case >> entrance) & 1))
    width = as_int(_WAVES if state.phase == WAVING else _LAYS)
    pick_choices(rules, public, thread.beliefs, width, thread.moves, thread.logits, choices)
    luck = random_fraction(generator)
    played = -1
    if luck < _ODD_CHOICES:
        played = random_below(generator, choices.count)
    elif luck > 1 - _ODD_MOVES:
        played = add_choice(choices, contract.random_move(rules, state, thread.moves, generator))
    glance(thread, public, chart, choices)
    best = find_plays(rules, as_int(state.turn), case, choices, merits, plays)
    played = best if played < 0 else played
    _take_truth(state, values_of(choices, best), address(step.expected))
    _take_truth(state, values_of(choices, played), address(step.reached))
    if has_cases(state):
        learn_from(rules, public, choices, played, clues)
        write_odds(clues, rules)
    apply_move(rules, state, as_int(choices.moves[played]))


@inline
def _note_rows(rules: Rules, state: State, chart: Chart, viewer: int, step: Step) -> None:
    public = blank(state)
    rows = scratch(np.float32, ALL_ROWS)
    write_public(state, 1 << viewer, public)
    write_rows(rules, public, chart, as_int(state.green), rows)
    for index in range(rules.players * (ALL_INPUTS // MAX_PLAYERS)):
        address(step.rows)[index] = rows[_green(state) * ALL_INPUTS + index]


@inline
def _play_chance(rules: Rules, state: State, moves: Pointer[Uint32], generator: Pointer[Bits]) -> None:
    while state.phase <= ROLLING:
        apply_move(rules, state, contract.random_move(rules, state, moves, generator))


@inline
def _begin(
    rules: Rules, start: State, state: State, clues: Clues, moves: Pointer[Uint32], generator: Pointer[Bits]
) -> None:
    assign(state, start)
    _play_chance(rules, state, moves, generator)
    for player in range(MAX_PLAYERS):
        for entrance in range(DIRECTIONS):
            clues.of[player, entrance] = clues.slips[player, entrance] = 1.0
    for player in range(rules.players):
        if random_fraction(generator) < _TIPS:
            state.seen[player] = 1 << random_below(generator, DIRECTIONS)
    write_odds(clues, rules)


@kernel
def play_games(rules: Rules, start: State, steps: Array[Step], lessons: Array[Comparison], seed: int) -> int:
    """Fill `steps`, and return how many of the `lessons` were filled meanwhile."""
    rules = clone(rules)
    space = blank(Space)
    state = blank(start)
    public = blank(start)
    chart = blank(Chart)
    clues = blank(Clues)
    values = scratch(np.float32, VALUES)
    generator = scratch(np.uint64, 1)
    generator[0] = seed
    beliefs = scratch(np.float64, DIRECTIONS)
    thread = Thread(rules, unlimited(blank(Counters)), beliefs, address(space.moves), address(space.logits))
    _begin(rules, start, state, clues, thread.moves, generator)
    first = 0
    compared = 0
    for index in range(len(steps)):
        step = steps[index]
        mover = as_int(state.turn)
        write_public(state, 1 << mover, public)
        draw_chart(rules, public, chart)
        step.is_sample = True
        _note_rows(rules, state, chart, random_below(generator, rules.players), step)
        rate = _COMPARED_WAVES if state.phase == WAVING else _COMPARED_LAYS
        if compared < len(lessons) and random_fraction(generator) < rate:
            compared += _compare(thread, state, public, chart, generator, lessons[compared])

        _decide(thread, state, public, chart, clues, generator, step)
        has_rolled = state.phase == ROLLING
        _play_chance(rules, state, thread.moves, generator)
        if has_rolled:
            write_public(state, 1 << mover, public)
            if state.phase == WALKING:
                walk = blank(step)
                _decide(thread, state, public, chart, clues, generator, walk)
                for player in range(MAX_PLAYERS):
                    step.reached[player] = walk.reached[player]
            else:
                weigh(thread, public, chart, as_int(0), values)
                _take_truth(state, values, address(step.reached))

        if state.phase == ENDED or index + 1 == len(steps):
            set_targets(steps, first, index + 1)
            first = index + 1
            _begin(rules, start, state, clues, thread.moves, generator)
    return compared
