"""The few moves worth searching, each with the turns that it gains. They are picked from the mover's view alone.

A tile gains what it takes off the way of the mover's side, and what it adds to the others' ways.
"""

import math

import numpy as np

from sheepsearch_kernels.contract import MAX_PLAYERS
from sheepsearch_kernels.lowlevel.bits import as_int, popcount
from sheepsearch_kernels.lowlevel.jit import Pointer, Record, compact, inline
from sheepsearch_kernels.lowlevel.memory import blank, clone, scratch
from sheepsearch_kernels.lowlevel.uint128 import Cells, first, load, rest
from sheepsearch_kernels.search.ordering import bring_forward, sort_by_weight

from ..rules.board import CELLS, KIND_OF, KINDS, NOWHERE, SIZE, only
from ..rules.moves import legal_moves, list_acts, list_waves, loose_tiles
from ..rules.play import apply_move
from ..rules.secrets import write_movers_view
from ..rules.state import (
    ACTING,
    ENDED,
    LAY,
    MAX_PIPS,
    QUICKSAND_FACE,
    ROLL,
    WALKING,
    WAVE,
    WAVE_FACE,
    decode,
    flip_tile,
    paths_of,
    tile_at,
)
from .aims import AIMS, take_aims, turns_gained
from .inference import infer_odds
from .journeys import chart_journey, least_of, walk_ends
from .race import SPREAD, evaluate_shares

WAVE_GAIN = 2.5  # turns, on average
TEMPERATURE = 0.7  # a choice that gains this many turns more has e times the weight
_SPARE_PATH = 0.02  # of tiles that gain the same, keep the one with more paths
_FAR_AHEAD = 0.01  # and lay near the pawn, for each cell
_LEAST_SHARE = 1e-12
_LEAST_WEIGHT = 0.02
_THOROUGH_CHANCE, _HASTY_CHANCE = 0.06, 0.35  # journeys less likely are ignored: for several choices, and for one


@compact
def _tile_gain(rules: Record, view: Record, aims: Record, move: int) -> float:
    action, tile, origin, destination = decode(move)
    after = clone(view)
    changed = only(destination)
    pawn = aims.of[0].origin
    gain = -_FAR_AHEAD * (abs(pawn % SIZE - destination % SIZE) + abs(pawn // SIZE - destination // SIZE))
    if action == LAY:
        after.hands[view.turn, KIND_OF[tile]] -= 1
        gain -= _SPARE_PATH * popcount(np.uint64(tile))
    else:
        flip_tile(after, origin, tile_at(view, origin))
        changed |= only(origin)
    flip_tile(after, destination, tile)
    return gain + turns_gained(rules, after, aims, changed)


@compact
def _roll_gain(rules: Record, view: Record, aim: Record) -> float:
    """The mean over the die's faces, with the best walk for each number."""
    gain = rules.faces[WAVE_FACE] * WAVE_GAIN - rules.faces[QUICKSAND_FACE]
    faces = as_int(rules.faces[WAVE_FACE] + rules.faces[QUICKSAND_FACE])
    turns = scratch(np.float64, CELLS)
    chart_journey(rules, view, aim.player, aim.origin, aim.goal, load(aim.goals), turns)
    for pips in range(1, MAX_PIPS + 1):
        if rules.faces[pips]:
            ends = walk_ends(view, paths_of(view), aim.origin, pips, load(aim.goals))
            gain += rules.faces[pips] * (turns[aim.origin] - least_of(turns, ends))
            faces += rules.faces[pips]
    return gain * aim.stake / faces


@compact
def _walk_gain(rules: Record, view: Record, move: int) -> float:
    """The lead in turns that the mover's side has after it."""
    after = clone(view)
    shares = scratch(np.float64, MAX_PLAYERS)
    apply_move(rules, after, move)
    if after.phase == ENDED:
        share = np.float64(after.winners != 0)
    else:
        evaluate_shares(rules, after, shares)
        share = shares[view.turn]
    return SPREAD * math.log((share + _LEAST_SHARE) / (1 - share + _LEAST_SHARE))


@inline
def _tiles_to_lift(rules: Record, view: Record, aims: Record) -> Cells:
    """Of each kind, the tile whose loss helps most."""
    cells = scratch(np.int64, KINDS)
    gains = scratch(np.float64, KINDS)
    for kind in range(KINDS):
        gains[kind] = -math.inf
    loose = loose_tiles(rules, view)
    while loose:
        cell = first(loose)
        loose = rest(loose)
        after = clone(view)
        tile = tile_at(view, cell)
        flip_tile(after, cell, tile)
        kind = KIND_OF[tile]
        gain = turns_gained(rules, after, aims, only(cell))
        if gain > gains[kind]:
            cells[kind] = cell
            gains[kind] = gain
    lifted: Cells = NOWHERE
    for kind in range(KINDS):
        lifted |= only(cells[kind]) if gains[kind] > -math.inf else NOWHERE
    return lifted


@inline
def _list_candidates(rules: Record, view: Record, aims: Record, moves: Pointer, thorough: bool) -> int:
    """Unless `thorough`, only lays on somebody's route. Waves always end on one, if any can."""
    if view.phase == WALKING or (view.phase == ACTING and thorough):
        return legal_moves(rules, view, moves)
    routes: Cells = NOWHERE
    for index in range(aims.count):
        routes |= load(aims.of[index].route)
    if view.phase == ACTING:
        return list_acts(rules, view, routes, moves)
    count = list_waves(rules, view, _tiles_to_lift(rules, view, aims), routes, moves)
    return count if count else legal_moves(rules, view, moves)


@compact
def rank_choices(rules: Record, state: Record, moves: Pointer, weights: Pointer, most: int) -> int:
    """Write at most so many of the mover's moves, the best first with a weight of 1, and return how many."""
    view = blank(state)
    aims = blank(AIMS)
    write_movers_view(state, view)
    if view.phase == WALKING and legal_moves(rules, view, moves) == 1:
        weights[0] = 1
        return 1
    infer_odds(rules, view)
    if view.phase != WALKING:
        take_aims(rules, view, aims, _THOROUGH_CHANCE if most > 1 else _HASTY_CHANCE)
    count = _list_candidates(rules, view, aims, moves, most > 1)
    for index in range(count):
        move = as_int(moves[index])
        action = decode(move)[0]
        if action == ROLL:
            weights[index] = _roll_gain(rules, view, aims.of[0])
        else:
            weights[index] = _tile_gain(rules, view, aims, move) if action <= WAVE else _walk_gain(rules, view, move)
    spared = as_int(view.phase == ACTING and most > 1)  # rolling is listed first, and always worth a look
    for place in range(spared, min(count, most)):
        bring_forward(moves, weights, place, count)
    count = min(count, most)
    sort_by_weight(moves, weights, count)
    for place in range(count - 1, -1, -1):
        weights[place] = max(_LEAST_WEIGHT, math.exp((weights[place] - weights[0]) / TEMPERATURE))
    return count
