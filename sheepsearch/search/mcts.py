"""Running the MCTS kernel."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from sheepsearch_kernels.contract import MAX_MOVES
from sheepsearch_kernels.lowlevel import jit
from sheepsearch_kernels.lowlevel.jit import Array
from sheepsearch_kernels.search import mcts

from ..game import Analysis, Game, Ranked
from ..run import Run
from .candidates import LEAST_DOUBT

_EDGES_A_NODE = 16
_NODE_BYTES = mcts.NODE.itemsize + _EDGES_A_NODE * mcts.EDGE.itemsize
_NODES_A_SECOND = 250_000
_SIMULATIONS_A_PLY = 1000  # when the only limit is a depth, which would never end the search


class _Tree:
    """The memory of one search."""

    def __init__(self, game: Game, run: Run, top: int) -> None:
        size = min(run.table_bytes(4 * _NODE_BYTES, _NODES_A_SECOND) // _NODE_BYTES, 2**31 // _EDGES_A_NODE)
        self.game, self.run = game, run
        self.nodes = np.zeros(size, mcts.NODE)
        self.edges = np.zeros(max(size * _EDGES_A_NODE, MAX_MOVES + 1), mcts.EDGE)  # the root always fits
        self.spaces = [jit.new(mcts.SPACE) for _ in range(run.threads)]
        self.header = jit.new(mcts.TREE)
        tuning = game.tuned(run)
        self.header["exploration"], self.header["caution"] = tuning.exploration, tuning.caution
        self.header["root"] = size - 1  # never used, so it stays empty until the search names the root
        self.header["top"], self.header["depth_limit"] = top, run.limits.depth or mcts.MAX_PATH

    def grow(self, describe: Callable[[], dict[str, Any]] = dict) -> int:
        """Returns the number of simulations."""
        limits, meters = self.run.limits, self.run.meters()
        if limits.depth and not (limits.time or limits.nodes):
            meters["node_limit"] = limits.depth * _SIMULATIONS_A_PLY // len(meters) + 1
        shared = self.game.rules, self.game.state, self.header, self.nodes, self.edges
        jit.prepare(mcts.grow, *shared, self.spaces[0], meters[0])
        self.run.together(
            [partial(mcts.grow, *shared, *own) for own in zip(self.spaces, meters, strict=True)], describe
        )
        return int(meters["nodes"].sum())

    def ranking(self) -> list[Ranked]:
        root = self.nodes[self.header["root"]]
        edges = self.edges[root["first"] : root["first"] + root["count"]].copy()
        ranked = _rank(edges, self.game.turn.mover, self.header["top"])
        return [each._replace(win_chance=self.game.win_chance(each.win_chance)) for each in ranked]

    def line_from(self, choice: int) -> list[int]:
        """The longest of the threads' lines that starts with this choice."""
        lines = (space["line"][: space["line_length"]].tolist() for space in self.spaces)
        return max((line for line in lines if line[:1] == [choice]), key=len, default=[choice])


def search(game: Game, run: Run, top: int) -> Analysis:
    tree = _Tree(game, run, top)

    def describe() -> dict[str, Any]:
        if not (ranking := tree.ranking()):
            return {}
        return {"move": game.spell(ranking[0].choice)[0], "win_chance": ranking[0].win_chance}

    tree.grow(describe)
    ranking = tree.ranking()
    line = tree.line_from(ranking[0].choice)
    return Analysis("mcts", ranking, line, bool(tree.header["proof"]), len(line))


def appraise(game: Game, run: Run) -> list[float]:
    """Each player's mean share of the win, whoever is to move. Only a proof gives 0 or 1."""
    tree = _Tree(game, run, 1)
    simulations = tree.grow()
    means = np.clip(sum(space["totals"] for space in tree.spaces) / simulations, LEAST_DOUBT, 1 - LEAST_DOUBT)
    proofs = [int(tree.header["proof"]) >> player for player in range(game.players)]
    return [
        1.0 if proof & 1 else 0.0 if proof >> mcts.LOSES_SHIFT & 1 else game.win_chance(float(mean))
        for proof, mean in zip(proofs, means, strict=False)
    ]


def _rank(edges: Array, mover: int, top: int) -> list[Ranked]:
    """By visits, with proven wins first and proven losses last. The `top` that were measured well go by value."""
    edges = edges[edges["visits"] > 0]
    wins, loses = (edges["proof"] >> mover & 1) == 1, (edges["proof"] >> mcts.LOSES_SHIFT + mover & 1) == 1
    chances = np.where(wins | loses, wins, np.clip(edges["total"] / edges["visits"], LEAST_DOUBT, 1 - LEAST_DOUBT))
    order = np.lexsort((-edges["visits"], loses, ~wins))
    ranked = list(map(Ranked, edges["move"][order].tolist(), chances[order].tolist(), (wins | loses)[order].tolist()))
    return sorted(ranked[:top], key=lambda each: -each.win_chance) + ranked[top:]
