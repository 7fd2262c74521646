"""Walks of an exact length. All the ways that a pawn can go advance together, kept apart by where they came from."""

from sheepsearch_kernels.lowlevel.bits import as_int
from sheepsearch_kernels.lowlevel.jit import compact, inline
from sheepsearch_kernels.lowlevel.records import Pointer, Uint32
from sheepsearch_kernels.lowlevel.uint128 import first, load, rest

from .board import (
    DIRECTIONS,
    MONT,
    NOWHERE,
    THE_MONT,
    Sides,
    across,
    among,
    common,
    holds,
    only,
    sides_at,
    two_or_more,
    union,
)
from .state import ENTER, JUMP, WALK, Rules, State, encode, paths_of


@inline
def usable_exits(paths: Sides) -> Sides:
    return common(paths, across(paths))


@inline
def onward(exits: Sides, came: Sides) -> Sides:
    """One more step. `came` holds the walkers by the side that they came through."""
    north, east, south, west = came
    free = two_or_more(came) | ~two_or_more(exits)  # to leave by any exit
    anyone = union(came)
    leaving = free | ~north, free | ~east, free | ~south, free | ~west
    return across(common(among(exits, anyone), leaving))


@compact
def arrivals(paths: Sides, origin: int, pips: int) -> Sides:
    """The cells where a walk can end, by the side that it comes through."""
    last_exits = usable_exits(paths)
    exits = usable_exits(among(paths, ~THE_MONT))
    came = across(among(last_exits if pips == 1 else exits, only(origin)))
    for left in range(pips - 1, 0, -1):
        came = onward(last_exits if left == 1 else exits, came)
    return came


@compact
def list_walks(rules: Rules, state: State, pips: int, moves: Pointer[Uint32]) -> int:
    """The mover's walks; there may be none."""
    count = 0
    menhirs = load(state.menhirs)
    for pawn in range(state.turn, rules.pawns, rules.players):
        origin = as_int(state.pawns[pawn])
        if pawn != state.turn and origin == state.pawns[state.turn]:
            break
        came = arrivals(paths_of(state), origin, pips)
        entrances = sides_at(came, MONT)
        ends = union(came) & ~THE_MONT
        for entrance in range(DIRECTIONS):
            moves[count] = encode(ENTER, entrance, origin, MONT)
            count += (entrances >> entrance) & 1
        while ends:
            end = first(ends)
            ends = rest(ends)
            others = menhirs & ~only(end) if holds(menhirs, end) else NOWHERE
            moves[count] = encode(WALK, 0, origin, end)
            count += others == NOWHERE
            while others:
                moves[count] = encode(JUMP, end, origin, first(others))
                count += 1
                others = rest(others)
    return count
