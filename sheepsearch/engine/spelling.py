"""From a searcher's choice codes to moves."""

from collections.abc import Iterable

from ..game import Game
from .analysis import Ranked


def spell_line(game: Game, choices: Iterable[int]) -> tuple[str, ...]:
    moves: list[str] = []
    for choice in choices:
        moves += game.spell(choice)
        game = game.after(choice)
    return tuple(moves)


def by_first_move(game: Game, ranking: Iterable[Ranked]) -> dict[str, Ranked]:
    """In the same order, keeping only the best of the choices that start with the same move."""
    found: dict[str, Ranked] = {}
    for each in ranking:
        found.setdefault(game.spell(each.choice)[0], each)
    return found
