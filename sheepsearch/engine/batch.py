"""Evaluating many positions with no search, and so with no threads, tree or tables."""

from collections.abc import Iterable, Sequence

from sheepsearch_kernels import steps
from sheepsearch_kernels.contract import CHANCE, OVER

from ..errors import IllegalError, InputError, MalformedError, quote
from ..game import Game
from ..position import Position, game_of
from ..text.cells import PLAYERS
from .chances import final_chances
from .strategy import strategy_of


def evaluate(positions: Iterable[Position], *, viewer: str | None = None) -> list[dict[str, float]]:
    """For each position, each player's win chance by the evaluation alone. A finished game gives its result.

    In a game with secrets it uses only what `viewer` knows, which by default is the player to move.
    """
    if isinstance(positions, Position | str):
        raise TypeError("expected a list of positions; for a single one, call evaluate([position])")
    answers = []
    for index, position in enumerate(positions):
        try:
            chances = _chances(position, viewer)
        except (InputError, TypeError) as error:
            raise type(error)(f"positions[{index}]: {error}") from None
        answers.append(dict(zip(PLAYERS, chances, strict=False)))
    return answers


def _chances(position: Position, viewer: str | None) -> Sequence[float]:
    game = game_of(position)
    player = viewer_of(game, viewer)
    return final_chances(game) if player is None else strategy_of(game).evaluate(game, player)


def viewer_of(game: Game, letter: str | None) -> int | None:
    """The player whose knowledge counts, who by default is the mover. None if the game is over."""
    mover = steps.mover(game.rules, game.state)
    players = list(PLAYERS[: game.players])
    if letter is not None and str(letter).upper() not in players:
        raise MalformedError(f"the viewer {quote(str(letter))} is not a player; they are A to {players[-1]}")
    if mover == OVER:
        return None
    if letter is None and mover == CHANCE and game.has_secrets:
        raise IllegalError("it is chance's turn, so say whose knowledge counts, as in viewer='A'")
    return mover if letter is None else players.index(letter.upper())
