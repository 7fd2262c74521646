"""What a game supplies to be read and written in other programs' formats.

Such a format may have coordinates of its own. An *origin* is where our cell a1 lies in them.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from .. import registry
from .cells import Cell
from .lines import Line

G = TypeVar("G")


class Recognised(NamedTuple):
    lines: list[Line]  # a heading, fields and a diagram in our own format
    origin: Cell | None = None


class ForeignFormats(ABC, Generic[G]):
    names: ClassVar[tuple[str, ...]]

    @abstractmethod
    def recognise(self, above: list[Line], lines: list[Line], is_named: bool) -> Recognised | None:
        """A board among pasted lines, which may lack the game's name.

        If the game is named, `above` are the lines above its name, and `lines` start with the rest of that line.
        """

    @abstractmethod
    def write(self, game: G, name: str, origin: Cell | None) -> str:
        """The position in the format of this name."""

    @abstractmethod
    def action(self, move: str, origin: Cell) -> str:
        """A legal move in the other program's coordinates."""

    @abstractmethod
    def origin_after(self, start: G, moves: Sequence[str], origin: Cell) -> Cell:
        """Where a1 is after these moves."""


def formats_of(game: str) -> ForeignFormats[Any] | None:
    kind: type[ForeignFormats[Any]] | None = registry.part(game, "foreign", ForeignFormats)
    return kind() if kind else None
