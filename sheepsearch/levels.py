"""The engine's playing levels. `match` takes their names as players."""

from typing import NamedTuple


class Level(NamedTuple):
    nodes: int | None  # for each move; None for as many as the limits allow
    slips: float  # the share of its moves that it makes at random


SETTINGS = {
    "beginner": Level(10, 0.6),
    "easy": Level(50, 0.25),
    "medium": Level(500, 0.06),
    "hard": Level(5000, 0),
    "full": Level(None, 0),
}
LEVELS = tuple(SETTINGS)
