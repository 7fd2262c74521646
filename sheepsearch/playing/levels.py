"""The engine's playing levels. `match` takes their names as players."""

from typing import NamedTuple


class Level(NamedTuple):
    nodes: int | None  # for each move; None for as many as the limits allow
    slips: float  # the share of its moves that it makes at random


SETTINGS = {
    "beginner": Level(10, 0.6),
    "easy": Level(30, 0.35),
    "medium": Level(150, 0.18),
    "hard": Level(1000, 0.07),
    "full": Level(None, 0),
}
LEVELS = tuple(SETTINGS)
