from sheepsearch.engine.analysis import Tuning
from .weights import KNOBS


def tuning_for(players: int) -> Tuning:
    return Tuning(searcher="mcts", exploration=1.0, caution=0.1, caches_evaluations=True, win_span=1 / (1 + 32 * KNOBS[0]))
