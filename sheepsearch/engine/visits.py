"""Where MCTS spent its simulations, for those who train a policy on that."""

from collections import Counter

from ..game import Game
from ..results import Visits
from .run import Run
from .strategy import strategy_of
from .weighing import pick_searchers


def count_visits(view: Game, run: Run) -> Visits:
    """Choices that start with the same move count together."""
    (kind,) = pick_searchers(view, run, "mcts")
    moves = kind(view, strategy_of(view).tuning(view), run).rank(1)
    counts = Counter[str]()
    for each in moves:
        counts[each.move] += each.nodes
    return Visits(moves[0].move, moves[0].win_chance, dict(counts.most_common()), run.nodes, run.seconds)
