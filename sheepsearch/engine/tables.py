"""The trees and tables that searchers keep from one question to the next."""

from collections.abc import Hashable
from typing import Protocol, TypeVar

from ..game import Game


class Table(Protocol):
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
    """At most one table of each class. A searcher takes its own out, and hands it back to be kept."""

    def __init__(self) -> None:
        self._kept: dict[type, tuple[Hashable, Table]] = {}  # the longest unused first

    def take(self, kind: type[T], scope: Hashable) -> T | None:
        """The table of this class if it was kept for this scope. One of another scope is dropped."""
        kept_scope, table = self._kept.pop(kind, (None, None))
        return table if isinstance(table, kind) and kept_scope == scope else None

    def keep(self, table: Table, scope: Hashable) -> None:
        self._kept[type(table)] = scope, table

    def shrink_to(self, most_bytes: int) -> None:
        """Drop tables until the rest fit."""
        while self._kept and sum(table.nbytes for _, table in self._kept.values()) > most_bytes:
            del self._kept[next(iter(self._kept))]

    def clear(self) -> None:
        self._kept.clear()
