"""Samples for the proving policy: at nodes of real proofs, which move has the smallest proof."""

import numpy as np

from sheepsearch_kernels import jit
from sheepsearch_kernels.battle_sheep.learning import samples
from sheepsearch_kernels.battle_sheep.moves import HEX_SCORE
from sheepsearch_kernels.battle_sheep.policy import MAX_SLIDE_MOVES
from sheepsearch_kernels.battle_sheep.regions import SIDE
from sheepsearch_kernels.battle_sheep.solver.job import ALL_PRUNINGS, JOB
from sheepsearch_kernels.jit import Array
from sheepsearch_kernels.search.meter import METER

from ....position import Position, game_of, parse
from ..game import BattleSheep
from .model import Sample

_NODE_LIMIT = 4000  # for one move
_MOVES_LEFT = range(13, 20)
_FOLLOWED = 5  # about how many of a loser's moves are followed, the costly ones first
_SHARPNESS = 3  # a move's target goes as its nodes to the power of minus this
_OVERHEAD = 1  # nodes that any move costs


Problem = tuple[str, int]  # a position line, and the lead that its mover went on to gain


def problems_of(history: list[BattleSheep]) -> list[Problem]:
    """The endgames of one game. A target near what happened makes for a hard proof."""
    problems = []
    for game in history[2:-1] if history[0].players == 2 else []:
        if game.phase == "slides" and game.moves_left in _MOVES_LEFT:
            gains = [history[-1].hexes_of(player) - game.hexes_of(player) for player in range(2)]
            problems.append((str(Position(game, None)), gains[game.turn.mover] - gains[1 - game.turn.mover]))
    return problems


def sample_proof(problem: Problem, network: Array, generator: np.random.Generator) -> list[Sample]:
    """Walk down some branches of a proof."""
    game, level = game_of(parse(problem[0])), problem[1]
    game.rules["network"] = network.ctypes.data
    job, meter, costs, side = jit.new(JOB), jit.new(METER), jit.new(samples.COSTS), jit.new(SIDE)
    job["prunings"] = ALL_PRUNINGS
    entries, children = np.zeros(_NODE_LIMIT, np.uint64), np.zeros(MAX_SLIDE_MOVES, SIDE)
    samples.describe_play(game.rules, game.state, side, costs["stream"])
    offset = generator.choice([1, 1, HEX_SCORE // 2, -HEX_SCORE // 2])  # with flocks, or for hexes alone
    found: list[Sample] = []
    waiting = [(side, HEX_SCORE * level + int(offset), _NODE_LIMIT)]
    while waiting:
        side, target, meter["node_limit"] = waiting.pop()
        samples.weigh_moves(game.rules, side, job, meter, entries, target, costs, children)
        nodes, works = costs["nodes"][: costs["count"]], costs["works"][: costs["count"]]
        if works.any():
            merit = works * (nodes + _OVERHEAD) ** -float(_SHARPNESS)
            if len(merit) > 1:
                found.append((costs["stream"][: costs["words"]].copy(), merit / merit.sum()))
            followed = [works.argmax() if generator.random() < 0.1 else merit.argmax()]
        else:
            followed = np.flatnonzero(generator.random(len(nodes)) * nodes.sum() < _FOLLOWED * nodes).tolist()
        waiting += [
            (jit.copy(children[index]), int(costs["targets"][index]), 4 * int(nodes[index]) + 20)
            for index in followed
            if 1 < nodes[index] < _NODE_LIMIT
        ]
    return found
