"""The order of moves above the jobs. A wrong first move this high in a proof costs dearly, so MCTS picks it."""

from sheepsearch.engine import mcts
from sheepsearch.engine.analysis import Ranked
from sheepsearch.engine.run import MAX_COUNT, Limits
from sheepsearch.position import Position

from ..game import BattleSheep
from ..tuning import FOR_SHEEP
from . import proof
from .jobs import Solver

_QUICK_SIMULATIONS = 1500
_HOPELESS = 0.1  # below this win chance all moves will have to be refuted, in whatever order
# A position with so many moves left gets so many simulations, and more for each further move.
_MOVES_LEFT, _SIMULATIONS, _GROWTH = 20, 3000, 1.35
_SMALL_BOARD = 24  # hexes, up to which any starting stack will do


class MoveOrders:
    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._known: dict[str, list[str]] = {}

    def of(self, game: BattleSheep) -> list[str]:
        if game.tiles_left or (not game.is_sliding and len(game.cells) <= _SMALL_BOARD):
            return list(game.moves)
        key = str(Position(game, None))
        if key not in self._known:
            ranking = self._rank(game, _QUICK_SIMULATIONS)
            if ranking[0].win_chance > _HOPELESS:
                ranking = self._rank(game, int(_SIMULATIONS * _GROWTH ** (game.moves_left - _MOVES_LEFT)))
            self._known[key] = list(dict.fromkeys([*(game.move_name(each.choice) for each in ranking), *game.moves]))
        return list(self._known[key])

    def _rank(self, game: BattleSheep, simulations: int) -> list[Ranked]:
        run, limits = self._solver.run, self._solver.run.limits
        time = limits.time and max(1e-3, (limits.time * self._solver.share - run.seconds) / 10)
        nodes = 1 + min(simulations, (limits.nodes or MAX_COUNT) // 100, proof.JOB_NODES)
        search = run.aside(Limits(time, nodes, memory=max(1, limits.memory // 8), threads=run.threads))
        return mcts.search(game, FOR_SHEEP, search, 1).ranking
