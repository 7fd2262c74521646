"""The few moves worth searching, each with the turns that it gains. They are picked from the mover's view alone.

A tile gains what it takes off the way of the mover's side, and what it adds to the others' ways.
"""

import math

import numpy as np

from ..bits import as_int, each, popcount
from ..game import MAX_PLAYERS
from ..jit import Pointer, Record, compact, inline, layout
from ..memory import blank, clone, scratch
from ..search.ordering import bring_forward, sort_by_weight
from .board import CELLS, EVERYWHERE, KIND_OF, KINDS, NOWHERE, SIZE, THE_MONT, holds, only, union
from .distances import LANDING, OUT_OF_REACH, hits, route, spread, turns_to_goal, turns_to_hit
from .moves import legal_moves, list_acts, list_waves, loose_tiles
from .plans import SURVEY, best_plan, infer_odds, take_survey, total_odds
from .race import SPREAD, evaluate_shares, speed
from .secrets import knowledge, write_movers_view
from .state import (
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
    team_of,
    tile_at,
)
from .turns import apply_move
from .walks import arrivals
from .wide import Cells, first, load, rest, store

WAVE_GAIN = 2.0  # turns, on average
TEMPERATURE = 0.7  # a choice that gains this many turns more has e times the weight
_SPARE_PATH = 0.02  # of tiles that gain the same, keep the one with more paths
_FAR_AHEAD = 0.01  # and lay near the pawn, for each cell
_LEAST_SHARE, _LEAST_WEIGHT = 1e-12, 0.02

# Where the mover takes a player to be heading.
AIM = layout(
    ("route", "u8", 2),
    ("goals", "u8", 2),
    ("goal", "i8"),
    ("origin", "i8"),
    ("turns", "f8"),
    ("stake", "f8"),  # what it is worth to the mover that this player gains a turn
)
AIMS = layout(("of", AIM, MAX_PLAYERS))


@inline
def _likely_knowledge(view: Record, player: int) -> int:
    """What the viewer takes another player to know."""
    green = as_int(view.green)
    unseen = green & ~view.seen[player]
    likeliest, most = unseen & -unseen, total_odds(view, unseen)
    for entrance in each(np.uint64(green & view.seen[player])):
        if view.odds[entrance] > most:
            likeliest, most = 1 << entrance, view.odds[entrance]
    return knowledge(view, player, likeliest)


@compact
def _take_aims(rules: Record, view: Record, aims: Record) -> None:
    survey = blank(SURVEY)
    take_survey(rules, view, survey)
    infer_odds(rules, view, survey)
    if view.phase == WALKING:
        return
    paths, team, ours, theirs = paths_of(view), team_of(rules, as_int(view.turn)), 0.0, 0.0
    for player in range(rules.players):
        own, aim = player == view.turn, aims.of[player]
        possible = as_int(view.green) if own else _likely_knowledge(view, player)
        plan = best_plan(rules, view, survey, player, possible)
        aim.origin, aim.goal, aim.stake = plan.origin, plan.goal, speed(plan.turns)
        aim.turns = turns_to_goal(rules, paths, plan.origin, plan.goal, plan.goals)
        store(aim.goals, plan.goals)
        store(aim.route, route(paths, plan.origin, plan.goal))
        ours += aim.stake * (team >> player & 1)
        theirs += aim.stake * (~team >> player & 1)
    for player in range(rules.players):
        aims.of[player].stake /= ours if team >> player & 1 else -theirs


@compact
def _tile_gain(rules: Record, view: Record, aims: Record, move: int) -> float:
    action, tile, origin, target = decode(move)
    after, changed = clone(view), only(target)
    if action == WAVE:
        flip_tile(after, origin, tile_at(view, origin))
        changed |= only(origin)
    flip_tile(after, target, tile)
    pawn = aims.of[view.turn].origin
    gain = -_FAR_AHEAD * (abs(pawn % SIZE - target % SIZE) + abs(pawn // SIZE - target // SIZE))
    gain -= _SPARE_PATH * popcount(np.uint64(tile)) * (action == LAY)
    for player in range(rules.players):
        aim = aims.of[player]
        if load(aim.route) & changed or aim.turns <= LANDING + OUT_OF_REACH:
            gain += aim.stake * (
                aim.turns - turns_to_goal(rules, paths_of(after), aim.origin, aim.goal, load(aim.goals))
            )
    return gain


@compact
def _roll_gain(rules: Record, view: Record, aim: Record) -> float:
    """The mean over the die's faces, with the best walk for each number."""
    gain = rules.faces[WAVE_FACE] * WAVE_GAIN - rules.faces[QUICKSAND_FACE]
    faces, paths, goals = as_int(rules.faces[WAVE_FACE] + rules.faces[QUICKSAND_FACE]), paths_of(view), load(aim.goals)
    costs = scratch(np.uint8, CELLS)
    spread(paths, only(aim.goal), EVERYWHERE, costs)
    for pips in range(1, MAX_PIPS + 1):
        if not rules.faces[pips]:
            continue
        came = arrivals(paths, aim.origin, pips)
        ends = union(came) & ~THE_MONT
        least = 0.0 if hits(came) & goals else math.inf if ends else aim.turns
        while ends and least:
            least = min(least, turns_to_hit(rules, paths, first(ends), goals, as_int(costs[first(ends)])))
            ends = rest(ends)
        gain += rules.faces[pips] * (aim.turns - least)
        faces += rules.faces[pips]
    return gain * aim.stake / faces


@compact
def _walk_gain(rules: Record, view: Record, move: int) -> float:
    """The lead in turns that the mover's side has after it."""
    after, shares = clone(view), scratch(np.float64, MAX_PLAYERS)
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
    cells, worths = scratch(np.int64, KINDS), scratch(np.float64, KINDS)
    for kind in range(KINDS):
        worths[kind] = math.inf
    loose = loose_tiles(rules, view)
    while loose:
        cell, loose = first(loose), rest(loose)
        kind, worth = KIND_OF[tile_at(view, cell)], 0.0
        for player in range(rules.players):
            worth += aims.of[player].stake * holds(load(aims.of[player].route), cell)
        if worth < worths[kind]:
            cells[kind], worths[kind] = cell, worth
    lifted: Cells = NOWHERE
    for kind in range(KINDS):
        lifted |= only(cells[kind]) if worths[kind] < math.inf else NOWHERE
    return lifted


@inline
def _list_candidates(rules: Record, view: Record, aims: Record, moves: Pointer, thorough: bool) -> int:
    """Unless `thorough`, only lays on somebody's route. Waves always end on one, if any can."""
    if view.phase == WALKING or (view.phase == ACTING and thorough):
        return legal_moves(rules, view, moves)
    routes: Cells = NOWHERE
    for player in range(rules.players):
        routes |= load(aims.of[player].route)
    if view.phase == ACTING:
        return list_acts(rules, view, routes, moves)
    origins = _tiles_to_lift(rules, view, aims) | (loose_tiles(rules, view) & routes if thorough else NOWHERE)
    count = list_waves(rules, view, origins, routes, moves)
    return count if count else legal_moves(rules, view, moves)


@compact
def rank_choices(rules: Record, state: Record, moves: Pointer, weights: Pointer, most: int) -> int:
    """Write at most so many of the mover's moves, the best first with a weight of 1, and return how many."""
    view, aims = blank(state), blank(AIMS)
    write_movers_view(state, view)
    if view.phase == WALKING and legal_moves(rules, view, moves) == 1:
        weights[0] = 1
        return 1
    _take_aims(rules, view, aims)
    count = _list_candidates(rules, view, aims, moves, most > 1)
    for index in range(count):
        move = as_int(moves[index])
        action = decode(move)[0]
        if action == ROLL:
            weights[index] = _roll_gain(rules, view, aims.of[view.turn])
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
