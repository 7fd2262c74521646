"""The layer of a position's text that all games share: the game's name, `field=value` words and a diagram."""

import functools
import re
from dataclasses import dataclass

from .. import registry
from ..errors import InputError, MalformedError, quote, suggestion
from .cells import Cell
from .fields import Fields
from .foreign import formats_of
from .lines import FIELD_NAME, Line, split_lines, warn, without_remarks

_NEXT_FIELD = rf"(?!{FIELD_NAME})"
_FIELD = re.compile(rf"([a-z_]+) ?=(?: ?{_NEXT_FIELD}([^ ,/]*(?: ?[,/] ?{_NEXT_FIELD}[^ ,/]*)*))?[,/]?|[^ ,]+")
_MOVE_NUMBER = re.compile(r"(?:(?<![^ ,])|(?<=^=))[0-9]{1,4}[.)]+")
_CORRECTION = re.compile(r"\bset:[^ ,;]+")
_SIGNED_MOVE = re.compile(r"@\w+|\w+([-+:][\w?]+)+")
_FIELD_ANYWHERE = re.compile(r"\b[a-z]{3,10}=\w")


@functools.cache
def _name_pattern(game: str) -> re.Pattern[str]:
    """As on the boxes and in chats: `Battle Sheep™`, `**Le Mont St. Michel**`, `battlesheep:`."""
    name = "[ _-]*".join(game.split("-")).replace("saint", r"s(?:ain)?t\.?")
    return re.compile(f"[ *_]*(?:le )?{name}[™®*_:,!]*(?= |$)")


@dataclass(frozen=True)
class Document:
    game: str
    fields: Fields
    diagram: list[Line]  # the lines that hold no field, blank ones aside
    origin: Cell | None = None  # in a foreign format: where a1 is in its coordinates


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
            place = f"line {line.number}: " if len(lines) > 1 else ""
            _read_fields(line, document.fields, place)
        else:
            document.diagram.append(line)
    return document


def _read_fields(line: Line, fields: Fields, place: str) -> None:
    """Moves may be numbered, and set apart by spaces."""
    before, moves, after = line.text.replace(";", ",").partition("moves")
    unnumbered = before + moves + _MOVE_NUMBER.sub("", after)
    name = ""
    values: dict[str, list[str]] = {}
    for found in _FIELD.finditer(re.sub('[ "]+', " ", unnumbered)):
        word, new_name, value = found.group(0, 1, 2)
        if new_name:
            name = new_name
            if name in fields or name in values:
                raise MalformedError(f"{place}{quote(word)}: the field {name} is given twice")
            values[name] = [value.replace(" ", "").removesuffix(",")] if value else []
        elif word in registry.NAMES:
            raise MalformedError(f"{place}a second position starts here; --batch reads one from each line")
        elif name == "moves":
            values[name].append(word)
        else:
            raise MalformedError(f"{place}{quote(word)} is not of the form field=value")
    fields.values |= {name: ",".join(parts) for name, parts in values.items()}
    fields.places |= dict.fromkeys(values, place)


def after_name(line: Line) -> tuple[str, Line] | None:
    """If the line starts with a game's name: the game, and the rest of the line."""
    for game in registry.NAMES:
        if name := _name_pattern(game).match(line.text):
            return game, Line(line.number, line.text[name.end() :])
    return None


def _find_game(lines: list[Line]) -> tuple[str | None, list[Line], list[Line]]:
    """The game, the lines above its name, and the lines from there on, less the name.

    Of several lines that start with a name, the earlier ones are titles.
    """
    game = None
    start = 0
    heading = lines[:1]
    for index, line in enumerate(lines):
        if named := after_name(line):
            name, rest = named
            if game is None or rest.has_field or not rest.text:
                game = name
                start = index
                heading = [rest]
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
    candidates = [game] if game else registry.NAMES
    for name in candidates:
        formats = formats_of(name)
        found = formats.recognise(above, lines, is_named=game is not None) if formats else None
        if found:
            return name, found.lines, found.origin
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
        return MalformedError(f"the position is empty; it starts with a game: {', '.join(registry.NAMES)}")
    heading = next((line for line in lines if line.has_field), lines[0])
    word = heading.text.split()[0]
    return MalformedError(
        f"a position starts with its game, and {quote(word)} is none; {suggestion(word, registry.NAMES)}"
    )


def _join_lists(lines: list[Line]) -> list[Line]:
    """A value goes on in the next line after a comma or a slash, and `moves=` also in any line of moves."""
    groups: list[list[Line]] = []
    in_list = in_moves = False
    for line in lines:
        plain = Line(line.number, _CORRECTION.sub("set:it", line.text))  # its = signs start no field
        goes_on = not line.has_field and (in_list or (in_moves and is_moves(plain)))
        if goes_on:
            groups[-1].append(line)
        else:
            groups.append([line])
        if "=" in plain.text or not goes_on:
            in_moves = plain.text.rpartition("=")[0].rstrip().endswith("moves")
        in_list = "=" in groups[-1][0].text and line.text.endswith((",", "/", "="))
    return [Line(group[0].number, " ".join(line.text for line in group)) for group in groups]


def is_moves(line: Line) -> bool:
    """Moves with a sign in them, as in `c4-f4:6`, and words such as `roll`; but no row of a diagram."""
    words = re.findall("[^ ,;]+", _MOVE_NUMBER.sub("", line.text))
    plain = [word for word in words if not _SIGNED_MOVE.fullmatch(word)]
    if not all(map(str.isalpha, plain)):
        return False
    has_signed_move = len(plain) < len(words)
    return has_signed_move or len(words) <= 1 or "," in line.text
