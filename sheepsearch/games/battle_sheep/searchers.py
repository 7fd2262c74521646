"""Battle Sheep's searchers and their settings. Its MCTS plays for the lead as well as for the win."""

import math
from dataclasses import replace

import numpy as np

from sheepsearch.engine.chances import as_estimate
from sheepsearch.engine.mcts import Mcts
from sheepsearch.engine.root_move import RootMove
from sheepsearch.engine.searcher import Tuning
from sheepsearch_kernels.battle_sheep.strategy import NARROW_LOSS, WIN_SPAN
from sheepsearch_kernels.search.tree import Edge

from .game import BattleSheep
from .prospects import prospects_of, sharpened

FOR_TILES = Tuning(score_share=NARROW_LOSS, exploration=1.0, caution=0.1, caches_evaluations=True)
FOR_SHEEP = replace(FOR_TILES, root_breadth=2.0, rival_breadth=0.5, win_span=WIN_SPAN)

_DOUBT = 0.3 * WIN_SPAN  # a move is valued at its mean, less this / sqrt(visits)
_CONTENDING = 1 / 5  # of the most visits, which a move needs to be picked for its value
_HOPELESS = 0.01  # a win chance
# A move is about as good as the best if its mean is within this much, after so many visits.
_EQUAL_GAP = 0.015 * WIN_SPAN
_EQUAL_VISITS = 10


class ScoredMcts(Mcts[BattleSheep]):
    """Once the tiles are laid. A mean then holds the lead too, so win chances are read from the tree."""

    def rank(self, top: int) -> list[RootMove]:
        first, *others = super().rank(top)
        edges = self.tried_edges()
        means = edges["total"] / edges["visits"]
        is_equal = (means >= means[0] - _EQUAL_GAP) & (edges["visits"] >= _EQUAL_VISITS)
        return [replace(first, equals=int(is_equal[1:].sum())), *others]

    def count_measured(self, visits: np.ndarray) -> int:
        return max(self.top, int(np.cumprod(visits >= _CONTENDING * visits[:1]).sum()))

    def value_of(self, edge: Edge) -> float:
        return super().value_of(edge) - _DOUBT / math.sqrt(edge["visits"])

    def win_chance_of(self, edge: Edge, place: int) -> float:
        """Reading it takes time, so a move that is not shown gets the least one."""
        if place >= self.top:
            return as_estimate(0.0)
        chances = prospects_of(self.game.after(int(edge["move"])), self.tree.nodes, self.tree.edges)["chances"]
        return as_estimate(float(sharpened(chances[: self.game.players])[self.game.turn.mover]))

    def main_line(self, choice: int) -> list[int]:
        """The threads note the line of the most visited move, which the doubt may pass over."""
        return self.line_from(choice)

    def root_edges(self) -> np.ndarray:
        """Where no move has any hope, a proven loss must not give way to a heavier one that is not proven."""
        edges = super().root_edges()
        if not edges["proof"].any():
            return edges
        results = np.array([self.result_of(edge) for edge in edges])
        lost = np.flatnonzero(results < 0)
        unproven = edges[(results == 0) & (edges["visits"] > 0)]
        if (results > 0).any() or not (len(lost) and len(unproven)):
            return edges
        rival = unproven[unproven["visits"].argmax()]
        if self.win_chance_of(rival, 0) < _HOPELESS:
            for place in lost:
                if self.value_of(edges[place]) > self.value_of(rival):
                    edges["proof"][place] = 0
        return edges
