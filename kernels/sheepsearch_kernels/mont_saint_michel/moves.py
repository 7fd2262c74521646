"""The rules of Mont Saint-Michel, for full positions and for views."""

import numpy as np

from .. import game
from ..bits import as_int, lowest, popcount
from ..game import CHANCE, OVER, implements
from ..jit import Pointer, Record, compact, inline
from .board import (
    DIRECTIONS,
    EVERYWHERE,
    KIND_OF,
    KINDS,
    MONT,
    SHEEP,
    STARTING_TILES,
    TILES_OF_KIND,
    among,
    only,
    union,
)
from .lays import list_lays
from .state import (
    ACTING,
    DEALING,
    DIE,
    DRAW,
    DRAWING,
    ENDED,
    ENTER,
    GREEN,
    HAND_SIZE,
    LAY,
    NO_MOVE,
    PASS,
    PICK,
    PICKING,
    QUICKSAND_FACE,
    RED,
    REVEAL,
    REVEALING,
    ROLL,
    ROLLING,
    STATE,
    UNSEEN,
    WALK,
    WALKING,
    WAVE,
    WAVE_FACE,
    WAVING,
    decode,
    encode,
    flip_tile,
    is_single,
    paths_of,
    pawn_on,
    team_of,
    tile_at,
)
from .walks import list_walks
from .wide import Cells, first, rest


@implements(game.mover, STATE)
def mover(rules: Record, state: Record) -> int:
    return CHANCE if state.phase <= REVEALING else OVER if state.phase == ENDED else as_int(state.turn)


@implements(game.winners, STATE)
def winners(rules: Record, state: Record) -> int:
    return as_int(state.winners)


@implements(game.allies, STATE)
def allies(rules: Record, state: Record, player: int) -> int:
    return team_of(rules, player)


@inline
def drawer(rules: Record, state: Record) -> int:
    """Who draws next. In the deal it is the first who is short of tiles, or `rules.players` if nobody is."""
    if state.phase == DRAWING:
        return as_int(state.turn)
    for player in range(rules.players):
        held = 0
        for kind in range(KINDS + 1):
            held += state.hands[player, kind]
        if held < HAND_SIZE:
            return player
    return rules.players


# ---- Listing moves


@inline
def list_acts(rules: Record, state: Record, within: Cells, moves: Pointer) -> int:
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
def loose_tiles(rules: Record, state: Record) -> Cells:
    loose = union(paths_of(state)) & ~STARTING_TILES
    for pawn in range(rules.pawns):
        loose &= ~only(as_int(state.pawns[pawn]))
    return loose


@compact
def list_waves(rules: Record, state: Record, origins: Cells, within: Cells, moves: Pointer) -> int:
    """The waves that take a tile from one of `origins` to a cell `within`; there may be none."""
    count = as_int(0)
    while origins:
        origin, origins = first(origins), rest(origins)
        tile, lifted = tile_at(state, origin), among(paths_of(state), ~only(origin))
        stem, unmoved = encode(WAVE, 0, origin, 0), encode(WAVE, tile, origin, origin)
        count = list_lays(rules.blocking, lifted, within, TILES_OF_KIND[KIND_OF[tile]], stem, unmoved, moves, count)
    return count


@inline
def _list_outcomes(rules: Record, state: Record, moves: Pointer) -> int:
    count = 0
    if state.phase == ROLLING:
        for face in range(1, WAVE_FACE + 1):
            moves[count] = encode(DIE, face, 0, 0)
            count += rules.faces[face] > 0
    elif state.phase == PICKING:
        for entrance in range(DIRECTIONS):
            moves[count] = encode(PICK, entrance, 0, 0)
            count += state.green >> entrance & 1
    elif state.phase == REVEALING:
        moves[0], moves[1], count = encode(REVEAL, GREEN, 0, 0), encode(REVEAL, RED, 0, 0), 2
    elif state.hands[drawer(rules, state), UNSEEN]:
        moves[0], count = encode(DRAW, UNSEEN, 0, 0), 1
    else:
        for kind in range(KINDS):
            moves[count] = encode(DRAW, kind, 0, 0)
            count += state.pool[kind] > 0
    return count


@compact
def legal_moves(rules: Record, state: Record, moves: Pointer) -> int:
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


@implements(game.list_moves, STATE)
def list_moves(rules: Record, state: Record, moves: Pointer) -> int:
    return legal_moves(rules, state, moves)


@implements(game.weight, STATE)
def weight(rules: Record, state: Record, move: int) -> int:
    action, detail, _, _ = decode(move)
    if action == DIE:
        return as_int(rules.faces[detail])
    if action == DRAW and detail != UNSEEN:
        return as_int(state.pool[detail])
    return popcount(np.uint64(state.green)) - 1 if action == REVEAL and detail == RED else 1


# ---- Playing them


@inline
def _end_turn(rules: Record, state: Record) -> None:
    state.turns += 1
    state.pips, state.sheep = 0, 0
    if state.winners or state.turns >= rules.turn_limit:
        state.phase = ENDED
        return
    player = as_int(state.turn)
    while True:
        player = player + 1 if player + 1 < rules.players else 0
        if not state.skips >> player & 1:
            break
        state.skips ^= 1 << player
    state.phase, state.turn = ACTING, player


@inline
def _judge_entry(rules: Record, state: Record, entrance: int) -> None:
    """The mover has a pawn on the Mont, and the colour of this entrance is known."""
    if state.green >> entrance & 1:
        state.winners = team_of(rules, as_int(state.turn))
    else:
        pawn = pawn_on(rules, state, MONT)
        state.pawns[pawn] = rules.starts[pawn]
        state.failed |= 1 << entrance
        state.skips |= 1 << state.turn


@inline
def _awaits_colour(state: Record, sheep: int) -> bool:
    """Hand over to chance if the colour of one of these sheep is undecided, and return whether it is."""
    if not sheep & state.green or is_single(state.green):
        return False
    state.phase, state.pips, state.sheep = REVEALING, 0, lowest(np.uint64(sheep & state.green))
    return True


@inline
def _walk(rules: Record, state: Record, entrance: int, origin: int, target: int) -> bool:
    """Returns whether the turn ends. It does not in a view that must learn a colour first."""
    state.pawns[pawn_on(rules, state, origin)] = target
    shown = 1 << entrance if target == MONT else 0
    for sheep in range(DIRECTIONS):
        if target == SHEEP[sheep]:
            state.seen[state.turn] |= 1 << sheep
            shown = 0 if state.hands[state.turn, UNSEEN] else 1 << sheep
    if _awaits_colour(state, shown):
        return False
    if target == MONT:
        _judge_entry(rules, state, entrance)
    return True


@inline
def _reveal(rules: Record, state: Record, colour: int) -> None:
    if colour != UNSEEN:
        state.green &= 1 << state.sheep if colour == GREEN else ~(1 << state.sheep)
    if state.pawns[pawn_on(rules, state, MONT)] == MONT:
        _judge_entry(rules, state, as_int(state.sheep))


@inline
def seen_by_any(state: Record) -> int:
    return state.seen[0] | state.seen[1] | state.seen[2] | state.seen[3]


@inline
def _go_on_dealing(rules: Record, state: Record) -> None:
    state.phase = DEALING if state.bag and drawer(rules, state) < rules.players else ACTING


@inline
def _lay(state: Record, tile: int, target: int) -> None:
    flip_tile(state, target, tile)
    kind = KIND_OF[tile]
    if not state.hands[state.turn, kind]:
        state.pool[kind] -= 1
        kind = UNSEEN
    state.hands[state.turn, kind] -= 1


@compact
def apply_move(rules: Record, state: Record, move: int) -> None:
    action, detail, origin, target = decode(move)
    ends = True
    if action == LAY:
        _lay(state, detail, target)
        state.phase, ends = DRAWING, state.bag == 0
    elif action == WAVE:
        flip_tile(state, origin, tile_at(state, origin))
        flip_tile(state, target, detail)
    elif action == DRAW:
        state.hands[drawer(rules, state), detail] += 1
        state.bag -= 1
        if detail != UNSEEN:
            state.pool[detail] -= 1
        ends = state.phase == DRAWING
        if not ends:
            _go_on_dealing(rules, state)
    elif action == ROLL:
        state.phase, ends = ROLLING, False
    elif action == DIE and detail == QUICKSAND_FACE:
        state.skips |= 1 << state.turn
    elif action == DIE:
        state.phase, state.pips = (WAVING, 0) if detail == WAVE_FACE else (WALKING, detail)
        ends = False
    elif WALK <= action <= ENTER:
        ends = _walk(rules, state, detail, origin, target)
    elif action == REVEAL:
        _reveal(rules, state, detail)
    elif action == PICK:
        if detail != UNSEEN:
            state.green = 1 << detail
        _go_on_dealing(rules, state)
        ends = False
    # In a search's world, whatever anybody has seen is decided before the next player acts on it.
    if ends and not (state.dealt_from and _awaits_colour(state, seen_by_any(state))):
        _end_turn(rules, state)


@implements(game.play, STATE)
def play(rules: Record, state: Record, move: int) -> None:
    apply_move(rules, state, move)
