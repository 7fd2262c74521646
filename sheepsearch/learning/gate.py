"""The match that new weights must win."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import numpy as np

from sheepsearch_kernels.contract import CHANCE, OVER

from ..engine.chances import final_chances
from ..game import Game


class Player(ABC):
    def new_game(self) -> None:  # noqa: B027 - most remember nothing
        pass

    @abstractmethod
    def choose(self, game: Game) -> int: ...


def play(
    game: Game, sides: Sequence[Player], seed: int = 0, on_move: Callable[[Game], None] = lambda _: None
) -> list[float]:
    """Each player's share of the win."""
    luck = random.Random(seed)
    for player in sides:
        player.new_game()
    while (turn := game.turn).mover != OVER:
        is_luck = turn.mover == CHANCE
        code = luck.choices(turn.codes, turn.weights)[0] if is_luck else sides[game.side(turn.mover)].choose(game)
        game = game.after(code)
        on_move(game)
    return final_chances(game)


def edge(start: Game, challenger: Player, champions: Sequence[Player], seed: int) -> float:
    """How far the challenger is above an even share, from every side and with the same luck."""
    sides = 1 + len(champions)
    edges = []
    for own in range(sides):
        shares = play(start, [*champions[:own], challenger, *champions[own:]], seed)[:sides]
        edges.append(shares[own] - np.mean(shares))
    return float(np.mean(edges))
