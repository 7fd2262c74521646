"""The evaluation of a public state: each player's share of the win, for each sheep that may be green.

*Values* are 16 numbers, at `entrance * MAX_PLAYERS + player`.
"""

import math

import numpy as np

from sheepsearch_kernels.contract import MAX_PLAYERS
from sheepsearch_kernels.learning.networks import ALL_INPUTS, clear, win_shares
from sheepsearch_kernels.lowlevel.bits import each
from sheepsearch_kernels.lowlevel.jit import compact
from sheepsearch_kernels.lowlevel.memory import advance, scratch
from sheepsearch_kernels.lowlevel.records import Float32, Pointer

from ..rules.board import DIRECTIONS
from ..rules.state import ALL_ENTRANCES, WAVING, Rules, State
from .chart import Chart
from .inputs import ALL_ROWS, write_rows

VALUES = DIRECTIONS * MAX_PLAYERS

_IN_TIME = 0.7  # sets how fast the chance that anybody wins falls as the turn limit nears


@compact
def evaluate_values(rules: Rules, state: State, chart: Chart, values: Pointer[Float32]) -> None:
    """A player is to act or to wave."""
    rows = scratch(np.float32, ALL_ROWS)
    entrances = ALL_ENTRANCES & ~state.failed
    quickest = write_rows(rules, state, chart, entrances, rows)
    clear(values, VALUES)
    for green in each(np.uint64(entrances)):
        sides = 2 if rules.teams else rules.players
        win_shares(rules, advance(rows, green * ALL_INPUTS), sides, advance(values, green * MAX_PLAYERS))
    rounds_left = (rules.turn_limit - state.turns - (state.phase == WAVING)) / rules.players
    slack = rounds_left / quickest
    somebody_wins = 1 - math.exp(-_IN_TIME * (slack * slack))
    for index in range(VALUES):
        values[index] *= somebody_wins
