"""Running the MCTS kernel."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from sheepsearch_kernels.lowlevel import jit
from sheepsearch_kernels.lowlevel.jit import Record
from sheepsearch_kernels.search import mcts
from sheepsearch_kernels.search.tree import loses, rank_edges, wins

from ..game import Game
from .analysis import Analysis, Ranked, Tuning
from .candidates import as_estimate
from .run import Run
from .tables import scope_of
from .tree import NODE_BYTES, Tree

_BYTES_A_SIMULATION = 2 * NODE_BYTES
_SIMULATIONS_A_SECOND = 250_000
_SIMULATIONS_A_PLY = 1000  # when the only limit is a depth, which would never end the search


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
        self.header["exploration"] = tuning.exploration * tuning.win_span
        self.header["caution"] = tuning.caution * tuning.win_span
        self.header["top"] = top
        self.header["is_shared"] = run.threads > 1
        self.header["depth_limit"] = run.limits.depth or mcts.MAX_PATH
        self.spaces = [jit.new(mcts.SPACE) for _ in range(run.threads)]

    def grow(self, describe: Callable[[], dict[str, Any]] = dict) -> int:
        """Returns the number of simulations."""
        limits, all_counters = self.run.limits, self.run.all_counters()
        if limits.depth and not (limits.time or limits.nodes):
            all_counters["node_limit"] = limits.depth * _SIMULATIONS_A_PLY // len(all_counters) + 1
        shared = self.game.rules, self.game.state, self.header, self.nodes, self.edges
        jit.prepare(mcts.grow, *shared, self.spaces[0], all_counters[0])
        self.run.together(
            [partial(mcts.grow, *shared, *own) for own in zip(self.spaces, all_counters, strict=True)], describe
        )
        return int(all_counters["nodes"].sum())

    def ranking(self) -> list[Ranked]:
        """The root's tried choices, best first. The `top` ones were measured well, so among them the value decides."""
        root = jit.copy(self.nodes[self.header["root"]])
        edges = self.edges[root["first"] : root["first"] + root["count"]].copy()  # threads may still be at work
        root["first"] = 0
        order = np.zeros(len(edges), np.int64)
        rank_edges(root, edges, self.game.turn.mover, order)
        ranked = [self._ranked(edge) for edge in edges[order] if edge["visits"]]
        top = self.header["top"]
        return sorted(ranked[:top], key=lambda each: -each.win_chance) + ranked[top:]

    def _ranked(self, edge: Record) -> Ranked:
        proof, mover = int(edge["proof"]), self.game.turn.mover
        if wins(proof, mover) or loses(proof, mover):
            return Ranked(int(edge["move"]), float(wins(proof, mover)), proven=True)
        return Ranked(int(edge["move"]), self.tuning.win_chance(as_estimate(float(edge["total"] / edge["visits"]))))

    def line_from(self, choice: int) -> list[int]:
        """The longest of the threads' lines that starts with this choice."""
        lines = (space["line"][: space["line_length"]].tolist() for space in self.spaces)
        return max((line for line in lines if line[:1] == [choice]), key=len, default=[choice])


def search(game: Game, tuning: Tuning, run: Run, top: int) -> Analysis:
    searching = _Search(game, tuning, run, top)

    def describe() -> dict[str, Any]:
        if not (ranking := searching.ranking()):
            return {}
        return {"move": game.spell(ranking[0].choice)[0], "win_chance": ranking[0].win_chance}

    searching.grow(describe)
    ranking = searching.ranking()
    line = searching.line_from(ranking[0].choice)
    return Analysis("mcts", ranking, line, bool(searching.header["proof"]), len(line))


def win_chances(game: Game, tuning: Tuning, run: Run) -> list[float]:
    """Each player's mean share of the win, whoever is to move. Only a proof gives 0 or 1."""
    searching = _Search(game, tuning, run, 1)
    simulations = searching.grow()
    totals = np.sum([space["totals"] for space in searching.spaces], axis=0)
    proof = int(searching.header["proof"])

    def chance(player: int) -> float:
        if wins(proof, player) or loses(proof, player):
            return float(wins(proof, player))
        return tuning.win_chance(as_estimate(float(totals[player] / simulations)))

    return [chance(player) for player in range(game.players)]
