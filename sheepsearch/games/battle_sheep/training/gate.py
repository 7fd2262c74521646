"""Games without random moves: a match between two sets of weights, and the games that calibrate one."""

from collections.abc import Callable

import numpy as np

from sheepsearch_kernels.battle_sheep.prospects import PROSPECTS, foresee
from sheepsearch_kernels.battle_sheep.training.selfplay import MAX_PLIES, best_move
from sheepsearch_kernels.contract import OVER
from sheepsearch_kernels.lowlevel import jit
from sheepsearch_kernels.lowlevel.jit import Array

from ..game import BattleSheep
from ..tuning import tuning_for
from .boards import fresh_board
from .searching import Searcher

_LINES = 32


class Player:
    def __init__(self, learned: Array, players: int, simulations: int, exploration=None, caution=None) -> None:
        tuning = tuning_for(players)
        span = 1 / (1 + 32 * learned["knobs"][0, 0])
        self._learned = learned
        self._simulations = simulations
        self.searcher = Searcher(MAX_PLIES * simulations, (exploration or tuning.exploration) * span, (caution or tuning.caution) * span, 0)

    def choose(self, game: BattleSheep) -> int:
        """It leaves the board with this player's weights."""
        searcher = self.searcher
        game.rules["weights"] = self._learned.ctypes.data
        return best_move(game.rules, game.state, self._simulations, searcher.tools, searcher.nodes, searcher.edges)

    def chances(self, game: BattleSheep) -> Array:
        """After `choose`."""
        prospects = jit.new(PROSPECTS)
        foresee(game.rules, game.state, self.searcher.nodes, self.searcher.edges, _LINES, prospects)
        return prospects["chances"][: game.players].astype(float)


def play(game: BattleSheep, seats: list[Player], on_search: Callable[[BattleSheep], None] = lambda _: None) -> Array:
    """Each seat's share of the win."""
    for player in seats:
        player.searcher.new_board()
    while game.turn.mover != OVER:
        code = seats[game.turn.mover].choose(game)
        on_search(game)
        game = game.after(code)
    has_won = np.array([(game.turn.winners >> seat) & 1 for seat in range(game.players)])
    return has_won / has_won.sum()


def match(challenger: Player, champion: Player, learned: Array, players: int, boards: int, seed: int) -> list[float]:
    """For each board, the challenger's mean share from every seat, with the champion in the others."""
    generator = np.random.default_rng(seed)
    scores = []
    for _ in range(boards):
        board = fresh_board(learned, players, generator)
        line_ups = [[challenger if seat == own else champion for seat in range(players)] for own in range(players)]
        scores.append(float(np.mean([play(board, seats)[own] for own, seats in enumerate(line_ups)])))
    return scores
