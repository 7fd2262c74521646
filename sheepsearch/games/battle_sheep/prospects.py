"""Asking the kernels how a game is expected to end."""

import numpy as np

from sheepsearch.game import Game
from sheepsearch_kernels.battle_sheep.network.forward import PLAYER_COUNTS
from sheepsearch_kernels.battle_sheep.prospects import Prospects, foresee, foresee_set_up
from sheepsearch_kernels.lowlevel import records
from sheepsearch_kernels.search.tree import Edge, Node

from . import weights

_LINES = 32  # of a tree, at most
_BOARDS = 8  # that are finished at random, while tiles remain
_NO_NODES = np.zeros(16, Node)
_NO_EDGES = np.zeros(1, Edge)


def prospects_of(game: Game, nodes: np.ndarray = _NO_NODES, edges: np.ndarray = _NO_EDGES) -> Prospects:
    """By a tree where it has the position, and else by the network alone."""
    prospects = records.new(Prospects)
    if game.is_setting_up():
        foresee_set_up(game.state, np.ones(1, np.uint64), _BOARDS, prospects)
    else:
        foresee(game.rules, game.state, nodes, edges, _LINES, prospects)
    return prospects


def sharpened(chances: np.ndarray) -> np.ndarray:
    """The players' chances, calibrated."""
    powers = chances.astype(float) ** weights.STORE.in_use()["sharpness"][0, PLAYER_COUNTS.index(len(chances))]
    return powers / powers.sum()
