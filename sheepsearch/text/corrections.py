"""Corrections: entries of a history that change fields, for when a real game did what the rules do not.

typed at a table    set coins=3,4 wolf=j7 items+=h5:b
kept in a record    set:coins=3/4:wolf=j7:items=e2:3/h5:b        A record's commas part its moves.
"""

import re
from collections.abc import Mapping

from ..errors import IllegalError, MalformedError, quote
from .fields import Fields

_MARK = "set:"
_NONE = "-"
_NEXT_FIELD = re.compile(r"(?:\s+|:)(?=[a-z]+[+-]?=)")
_CHANGE = re.compile(r"([a-z]+)([+-]?)=(\S*)")
_BY_CELL = ("items", "tiles")  # the lists that `+=` and `-=` work on
_IN_ROWS = "board"  # the field whose slashes are its own


def is_correction(entry: str) -> bool:
    return re.match(r"\s*set([:\s]|$)", entry, re.I) is not None


def is_typed(entry: str) -> bool:
    return not entry.strip().lower().startswith(_MARK)


def read_correction(entry: str, fields: Mapping[str, str]) -> Fields:
    """The new values, from either form. `fields` are the old ones."""
    text = re.sub(r"\s*([+-]?=|,) *(?![a-z]+[+-]?=)", r"\1", entry.strip().lower()[len(_MARK) :]).strip()
    changes: dict[str, str] = {}
    for word in _NEXT_FIELD.split(text):
        if not (found := _CHANGE.fullmatch(word)):
            raise MalformedError(f"set: {quote(word)} is not a field with a value, such as turn=B")
        name, sign, value = found[1], found[2], _as_typed(found[1], found[3])
        if sign:
            value = _edited(name, changes.get(name, fields.get(name, _NONE)), sign, value)
        elif name in changes:
            raise MalformedError(f"set: {quote(name)} is given twice")
        changes[name] = value or _NONE
    return Fields(changes, dict.fromkeys(changes, "set: "))


def _as_typed(name: str, value: str) -> str:
    return value if name == _IN_ROWS else value.replace("/", ",")


def _edited(name: str, old: str, sign: str, value: str) -> str:
    """`+=` adds entries, or replaces those on the same cells, and `-=` removes them."""
    if name not in _BY_CELL:
        raise MalformedError(f"set: {sign}= is for {' and '.join(_BY_CELL)}; give all of {quote(name)} with =")
    entries = {entry.partition(":")[0]: entry for entry in old.split(",") if entry != _NONE}
    for entry in value.split(","):
        cell = entry.partition(":")[0]
        if sign == "+":
            entries[cell] = entry
        elif not entries.pop(cell, None):
            raise IllegalError(f"set: {name} has nothing on {quote(cell)}")
    return ",".join(entries.values())


def write_correction(before: Mapping[str, str], after: Mapping[str, str]) -> str | None:
    """The entry that a record keeps; None if the fields are the same."""
    names = [name for name in {**before, **after} if before.get(name) != after.get(name)]
    changes = [f"{name}={after.get(name, _NONE).replace(',', '/')}" for name in names]
    return _MARK + ":".join(changes) if changes else None


def describe_correction(entry: str) -> str:
    """One that `write_correction` gave, in words."""
    changes = (word.partition("=") for word in _NEXT_FIELD.split(entry.removeprefix(_MARK)))
    return f"correct the position to {' '.join(f'{name}={_as_typed(name, value)}' for name, _, value in changes)}"
