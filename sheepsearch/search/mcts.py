"""Running the MCTS kernel."""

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
_NODES_A_SECOND = 1e6
_SIMULATIONS_A_PLY = 1000  # when the only limit is a depth, which would never end the search
_SURE = 0.99995  # only a proof is certain


def search(game: Game, run: Run, top: int) -> Analysis:
    limits, mover, tuning = run.limits, game.turn.mover, game.tuned(run)
    size = min(run.table_bytes(4 * _NODE_BYTES, _NODES_A_SECOND / 4) // _NODE_BYTES, 2**31 // _EDGES_A_NODE)
    nodes = np.zeros(size, mcts.NODE)
    edges = np.zeros(max(size * _EDGES_A_NODE, MAX_MOVES + 1), mcts.EDGE)  # the root always fits
    tree = jit.new(mcts.TREE)
    tree["exploration"], tree["caution"], tree["top"] = tuning.exploration, tuning.caution, top
    tree["depth_limit"] = limits.depth or mcts.MAX_PATH
    meters = run.meters()
    if limits.depth and not (limits.time or limits.nodes):
        meters["node_limit"] = limits.depth * _SIMULATIONS_A_PLY // len(meters) + 1
    arguments = [(game.rules, game.state, tree, nodes, edges, jit.new(mcts.SPACE), meter) for meter in meters]

    def ranking() -> list[tuple[int, float]]:
        root = nodes[tree["root"]]
        return _rank(edges[root["first"] : root["first"] + root["count"]].copy(), mover, top)

    def describe() -> dict[str, Any]:
        return next(({"move": game.spell(choice)[0], "win_chance": chance} for choice, chance in ranking()), {})

    run.prepare(mcts.grow, *arguments[0])
    run.together([partial(mcts.grow, *each) for each in arguments], describe)
    ranked, line = ranking(), tree["line"][: tree["line_length"]].tolist()
    if line[:1] != [ranked[0][0]]:
        line = [ranked[0][0]]
    return Analysis("mcts", ranked, line, bool(tree["proof"]), len(line))


def _rank(edges: Array, mover: int, top: int) -> list[tuple[int, float]]:
    """By visits, with proven wins first and proven losses last. The `top` that were measured well go by value."""
    edges = edges[edges["visits"] > 0]
    wins, loses = (edges["proof"] >> mover & 1) == 1, (edges["proof"] >> mcts.LOSES_SHIFT + mover & 1) == 1
    chances = np.where(wins | loses, wins, np.clip(edges["total"] / edges["visits"], 1 - _SURE, _SURE))
    order = np.lexsort((-edges["visits"], loses, ~wins))
    ranked = list(zip(edges["move"][order].tolist(), chances[order].tolist(), strict=True))
    return sorted(ranked[:top], key=lambda pair: -pair[1]) + ranked[top:]
