"""What the searchers know of good play while tiles remain: finish the set-up quickly, and evaluate that."""

import numpy as np

from .. import contract
from ..contract import OVER, Cache, implements
from ..lowlevel.bits import as_int, each, popcount
from ..lowlevel.jit import inline, routine
from ..lowlevel.memory import blank, clone, scratch
from ..lowlevel.random import random_below
from ..lowlevel.records import Bits, Float32, Pointer, Uint32
from .rules import moves, tiles
from .rules.board import Board
from .strategy import Outputs, bounded_value, cached_choices, evaluate_flocks, fill_outputs, list_choices, look_up

_MAX_TILES = 4096  # 60 hexes far apart have under 30 tiles beside each
_EXIT_WORTH = 2  # to a starting stack, in hexes that are in line with it


@inline
def _roomiest_place(board: Board, state: moves.State) -> int:
    """The free border hex with the most exits and hexes in line with it."""
    best = 0
    most = -1
    for cell in each(board.border & state.free):
        room = _EXIT_WORTH * popcount(board.around[cell] & state.free) + popcount(board.lines[cell] & state.free)
        if room > most:
            best, most = cell, room
    return best


@inline
def _likeliest_place(board: Board, state: moves.State) -> int:
    outputs = blank(Outputs)
    fill_outputs(board, state, outputs)
    best = 0
    most = -np.inf
    index = 0
    for cell in each(board.border & state.free):
        if outputs.scores[index] > most:
            best, most = cell, outputs.scores[index]
        index += 1  # noqa: SIM113 - `each` is no iterator to `enumerate`
    return best


@routine
def finish_set_up(state: tiles.State, generator: Pointer[Bits], is_careful: bool) -> None:
    """Lay the last tiles at random and place the stacks: by the policy if careful, and else on the roomiest hexes."""
    codes = scratch(np.uint32, _MAX_TILES)
    while state.tiles:
        tiles.lay(state, as_int(codes[random_below(generator, tiles.list_tiles(state, codes))]))
    board = state.board
    flocks = state.flocks
    while moves.mover(board, flocks) != OVER and moves.is_placing(flocks):
        place = _likeliest_place(board, flocks) if is_careful else _roomiest_place(board, flocks)
        moves.play(board, flocks, moves.encode(0, place, 0))


@inline
def _evaluate_by_playout(state: tiles.State, shares: Pointer[float], generator: Pointer[Bits]) -> None:
    """It spoils the state. A board that is finished at random is only a sample, and is not worth much care."""
    finish_set_up(state, generator, state.tiles == 0)
    evaluate_flocks(state.board, state.flocks, shares)


@inline
def _list_tiles(state: tiles.State, codes: Pointer[Uint32], weights: Pointer[Float32]) -> int:
    count = tiles.list_tiles(state, codes)
    for index in range(count):
        weights[index] = 1
    return count


@implements(contract.estimate, tiles.State)
def estimate_tiles(
    rules: Board,
    state: tiles.State,
    shares: Pointer[float],
    codes: Pointer[Uint32],
    generator: Pointer[Bits],
    cache: Cache,
) -> None:
    if state.tiles or moves.is_placing(state.flocks):
        _evaluate_by_playout(state, shares, generator)
        return
    outputs = blank(Outputs)
    look_up(state.board, state.flocks, tiles.key(rules, state), cache, outputs)
    for player in range(rules.players):
        shares[player] = bounded_value(outputs.chances[player], outputs.leads[player])


@implements(contract.list_view_choices, tiles.State)
def list_tile_view_choices(
    rules: Board, state: tiles.State, codes: Pointer[Uint32], weights: Pointer[Float32], cache: Cache
) -> int:
    if state.tiles:
        return _list_tiles(state, codes, weights)
    return cached_choices(state.board, state.flocks, tiles.key(rules, state), cache, codes, weights)


@implements(contract.evaluate, tiles.State)
def evaluate_tiles(rules: Board, state: tiles.State, shares: Pointer[float]) -> None:
    generator = scratch(np.uint64, 1)
    generator[0] = tiles.key(rules, state)
    _evaluate_by_playout(clone(state), shares, generator)


@implements(contract.list_choices, tiles.State)
def list_tile_choices(
    rules: Board, state: tiles.State, codes: Pointer[Uint32], weights: Pointer[Float32], exact: bool
) -> int:
    if state.tiles:
        return _list_tiles(state, codes, weights)
    return list_choices(state.board, state.flocks, codes, weights, exact)
