"""What a game gives `bench` to time."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from .. import registry
from ..caching import cached_property
from ..errors import IllegalError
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


class Workload:
    """A game's `workload.py` has a subclass."""

    position: ClassVar[str]
    signature_depth: ClassVar[int]  # of an alpha-beta search from there, whose nodes show if the search has changed
    tasks: ClassVar[Sequence[Task]]  # move generation first; `Speeds` also needs "random games", "alphabeta" and "mcts"


def workload_of(game: str) -> Workload:
    kind = registry.part(game, "workload", Workload)
    if kind is None:
        raise IllegalError(f"{game} has no benchmark")
    return kind()
