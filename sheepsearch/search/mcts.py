"""Running the MCTS kernel."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from sheepsearch_kernels import jit
from sheepsearch_kernels.game import MAX_MOVES
from sheepsearch_kernels.jit import Array
from sheepsearch_kernels.search import mcts

from ..game import Analysis, Game
from ..run import Run

_EDGES_A_NODE = 16
_NODE_BYTES = mcts.NODE.itemsize + _EDGES_A_NODE * mcts.EDGE.itemsize
_NODES_A_SECOND = 250_000
_SIMULATIONS_A_PLY = 1000  # when the only limit is a depth, which would never end the search
_SURE = 0.99995  # only a proof is certain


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

    def ranking(self) -> list[tuple[int, float]]:
        root = self.nodes[self.header["root"]]
        edges = self.edges[root["first"] : root["first"] + root["count"]].copy()
        ranked = _rank(edges, self.game.turn.mover, self.header["top"])
        return [(choice, self.game.win_chance(share)) for choice, share in ranked]


def search(game: Game, run: Run, top: int) -> Analysis:
    tree = _Tree(game, run, top)
    tree.grow(
        lambda: next(({"move": game.spell(move)[0], "win_chance": chance} for move, chance in tree.ranking()), {})
    )
    ranking, line = tree.ranking(), tree.header["line"][: tree.header["line_length"]].tolist()
    if line[:1] != [ranking[0][0]]:
        line = [ranking[0][0]]
    return Analysis("mcts", ranking, line, bool(tree.header["proof"]), len(line))


def appraise(game: Game, run: Run) -> list[float]:
    """Each player's mean share of the win, whoever is to move. Only a proof gives 0 or 1."""
    tree = _Tree(game, run, 1)
    simulations = tree.grow()
    means = np.clip(sum(space["totals"] for space in tree.spaces) / simulations, 1 - _SURE, _SURE)
    proofs = [int(tree.header["proof"]) >> player for player in range(game.players)]
    return [
        1.0 if proof & 1 else 0.0 if proof >> mcts.LOSES_SHIFT & 1 else game.win_chance(float(mean))
        for proof, mean in zip(proofs, means, strict=False)
    ]


def _rank(edges: Array, mover: int, top: int) -> list[tuple[int, float]]:
    """By visits, with proven wins first and proven losses last. The `top` that were measured well go by value."""
    edges = edges[edges["visits"] > 0]
    wins, loses = (edges["proof"] >> mover & 1) == 1, (edges["proof"] >> mcts.LOSES_SHIFT + mover & 1) == 1
    chances = np.where(wins | loses, wins, np.clip(edges["total"] / edges["visits"], 1 - _SURE, _SURE))
    order = np.lexsort((-edges["visits"], loses, ~wins))
    ranked = list(zip(edges["move"][order].tolist(), chances[order].tolist(), strict=True))
    return sorted(ranked[:top], key=lambda pair: -pair[1]) + ranked[top:]
