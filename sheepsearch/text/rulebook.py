"""Rules files: the house rulings that are numbers or layout, in TOML.

A user's file replaces any values of the shipped one. Here its keys and types are checked; each game checks ranges.
"""

import functools
import tomllib
from typing import Any

import sheepsearch_seeds

from ..errors import MalformedError, quote, suggestion
from .files import check_size

Table = dict[str, Any]

_KINDS = {bool: "true or false", int: "a whole number", str: "text in quotes", list: "a list", dict: "a table"}


@functools.cache
def shipped(game: str) -> Table | None:
    path = sheepsearch_seeds.FOLDER / "rules" / f"{game}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else None


def error(key: str, cause: str) -> MalformedError:
    return MalformedError(f"rules file, {key}: {cause}")


def load(game: str, text: str | None) -> Table:
    """The game's rules, with those in `text` in place of the shipped ones."""
    defaults = shipped(game)
    if text is None:
        return defaults or {}
    if defaults is None:
        raise MalformedError(f"{game} has no house rulings, so it takes no rules file")
    check_size(len(text))
    try:
        changes = tomllib.loads(text)
    except (ValueError, RecursionError) as cause:
        raise MalformedError(f"rules file: not TOML: {cause}") from None
    return _replace(defaults, changes, "")


def _replace(defaults: Table, changes: Table, path: str) -> Table:
    merged = dict(defaults)
    for key, value in changes.items():
        if key not in defaults:
            raise error(quote(path + key), f"unknown key; {suggestion(key, defaults)}")
        _check_type(defaults[key], value, path + key)
        merged[key] = _replace(defaults[key], value, f"{path}{key}.") if isinstance(value, dict) else value
    return merged


def _check_type(default: Any, value: Any, key: str) -> None:
    if type(value) is not type(default):
        raise error(key, f"{quote(str(value))} is not {_KINDS[type(default)]}")
    if isinstance(value, list) and default:
        for entry in value:
            _check_type(default[0], entry, key)
