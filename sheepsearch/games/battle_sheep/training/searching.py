"""The small, bare searches that training makes by the million."""

import numpy as np

from sheepsearch.game import Game
from sheepsearch.learning import gate
from sheepsearch_kernels.battle_sheep.training import selfplay
from sheepsearch_kernels.lowlevel import records
from sheepsearch_kernels.search import evaluation_cache, mcts
from sheepsearch_kernels.search.tree import Edge, Node

from ..prospects import prospects_of
from ..searchers import FOR_SHEEP

_NODES_A_SIMULATION = 2  # for a hash table, which must not get crowded
_EDGES_A_SIMULATION = 24
_CACHE_ENTRIES = 1 << 12


class Searcher:
    """For one set of weights. Its tree lasts for a game."""

    def __init__(self, simulations: int, seed: int) -> None:
        """`simulations` is the most that a game will make."""
        self.tools = records.new(selfplay.Tools)
        self.nodes = np.zeros(simulations * _NODES_A_SIMULATION, Node)
        self.edges = np.zeros(simulations * _EDGES_A_SIMULATION, Edge)
        self._cache = records.aligned_zeros(_CACHE_ENTRIES * evaluation_cache.ENTRY_BYTES)
        self.tools["counters"]["random"] = seed
        tree = self.tools["tree"]
        FOR_SHEEP.write_into(tree)
        tree["depth_limit"] = mcts.MAX_PATH
        tree["cache"] = self._cache.ctypes.data, _CACHE_ENTRIES

    def new_game(self) -> None:
        self.nodes.view(np.uint8).fill(0)
        self.tools["tree"]["edges_used"] = 0

    def new_board(self) -> None:
        """Keys say nothing of the board, so the cache is cleared too."""
        self.new_game()
        self._cache.fill(0)


class Player(gate.Player):
    """It makes no random moves."""

    def __init__(self, learned: np.ndarray, simulations: int) -> None:
        self._learned = learned
        self._simulations = simulations
        self.searcher = Searcher(selfplay.MAX_PLIES * simulations, seed=0)

    def new_game(self) -> None:
        self.searcher.new_board()

    def choose(self, game: Game) -> int:
        """It leaves the board with this player's weights."""
        memory = self.searcher.tools, self.searcher.nodes, self.searcher.edges
        game.rules["weights"] = self._learned.ctypes.data
        return selfplay.best_move(game.rules, game.state, self._simulations, *memory)

    def chances(self, game: Game) -> np.ndarray:
        """Of a position that follows the one that it last chose in."""
        prospects = prospects_of(game, self.searcher.nodes, self.searcher.edges)
        return prospects["chances"][: game.players].astype(float)
