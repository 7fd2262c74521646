"""The game contract one step at a time, for Python to call."""

from . import contract as game
from .lowlevel.bits import as_int
from .lowlevel.jit import Array, Record, kernel
from .lowlevel.memory import address


@kernel
def inspect(rules: Record, state: Record, moves: Array, weights: Array) -> tuple[int, int, int]:
    """Write the legal moves and their weights. Returns the mover, the number of moves and the winners."""
    mover = game.mover(rules, state)
    if mover == game.OVER:
        return mover, 0, game.winners(rules, state)
    count = game.list_moves(rules, state, address(moves))
    for index in range(count):
        weights[index] = game.weight(rules, state, as_int(moves[index])) if mover == game.CHANCE else 1
    return mover, count, 0


@kernel
def play(rules: Record, state: Record, move: int) -> None:
    game.play(rules, state, move)
    game.mover(rules, state)  # may finish the move, and later threads will share the state


@kernel
def choices(rules: Record, state: Record, moves: Array, weights: Array, exact: bool) -> int:
    return game.list_choices(rules, state, address(moves), address(weights), exact)


@kernel
def evaluate(rules: Record, state: Record, shares: Array) -> None:
    game.evaluate(rules, state, address(shares))
