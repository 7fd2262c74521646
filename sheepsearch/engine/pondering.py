"""Searching without end, in rounds of growing length. Each round starts from the last one's tree and tables.

The rounds give the solver its turn: it tries harder positions the more time it is given.
"""

from collections.abc import Callable
from dataclasses import replace

from ..game import Game
from ..results import Best, Progress
from .run import Limits, OnProgress, Run
from .thinking import Request, think

_FIRST_SECONDS = 1.0
_GROWTH = 2
_MOST_SECONDS = 1e6

NewRun = Callable[[Limits, OnProgress], Run]


def ponder(game: Game, limits: Limits, new_run: NewRun, request: Request, progress: OnProgress | None) -> Best:
    """Until the run is stopped, or there is no more to find. The answer counts the nodes and seconds of all rounds."""
    answer: Best | None = None
    seconds = _FIRST_SECONDS

    def report(now: Progress) -> None:
        if answer:
            now = replace(now, nodes=answer.nodes + now.nodes, seconds=answer.seconds + now.seconds)
        if answer and now.move is None:  # the solver is at work
            now = replace(now, move=answer.move, win_chance=answer.win_chance)
        if progress:
            progress(now)

    while True:
        run = new_run(replace(limits, time=seconds), report)
        answer = _joined(answer, think(game, run, request))
        if progress:
            standing = Progress(answer.nodes, answer.seconds, answer.depth or None, answer.move, answer.win_chance)
            progress(replace(standing, candidates=answer.candidates))
        is_finished = answer.proven if request.only else not run.is_spent()  # a move's part may end early
        if is_finished or run.interrupted:
            return answer
        seconds = min(seconds * _GROWTH, _MOST_SECONDS)
        limits = replace(limits, seed=(limits.seed + 1) % 2**64)


def _joined(earlier: Best | None, later: Best) -> Best:
    """A round that was cut short may know less than the one before it."""
    if earlier is None:
        return later
    is_shallower = later.searcher == "alphabeta" and later.depth < earlier.depth
    better = earlier if not later.proven and (earlier.proven or is_shallower) else later
    return replace(better, nodes=earlier.nodes + later.nodes, seconds=earlier.seconds + later.seconds)
