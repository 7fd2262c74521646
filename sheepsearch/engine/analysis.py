"""What a searcher is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple


def _uncalibrated(share: float) -> float:
    return share


@dataclass(frozen=True)
class Tuning:
    """The searchers' settings for a game and phase."""

    searcher: str = "mcts"  # what `auto` picks
    exploration: float = 1.0  # MCTS: the weight of the priors against the results
    caution: float = 0.1  # MCTS's first-play urgency: how much worse than its node an untried choice is taken to be
    win_span: float = 1.0  # MCTS: how much of the scale of shares a win takes up, where the rest is for a score
    caches_evaluations: bool = False  # MCTS: whether the game's kernels use the evaluation cache
    reduction: float = 0.5  # alpha-beta: plies off late moves, for each log(depth) * log(place)
    deepen_proofs: bool = True  # exact alpha-beta: False goes straight to the full depth
    worlds: int = 1  # alpha-beta: how many redeals to average over
    # How often a game is won that a search gave some share. It rises with the share, and keeps 0 and 1.
    win_chance: Callable[[float], float] = _uncalibrated


class Ranked(NamedTuple):
    choice: int
    win_chance: float  # the mover's
    proven: bool = False


@dataclass(frozen=True)
class Analysis:
    """A searcher's answer, in choice codes."""

    searcher: str
    ranking: list[Ranked]  # best first
    line: list[int]
    proven: bool
    depth: int
