"""What `play` and `review` need to know of a game. Each game's `table_hooks.py` has a subclass."""

from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from .. import registry
from ..game import Game
from ..position import Position, game_of, play_by_lot, plies_by_lot

G = TypeVar("G", bound=Game)


class TableHooks(Generic[G]):
    has_luck = False

    def question(self, game: G) -> str:
        """What is to be typed here, with an example."""
        return f"a move such as {next(iter(game.moves))}"

    def read(self, game: G, text: str) -> list[str] | None:
        """The moves of a lower-case entry that only this game knows."""
        return None

    def unasked(self, game: G, viewer: int | None) -> str | None:
        """A move that nobody should have to type. `viewer` is set when one player's view of a table is followed."""
        return None

    def goes_on(self, before: G, after: G) -> bool:
        """Whether a player's move from `after` is part of the same turn as the one that led there."""
        return False

    def seen_as(self, game: G, move: str, player: int) -> tuple[str, ...]:
        """What this player sees of a move."""
        return (move,)

    def shows_view_of(self, game: G, player: int) -> bool:
        """Whether the position holds all that this player knows."""
        return True


def hooks_of(position: Position) -> TableHooks[Game]:
    return registry.spec(position.game).table_hooks


def replay(position: Position) -> list[Position]:
    """The position before each move of the history, and the last."""
    trail = [position.start]
    for _ in position.history:
        trail.append(step_towards(position, trail[-1]))
    return trail


def step_towards(end: Position, position: Position) -> Position:
    """The position one move further along the history of `end`."""
    ply = len(position.history)
    move = end.history[ply]
    return play_by_lot(position, move) if ply in plies_by_lot(end) else position.play(move)


def turns(trail: Sequence[Position], start: int = 0) -> Iterator[tuple[int, int]]:
    """Where each player's turn, and each run of chance moves, starts and ends in a trail."""
    hooks = hooks_of(trail[0])
    for end in range(start + 1, len(trail)):
        before, after = trail[end - 1], trail[end]
        if end == len(trail) - 1 or not _is_same_turn(hooks, before, after):
            yield start, end
            start = end


def _is_same_turn(hooks: TableHooks[Game], before: Position, after: Position) -> bool:
    if before.turn != after.turn:
        return False
    return after.turn == "chance" or hooks.goes_on(game_of(before), game_of(after))
