"""Timing the engine on fixed work."""

from functools import partial

import numpy as np

from sheepsearch_kernels.contract import MAX_MOVES
from sheepsearch_kernels.lowlevel import jit
from sheepsearch_kernels.search.perft import playouts

from .. import registry
from ..engine.questions import best, perft
from ..engine.run import Limits, Run, usable_threads
from ..position import Position, game_of, parse
from ..results import Speeds


def play_randomly(position: Position, count: int, threads: int = 1) -> tuple[int, float]:
    """Play `count` random games on each thread. Returns the moves made and the seconds taken."""
    game, run = game_of(position), Run(Limits(threads=threads))
    arguments = [
        (game.rules, game.state, np.empty(MAX_MOVES, np.uint32), count, counters) for counters in run.all_counters()
    ]

    def play(thread: int) -> None:
        arguments[thread][-1]["nodes"] = playouts(*arguments[thread])

    jit.prepare(playouts, *arguments[0])
    run.together([partial(play, thread) for thread in range(run.threads)])
    return run.nodes, run.seconds


def bench(game: str, *, threads: int = 1) -> Speeds:
    work = registry.spec(game).strategy.workload
    position = parse(work.position)
    walk = perft(position, work.perft_depth, bulk=False, threads=threads)
    _, playout_seconds = play_randomly(position, work.playouts, threads)
    alphabeta = best(position, searcher="alphabeta", depth=work.search_depth, threads=threads)
    mcts = best(position, searcher="mcts", nodes=work.simulations, threads=threads)
    return Speeds(
        game=game,
        moves_per_second=walk.nodes / walk.seconds,
        playouts_per_second=work.playouts * usable_threads(threads) / playout_seconds,
        alphabeta_nodes_per_second=alphabeta.nodes / alphabeta.seconds,
        mcts_simulations_per_second=mcts.nodes / mcts.seconds,
        nodes=alphabeta.nodes + mcts.nodes,
    )
