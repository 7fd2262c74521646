"""The searchers' settings for Battle Sheep, and what their values mean as chances of winning."""

from functools import partial

import numpy as np

from sheepsearch.engine.analysis import Tuning
from sheepsearch.engine.candidates import as_estimate

# A search's mean share has poor tries and the hex lead in it, and near a half it mostly means a draw. So by the number
# of players, these are the chances of winning at some shares. `benchmarks/calibration.py` fits them.
SHARES = (0, 0.15, 0.3, 0.38, 0.45, 0.55, 0.62, 0.7, 0.85, 1)
CALIBRATION = {
    2: (0.0, 0.006, 0.108, 0.284, 0.499, 0.501, 0.596, 0.852, 0.989, 1.0),
    3: (0.0, 0.004, 0.14, 0.22, 0.43, 0.577, 0.777, 0.905, 0.995, 1.0),
    4: (0.0, 0.022, 0.192, 0.302, 0.42, 0.607, 0.772, 0.858, 0.997, 1.0),
}


def tuning_for(players: int) -> Tuning:
    return Tuning(
        searcher="mcts", exploration=1.0, caution=0.1, caches_evaluations=True, win_chance=partial(_win_chance, players)
    )


def _win_chance(players: int, share: float) -> float:
    if share in (0, 1):
        return share
    return as_estimate(float(np.interp(share, SHARES, CALIBRATION[players])))
