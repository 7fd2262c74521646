"""Rules files: the house rulings that are numbers or layout, in TOML.

A user's file replaces any values of the shipped one. Here its keys and types are checked; each game checks ranges.
A *deck* is a table of cards, which are tables with a `count`. A file may add cards to it, and remove them with `false`.
The game checks the cards.
"""

import functools
import operator
import tomllib
from typing import Any

import sheepsearch_seeds

from ..errors import MalformedError, quote, suggestion
from .files import MAX_TEXT, check_size
from .lines import RULES_MARK

Table = dict[str, Any]

_MOST_KEPT = MAX_TEXT // 10  # bytes of a record; the rest is for the moves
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
    return _replace(defaults, _read(text), "")


def _read(text: str) -> Table:
    check_size(len(text))
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as cause:
        raise MalformedError(f"rules file: not TOML: {cause}") from None


def kept_form(text: str) -> str:
    """Sound rules as a position keeps them. They go into its records, so a long file loses its comments."""
    if _fits(text):
        return text
    import tomli_w

    bare = tomli_w.dumps(_read(text))
    if not _fits(bare):
        raise MalformedError(f"rules file: even without comments, it is longer than the limit of {_MOST_KEPT:,} bytes")
    return bare


def _fits(text: str) -> bool:
    return len(text.encode(errors="replace")) + text.count("\n") * len(f"{RULES_MARK} ") <= _MOST_KEPT


def _replace(defaults: Table, changes: Table, path: str) -> Table:
    if all(isinstance(card, dict) and "count" in card for card in defaults.values()):
        return _replace_cards(defaults, changes, path)
    check_keys(changes, defaults, path)
    merged = dict(defaults)
    for key, value in changes.items():
        merged[key] = _replace(defaults[key], value, f"{path}{key}.") if isinstance(value, dict) else value
    return merged


def _replace_cards(deck: Table, changes: Table, path: str) -> Table:
    merged = dict(deck)
    for key, card in changes.items():
        if card is not False:
            _check_type({}, card, path + key)
            merged[key] = deck.get(key, {}) | card
        elif merged.pop(key, None) is None:
            raise error(quote(path + key), f"there is no such card to remove; {suggestion(key, deck)}")
    return merged


def check_keys(table: Table, examples: Table, path: str) -> None:
    """Each key must be one of the examples', with a value of the same type."""
    for key, value in table.items():
        if key not in examples:
            raise error(quote(path + key), f"unknown key; {suggestion(key, examples)}")
        _check_type(examples[key], value, path + key)


def number(table: Table, key: str, least: int, most: int) -> int:
    """The value at a dotted key, such as `wolf.grab.count`."""
    value = functools.reduce(operator.getitem, key.split("."), table)
    if not (isinstance(value, int) and least <= value <= most):
        raise error(key, f"it must be from {least} to {most}")
    return value


def _check_type(default: Any, value: Any, key: str) -> None:
    if type(value) is not type(default):
        raise error(key, f"{quote(str(value))} is not {_KINDS[type(default)]}")
    if isinstance(value, list) and default:
        for entry in value:
            _check_type(default[0], entry, key)
