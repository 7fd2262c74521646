"""Cutting a batch into positions. Most are one line, but a picture or a saved record is several."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..errors import InputError, quote
from .document import after_name, is_moves
from .files import MAX_TEXT
from .lines import RULES_MARK, Line, split_lines, warn

_WHOLE_POSITION = re.compile(r"[a-z] *=|^ *\{|[0-9],-?[0-9]+(\||%7c)|^ *[ht]$")  # also JSON and softserve states
_HAS_BOARD = re.compile(r"\bboard *=")
_COLUMN_NAMES = re.compile(r" *a +b +c( +[a-z])+")
_MOVE_SIGN = re.compile("[-+:@,]")
_LONGEST_TITLE = 10  # lines


@dataclass
class _Entry:
    """The lines of one position so far."""

    texts: list[str] = field(default_factory=list)
    size: int = 0  # in characters
    lines: int = 0  # that hold something
    last: str = ""  # the last of those, tidied
    has_board: bool = False  # as a field
    has_diagram: bool = False
    in_moves: bool = False
    answered: int = 0  # how many of its lines have been handed on

    def keep(self, text: str) -> None:
        if self.size <= MAX_TEXT:  # past the limit it is refused whatever follows
            self.texts.append(text)
            self.size += len(text) + 1

    def add(self, text: str, line: Line) -> None:
        self.keep(text)
        self.lines += 1
        self.has_board |= bool(_HAS_BOARD.search(line.text))
        self.has_diagram |= _is_diagram(line) and not self._is_listing(line)
        self.last = line.text
        if "=" in line.text:
            self.in_moves = line.text.rpartition("=")[0].rstrip().endswith("moves")

    def goes_on_with(self, line: Line) -> bool:
        if not self.lines or after_name(line) or line.link:
            return False
        if line.has_field:
            return True
        if _WHOLE_POSITION.search(line.text):
            return False
        return self.has_diagram or self._is_listing(line) or (_is_diagram(line) and not self.has_board)

    def _is_listing(self, line: Line) -> bool:
        """Whether the line goes on with a field's value. A bad line must not spoil the position line above it."""
        if self.last.endswith((",", "/", "=")):
            return True
        if not (self.in_moves and is_moves(line)):
            return False
        return self.lines > 1 or bool(_MOVE_SIGN.search(line.text))


class _Splitter:
    def __init__(self) -> None:
        self._entry = _Entry()
        self._title: list[str] = []  # lines of words above the entry: a picture's title, or else bad lines
        self._rules = _Entry()  # a rules file in comments, which belongs to the position under it

    def take(self, text: str) -> Iterator[str]:
        line = _tidied(text)
        if line is None:
            entry = self._rules if text.lstrip().startswith(RULES_MARK) else self._entry
            entry.keep(text)
            return
        if not self._entry.goes_on_with(line):
            if self._entry.lines:
                yield from self.hand_on()
            self._entry = _Entry()
            if _could_be_title(line) and len(self._title) < _LONGEST_TITLE:
                self._title.append(text)
                return
        self._attach_rules()
        self._entry.add(text, line)

    def pause(self) -> Iterator[str]:
        """The writer may be waiting for an answer, unless it is in the middle of a diagram."""
        if not self._entry.has_diagram:
            yield from self.hand_on()

    def finish(self) -> Iterator[str]:
        self._attach_rules()
        yield from self.hand_on()

    def _attach_rules(self) -> None:
        for text in self._rules.texts:
            self._entry.keep(text)
        self._rules = _Entry()

    def hand_on(self) -> Iterator[str]:
        entry = self._entry
        title = self._title
        self._title = []
        if not entry.has_diagram:
            yield from title
            title = []
        if entry.lines > entry.answered:
            if entry.answered:
                warn(
                    f"{quote(entry.texts[0])} was answered before the rest of it arrived, and is answered again whole."
                )
            entry.answered = entry.lines
            yield "\n".join([*title, *entry.texts])


def split_positions(groups: Iterable[Iterable[str]]) -> Iterator[str]:
    """A text for each position. A position line is handed on before the next group of lines is asked for."""
    splitter = _Splitter()
    for group in groups:
        for text in group:
            yield from splitter.take(text)
        yield from splitter.pause()
    yield from splitter.finish()


def _tidied(text: str) -> Line | None:
    """None for a blank line, a comment or a code fence."""
    try:
        return next(iter(split_lines(text)), None)
    except InputError:
        return Line(1, "{")  # it stands by itself, and is refused in its turn


def _is_diagram(line: Line) -> bool:
    if _WHOLE_POSITION.search(line.text) or after_name(line):
        return False
    return line.could_be_row or bool(_COLUMN_NAMES.fullmatch(line.text))


def _could_be_title(line: Line) -> bool:
    named = after_name(line)
    is_name_alone = named is not None and not named[1].text
    if line.link or _WHOLE_POSITION.search(line.text) or is_name_alone:
        return False
    return line.is_rule or (line.has_words and not line.could_be_row)
