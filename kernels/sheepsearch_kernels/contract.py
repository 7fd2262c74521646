"""The contract between the games and the searchers.

A game is two record types. Its `rules` are read-only in a search: the board's shape, the house rulings. Its `state`
is small, for searchers copy it before each move; there is no undo. A move is a `uint32` code, handled as `int64`.
A game supplies each hook below with `@implements(hook, State)`. A hook that has a body is optional, and that body
is the default. The state's type picks the implementation at compile time, so the game is inlined into the searcher.

*Moves* are what the rules allow, one by one. *Choices* are what a search considers: by default the same, but a
game may merge moves with one result, chain the moves of a turn into one code, or leave poor ones out.
"""

from collections.abc import Callable
from typing import Any, Protocol

import numba
import numpy as np

from .compiler import calls, units
from .lowlevel.bits import as_int, popcount
from .lowlevel.jit import Function, inline
from .lowlevel.memory import advance, assign, blank, keep, scratch
from .lowlevel.random import random_below
from .lowlevel.records import Bits, Float32, Pointer, Record, Uint32

MAX_PLAYERS = 4
CHANCE = MAX_PLAYERS  # what `mover` gives on chance's turn
OVER = MAX_PLAYERS + 1  # and when the game has ended
MAX_MOVES = 1 << 15  # the room behind every `moves` and `weights` pointer
LEAST_WEIGHT = 1e-4  # of a choice, where the best one has 1
SHARE_ROUNDING = 1e-5  # how far a sum of probabilities may miss 0 to 1


class AnyRules(Protocol):
    """What the rules of every game have."""

    players: int


class Cache(Record):
    """Where `search/evaluation_cache.py` has its memory. With no entries, nothing is kept."""

    address: Bits
    entries: Bits


def hook(default: Function) -> Function:
    """A function that a game may replace. Its second argument is the state."""
    by_state = units.implementations[default] = {}

    units.inlining_of[default] = "always"
    calls.register(default, lambda arguments: by_state.get(arguments[1], default))
    return default


def implements(default: Callable[..., Any], state: type[Record]) -> Callable[[Function], Function]:
    """Supply a hook for the game with this state. It is inlined, so a large one should call a `routine`."""

    def register(function: Function) -> Function:
        units.implementations[default][numba.from_dtype(state.dtype)] = function
        return inline(function)

    return register


# ---- The rules. `rules.players` is the number of players.


@hook
def mover(rules: AnyRules, state: Record) -> int:
    """A player from 0, CHANCE or OVER. Whoever is named has a move.

    After `play` this is the first hook to be called, so a game may leave the passing of the turn to it.
    """
    raise NotImplementedError


@hook
def list_moves(rules: AnyRules, state: Record, moves: Pointer[Uint32]) -> int:
    """Write the legal moves and return how many. The game is not over."""
    raise NotImplementedError


@hook
def play(rules: AnyRules, state: Record, move: int) -> None:
    """Apply a move or a choice in place."""
    raise NotImplementedError


@hook
def winners(rules: AnyRules, state: Record) -> int:
    """Bit p is set if player p has won or shares the win; 0 if nobody has. The game is over."""
    raise NotImplementedError


@hook
def play_into(rules: AnyRules, state: Record, child: Record, move: int) -> None:
    """Make `child` the state after a move. A game can save a little by reading from `state`, not the fresh copy."""
    assign(child, state)
    play(rules, child, move)


@hook
def count_moves(rules: AnyRules, state: Record, moves: Pointer[Uint32]) -> int:
    """What `list_moves` returns; `moves` is only scratch space."""
    return list_moves(rules, state, moves)


@hook
def weight(rules: AnyRules, state: Record, move: int) -> int:
    """How likely a chance move is, against the others of its turn."""
    return 1


@hook
def allies(rules: AnyRules, state: Record, player: int) -> int:
    """The bits of the players who win together with this one, its own included."""
    return 1 << player


@hook
def random_move(rules: AnyRules, state: Record, moves: Pointer[Uint32], generator: Pointer[Bits]) -> int:
    """A player's move drawn uniformly, or chance's by its weight; `moves` is scratch space."""
    count = list_moves(rules, state, moves)
    assert 0 < count <= MAX_MOVES
    if mover(rules, state) != CHANCE:
        return as_int(moves[random_below(generator, count)])
    total = 0
    for index in range(count):
        total += weight(rules, state, as_int(moves[index]))
    rest = random_below(generator, total)
    index = -1
    while rest >= 0:
        index += 1
        rest -= weight(rules, state, as_int(moves[index]))
    return as_int(moves[index])


# ---- The inner loops of `perft` and of random games, for a game whose moves share work


@hook
def count_two_plies(rules: AnyRules, state: Record, moves: Pointer[Uint32]) -> int:
    """The number of sequences of two moves. The game is not over, and `moves` has room for two lists."""
    return count_replies(rules, state, moves)


@hook
def play_each(rules: AnyRules, state: Record, moves: Pointer[Uint32]) -> int:
    """Make the state after each legal move, hand it to `keep`, and return how many there were."""
    return play_listed(rules, state, moves)


@hook
def play_out(rules: AnyRules, state: Record, moves: Pointer[Uint32], generator: Pointer[Bits]) -> int:
    """Play moves to the end of the game as `random_move` draws them, and return how many."""
    length = 0
    while mover(rules, state) != OVER:
        play(rules, state, random_move(rules, state, moves, generator))
        length += 1
    return length


# ---- Search


@hook
def key(rules: AnyRules, state: Record) -> Bits:
    """A hash of everything that the rest of the game depends on, with all 64 bits well mixed."""
    raise NotImplementedError


@hook
def evaluate(rules: AnyRules, state: Record, shares: Pointer[float]) -> None:
    """Estimate each player's share of the win, from 0 to 1, in any unfinished state. Allies get the same."""
    raise NotImplementedError


@hook
def estimate(
    rules: AnyRules,
    state: Record,
    shares: Pointer[float],
    moves: Pointer[Uint32],
    generator: Pointer[Bits],
    cache: Cache,
) -> None:
    """What MCTS does at a leaf. Like `evaluate`, but it may play on at random and spoil the state.

    `cache` is the search's `evaluation_cache`, for a game that wants it.
    """
    evaluate(rules, state, shares)


@hook
def has_score(rules: AnyRules, state: Record) -> bool:
    """Whether `estimate` mixes a score into the shares, so that MCTS tells a wide win from a narrow one."""
    return False


@hook
def add_score(rules: AnyRules, state: Record, shares: Pointer[float]) -> None:
    """Mix the score into a finished game's shares, as `estimate` does."""


@hook
def list_choices(rules: AnyRules, state: Record, moves: Pointer[Uint32], weights: Pointer[Float32], exact: bool) -> int:
    """Write the choices with positive `float32` weights, and return how many.

    Chance's weights are in proportion to the probabilities; whole numbers keep sums exact. A player's say how promising
    each choice is: alpha-beta orders by them, and MCTS takes them as priors. With `exact`, no result may be left out.
    """
    count = list_moves(rules, state, moves)
    by_chance = mover(rules, state) == CHANCE
    for index in range(count):
        weights[index] = weight(rules, state, as_int(moves[index])) if by_chance else 1
    return count


@hook
def is_exhaustive(rules: AnyRules, state: Record) -> bool:
    """Whether `list_choices` leaves nothing out here even without `exact`. Proofs rest on it."""
    return True


@hook
def has_rare_choices(rules: AnyRules, state: Record) -> bool:
    """Whether a much searched node should get the legal moves too, beside choices that leave some results out."""
    return False


@hook
def is_mid_turn(rules: AnyRules, state: Record) -> bool:
    """Whether the mover has begun a turn that one choice could have played whole. Getting here costs no depth."""
    return False


@hook
def is_horizon(rules: AnyRules, state: Record) -> bool:
    """Whether the evaluation is better than a search here, since the luck ahead is too wide to sample."""
    return False


# ---- Secrets. A search starts from the view of the player to move.


@hook
def has_secrets(rules: AnyRules, state: Record) -> bool:
    """Whether `redeal` has anything to fill in. Nothing is proven from such a state."""
    return False


@hook
def redeal(rules: AnyRules, state: Record, generator: Pointer[Bits]) -> None:
    """Turn a view into one of the worlds that it allows, at random. The mover's choices stay the same."""


@hook
def list_view_choices(
    rules: AnyRules, state: Record, moves: Pointer[Uint32], weights: Pointer[Float32], cache: Cache
) -> int:
    """`list_choices` for MCTS. Its nodes pool the worlds, so a game may offer more there without leaking a secret."""
    return list_choices(rules, state, moves, weights, False)


@hook
def view_key(rules: AnyRules, state: Record) -> Bits:
    """A hash of just what the mover knows, which must fix their choices. MCTS keeps its statistics under it."""
    return key(rules, state)


# ---- Built on the hooks


@inline
def share(rules: AnyRules, state: Record, won: int, player: int) -> float:
    """A player's part of the win, when the players in `won` have it."""
    return popcount(won & allies(rules, state, player)) / max(1, popcount(won))


@inline
def final_shares(rules: AnyRules, state: Record, shares: Pointer[float]) -> None:
    won = winners(rules, state)
    for player in range(rules.players):
        shares[player] = share(rules, state, won, player)


@inline
def estimated_share(rules: AnyRules, state: Record, player: int) -> float:
    shares = scratch(np.float64, MAX_PLAYERS)
    evaluate(rules, state, shares)
    assert -SHARE_ROUNDING <= shares[player] <= 1 + SHARE_ROUNDING
    return shares[player]


@inline
def count_replies(rules: AnyRules, state: Record, moves: Pointer[Uint32]) -> int:
    """`count_two_plies`, one move at a time."""
    count = list_moves(rules, state, moves)
    replies = 0
    for index in range(count):
        child = blank(state)
        play_into(rules, state, child, as_int(moves[index]))
        if mover(rules, child) != OVER:
            replies += count_moves(rules, child, advance(moves, count))
    return replies


@inline
def play_listed(rules: AnyRules, state: Record, moves: Pointer[Uint32]) -> int:
    """`play_each`, one move at a time."""
    count = list_moves(rules, state, moves)
    for index in range(count):
        child = blank(state)
        play_into(rules, state, child, as_int(moves[index]))
        keep(child)
    return count


@inline
def add_rare_choices(
    rules: AnyRules, state: Record, moves: Pointer[Uint32], weights: Pointer[Float32], count: int
) -> int:
    """Add the legal moves to the choices, with a low weight. Returns the new count."""
    legal = advance(moves, count)
    total = count
    for index in range(list_moves(rules, state, legal)):
        move = legal[index]
        is_new = True
        for known in range(count):
            is_new &= moves[known] != move
        moves[total] = move
        weights[total] = LEAST_WEIGHT
        total += is_new
    return total
