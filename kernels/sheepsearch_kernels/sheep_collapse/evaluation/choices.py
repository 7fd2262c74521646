"""Whole turns that are worth a search: the planner's routes, races for blocks, and shoos."""

import numpy as np

from sheepsearch_kernels.lowlevel.bits import WORD_BITS, as_int, each
from sheepsearch_kernels.lowlevel.jit import Pointer, Record, compact, inline
from sheepsearch_kernels.lowlevel.memory import address, blank, clone, scratch
from sheepsearch_kernels.search.counters import COUNTERS

from ..planner.bounds import BLOCKS_FIRST, JOB, NOWHERE, distances
from ..planner.routes import find_best_route
from ..rules.board import BLOCK, NOBODY, SPRINT_COST, SPRINT_STEPS, WAY_BITS, can_sprint, can_step, way_down
from ..rules.grid import DELTA, WAYS, WORDS, holds
from ..rules.keys import position_key
from ..rules.moves import EMPTY_CHAIN, END, SHOO, apply, joined, sprint_code, step_code
from ..rules.reach import ap_left, most_steps
from ..rules.state import DAY, is_exposed
from .outlook import best_building, nights_to_come

_EFFORT = 20_000  # for one route, in items looked at
_BLOCKS_A_STEP = 0.15
_ROAMING_BONUS = 0.08  # more blocks for each step, if the way home is dropped
_THRIFTY_BLOCK = 6  # a block's worth in coins, for the route that favours coins
_RACES = 5
_RACE_ROOM = _RACES + 1
_MAX_SHOO = 3  # steps, to put the wolf on a block
_MAX_TURNS = 32
_USUAL, _OTHER, _LONG_SHOT = 4.0, 1.0, 0.5  # weights


@compact
def route(rules: Record, state: Record, job: Record, home: bool, block_worth: int, first_block: int) -> int:
    """Plan the mover's day with a bounded effort, and return this turn of it."""
    counters = blank(COUNTERS)
    counters.stop = 0
    counters.nodes = 0
    counters.node_limit = _EFFORT
    job.home = home
    job.block_worth = block_worth
    job.first_block = first_block
    find_best_route(rules, state, job, counters)
    return as_int(job.turns[state.round - 1])


@compact
def _rival_to_shoo_at(rules: Record, state: Record, spare_steps: int) -> int:
    """The rival with the most to lose of those whose base line the wolf can be brought to, or NOBODY."""
    host, most = NOBODY, -1
    for rival in range(rules.players):
        at_stake = state.sturdy[rival] + state.thin[rival] + state.blocks[rival]
        if rival != state.turn and rules.way_home[rival, state.wolf] <= spare_steps and at_stake > most:
            host, most = rival, at_stake
    return host


@inline
def _nearest_on_base(rules: Record, player: int, cell: int) -> int:
    while rules.way_home[player, cell]:
        cell += DELTA[way_down(rules, address(rules.way_home[player]), cell)]
    return cell


@compact
def _choose_aim(rules: Record, state: Record) -> tuple[bool, int]:
    """Whether the mover should get home, and whose base line they should shoo the wolf to, if anybody's.

    Each costs steps that could gather blocks, and is weighed against what it does for the house tonight.
    """
    player = as_int(state.turn)
    evening = clone(state)
    steps = most_steps(ap_left(state), as_int(state.sprints[player]))
    nights = nights_to_come(rules, state, as_int(steps * _BLOCKS_A_STEP * rules.players))
    evening.blocks[player] += as_int(steps * _BLOCKS_A_STEP)
    evening.coins[player] += steps // 2
    evening.sheep[player] = rules.den
    away = best_building(rules, evening, nights, player)[0] + steps * _ROAMING_BONUS
    evening.sheep[player] = _nearest_on_base(rules, player, rules.den)
    home = best_building(rules, evening, nights, player)[0]
    if state.phase == DAY and is_exposed(rules, evening, player):
        host = _rival_to_shoo_at(rules, state, steps - rules.way_home[player, state.sheep[player]])
        if host != NOBODY:
            evening.wolf = _nearest_on_base(rules, host, as_int(state.wolf))
            gain = best_building(rules, evening, nights, player)[0] - home
            gain *= 2 / rules.players  # other rivals who are at home are spared too
            if home + gain - rules.way_home[host, state.wolf] * _BLOCKS_A_STEP > max(home, away):
                return True, host
    return home > away, NOBODY


@compact
def _shoo_towards(rules: Record, state: Record, distance: Pointer) -> int:
    """The chain that brings the wolf as near to distance 0 as this turn can."""
    chain = EMPTY_CHAIN
    wolf = as_int(state.wolf)
    ap = as_int(state.ap)
    sprints = as_int(state.sprints[state.turn])
    while ap and distance[wolf]:
        path, end = 0, wolf
        for step in range(SPRINT_STEPS):
            way = way_down(rules, distance, end)
            path = path | (way << (WAY_BITS * step))
            end = end + DELTA[way]
        if sprints and ap >= SPRINT_COST and distance[wolf] >= SPRINT_STEPS and can_sprint(rules, wolf, path):
            chain = joined(chain, sprint_code(path, SHOO))
            wolf = end
            ap = ap - SPRINT_COST
            sprints = sprints - 1
        else:
            way = way_down(rules, distance, wolf)
            chain = joined(chain, step_code(way, SHOO))
            wolf = wolf + DELTA[way]
            ap = ap - 1
    return chain


@compact
def _then_route(rules: Record, state: Record, job: Record, chain: int) -> int:
    """The turn that starts with this chain, and spends the rest on the sheep."""
    after = clone(state)
    apply(rules, after, chain)
    if after.turn != state.turn:
        return chain
    return joined(chain, route(rules, after, job, _choose_aim(rules, after)[0], BLOCKS_FIRST, NOWHERE))


@compact
def usual_turn(rules: Record, state: Record, job: Record) -> tuple[int, bool]:
    """What a good player does without a search, and whether that is to follow the route that is now in `job`."""
    home, host = _choose_aim(rules, state)
    if host == NOBODY:
        return route(rules, state, job, home, BLOCKS_FIRST, NOWHERE), True
    return _then_route(rules, state, job, _shoo_towards(rules, state, address(rules.way_home[host]))), False


@compact
def _keep_distinct(rules: Record, state: Record, moves: Pointer, weights: Pointer, count: int) -> int:
    keys = scratch(np.uint64, _MAX_TURNS)
    kept = 0
    for index in range(count):
        after = clone(state)
        apply(rules, after, as_int(moves[index]))
        keys[kept] = position_key(rules, after)
        earlier = 0
        while keys[earlier] != keys[kept]:
            earlier += 1
        moves[kept] = moves[index]
        weights[kept] = weights[index]
        kept += earlier == kept
    return kept


@compact
def _nearest_blocks(rules: Record, state: Record, start: int, farthest: int, cells: Pointer) -> int:
    """Write up to _RACES of the blocks that are 1 to `farthest` steps away, and return how many."""
    count = 0
    for word in range(WORDS):
        for index in each(state.items[BLOCK, word]):
            cell = word * WORD_BITS + index
            place = count
            if 0 < rules.distance[start, cell] <= farthest:
                while place and rules.distance[start, cells[place - 1]] > rules.distance[start, cell]:
                    cells[place] = cells[place - 1]
                    place -= 1
                cells[place] = cell
                count = min(count + 1, _RACES)
    return count


@compact
def list_turns(rules: Record, state: Record, moves: Pointer, weights: Pointer) -> int:
    """A short list of turns with different results."""
    job = blank(JOB)
    cells = scratch(np.int64, _RACE_ROOM)
    player = as_int(state.turn)
    home = _choose_aim(rules, state)[0]
    steps = most_steps(ap_left(state), as_int(state.sprints[player]))
    moves[0] = route(rules, state, job, home, BLOCKS_FIRST, NOWHERE)
    moves[1] = route(rules, state, job, not home, BLOCKS_FIRST, NOWHERE)
    moves[2] = route(rules, state, job, home, _THRIFTY_BLOCK, NOWHERE)
    count = 3
    for race in range(_nearest_blocks(rules, state, state.sheep[player], steps, cells)):
        moves[count] = route(rules, state, job, home, BLOCKS_FIRST, cells[race])
        count += 1

    routes = count
    moves[count] = END  # it may be wise to leave the last block lying, so that the game goes on
    count += state.supply == 0
    for block in range(_nearest_blocks(rules, state, state.wolf, _MAX_SHOO, cells)):
        moves[count] = _then_route(rules, state, job, _shoo_towards(rules, state, distances(rules, cells[block])))
        count += 1
    for rival in range(rules.players):
        way_there = address(rules.way_home[rival])
        if rival != player and 0 < way_there[state.wolf] <= steps - rules.way_home[player, state.sheep[player]]:
            moves[count] = _then_route(rules, state, job, _shoo_towards(rules, state, way_there))
            count += 1
    if rules.base_of[state.wolf] != NOBODY or holds(state.items[BLOCK], state.wolf):
        for way in range(WAYS):
            if can_step(rules, state.wolf, way):
                moves[count] = _then_route(rules, state, job, step_code(way, SHOO))
                count += 1

    for index in range(count):
        weights[index] = _USUAL if index == 0 else _OTHER if index < routes else _LONG_SHOT
    return _keep_distinct(rules, state, moves, weights, count)
