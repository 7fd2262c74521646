"""How much to sharpen a search's win chances, so that they come true as often as they say."""

import numpy as np

from sheepsearch.game import Game
from sheepsearch.learning.gate import play

from .boards import fresh_board
from .searching import Player

_POWERS = np.geomspace(0.5, 2, 57)  # those that are tried


def forecasts(learned: np.ndarray, players: int, boards: int, simulations: int, seed: int) -> np.ndarray:
    """For each position of some games, the players' chances as the search saw them, and their shares in the end."""
    generator = np.random.default_rng(seed)
    player = Player(learned, simulations)
    pairs = []
    chances: list[np.ndarray] = []

    def forecast(game: Game) -> None:
        chances.append(player.chances(game))
        player.searcher.new_game()  # a kept tree would make the forecasts surer than those of a single `best`

    for _ in range(boards):
        chances.clear()
        board = fresh_board(learned, players, generator)
        shares = play(board, [player] * players, on_move=forecast)
        pairs += [(each, np.array(shares)) for each in chances]
    return np.array(pairs)


def fitted_sharpness(pairs: np.ndarray) -> float:
    """The power of the chances with the least squared error. A likelihood would heed little but the rare upsets."""
    chances, shares = pairs[:, 0], pairs[:, 1]

    def error(power: float) -> float:
        sharpened = chances**power
        sharpened /= sharpened.sum(axis=1, keepdims=True)
        return float(((sharpened - shares) ** 2).sum())

    return float(min(_POWERS, key=error))
