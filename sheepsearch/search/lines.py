"""From a searcher's choice codes to moves."""

from collections.abc import Iterable, Iterator

from ..game import Game


def spell_line(game: Game, choices: Iterable[int]) -> tuple[str, ...]:
    moves: list[str] = []
    for choice in choices:
        for move in game.spell(choice):
            moves.append(move)
            game = game.play(move)[1]
    return tuple(moves)


def first_moves(game: Game, ranking: Iterable[tuple[int, float]]) -> Iterator[tuple[tuple[str, ...], float]]:
    """The ranked choices spelled out, keeping only the best of those that start with the same move."""
    seen = set()
    for choice, chance in ranking:
        moves = tuple(game.spell(choice))
        if moves[0] not in seen:
            seen.add(moves[0])
            yield moves, chance
