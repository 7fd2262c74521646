"""From a searcher's choice codes to moves."""

from collections.abc import Iterable

from sheepsearch_kernels.contract import CHANCE

from ..game import Game


def spell_line(game: Game, choices: Iterable[int]) -> tuple[str, ...]:
    moves: list[str] = []
    for choice in choices:
        moves += game.spell(choice)
        game = game.after(choice)
    return tuple(moves)


def is_whole(game: Game, line: Iterable[str]) -> bool:
    """Whether it goes on to the end of the game, or to chance's next turn."""
    for move in line:
        game = game.after(game.moves[move])
    return game.turn.mover >= CHANCE
