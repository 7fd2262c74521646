"""A game's rules and text. How the engine plays it is a matter for `engine.strategy`."""

import difflib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from sheepsearch_kernels import steps
from sheepsearch_kernels.contract import CHANCE, MAX_MOVES
from sheepsearch_kernels.lowlevel import records
from sheepsearch_kernels.lowlevel.records import Record

from . import registry
from .caching import cached_property
from .errors import IllegalError, InputError, MalformedError, quote
from .pictures.style import Style
from .results import Contents
from .text.fields import Fields
from .text.lines import Line
from .text.rulebook import Table

PASS = "pass"
_NEAREST_MOVES = 4
_MOST_COMPARED = 100  # characters of a mistyped move


class Turn(NamedTuple):
    mover: int  # a player from 0, CHANCE or OVER
    codes: list[int]
    weights: list[int]
    winners: int  # a bit for each


class Game(ABC):
    """A game at one moment: two kernel records that never change, and the text that goes with them.

    `read` is the only way from a user's text to a kernel, and kernels check nothing. So it checks everything.
    """

    name: ClassVar[str]
    field_names: ClassVar[tuple[str, ...]]
    phases: ClassVar[tuple[str, ...]]
    move_examples: ClassVar[str]  # for messages
    has_secrets: ClassVar[bool] = False  # whether players' views differ
    has_luck: ClassVar[bool] = False  # whether chance moves once play has begun
    always_has_winner: ClassVar[bool] = False
    passing: ClassVar[str] = ""  # why a player is passed over, as in `A cannot move`

    def __init__(self, rules: Record, state: Record) -> None:
        self.rules: Any = rules
        self.state: Any = state

    # ---- Text

    @classmethod
    @abstractmethod
    def read(cls, fields: Fields, diagram: list[Line], rules: Table) -> Self:
        """The position that these describe. `moves=` and `seed=` are not its business."""

    @abstractmethod
    def fields(self) -> dict[str, str]:
        """Fields that `read` turns back into this position. Equal positions give equal fields."""

    def corrected(self, changes: Fields, rules: Table) -> Self:
        """This position with some fields changed, checked like any other."""
        return self.read(changes.over(self.fields()), [], rules)

    def implied(self, changes: Fields, after: Self, earlier: Iterable[Self]) -> dict[str, str]:
        """Further changes that a person means by typing these. `earlier` are the game's positions, the latest first."""
        return {}

    @abstractmethod
    def picture(self, style: Style, marked: Sequence[str]) -> str:
        """A drawing that reads back as this position, with these legal moves from it marked."""

    def contents(self) -> Contents:
        """The position as typed values."""
        raise IllegalError(f"{self.name} has no typed contents")

    def with_owners(self, owners: Mapping[str, Mapping[str, float]]) -> Self:
        """The same position, whose pictures show who is likely to take each free place."""
        raise IllegalError(f"{self.name} has no owners to show")

    @abstractmethod
    def move_name(self, code: int) -> str: ...

    def namer(self) -> Callable[[int], str]:
        """`move_name`, or a quicker way to the same names. Naming is most of the work of a step from Python."""
        return self.move_name

    @abstractmethod
    def describe(self, move: str) -> str:
        """A legal move in words, such as `move 6 sheep from c4 east to f4`."""

    @abstractmethod
    def objection(self, move: str) -> str | None:
        """Why a lower-case move that is not legal is not; None if it is not even written as a move."""

    def canonical(self, move: str) -> str:
        """The usual spelling of a lower-case move that has several."""
        return move

    def spell(self, choice: int) -> list[str]:
        """The moves that make up a search's choice."""
        return [self.move_name(choice)]

    def passed_over(self, before: "Game | None") -> list[int]:
        """The players whose turns went by since `before`, which is one move earlier, or None at the start."""
        return []

    # ---- Rules

    @property
    def players(self) -> int:
        return int(self.rules["players"])

    @cached_property
    def turn(self) -> Turn:
        codes = np.empty(MAX_MOVES, np.uint32)
        weights = np.empty(MAX_MOVES, np.int64)
        mover, count, winners = steps.inspect(self.rules, self.state, codes, weights)
        odds = weights[:count].tolist() if mover == CHANCE else [1] * count
        return Turn(mover, codes[:count].tolist(), odds, winners)

    @cached_property
    def names(self) -> list[str]:
        """The legal moves, in the order of `turn`."""
        return list(map(self.namer(), self.turn.codes))

    @cached_property
    def moves(self) -> dict[str, int]:
        """Their codes by name."""
        return dict(zip(self.names, self.turn.codes, strict=True))

    def after(self, code: int) -> Self:
        """The position after a legal move or choice."""
        return type(self)(self.rules, self.state_after(code))

    def state_after(self, code: int) -> Any:
        state = records.copy(self.state)
        steps.play(self.rules, state, code)
        return state

    def play(self, move: str) -> tuple[str, Self]:
        """A user's move in its usual spelling, and the position after it."""
        if move in self.names:
            return move, self.after(self.turn.codes[self.names.index(move)])
        typed = self.canonical(move.strip().lower())
        if typed in self.moves:
            return typed, self.after(self.moves[typed])
        for name, code in self.moves.items():
            if name.lower() == typed:
                return name, self.after(code)
        raise self._refusal(typed, move.strip().lower())

    def _refusal(self, move: str, written: str) -> InputError:
        if not self.moves:
            return IllegalError(f"{quote(written)} comes after the end of the game")
        close = difflib.get_close_matches(move[:_MOST_COMPARED], list(self.moves), _NEAREST_MOVES, cutoff=0)
        nearest = ", ".join(each.removeprefix("@") for each in close)  # PowerShell would drop a word with that sign
        cause = self.objection(move)
        if move == PASS and not cause:
            cause = "it is only for a player who has no move"
        if cause:
            return IllegalError(f"{quote(written)} is illegal: {cause}; the nearest legal moves are {nearest}")
        return MalformedError(
            f"{quote(written)} is not a move; write one like {self.move_examples}. Legal here: {nearest}"
        )

    @property
    @abstractmethod
    def phase(self) -> str:
        """One of `phases`."""

    @property
    def most_moves_left(self) -> int | None:
        """A bound on the rest of the game's length, where the position sets one."""
        return None

    def score_bounds(self) -> Sequence[tuple[int, int]] | None:
        """Where the highest score wins: what each player can make sure of, and the most that they can get."""
        return None

    def side(self, player: int) -> int:
        """The lowest of the players who win together with this one."""
        return player

    def is_same_turn(self, after: Self) -> bool:
        """Whether a player's move from `after`, which is one move later, belongs to the turn that led there."""
        return False

    def is_setting_up(self) -> bool:
        """Whether `seed=` plays the next move although a player makes it."""
        return False

    def view(self, player: int) -> Self:
        """What this player knows. Positions that they cannot tell apart give identical records."""
        return self

    def require_full(self, command: str) -> None:  # noqa: B027 - most games have no views
        """Refuse a position that is only one player's view."""

    def require_known_moves(self) -> None:  # noqa: B027
        """Refuse a view that hides what the player to move may play."""


def game_named(name: str) -> type[Game]:
    kind = registry.part(name, "game", Game)
    assert kind
    return kind
