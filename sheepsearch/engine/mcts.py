"""Running the MCTS kernel."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from sheepsearch_kernels.lowlevel import jit
from sheepsearch_kernels.lowlevel.jit import Array, Record
from sheepsearch_kernels.search import mcts
from sheepsearch_kernels.search.tree import loses, rank_edges, wins

from ..game import Game
from .analysis import Analysis, Ranked, Tuning
from .candidates import at_most
from .chances import as_estimate
from .run import Run
from .tables import scope_of
from .tree import NODE_BYTES, Tree

_BYTES_A_SIMULATION = 2 * NODE_BYTES
_SIMULATIONS_A_SECOND = 250_000
_SIMULATIONS_A_PLY = 1000  # when the only limit is a depth, which would never end the search
# A choice is about as good as the best if its mean is within this much of a win, after so many visits.
_EQUAL_GAP = 0.015
_EQUAL_VISITS = 10
_CONTENDING = 1 / 5  # of the most visits, which a choice needs to be picked for its value
_HOPELESS = 0.01  # a win chance


def _tree_for(game: Game, tuning: Tuning, run: Run) -> Tree:
    """The kept one, if it suits."""
    scope = scope_of(game), run.limits.depth
    size = run.table_bytes(_BYTES_A_SIMULATION, _SIMULATIONS_A_SECOND)
    tree = run.tables.take(Tree, scope)
    if tree is None or not run.suits(tree.size, size):
        tree = Tree(size, run.threads if tuning.caches_evaluations else 0)
    run.make_room(tree.size)
    tree.start_from(game)
    run.tables.keep(tree, scope)
    return tree


class _Search:
    def __init__(self, game: Game, tuning: Tuning, run: Run, top: int) -> None:
        self.game, self.tuning, self.run = game, tuning, run
        tree = _tree_for(game, tuning, run)
        self.tree = tree  # it owns the cache, of which the header has only the address
        self.header, self.nodes, self.edges = tree.header, tree.nodes, tree.edges
        tuning.write_into(self.header)
        self.header["top"] = top
        self.header["is_shared"] = run.threads > 1
        self.header["depth_limit"] = run.limits.depth or mcts.MAX_PATH
        self.spaces = [jit.new(mcts.SPACE) for _ in range(run.threads)]
        self.simulations = 0

    def grow(self, describe: Callable[[], dict[str, Any]] = dict) -> None:
        limits, all_counters = self.run.limits, self.run.all_counters()
        if limits.depth and not (limits.time or limits.nodes):
            all_counters["node_limit"] = limits.depth * _SIMULATIONS_A_PLY // len(all_counters) + 1
        shared = self.game.rules, self.game.state, self.header, self.nodes, self.edges
        jit.prepare(mcts.grow, *shared, self.spaces[0], all_counters[0])
        self.run.together(
            [partial(mcts.grow, *shared, *own) for own in zip(self.spaces, all_counters, strict=True)], describe
        )
        self.simulations = int(all_counters["nodes"].sum())

    def tried_edges(self) -> Array:
        """The root's, best first. Among those that were measured well, the value decides."""
        root = jit.copy(self.nodes[self.header["root"]])
        edges = self.edges[root["first"] : root["first"] + root["count"]].copy()  # threads may still be at work
        root["first"] = 0
        if self.tuning.chance_in_tree:
            self._waive_losses(edges)
        order = np.zeros(len(edges), np.int64)
        rank_edges(root, edges, self.game.turn.mover, order)
        order = order[edges["visits"][order] > 0]
        measured = self.header["top"]
        if self.tuning.doubt and len(order):
            visits = edges["visits"][order]
            measured = max(measured, np.cumprod(visits >= _CONTENDING * visits[0]).sum())
        order[:measured] = sorted(order[:measured], key=lambda index: self._standing(edges[index]), reverse=True)
        return edges[order]

    def _waive_losses(self, edges: Array) -> None:
        """With a score, where no choice has any hope, a proven loss must not give way to a heavier unproven one."""
        assert self.tuning.chance_in_tree
        if not edges["proof"].any():
            return
        results = np.array([self._result(edge) for edge in edges])
        lost, unproven = np.flatnonzero(results < 0), edges[(results == 0) & (edges["visits"] > 0)]
        if (results > 0).any() or not (len(lost) and len(unproven)):
            return
        rival = unproven[unproven["visits"].argmax()]
        if self.tuning.chance_in_tree(self.game, self.tree, int(rival["move"])) < _HOPELESS:
            for place in lost:
                if self._sure_mean(edges[place]) > self._sure_mean(rival):
                    edges["proof"][place] = 0

    def _sure_mean(self, edge: Record) -> float:
        doubt = self.tuning.doubt * self.tuning.win_span / math.sqrt(edge["visits"])
        return float(edge["total"] / edge["visits"]) - doubt

    def _standing(self, edge: Record) -> tuple[int, float]:
        """Proven wins come first, and proven losses last. The others go by a lower bound on their mean."""
        return self._result(edge), self._sure_mean(edge)

    def _result(self, edge: Record) -> int:
        proof, mover = int(edge["proof"]), self.game.turn.mover
        return wins(proof, mover) - loses(proof, mover)

    def ranking(self, edges: Array) -> list[Ranked]:
        """With a score, a choice may rank high for its lead alone. Those after it show no higher a chance."""
        if not self.tuning.chance_in_tree:
            return [self.ranked(edge) for edge in edges]
        ranking: list[Ranked] = []
        for place, edge in enumerate(edges):
            ceiling = ranking[-1].win_chance if ranking else 1.0
            ranking.append(at_most(self.ranked(edge, is_shown=place < self.header["top"]), ceiling))
        return ranking

    def ranked(self, edge: Record, is_shown: bool = True) -> Ranked:
        """Reading a chance from the tree takes time, so a choice that is not shown gets the least one."""
        choice, visits = int(edge["move"]), int(edge["visits"])
        losers = frozenset(player for player in range(self.game.players) if loses(int(edge["proof"]), player))
        if result := self._result(edge):
            return Ranked(choice, float(result > 0), proven=True, nodes=visits, losers=losers)
        if read := self.tuning.chance_in_tree:
            chance = as_estimate(read(self.game, self.tree, choice) if is_shown else 0.0)
        else:
            chance = self.tuning.win_chance(as_estimate(float(edge["total"]) / visits))
        return Ranked(choice, chance, nodes=visits, losers=losers)

    def count_equals(self, edges: Array) -> int:
        means = edges["total"] / edges["visits"]
        is_close = means >= means[0] - _EQUAL_GAP * self.tuning.win_span
        return int((is_close & (edges["visits"] >= _EQUAL_VISITS))[1:].sum())

    def shares(self) -> list[float]:
        """Each player's mean over this search."""
        totals = np.sum([space["totals"] for space in self.spaces], axis=0)
        return (totals / self.simulations).tolist()

    def noted_line(self, choice: int) -> list[int]:
        """The longest of the threads' lines that starts with this choice."""
        lines = (space["line"][: space["line_length"]].tolist() for space in self.spaces)
        return max((line for line in lines if line[:1] == [choice]), key=len, default=[choice])

    def line_from(self, choice: int) -> list[int]:
        space = self.spaces[0]
        mcts.trace_after(self.game.rules, self.game.state, choice, space, self.nodes, self.edges)
        return [choice, *space["line"][: space["line_length"]].tolist()]


def search(game: Game, tuning: Tuning, run: Run, top: int) -> Analysis:
    searching = _Search(game, tuning, run, top)

    def describe() -> dict[str, Any]:
        if not len(edges := searching.tried_edges()):
            return {}
        best = searching.ranked(edges[0])
        return {"move": game.spell(best.choice)[0], "win_chance": best.win_chance}

    searching.grow(describe)
    edges = searching.tried_edges()
    ranking = searching.ranking(edges)
    # The threads note the line of the most visited choice, which a doubt may pass over.
    line = (searching.line_from if tuning.doubt else searching.noted_line)(ranking[0].choice)
    return Analysis(
        "mcts",
        ranking,
        line,
        proven=bool(searching.header["proof"]),
        depth=len(line),
        line_from=searching.line_from,
        equals=searching.count_equals(edges),
        shares=searching.shares(),
        tree=searching.tree,
    )


def win_chances(game: Game, tuning: Tuning, run: Run) -> list[float]:
    """Each player's mean share of the win, whoever is to move, in a game with no score. Only a proof gives 0 or 1."""
    searching = _Search(game, tuning, run, 1)
    searching.grow()
    shares = searching.shares()
    proof = int(searching.header["proof"])

    def chance(player: int) -> float:
        if wins(proof, player) or loses(proof, player):
            return float(wins(proof, player))
        return tuning.win_chance(as_estimate(shares[player]))

    return [chance(player) for player in range(game.players)]
