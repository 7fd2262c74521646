"""Searching without end, in rounds of growing length. Each round starts from the last one's tree and tables.

The rounds give the solver its turn: it tries harder positions the more time it is given.
"""

from collections.abc import Callable
from dataclasses import replace

from ..game import Game
from ..results import Best, Progress
from .run import Limits, OnProgress, Run
from .thinking import Request, think

_FIRST_SECONDS = 0.06  # so that an answer is there at once
_GROWTH = 2
_MOST_SECONDS = 1e6

NewRun = Callable[[Limits, OnProgress], Run]


def ponder(game: Game, limits: Limits, new_run: NewRun, request: Request, progress: OnProgress | None) -> Best:
    """Until the run is stopped, or there is no more to find. The answer counts the nodes and seconds of all rounds."""
    answer: Best | None = None
    seconds = _FIRST_SECONDS
    shown = request.top if request.top > 1 else None
    if request.only:
        request = request._replace(top=1)  # that gives every named move

    def report(now: Progress) -> None:
        if answer:
            now = replace(now, nodes=answer.nodes + now.nodes, seconds=answer.seconds + now.seconds)
        if answer and (answer.proven or now.move is None):  # the solver has finished, or is at work
            now = replace(now, move=answer.move, win_chance=answer.win_chance)
        if progress:
            progress(now)

    while True:
        run = new_run(replace(limits, time=seconds), report)
        found = think(game, run, request)
        answer = _joined(answer, found, run.interrupted, request) if answer else found
        so_far = replace(answer, candidates=answer.candidates[:shown])
        if progress:
            standing = Progress(answer.nodes, answer.seconds, answer.depth or None, answer.move, answer.win_chance)
            progress(replace(standing, candidates=so_far.candidates, best=so_far))
        is_finished = _is_settled(answer) if request.only else not run.is_spent()  # a move's part may end early
        if is_finished or run.interrupted:
            return so_far
        seconds = min(seconds * _GROWTH, _MOST_SECONDS)
        limits = replace(limits, seed=(limits.seed + 1) % 2**64)


def _is_settled(answer: Best) -> bool:
    """Whether no other candidate can turn out to be better."""
    return (answer.proven and answer.win_chance == 1) or all(each.proven for each in answer.candidates)


def _proofs_in(answer: Best) -> tuple[bool, int]:
    return _is_settled(answer), sum(each.proven for each in answer.candidates)


def _joined(earlier: Best, later: Best, was_cut: bool, request: Request) -> Best:
    """A round may know less than the one before it, above all if it was cut short."""
    has_more_visits = later.searcher == "mcts" and later.candidates[0].nodes >= earlier.candidates[0].nodes
    is_deeper = later.searcher != "mcts" and later.depth > earlier.depth
    if was_cut:
        knows_more = (has_more_visits or is_deeper) and not request.only
    else:
        knows_more = later.searcher != "alphabeta" or later.depth >= earlier.depth
    if was_cut and _proofs_in(later) != _proofs_in(earlier):
        knows_more = _proofs_in(later) > _proofs_in(earlier)
    if later.proven != earlier.proven and not request.only:
        knows_more = later.proven
    better = later if knows_more else earlier
    return replace(better, nodes=earlier.nodes + later.nodes, seconds=earlier.seconds + later.seconds)
