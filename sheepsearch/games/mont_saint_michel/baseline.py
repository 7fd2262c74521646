"""The simple opponent that matches know as `walker`."""

import random
from collections.abc import Sequence

import numpy as np

from sheepsearch.game import Game
from sheepsearch_kernels.mont_saint_michel.evaluation.baseline import measure_ways


def walker(view: Game, generator: random.Random) -> Sequence[str]:
    """Head for the nearest unseen sheep until the entrance is known, and then for the Mont.

    It lays a tile if that shortens its way, and else rolls. It takes the walk or wave that leaves the shortest way.
    """
    costs = np.empty(len(view.moves), np.int64)
    measure_ways(view.rules, view.state, np.array(view.turn.codes, np.uint32), costs)
    least = costs.min()
    shortest = sorted(move for move, cost in zip(view.moves, costs.tolist(), strict=True) if cost == least)
    return ["roll" if "roll" in shortest else generator.choice(shortest)]
