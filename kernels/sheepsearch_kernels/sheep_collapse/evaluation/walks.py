"""Walks of a sheep or of the wolf, and the moves that play them."""

from typing import NamedTuple

from sheepsearch_kernels.lowlevel.bits import as_int
from sheepsearch_kernels.lowlevel.jit import compact, inline
from sheepsearch_kernels.lowlevel.records import Pointer, Uint8

from ..rules.board import (
    SPRINT_COST,
    SPRINT_PATHS,
    SPRINT_STEPS,
    WAY_BITS,
    Rules,
    can_sprint,
    can_step,
    distances,
    way_at,
    way_down,
)
from ..rules.grid import DELTA, STRIDE, WAYS
from ..rules.moves import EMPTY_CHAIN, joined, sprint_code, step_code

_NORTH, _EAST, _SOUTH, _WEST = range(WAYS)


class Walk(NamedTuple):
    end: int
    length: int
    ways: int  # WAY_BITS for each step, the first lowest


class Spelling(NamedTuple):
    """A chain of moves, and what is left after it."""

    chain: int
    ap: int
    sprints: int


@inline
def stay(cell: int) -> Walk:
    return Walk(as_int(cell), as_int(0), as_int(0))


@inline
def _step(walk: Walk, way: int) -> Walk:
    return Walk(walk.end + DELTA[way], walk.length + 1, walk.ways | (way << (WAY_BITS * walk.length)))


@inline
def _descends(rules: Rules, row: Pointer[Uint8], cell: int, way: int) -> bool:
    return can_step(rules, cell, way) and row[cell + DELTA[way]] < row[cell]


@compact
def towards(rules: Rules, walk: Walk, target: int, longest: int) -> Walk:
    """Go on by a shortest way, along the longer side first. Straight sprints want it to turn as seldom as it can."""
    row = distances(rules, target)
    while walk.end != target and walk.length < longest:
        across = target % STRIDE - walk.end % STRIDE
        down = target // STRIDE - walk.end // STRIDE
        way = _SOUTH if down > 0 else _NORTH
        if abs(across) >= abs(down):
            way = _EAST if across > 0 else _WEST
        if rules.straight and walk.length and _descends(rules, row, walk.end, way_at(walk.ways, walk.length - 1)):
            way = way_at(walk.ways, walk.length - 1)
        walk = _step(walk, way if _descends(rules, row, walk.end, way) else way_down(rules, row, walk.end))
    return walk


@compact
def away_from_base(rules: Rules, player: int, cell: int, length: int) -> Walk:
    walk = stay(cell)
    chosen = as_int(0)
    while walk.length < length:
        farthest = -1
        last = chosen
        for turn in range(WAYS):
            way = (last + turn) % WAYS  # straight on, if that is as good
            if can_step(rules, walk.end, way) and rules.way_home[player, walk.end + DELTA[way]] > farthest:
                chosen, farthest = way, as_int(rules.way_home[player, walk.end + DELTA[way]])
        if farthest < 0:
            break
        walk = _step(walk, chosen)
    return walk


@compact
def spell(rules: Rules, start: int, walk: Walk, shoo: int, ap: int, sprints: int) -> Spelling:
    """As much of the walk as the AP allow, sprinting wherever that is legal."""
    chain = as_int(EMPTY_CHAIN)
    cell = start
    done = 0
    while done < walk.length and ap:
        path = (walk.ways >> (WAY_BITS * done)) & (SPRINT_PATHS - 1)
        fits = sprints > 0 and ap >= SPRINT_COST and done + SPRINT_STEPS <= walk.length
        is_sprint = fits and can_sprint(rules, cell, path)
        chain = joined(chain, sprint_code(path, shoo) if is_sprint else step_code(way_at(path, 0), shoo))
        for step in range(SPRINT_STEPS if is_sprint else 1):
            cell += DELTA[way_at(path, step)]
            done += 1
        ap -= SPRINT_COST if is_sprint else 1
        sprints -= is_sprint
    return Spelling(chain, ap, sprints)
