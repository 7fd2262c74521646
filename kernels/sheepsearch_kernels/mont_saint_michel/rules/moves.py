"""Listing the legal moves, in full positions and in views."""

import numpy as np

from sheepsearch_kernels import contract
from sheepsearch_kernels.contract import implements
from sheepsearch_kernels.lowlevel.bits import as_int, popcount
from sheepsearch_kernels.lowlevel.jit import compact, inline
from sheepsearch_kernels.lowlevel.records import Pointer, Uint32
from sheepsearch_kernels.lowlevel.uint128 import Cells, first, rest

from .board import DIRECTIONS, EVERYWHERE, KIND_OF, KINDS, STARTING_TILES, TILES_OF_KIND, among, only, union
from .lays import list_lays
from .play import drawer
from .state import (
    ACTING,
    DIE,
    DRAW,
    GREEN,
    LAY,
    NO_MOVE,
    PASS,
    PICK,
    PICKING,
    RED,
    REVEAL,
    REVEALING,
    ROLL,
    ROLLING,
    UNSEEN,
    WALKING,
    WAVE,
    WAVE_FACE,
    Rules,
    State,
    decode,
    encode,
    paths_of,
    tile_at,
)
from .walks import list_walks


@inline
def list_acts(rules: Rules, state: State, within: Cells, moves: Pointer[Uint32]) -> int:
    """A roll, and then the lays on these cells of each tile that the mover may hold."""
    tiles = 0
    for kind in range(KINDS):
        if state.hands[state.turn, kind] or (state.hands[state.turn, UNSEEN] and state.pool[kind]):
            tiles |= TILES_OF_KIND[kind]
    moves[0] = encode(ROLL, 0, 0, 0)
    return list_lays(
        rules.blocking, paths_of(state), within, tiles, encode(LAY, 0, 0, 0), as_int(NO_MOVE), moves, as_int(1)
    )


@inline
def loose_tiles(rules: Rules, state: State) -> Cells:
    loose = union(paths_of(state)) & ~STARTING_TILES
    for pawn in range(rules.pawns):
        loose &= ~only(as_int(state.pawns[pawn]))
    return loose


@compact
def list_waves(rules: Rules, state: State, origins: Cells, within: Cells, moves: Pointer[Uint32]) -> int:
    """The waves that take a tile from one of `origins` to a cell `within`; there may be none."""
    count = as_int(0)
    while origins:
        origin = first(origins)
        origins = rest(origins)
        tile = tile_at(state, origin)
        lifted = among(paths_of(state), ~only(origin))
        stem = encode(WAVE, 0, origin, 0)
        unmoved = encode(WAVE, tile, origin, origin)
        count = list_lays(rules.blocking, lifted, within, TILES_OF_KIND[KIND_OF[tile]], stem, unmoved, moves, count)
    return count


@inline
def _list_outcomes(rules: Rules, state: State, moves: Pointer[Uint32]) -> int:
    count = 0
    if state.phase == ROLLING:
        for face in range(1, WAVE_FACE + 1):
            moves[count] = encode(DIE, face, 0, 0)
            count += rules.faces[face] > 0
    elif state.phase == PICKING:
        for entrance in range(DIRECTIONS):
            moves[count] = encode(PICK, entrance, 0, 0)
            count += (state.green >> entrance) & 1
    elif state.phase == REVEALING:
        moves[0] = encode(REVEAL, GREEN, 0, 0)
        moves[1] = encode(REVEAL, RED, 0, 0)
        count = 2
    elif state.hands[drawer(rules, state), UNSEEN]:
        moves[0] = encode(DRAW, UNSEEN, 0, 0)
        count = 1
    else:
        for kind in range(KINDS):
            moves[count] = encode(DRAW, kind, 0, 0)
            count += state.pool[kind] > 0
    return count


@compact
def legal_moves(rules: Rules, state: State, moves: Pointer[Uint32]) -> int:
    if state.phase <= REVEALING:
        return _list_outcomes(rules, state, moves)
    if state.phase == ACTING:
        return list_acts(rules, state, EVERYWHERE, moves)
    if state.phase == WALKING:
        count = list_walks(rules, state, as_int(state.pips), moves)
    else:
        count = list_waves(rules, state, loose_tiles(rules, state), EVERYWHERE, moves)
    if count == 0:
        moves[0] = encode(PASS, 0, 0, 0)
    return max(count, 1)


@implements(contract.list_moves, State)
def list_moves(rules: Rules, state: State, moves: Pointer[Uint32]) -> int:
    return legal_moves(rules, state, moves)


@implements(contract.weight, State)
def weight(rules: Rules, state: State, move: int) -> int:
    action, detail, _, _ = decode(move)
    if action == DIE:
        return as_int(rules.faces[detail])
    if action == DRAW and detail != UNSEEN:
        return as_int(state.pool[detail])
    return popcount(np.uint64(state.green)) - 1 if action == REVEAL and detail == RED else 1
