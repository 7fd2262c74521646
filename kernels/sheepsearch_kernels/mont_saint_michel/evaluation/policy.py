"""The policy: how promising a lay or a wave is, from what it does to the players' routes. It draws no new chart."""

import numpy as np

from sheepsearch_kernels.learning.networks import MOVE_INPUTS, move_logit, put
from sheepsearch_kernels.lowlevel.bits import as_int, popcount
from sheepsearch_kernels.lowlevel.jit import compact, inline
from sheepsearch_kernels.lowlevel.memory import advance, scratch
from sheepsearch_kernels.lowlevel.records import Float32, Pointer, Uint32
from sheepsearch_kernels.lowlevel.uint128 import Cells, load

from ..rules.board import (
    ALL_SIDES,
    BEND,
    CELLS,
    KIND_OF,
    MENHIR_TILE,
    NOWHERE,
    SIZE,
    across,
    among,
    only,
    open_borders,
    sides_at,
)
from ..rules.state import WAVE, Rules, State, decode, paths_of
from .aims import LATER, OWN, RIVAL, Aims, _Aim, cost_through, slack
from .chart import CROSSING_TOLL, EMPTY_TOLL, GOAL_CELLS, TILE_TOLL, TURN
from .plans import SPREAD

# A row:  | the guess | the lifted tile, all zero for a lay | the laid tile |
_LIFT_INPUTS = 9
_GROUPS = 3
_MOST_TURNS = 3.0  # of a gain or a loss
_ON_ROUTE = TURN // 4  # the most slack of a cell that counts as on a route
_FEW_GAPS = 2
_LOGIT_A_TURN = 3.0
_LATER_WORTH, _RIVAL_WORTH = 0.6, 0.7

_ROWS, _COLUMNS = np.divmod(np.arange(CELLS), SIZE)
_STEPS = abs(_ROWS[:, None] - _ROWS) + abs(_COLUMNS[:, None] - _COLUMNS)
_NEARNESS = (0.6**_STEPS).astype(np.float32)


@inline
def _turns(cost: int) -> float:
    return min(max(cost, 0) * (1 / TURN), _MOST_TURNS)


@inline
def _near_goal(aim: _Aim, cell: int) -> float:
    return np.float64(_NEARNESS[cell, GOAL_CELLS[aim.goal]])


@inline
def _net(own: float, later: float, rival: float) -> float:
    return own + _LATER_WORTH * later - _RIVAL_WORTH * rival


@compact
def _write_lift(state: State, aims: Aims, cell: int, row: Pointer[Float32]) -> float:
    """Returns a guess at the turns gained."""
    cuts = scratch(np.float64, _GROUPS)
    openings = scratch(np.float64, _GROUPS)
    for group in range(_GROUPS):
        cuts[group] = openings[group] = 0.0
    sides = sides_at(open_borders(among(paths_of(state), ~only(cell))), cell)
    urgent_cut = 0.0
    cut_near_goal = 0.0
    for index in range(aims.count):
        aim = aims.of[index]
        cut = aim.stake * (slack(aims.chart, aim, cell) <= _ON_ROUTE)
        through = cost_through(aims.chart, aim, cell, sides, NOWHERE) + EMPTY_TOLL
        cuts[aim.whose] += cut
        openings[aim.whose] += aim.stake * _turns(aim.cost - through)
        if aim.whose == RIVAL:
            urgent_cut += cut * (aim.gaps == 0)
            cut_near_goal += cut * _near_goal(aim, cell)
    opening = _net(openings[OWN], openings[LATER], openings[RIVAL])
    row = put(row, 1.0)
    for group in range(_GROUPS):
        row = put(row, cuts[group])
    row = put(row, urgent_cut)
    row = put(row, cut_near_goal)
    row = put(row, opening)
    row = put(row, _near_goal(aims.of[0], cell))
    put(row, _near_goal(aims.of[aims.threat], cell))
    return opening - _net(cuts[OWN], cuts[LATER], cuts[RIVAL])


@inline
def _put_surroundings(aim: _Aim, cell: int, row: Pointer[Float32]) -> Pointer[Float32]:
    """Beside a finished route, a tile changes which numbers hit."""
    is_ready = 1.0 / (1 + aim.gaps)
    row = put(row, 2 * is_ready * _near_goal(aim, cell))
    return put(row, 2 * is_ready * _NEARNESS[cell, aim.origin])


@inline
def _write_lay(state: State, aims: Aims, cell: int, tile: int, row: Pointer[Float32]) -> float:
    """Returns a guess at the turns gained."""
    gains = scratch(np.float64, _GROUPS)
    harms = scratch(np.float64, _GROUPS)
    for group in range(_GROUPS):
        gains[group] = harms[group] = 0.0
    menhirs: Cells = load(state.menhirs) if tile == MENHIR_TILE else NOWHERE
    urgent_help = 0.0
    harm_near_goal = 0.0
    for index in range(aims.count):
        aim = aims.of[index]
        detour = slack(aims.chart, aim, cell)
        if detour > CROSSING_TOLL - TILE_TOLL and not menhirs:
            continue
        change = cost_through(aims.chart, aim, cell, tile, menhirs) + TILE_TOLL - aim.cost
        gain = aim.stake * _turns(-change)
        harm = aim.stake * _turns(change + _ON_ROUTE) * (detour <= _ON_ROUTE)
        gains[aim.whose] += gain
        harms[aim.whose] += harm
        if aim.whose == RIVAL:
            urgent_help += (gain - harm) * (aim.gaps <= _FEW_GAPS)
            harm_near_goal += harm * _near_goal(aim, cell)
    own = aims.of[0]
    for group in range(_GROUPS):
        row = put(row, gains[group])
        row = put(row, harms[group])
    row = put(row, urgent_help)
    row = put(row, harm_near_goal)
    row = put(row, gains[OWN] * _NEARNESS[cell, own.origin])
    row = put(row, gains[OWN] * _near_goal(own, cell))
    row = _put_surroundings(own, cell, row)
    row = _put_surroundings(aims.of[aims.threat], cell, row)
    row = put(row, popcount(np.uint64(tile & sides_at(across(paths_of(state)), cell))) - 1)
    row = put(row, popcount(np.uint64(tile & ALL_SIDES)) - 2)
    row = put(row, tile == MENHIR_TILE)
    row = put(row, KIND_OF[tile] == BEND)
    row = put(row, state.hands[state.turn, KIND_OF[tile]] / 2)
    row = put(row, max(-2.0, min(2.0, aims.lead / SPREAD)))
    row = put(row, min(own.gaps, 8) / 4)
    put(row, 1.0)
    return _net(gains[OWN], gains[LATER], gains[RIVAL]) - _net(harms[OWN], harms[LATER], harms[RIVAL]) / 2


@inline
def _write_origin(state: State, aims: Aims, move: int, row: Pointer[Float32]) -> float:
    action, _, origin, _ = decode(move)
    if action == WAVE:
        return _write_lift(state, aims, origin, advance(row, 1))
    for index in range(_LIFT_INPUTS):
        row[1 + index] = 0
    return 0.0


@compact
def _write_destination(state: State, aims: Aims, move: int, lift_gain: float, row: Pointer[Float32]) -> None:
    _, tile, _, destination = decode(move)
    row[0] = _LOGIT_A_TURN * (lift_gain + _write_lay(state, aims, destination, tile, advance(row, 1 + _LIFT_INPUTS)))


@inline
def write_move_row(state: State, aims: Aims, move: int, row: Pointer[Float32]) -> None:
    _write_destination(state, aims, move, _write_origin(state, aims, move, row), row)


@compact
def write_logits(
    rules: Rules, state: State, aims: Aims, moves: Pointer[Uint32], count: int, logits: Pointer[Float32]
) -> None:
    """Of lays, or of waves."""
    row = scratch(np.float32, MOVE_INPUTS)
    origin = -1
    lift_gain = 0.0
    for index in range(count):
        move = as_int(moves[index])
        if decode(move)[2] != origin:  # waves are listed by the tile that they lift
            origin = decode(move)[2]
            lift_gain = _write_origin(state, aims, move, row)
        _write_destination(state, aims, move, lift_gain, row)
        logits[index] = move_logit(rules, row)
