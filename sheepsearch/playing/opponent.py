"""The engine at a level."""

import dataclasses
import random
import threading
from collections.abc import Sequence

from ..engine.questions import OnProgress, think
from ..engine.run import Limits, Run
from ..engine.strategy import strategy_of
from ..position import Position, game_of
from .levels import SETTINGS


def choose(
    level: str,
    limits: Limits,
    view: Position,
    generator: random.Random,
    progress: OnProgress | None = None,
    stop: threading.Event | None = None,
) -> Sequence[str]:
    """One or more of the mover's moves. Only the full level takes the limits: the others play alike on any machine."""
    game, (nodes, slips) = game_of(view), SETTINGS[level]
    if len(game.moves) == 1 or generator.random() < slips:
        return [generator.choice(sorted(game.moves))]
    if nodes:
        limits = Limits(nodes=nodes // strategy_of(game).node_cost, threads=1, memory=limits.memory)
    run = Run(dataclasses.replace(limits, seed=generator.getrandbits(64)), progress, stop)
    return think(game, run, "auto", 1).candidates[0].line
