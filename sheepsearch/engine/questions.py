"""The questions that the engine answers.

The limits are `time` in seconds, `nodes`, `depth` and `memory` in MiB, and the first one reached ends the search.
`progress` is called a few times a second on the calling thread. Setting `stop` ends a search with its answer so far.
"""

import dataclasses
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypedDict, Unpack

from sheepsearch_kernels.contract import MAX_MOVES

from ..errors import IllegalError, MalformedError, quote, suggestion
from ..game import Game
from ..position import Position, game_of
from ..results import Best, Perft, Progress, Solution
from ..text.cells import PLAYERS
from . import alphabeta, mcts
from .analysis import Analysis, Tuning
from .candidates import is_complete, merged, top_candidates
from .counting import count
from .run import Limits, Run, check_range
from .spelling import spell_line
from .strategy import SolveOptions, strategy_of

DEFAULT_TIME = 1.0  # for `best` with no limit
MAX_PERFT_DEPTH = 200
SEARCHERS: dict[str, Callable[[Game, Tuning, Run, int], Analysis]] = {
    "alphabeta": alphabeta.search,
    "mcts": mcts.search,
}

OnProgress = Callable[[Progress], None]


class LimitOptions(TypedDict, total=False):
    time: float | None
    nodes: int | None
    depth: int | None
    memory: int
    threads: int | None
    seed: int


def best(
    position: Position,
    *,
    searcher: str = "auto",
    top: int = 1,
    progress: OnProgress | None = None,
    stop: threading.Event | None = None,
    **limits: Unpack[LimitOptions],
) -> Best:
    """The best move that a search finds from what the player to move knows, and the `top` candidates."""
    if searcher != "auto" and searcher not in SEARCHERS:
        raise MalformedError(f"{quote(searcher)} is not a searcher; {suggestion(searcher, ['auto', *SEARCHERS])}")
    check_range("top", top, 1, MAX_MOVES)
    game = playable(position)
    return think(game, Run(with_default_time(limits, DEFAULT_TIME), progress, stop), searcher, top)


def think(game: Game, run: Run, searcher: str, top: int, **settings: Any) -> Best:
    """`settings` replace fields of the game's Tuning, for trying them in matches."""
    game.require_known_moves()
    mover = game.turn.mover
    game = game.view(mover)
    tuning = dataclasses.replace(strategy_of(game).tuning(game), **settings)
    analysis = _analyse(game, tuning, run, searcher, top)
    is_lost = analysis.proven and analysis.ranking[0].win_chance == 0
    candidates = top_candidates(game, tuning, analysis.ranking, top, is_lost)
    line = spell_line(game, analysis.line)
    return Best(
        move=candidates[0].move,
        player=PLAYERS[mover],
        win_chance=candidates[0].win_chance,
        proven=analysis.proven,
        line=line if line[0] == candidates[0].move else candidates[0].line,
        candidates=candidates,
        searcher=analysis.searcher,
        depth=analysis.depth,
        nodes=run.nodes,
        seconds=run.seconds,
    )


def _analyse(game: Game, tuning: Tuning, run: Run, searcher: str, top: int) -> Analysis:
    if searcher != "auto":
        return SEARCHERS[searcher](game, tuning, run, top)
    search = SEARCHERS["alphabeta" if run.limits.depth else tuning.searcher]
    exact = strategy_of(game).settle(game, tuning, run, top)
    if exact is None:
        return search(game, tuning, run, top)
    if is_complete(game, exact.ranking, top):
        return exact
    return dataclasses.replace(exact, ranking=merged(exact.ranking, search(game, tuning, run, top).ranking))


def solve(
    position: Position,
    *,
    margin: bool = False,
    all_moves: bool = False,
    checkpoint: str | os.PathLike[str] | None = None,
    cluster: str | None = None,
    progress: OnProgress | None = None,
    stop: threading.Event | None = None,
    **limits: Unpack[LimitOptions],
) -> Solution:
    """The exact value for the player to move against all others, or `unknown` if a limit runs out.

    For Battle Sheep, `checkpoint` is a file that keeps the finished parts of the proof, to go on from later, and
    `cluster` is the address of a Dask scheduler to share them out.
    """
    game = playable(position)
    game.require_full("solve")
    strategy = strategy_of(game)
    path = Path(checkpoint) if checkpoint else None
    options = SolveOptions(margin=margin, all_moves=all_moves, checkpoint=path, cluster=cluster)
    strategy.check_options(game, options)
    run = Run(with_default_time(limits, strategy.default_solve_time), progress, stop)
    return strategy.solve(game, run, options)


def perft(
    position: Position,
    depth: int,
    *,
    divide: bool = False,
    bulk: bool = True,
    threads: int | None = None,
    progress: OnProgress | None = None,
    stop: threading.Event | None = None,
) -> Perft:
    """Count the move sequences of this length. Without `bulk`, each last move is played, not only counted."""
    check_range("depth", depth, 0, MAX_PERFT_DEPTH)
    game = game_of(position)
    game.require_full("perft")
    return count(game, Run(Limits(threads=threads), progress, stop), int(depth), divide, bool(bulk))


def playable(position: Position) -> Game:
    """The game, if a player is to move."""
    game = game_of(position)
    if position.winners is not None:
        raise IllegalError(f"the game is over: {position.outcome}")
    if position.turn == "chance":
        example = position.moves()[0]
        raise IllegalError(f"it is chance's turn: add its move, such as {example}, or let seed=1 play it at random")
    return game


def with_default_time(options: LimitOptions, default_time: float | None) -> Limits:
    limits = Limits(**options)
    return dataclasses.replace(limits, time=default_time) if limits.endless else limits
