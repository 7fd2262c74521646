"""The layer of a position's text that all games share: the game's name, `field=value` words and a diagram."""

import functools
import re
from collections.abc import Collection
from dataclasses import dataclass, field

from .. import games
from ..errors import IllegalError, InputError, MalformedError, quote, suggestion
from .cells import PLAYERS, Cell
from .lines import FIELD_NAME, Line, split_lines, warn, without_remarks

__all__ = ["Document", "Fields", "Line", "read_document"]

_NEXT_FIELD = rf"(?!{FIELD_NAME})"
_FIELD = re.compile(rf"([a-z_]+) ?=(?: ?{_NEXT_FIELD}([^ ,/]*(?: ?[,/] ?{_NEXT_FIELD}[^ ,/]*)*))?[,/]?|[^ ,]+")
_MOVE_NUMBER = re.compile(r"(?:(?<![^ ,])|(?<=^=))[0-9]{1,4}[.)]+")
_SIGNED_MOVE = re.compile(r"@\w+|\w+([-+:][\w?]+)+")
_FIELD_ANYWHERE = re.compile(r"\b[a-z]{3,10}=\w")


@functools.cache
def _name_pattern(game: str) -> re.Pattern[str]:
    """As on the boxes and in chats: `Battle Sheep™`, `**Le Mont St. Michel**`, `battlesheep:`."""
    name = "[ _-]*".join(game.split("-")).replace("saint", r"s(?:ain)?t\.?")
    return re.compile(f"[ *_]*(?:le )?{name}[™®*_:,!]*(?= |$)")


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
    origin: Cell | None = None  # of a softserve state: where a1 is in its coordinates


def read_document(text: str) -> Document:
    """Lines above the game's name are a title, and sentences at the end are remarks."""
    game, above, lines = _find_game(split_lines(text))
    origin = None
    if recognised := _recognise(game, above, lines):
        game, lines, origin = recognised
    elif game is None:
        raise _no_game(lines)
    else:
        lines = without_remarks([lines[0], *fields_of_title(above), *lines[1:]])
    document = Document(game, Fields(), [], origin)
    for line in _join_lists(lines):
        if "=" in line.text or line.number == lines[0].number:
            _read_fields(line, document.fields, f"line {line.number}: " if len(lines) > 1 else "")
        else:
            document.diagram.append(line)
    return document


def _read_fields(line: Line, fields: Fields, place: str) -> None:
    """Moves may be numbered, and set apart by spaces."""
    before, moves, after = line.text.replace(";", ",").partition("moves")
    name = ""
    values: dict[str, list[str]] = {}
    for word in _FIELD.finditer(re.sub('[ "]+', " ", before + moves + _MOVE_NUMBER.sub("", after))):
        if word[1]:
            name = word[1]
            if name in fields or name in values:
                raise MalformedError(f"{place}{quote(word[0])}: the field {name} is given twice")
            values[name] = [word[2].replace(" ", "").removesuffix(",")] if word[2] else []
        elif name == "moves" and word[0] not in games.NAMES:
            values[name].append(word[0])
        elif word[0] in games.NAMES:
            raise MalformedError(f"{place}a second position starts here; --batch reads one from each line")
        else:
            raise MalformedError(f"{place}{quote(word[0])} is not of the form field=value")
    fields.values |= {name: ",".join(parts) for name, parts in values.items()}
    fields.places |= dict.fromkeys(values, place)


def after_name(line: Line) -> tuple[str, Line] | None:
    """If the line starts with a game's name: the game, and the rest of the line."""
    for game in games.NAMES:
        if name := _name_pattern(game).match(line.text):
            return game, Line(line.number, line.text[name.end() :])
    return None


def _find_game(lines: list[Line]) -> tuple[str | None, list[Line], list[Line]]:
    """The game, the lines above its name, and the lines from there on, less the name.

    Of several lines that start with a name, the earlier ones are titles.
    """
    game, start, heading = None, 0, lines[:1]
    for index, line in enumerate(lines):
        if named := after_name(line):
            rest = named[1]
            if game is None or rest.has_field or not rest.text:
                game, start, heading = named[0], index, [rest]
        if game and (line.has_field or heading[0].has_field):
            break
    for line in lines[:start]:
        if line.could_be_row and not line.has_words and line.text.strip("- "):
            raise line.error(0, "this looks like a diagram, which must stand under the game's name")
    return game, lines[:start], [*heading, *lines[start + 1 :]]


def _recognise(game: str | None, above: list[Line], lines: list[Line]) -> tuple[str, list[Line], Cell | None] | None:
    """A game may know boards that come without its name, or in other programs' formats."""
    if all(line.has_field or not line.text for line in lines):
        return None
    for name in [game] if game else games.NAMES:
        recogniser = games.optional_part(name, "recognition")
        if recogniser and (found := recogniser.recognise(above, lines, is_named=game is not None)):
            return name, found[0], found[1]
    return None


def fields_of_title(lines: list[Line]) -> list[Line]:
    """What is kept of the lines above a position: those that start with a field, and the lists that they go on with."""
    kept = [line for line in _join_lists(lines) if line.has_field]
    for line in lines:
        if not line.has_field and _FIELD_ANYWHERE.search(line.text):
            warn(f"Line {line.number}, {quote(line.text.strip())}, was taken as a title, and its field left out.")
    return kept


def _no_game(lines: list[Line]) -> InputError:
    if not lines:
        return MalformedError(f"the position is empty; it starts with a game: {', '.join(games.NAMES)}")
    word = next((line for line in lines if line.has_field), lines[0]).text.split()[0]
    return MalformedError(
        f"a position starts with its game, and {quote(word)} is none; {suggestion(word, games.NAMES)}"
    )


def _join_lists(lines: list[Line]) -> list[Line]:
    """A value goes on in the next line after a comma or a slash, and `moves=` also in any line of moves."""
    groups: list[list[Line]] = []
    in_list = in_moves = False
    for line in lines:
        if not line.has_field and (in_list or (in_moves and is_moves(line))):
            groups[-1].append(line)
        else:
            groups.append([line])
        if "=" in line.text or len(groups[-1]) == 1:
            in_moves = line.text.rpartition("=")[0].rstrip().endswith("moves")
        in_list = "=" in groups[-1][0].text and line.text.endswith((",", "/", "="))
    return [Line(group[0].number, " ".join(line.text for line in group)) for group in groups]


def is_moves(line: Line) -> bool:
    """Moves with a sign in them, as in `c4-f4:6`, and words such as `roll`; but no row of a diagram."""
    words = re.findall("[^ ,;]+", _MOVE_NUMBER.sub("", line.text))
    plain = [word for word in words if not _SIGNED_MOVE.fullmatch(word)]
    return all(map(str.isalpha, plain)) and (len(plain) < max(2, len(words)) or "," in line.text)
