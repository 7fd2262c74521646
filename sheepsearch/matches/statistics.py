"""Scores, Elo and the sequential test. The unit is an opening played from every seat: its games are related."""

import math
from collections.abc import Sequence

Z_95 = 1.959964
LLR_BOUND = math.log(0.95 / 0.05)  # for errors of 5% either way
_LEAST_SCORE = 0.001  # keeps Elo finite
_TINY = 1e-12  # a rounding error
_NORMALISED_ELO = 800 / math.log(10)
_PRIOR_PAIRS = 0.05  # added to each count: a few like pairs must not look like no variance


def score_interval(scores: Sequence[float], seats: int, weights: Sequence[float] | None = None) -> tuple[float, float]:
    """Wilson's interval for the mean of the openings' scores, with as many games as their variance is worth.

    `weights` says how many openings each score stands for.
    """
    weighted = list(zip(scores, weights or [1.0] * len(scores), strict=True))
    openings = sum(weight for _, weight in weighted)
    mean = sum(score * weight for score, weight in weighted) / openings
    squares = sum((score - mean) ** 2 * weight for score, weight in weighted)
    variance = squares / (openings - 1) if openings > 1 + _TINY else 0
    games_an_opening = mean * (1 - mean) / variance if variance > _TINY else seats
    games = openings * games_an_opening
    centre = mean + Z_95**2 / (2 * games)
    spread = Z_95 * math.sqrt(mean * (1 - mean) / games + (Z_95 / (2 * games)) ** 2)
    scale = 1 + Z_95**2 / games
    return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)


def elo(score: float, sides: int) -> float:
    """The rating over equal opponents at which one expects this share of the wins (Bradley-Terry)."""
    score = min(max(score, _LEAST_SCORE), 1 - _LEAST_SCORE)
    return 400 * math.log10((sides - 1) * score / (1 - score))


def log_likelihood_ratio(pairs: Sequence[float], elo0: float, elo1: float) -> float:
    """For a normalised Elo of `elo1` against `elo0`, given the counts of pairs with 0, 1/2, 1, 3/2 and 2 points.

    It is the generalised test in its usual approximation, by the t-value of the pairs.
    """
    counts = [count + _PRIOR_PAIRS for count in pairs]
    total = sum(counts)
    mean = sum(count * half_points / 4 for half_points, count in enumerate(counts)) / total
    variance = sum(count * (half_points / 4 - mean) ** 2 for half_points, count in enumerate(counts)) / total
    t_value = (mean - 0.5) / math.sqrt(variance)
    t_value0 = elo0 * math.sqrt(2) / _NORMALISED_ELO
    t_value1 = elo1 * math.sqrt(2) / _NORMALISED_ELO
    ratio = (1 + (t_value - t_value0) ** 2) / (1 + (t_value - t_value1) ** 2)
    return sum(pairs) / 2 * math.log(ratio)
