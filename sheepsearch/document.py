"""The layer of a position's text that all games share: the game's name, `field=value` words and a diagram."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from . import games
from .cells import PLAYERS
from .errors import IllegalError, InputError, MalformedError, quote, suggestion
from .files import check_size

_ANSI = re.compile(r"\x1b\[[0-9;]*m")
_LOOKALIKES = str.maketrans(
    {"…": "...", "\ufeff": "", "\u200b": ""}
    | dict.fromkeys("\u00a0\u2007\u2009\u202f", " ")
    | dict.fromkeys("‐‑–—−", "-")
)
_LINK = re.compile(r"\s*(?:https?|file)://[^\s#]*#((?:-?[0-9]+(?:,|%2c)|[ht]\b).*)")
_NEXT_FIELD = r"(?![a-z_]+ *=)"
_FIELD = re.compile(rf"([a-z_]+) *= *{_NEXT_FIELD}([^ ,]*(?: *, *{_NEXT_FIELD}[^ ,]*)*)|([a-z_]+) *=|[^ ]+")


@dataclass(frozen=True)
class Line:
    """One line in lower case, without its comment. Characters stay in their columns."""

    number: int
    text: str
    link: str = ""  # if the line is a web address with a position after its `#`, that part

    def error(self, column: int, cause: str, kind: type[InputError] = MalformedError) -> InputError:
        """`column` counts from 0."""
        return kind(f"line {self.number}, column {column + 1}: {cause}")


@dataclass
class Fields:
    """The `field=value` words of a position, in lower case. Each reader checks its value."""

    values: dict[str, str] = field(default_factory=dict)
    places: dict[str, str] = field(default_factory=dict)

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def error(self, name: str, cause: str, kind: type[InputError] = MalformedError) -> InputError:
        word = quote(f"{name}={self.values[name]}") if name in self else name
        return kind(f"{self.places.get(name, '')}{word}: {cause}")

    def impossible(self, name: str, cause: str) -> InputError:
        return self.error(name, cause, IllegalError)

    def check_names(self, known: Collection[str]) -> None:
        for name in self.values:
            if name not in known:
                raise self.error(name, f"unknown field; {suggestion(name, known)}")

    def text(self, name: str) -> str:
        """Empty if the field is missing or `-`."""
        value = self.values.get(name, "")
        return "" if value == "-" else value

    def number(self, name: str, text: str, least: int, most: int) -> int:
        """A whole number that is part of a field."""
        if not re.fullmatch("[0-9]{1,20}", text):
            raise self.error(name, f"{quote(text)} is not a whole number from {least} to {most}")
        if not least <= int(text) <= most:
            raise self.impossible(name, f"{text} is not from {least} to {most}")
        return int(text)

    def integer(self, name: str, default: int, least: int, most: int) -> int:
        return self.number(name, self.text(name), least, most) if self.text(name) else default

    def choice(self, name: str, default: str, options: Collection[str]) -> str:
        value = self.text(name) or default
        if value not in options:
            raise self.error(name, suggestion(value, options))
        return value

    def player_set(self, name: str, players: int) -> int:
        """Letters such as `AC`, as a bit for each player."""
        found = 0
        for letter in self.text(name).upper():
            if letter not in PLAYERS[:players]:
                raise self.error(name, f"{quote(letter)} is not a player; they are A to {PLAYERS[players - 1]}")
            found |= 1 << PLAYERS.index(letter)
        return found

    def player(self, name: str, default: int, players: int) -> int:
        if len(self.text(name)) > 1:
            raise self.error(name, f"name one player, A to {PLAYERS[players - 1]}")
        return self.player_set(name, players).bit_length() - 1 if self.text(name) else default

    def entries(self, name: str, count: int | None = None) -> list[str]:
        """A list, with `-` as an empty entry. Given a count it has that length, and is all empty by default."""
        if not self.text(name):
            return [""] * (count or 0)
        found = ["" if entry == "-" else entry for entry in self.text(name).split(",")]
        if count is not None and len(found) != count:
            raise self.error(name, f"needs {count} entries, and has {len(found)}")
        return found


@dataclass(frozen=True)
class Document:
    game: str
    fields: Fields
    diagram: list[Line]  # the lines that hold no field, blank ones aside


def split_lines(text: str) -> list[Line]:
    """The lines that hold anything, without colours, comments and code fences."""
    check_size(len(text))
    cleaned = _ANSI.sub("", text).translate(_LOOKALIKES).lower()
    lines = (
        Line(number, line.expandtabs().partition("#")[0].rstrip(), link[1] if (link := _LINK.match(line)) else "")
        for number, line in enumerate(cleaned.splitlines(), 1)
    )
    return [line for line in lines if line.text and not line.text.lstrip().startswith(("```", "~~~"))]


def read_document(text: str) -> Document:
    """Lines above the game's name are a title."""
    lines = split_lines(text)
    found = _find_game(lines)
    if not (found and any("=" in line.text for line in found[1][:1])):  # the name may be a title itself
        found = _find_game(games.part("battle-sheep", "formats").translate(lines) or []) or found
    if not found:
        raise _no_game(lines)
    game, lines = found
    document = Document(game, Fields(), [])
    for line in _join_lists(lines):
        if "=" not in line.text and line.number != lines[0].number:
            document.diagram.append(line)
            continue
        place = f"line {line.number}: " if len(lines) > 1 else ""
        for word in _FIELD.finditer(re.sub(" +", " ", line.text)):
            name = word[1] or word[3]
            if not name:
                raise MalformedError(f"{place}{quote(word[0])} is not of the form field=value")
            if name in document.fields:
                raise MalformedError(f"{place}{quote(word[0])}: the field {name} is given twice")
            document.fields.values[name] = (word[2] or "").replace(" ", "").removesuffix(",")
            document.fields.places[name] = place
    return document


def _find_game(lines: list[Line]) -> tuple[str, list[Line]] | None:
    """The game, and the lines from its name on, less the name. Of several such lines the earlier ones are titles."""
    patterns = {game: re.compile(" *" + "[ _-]?".join(game.split("-")) + "( |$)") for game in games.NAMES}
    found = None
    for index, line in enumerate(lines):
        for game, pattern in patterns.items():
            if name := pattern.match(line.text):
                found = game, [Line(line.number, line.text[name.end() :]), *lines[index + 1 :]]
        if "=" in line.text:
            break
    return found


def _no_game(lines: list[Line]) -> InputError:
    if not lines:
        return MalformedError(f"the position is empty; it starts with a game: {', '.join(games.NAMES)}")
    word = next((line for line in lines if "=" in line.text), lines[0]).text.split()[0]
    return MalformedError(f"{quote(word)} is not a game; {suggestion(word, games.NAMES)}")


def _join_lists(lines: list[Line]) -> Iterator[Line]:
    """A list may go on in the next line after a comma."""
    held: list[Line] = []
    for line in lines:
        held.append(line)
        if not (line.text.endswith(",") and "=" in held[0].text) or line is lines[-1]:
            yield Line(held[0].number, " ".join(part.text for part in held))
            held = []
