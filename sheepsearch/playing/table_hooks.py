"""What `play` and `review` need to know of a game. Each game's `host.py` has one of these as `HOST`."""

from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from .. import games
from ..game import Game
from ..position import Position, game_of

G = TypeVar("G", bound=Game)


class Host(Generic[G]):
    has_luck = False
    has_secrets = False
    node_cost = 1  # the levels' nodes are divided by this, so that none is slower than the full level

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


def host_of(position: Position) -> Host[Game]:
    return games.part(position.game, "table_hooks").HOST


def replay(position: Position) -> list[Position]:
    """The position before each move of the history, and the last."""
    trail = [position.start]
    for move in position.history:
        trail.append(trail[-1].play(move))
    return trail


def turns(trail: Sequence[Position], start: int = 0) -> Iterator[tuple[int, int]]:
    """Where each player's turn, and each run of chance moves, starts and ends in a trail."""
    host = host_of(trail[0])
    for end in range(start + 1, len(trail)):
        before, after = trail[end - 1], trail[end]
        joined = before.turn == after.turn and (after.turn == "chance" or host.goes_on(game_of(before), game_of(after)))
        if not joined or end == len(trail) - 1:
            yield start, end
            start = end
