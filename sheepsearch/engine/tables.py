"""The trees and tables that searchers keep from one question to the next."""

from collections.abc import Callable, Hashable
from typing import Protocol, TypeVar

from ..game import Game


class Table(Protocol):
    size: int  # the bytes that it may come to hold

    @property
    def nbytes(self) -> int:
        """The memory that it holds."""


T = TypeVar("T", bound=Table)


def scope_of(game: Game) -> Hashable:
    """What positions must share for their keys to be comparable.

    Where there are secrets, that is the whole view. So nothing that one player knew can reach another's search.
    """
    return game.state.dtype, game.rules.tobytes(), game.state.tobytes() if game.has_secrets else None


class Tables:
    """At most one table of each class."""

    def __init__(self) -> None:
        self._kept: dict[type, tuple[Hashable, Table]] = {}  # the longest unused first

    def fetch(self, kind: type[T], scope: Hashable, size: int, most_bytes: int, make: Callable[[int], T]) -> T:
        """The table that was kept for this scope if it is near this size, or else a new one. Others make room."""
        kept_scope, table = self._kept.pop(kind, (None, None))
        if not (isinstance(table, kind) and kept_scope == scope and size / 2 <= table.size <= max(size, most_bytes)):
            del table  # its memory goes first
            table = make(size)
        self.shrink_to(most_bytes - table.size)
        self.keep(table, scope)
        return table

    def drop(self, kind: type) -> None:
        self._kept.pop(kind, None)

    def keep(self, table: Table, scope: Hashable) -> None:
        self._kept[type(table)] = scope, table

    def shrink_to(self, most_bytes: int) -> None:
        """Drop tables until the rest fit."""
        while self._kept and sum(table.nbytes for _, table in self._kept.values()) > most_bytes:
            del self._kept[next(iter(self._kept))]

    def clear(self) -> None:
        self._kept.clear()
