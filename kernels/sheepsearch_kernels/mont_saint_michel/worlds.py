"""Alpha-beta's root in Mont Saint-Michel, where a move is worth its mean over some worlds that the view allows."""

import numpy as np

from ..contract import implements
from ..lowlevel.memory import clone, scratch
from ..search import deepening
from ..search.alphabeta import WIN, Thread, window_for_part
from ..search.counters import is_stopped
from ..search.deepening import promote, search_choice
from .rules.state import State
from .strategy import redeal


@implements(deepening.rank_choice, State)
def rank_choice(thread: Thread, root: State, used: int, place: int, floor: float) -> None:
    generator = scratch(np.uint64, 1)
    generator[0] = thread.counters.random  # a copy, so that every move meets the same worlds
    total = np.float64(thread.job.worlds)
    known = 0.0
    for dealt in range(thread.job.worlds):
        world = clone(root)
        redeal(thread.rules, world, generator)
        rest = total - dealt - 1
        low, high = window_for_part(floor * total, WIN * total, known, 1.0, rest)
        value = search_choice(thread, world, used, place, low, high, rest == 0)
        if is_stopped(thread.counters):
            return
        known += value
        if value <= low:
            promote(thread.job, place, min(floor, (known + rest * WIN) / total))
            return
    promote(thread.job, place, known / total)
