"""From a searcher's choice codes to moves."""

from collections.abc import Iterable, Iterator

from ..game import Game
from ..results import Candidate
from .analysis import Ranked


def spell_line(game: Game, choices: Iterable[int]) -> tuple[str, ...]:
    moves: list[str] = []
    for choice in choices:
        for move in game.spell(choice):
            moves.append(move)
            game = game.play(move)[1]
    return tuple(moves)


def candidates_of(game: Game, ranking: Iterable[Ranked]) -> Iterator[Candidate]:
    """The ranked choices spelled out, keeping only the best of those that start with the same move."""
    seen = set()
    for choice, chance, proven in ranking:
        moves = tuple(game.spell(choice))
        if moves[0] not in seen:
            seen.add(moves[0])
            yield Candidate(moves[0], chance, moves, proven)
