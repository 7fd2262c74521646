"""Games without random moves: a match between two sets of weights, and the games that calibrate one."""

from collections.abc import Callable

import numpy as np

from sheepsearch_kernels.battle_sheep.training.selfplay import MAX_PLIES, best_move
from sheepsearch_kernels.contract import OVER
from sheepsearch_kernels.lowlevel.jit import Array

from ..game import BattleSheep
from ..prospects import prospects_of
from .boards import fresh_board
from .searching import Searcher


class Player:
    def __init__(self, learned: Array, simulations: int) -> None:
        self._learned = learned
        self._simulations = simulations
        self.searcher = Searcher(MAX_PLIES * simulations, seed=0)

    def choose(self, game: BattleSheep) -> int:
        """It leaves the board with this player's weights."""
        searcher = self.searcher
        game.rules["weights"] = self._learned.ctypes.data
        return best_move(game.rules, game.state, self._simulations, searcher.tools, searcher.nodes, searcher.edges)

    def chances(self, game: BattleSheep) -> Array:
        """Of a position that follows the one that it last chose in."""
        prospects = prospects_of(game, self.searcher.nodes, self.searcher.edges)
        return prospects["chances"][: game.players].astype(float)


def play(game: BattleSheep, seats: list[Player], on_move: Callable[[BattleSheep], None] = lambda _: None) -> Array:
    """Each seat's share of the win."""
    for player in seats:
        player.searcher.new_board()
    while game.turn.mover != OVER:
        code = seats[game.turn.mover].choose(game)
        game = game.after(code)
        on_move(game)
    has_won = np.array([(game.turn.winners >> seat) & 1 for seat in range(game.players)])
    return has_won / has_won.sum()


def match(challenger: Player, champions: list[Player], learned: Array, boards: int, seed: int) -> list[float]:
    """For each board, the challenger's mean share from every seat. Each champion has a seat, and a tree of its own."""
    generator = np.random.default_rng(seed)
    players = 1 + len(champions)
    scores = []
    for _ in range(boards):
        board = fresh_board(learned, players, generator)
        line_ups = [[*champions[:own], challenger, *champions[own:]] for own in range(players)]
        scores.append(float(np.mean([play(board, seats)[own] for own, seats in enumerate(line_ups)])))
    return scores
