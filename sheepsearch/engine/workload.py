"""What a game gives `bench` to time."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from ..caching import cached_property
from ..position import Position, parse


@dataclass(frozen=True)
class Task(ABC):
    """Fixed work that takes about 25 ms. Many short repeats tell more about the noise than a few long ones.

    Runs are comparable if their tasks have the same `repr`.
    """

    name: str
    line: str  # the position
    unit: ClassVar[str]  # what is counted

    @cached_property
    def position(self) -> Position:
        return parse(self.line)

    @abstractmethod
    def run(self, threads: int) -> tuple[int, float]:
        """Do the work once for each thread. Returns the count and the seconds."""


@dataclass(frozen=True, kw_only=True)
class Workload:
    position: str
    signature_depth: int  # of an alpha-beta search from there, whose nodes show whether the search has changed
    tasks: Sequence[Task]  # move generation first. `Speeds` also needs "random games", "alphabeta" and "mcts".
