"""Playing moves, in full positions and in views."""

import numpy as np

from sheepsearch_kernels import contract
from sheepsearch_kernels.contract import CHANCE, OVER, implements
from sheepsearch_kernels.lowlevel.bits import as_int, lowest
from sheepsearch_kernels.lowlevel.jit import compact, inline

from .board import DIRECTIONS, KIND_OF, KINDS, MONT, SHEEP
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
    PICK,
    QUICKSAND_FACE,
    REVEAL,
    REVEALING,
    ROLL,
    ROLLING,
    UNSEEN,
    WALK,
    WALKING,
    WAVE,
    WAVE_FACE,
    WAVING,
    Rules,
    State,
    decode,
    flip_tile,
    is_single,
    pawn_on,
    team_of,
    tile_at,
)


@implements(contract.mover, State)
def mover(rules: Rules, state: State) -> int:
    return CHANCE if state.phase <= REVEALING else OVER if state.phase == ENDED else as_int(state.turn)


@implements(contract.winners, State)
def winners(rules: Rules, state: State) -> int:
    return as_int(state.winners)


@implements(contract.allies, State)
def allies(rules: Rules, state: State, player: int) -> int:
    return team_of(rules, player)


@inline
def drawer(rules: Rules, state: State) -> int:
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


@inline
def _end_turn(rules: Rules, state: State) -> None:
    state.turns += 1
    state.pips = 0
    state.sheep = 0
    if state.winners or state.turns >= rules.turn_limit:
        state.phase = ENDED
        return
    player = as_int(state.turn)
    while True:
        player = player + 1 if player + 1 < rules.players else 0
        if not ((state.skips >> player) & 1):
            break
        state.skips ^= 1 << player
    state.phase = ACTING
    state.turn = player


@inline
def _resolve_entry(rules: Rules, state: State, entrance: int) -> None:
    """The mover has a pawn on the Mont, and the colour of this entrance is known."""
    if (state.green >> entrance) & 1:
        state.winners = team_of(rules, as_int(state.turn))
    else:
        pawn = pawn_on(rules, state, MONT)
        state.pawns[pawn] = rules.starts[pawn]
        state.failed |= 1 << entrance
        state.skips |= 1 << state.turn


@inline
def _awaits_colour(state: State, sheep: int) -> bool:
    """Hand over to chance if the colour of one of these sheep is undecided, and return whether it is."""
    if not (sheep & state.green) or is_single(state.green):
        return False
    state.phase = REVEALING
    state.pips = 0
    state.sheep = lowest(np.uint64(sheep & state.green))
    return True


@inline
def _walk(rules: Rules, state: State, entrance: int, origin: int, destination: int) -> bool:
    """Returns whether the turn ends. It does not in a view that must learn a colour first."""
    state.pawns[pawn_on(rules, state, origin)] = destination
    shown = 1 << entrance if destination == MONT else 0
    for sheep in range(DIRECTIONS):
        if destination == SHEEP[sheep]:
            state.seen[state.turn] |= 1 << sheep
            shown = 0 if state.hands[state.turn, UNSEEN] else 1 << sheep
    if _awaits_colour(state, shown):
        return False
    if destination == MONT:
        _resolve_entry(rules, state, entrance)
    return True


@inline
def _reveal(rules: Rules, state: State, colour: int) -> None:
    if colour != UNSEEN:
        state.green &= 1 << state.sheep if colour == GREEN else ~(1 << state.sheep)
    if state.pawns[pawn_on(rules, state, MONT)] == MONT:
        _resolve_entry(rules, state, as_int(state.sheep))


@inline
def seen_by_any(state: State) -> int:
    return state.seen[0] | state.seen[1] | state.seen[2] | state.seen[3]


@inline
def _go_on_dealing(rules: Rules, state: State) -> None:
    state.phase = DEALING if state.bag and drawer(rules, state) < rules.players else ACTING


@inline
def _lay(state: State, tile: int, destination: int) -> None:
    flip_tile(state, destination, tile)
    kind = KIND_OF[tile]
    if not state.hands[state.turn, kind]:
        state.pool[kind] -= 1
        kind = UNSEEN
    state.hands[state.turn, kind] -= 1


@compact
def apply_move(rules: Rules, state: State, move: int) -> None:
    action, detail, origin, destination = decode(move)
    ends = True
    if action == LAY:
        _lay(state, detail, destination)
        state.phase = DRAWING
        ends = state.bag == 0
    elif action == WAVE:
        flip_tile(state, origin, tile_at(state, origin))
        flip_tile(state, destination, detail)
    elif action == DRAW:
        state.hands[drawer(rules, state), detail] += 1
        state.bag -= 1
        if detail != UNSEEN:
            state.pool[detail] -= 1
        ends = state.phase == DRAWING
        if not ends:
            _go_on_dealing(rules, state)
    elif action == ROLL:
        state.phase = ROLLING
        ends = False
    elif action == DIE and detail == QUICKSAND_FACE:
        state.skips |= 1 << state.turn
    elif action == DIE:
        state.phase, state.pips = (WAVING, 0) if detail == WAVE_FACE else (WALKING, detail)
        ends = False
    elif WALK <= action <= ENTER:
        ends = _walk(rules, state, detail, origin, destination)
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


@implements(contract.play, State)
def play(rules: Rules, state: State, move: int) -> None:
    apply_move(rules, state, move)
