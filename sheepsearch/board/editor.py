"""Setting up a position. An editor calls no kernel, so it works while they compile. `parse` has the last word."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Literal, Self

from msgspec import Struct, field

from ..errors import InputError, MalformedError, quote
from ..pictures.scene import Piece, Point, Scene, Shape
from ..text import rulebook
from ..text.cells import PLAYERS
from ..text.words import sentence

ERASER = "erase"
PLAYER_COUNTS = ("2", "3", "4")
YES = "y"

_BLAMED_FIELD = re.compile(r"(?:set: )?'?([a-z]+)(?:=\S*')?: (.*)", re.S)  # as `Fields.error` words it


class Draft(Struct):
    """A position in the making, which may be impossible. Each game's editor gives the keys their meaning."""

    game: str
    rules: str | None = None
    cells: dict[str, str] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=dict)  # of the controls; a player's keys end as in `coins.A`


class Tool(Shape):
    id: str
    label: str
    icon: Piece | None = None
    footprint: list[Point] | None = None  # the ground that it lays, from the cell that is clicked
    paints: bool = False  # whether it can be dragged
    choices: list[str] | None = None  # of which the page asks for one after each click
    question: str = ""


class Control(Shape):
    key: str
    label: str
    kind: Literal["choice", "number", "flags"]
    value: str  # that of flags is the letters of those that are set
    options: list[tuple[str, str]]  # values and their labels; a browser would sort an object's numbers first
    group: str = ""
    field: str = ""  # of the position, which a message may blame
    least: int = 0
    most: int = 0

    def accepts(self, value: str) -> bool:
        if self.kind == "number":
            return bool(re.fullmatch("[0-9]{1,9}", value)) and self.least <= int(value) <= self.most
        if self.kind == "flags":
            return len(set(value) & dict(self.options).keys()) == len(value)
        return value in dict(self.options)


class Problem(Shape):
    """Why a draft is impossible, and the cells and controls where it is wrong."""

    text: str
    cells: list[str]
    controls: list[str]


class Editor(ABC):
    hint: ClassVar[str]
    actions: ClassVar[Mapping[str, str]] = {"clear": "Clear the board"}

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.table = rulebook.load(draft.game, draft.rules)

    @abstractmethod
    def take(self, game: Any, viewer: str | None) -> Self:
        """Fill an empty draft from a position."""

    @abstractmethod
    def scene(self) -> Scene: ...

    @abstractmethod
    def tools(self) -> list[Tool]: ...

    @abstractmethod
    def controls(self) -> list[Control]: ...

    @abstractmethod
    def stamp(self, tool: str, cell: str, choice: str) -> None:
        """The tool, the cell and the choice are among those that were offered."""

    @abstractmethod
    def fields(self) -> dict[str, str]:
        """Those of the position. It may raise an InputError."""

    def act(self, action: str) -> None:
        self.draft.cells.clear()

    def viewer(self) -> str | None:
        """In a game with secrets, whose view the draft is."""
        return None

    def line(self) -> str:
        return " ".join([self.draft.game, *(f"{name}={value}" for name, value in self.fields().items() if value)])

    # ---- Checked ways in

    def use(self, tool: str, cell: str, choice: str) -> None:
        found = next((each for each in self.tools() if each.id == tool), None)
        if found is None or choice not in (found.choices or [""]):
            raise MalformedError(f"{quote(f'{tool} {choice}'.strip())} is not a tool here")
        if all(each.id != cell for each in self.scene().cells):
            raise MalformedError(f"{quote(cell)} is not on the board")
        self.stamp(tool, cell, choice)

    def set(self, key: str, value: str) -> None:
        control = next((each for each in self.controls() if each.key == key), None)
        if control is None:
            raise MalformedError(f"{quote(key)} is not a setting here")
        if not control.accepts(value):
            allowed = f"a whole number from {control.least} to {control.most}" if control.most else "on offer"
            raise MalformedError(f"{control.label}: {quote(value)} is not {allowed}")
        self.draft.values[key] = value

    def problem(self, error: InputError) -> Problem:
        blamed = _BLAMED_FIELD.fullmatch(str(error))
        name, cause = blamed.groups() if blamed else ("", str(error))
        words = set(re.findall(r"\w+", cause))
        cells = [cell.id for cell in self.scene().cells if (cell.name or cell.id) in words]
        controls = [each for each in self.controls() if name and each.field == name]
        of_named_players = [each for each in controls if each.key.rpartition(".")[2] in words & set(PLAYERS)]
        return Problem(sentence(cause), cells, [each.key for each in of_named_players or controls])

    # ---- For subclasses

    def choice(self, key: str, label: str, options: Iterable[str], default: str, field: str = "") -> Control:
        labels = dict(options) if isinstance(options, Mapping) else {option: option for option in options}
        control = self._control(key, label, "choice", labels, default, field)
        if control.value not in labels:  # as when its player has left the table; the control shows the change
            control.value = default
        return control

    def number(self, key: str, label: str, span: tuple[int, int], default: int, field: str = "") -> Control:
        control = self._control(key, label, "number", {}, str(default), field)
        control.least, control.most = span
        return control

    def flags(self, key: str, label: str, options: Mapping[str, str], field: str = "") -> Control:
        return self._control(key, label, "flags", dict(options), "", field)

    def _control(
        self,
        key: str,
        label: str,
        kind: Literal["choice", "number", "flags"],
        options: dict[str, str],
        default: str,
        field: str,
    ) -> Control:
        name, _, owner = key.partition(".")
        group = owner if owner in tuple(PLAYERS) else ""
        value = self.draft.values.get(key, default)
        return Control(key, label, kind, value, list(options.items()), group, field or name)

    def values(self) -> dict[str, str]:
        """What each control shows."""
        return {control.key: control.value for control in self.controls()}
