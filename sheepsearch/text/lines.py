"""From text as people paste it to the lines that matter."""

import json
import logging
import re
from dataclasses import dataclass
from itertools import pairwise

from ..errors import InputError, MalformedError, quote
from .files import check_size

MAX_LINES = 20_000
RULES_MARK = "#rules|"  # starts a comment that is a line of a rules file
FIELD_NAME = r"[a-z_]{1,40} *="

_ANSI = re.compile(r"\x1b\[[0-9;]*m")
_LOOKALIKES = str.maketrans(
    {"…": "...", "\ufeff": "", "\u200b": "", "\x1a": "", "`": " "}
    | dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("‐‑–—−", "-")
    | dict.fromkeys("“”", '"')
)
_FENCE = re.compile(r"[\s\ufeff]*(```|~~~)[`~]*\w*\s*")
_CHAT_QUOTE = re.compile(r" *>( >|>)*(?= |$|[a-z])")
_IN_QUOTES = re.compile(r"""( *)["'](.*)["'][,;]*""")
_LINK = re.compile(r"\s*(?:https?|file)://[^\s#]*#((?:-?[0-9]+(?:,|%2c)|[ht]\b).*)")
_FIELD_START = re.compile(rf"[ ,]*{FIELD_NAME}")
_DASH_IN_BOARD = re.compile(r"board\s*=\s*[-./0-9a-d…]*([–—])")
_PROSE_WORD = re.compile(r"\(?[^\W\d_]+(['’][a-z]+)?[.,:!?)]*")
_PLAIN_WORD = re.compile(r"[^\W\d_]{3}")
_BOARD_WORD = re.compile(r"[nesw]+|[a-d]+|(.)\1*")
_BRACKETS = "[]()<>*"
# What diagrams are drawn with: signs for ground and paths, stacks, cells' names and signed numbers.
_MARK = re.compile(r"(?:[-.·•o0+|─-╿▲]|[0-9]{1,2}[a-d])+|[-+]?[a-z]{1,2}[0-9]{1,3}[-+]?|[-+][0-9]{1,2}|[0-9]{1,2}[e-z]")
_LONGEST_MARK = 200  # characters
_RULE = re.compile(r" *[-_*~=─]{3,}")


@dataclass(frozen=True)
class Line:
    """One line in lower case, without its comment. Characters stay in their columns."""

    number: int
    text: str
    link: str = ""  # if the line is a web address with a position after its `#`, that part

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())

    @property
    def has_field(self) -> bool:
        """Whether it starts with one."""
        return bool(_FIELD_START.match(self.text))

    @property
    def is_rule(self) -> bool:
        """Whether it only underlines or divides, as `-----` does."""
        return bool(_RULE.fullmatch(self.text))

    @property
    def has_words(self) -> bool:
        """Whether some of it is language, as in a title."""
        return any(map(_is_language, self.text.split()))

    @property
    def could_be_row(self) -> bool:
        """Whether it may be a row of a diagram, if a mistyped one: it has marks, and no more words than marks."""
        words = [word.strip(_BRACKETS) for word in self.text.split()]
        marks = [word for word in words if len(word) <= _LONGEST_MARK and _MARK.fullmatch(word)]
        language = sum(map(_is_language, words))
        if language:  # among words, a dash is punctuation
            marks = [mark for mark in marks if mark.strip("-|")]
        return len(marks) >= max(language, 1) and not (self.is_rule or self.has_field)

    def error(self, column: int, cause: str, kind: type[InputError] = MalformedError) -> InputError:
        """`column` counts from 0."""
        return kind(f"line {self.number}, column {column + 1}: {cause}")


def warn(message: str) -> None:
    """Say how something doubtful was read."""
    logging.getLogger("sheepsearch").warning(message)


def split_lines(text: str) -> list[Line]:
    """The lines that hold anything, without colours, comments, quote marks and code fences."""
    check_size(len(text))
    raw = _ANSI.sub("", _unwrapped(text)).lower().splitlines()
    uncommented = [(number, line) for number, line in enumerate(raw, 1) if not line.lstrip().startswith("#")]
    if len(uncommented) > MAX_LINES:
        raise MalformedError(f"the input has more than the limit of {MAX_LINES:,} lines, comments aside")
    lines = (_clean(number, line) for number, line in uncommented if line.strip() and not _FENCE.fullmatch(line))
    return [line for line in lines if line.text]


def _unwrapped(text: str) -> str:
    """A position may come as the `position` of a JSON object, as `show --json` prints it."""
    body = text.lstrip("\ufeff \t\r\n")
    if not body.startswith("{"):
        return text
    try:
        found, end = json.JSONDecoder().raw_decode(body)
    except (ValueError, RecursionError):
        return text
    position = found.get("position")
    return position + body[end:] if isinstance(position, str) else text


def _clean(number: int, raw: str) -> Line:
    if dash := _DASH_IN_BOARD.search(raw.partition("#")[0]):
        cause = "a long dash may stand for one `-` or for two: type the board again with smart punctuation off"
        raise Line(number, raw).error(dash.start(1), cause)
    whole = raw.translate(_LOOKALIKES).expandtabs()
    text = whole.partition("#")[0].rstrip()
    if mark := _CHAT_QUOTE.match(text):
        text = " " * mark.end() + text[mark.end() :]
    if quoted := _IN_QUOTES.fullmatch(text):
        text = f"{quoted[1]} {quoted[2]}"
    link = _LINK.match(whole)
    return Line(number, text.rstrip(), link[1] if link else "")


def clean_rules(text: str) -> str:
    """A rules file as TOML allows it: plain spaces, quote marks and line ends, and no code fence."""
    check_size(len(text))
    lines = ("" if _FENCE.fullmatch(line) else line for line in text.splitlines())
    return "\n".join(lines).translate(_LOOKALIKES)


def without_remarks(lines: list[Line]) -> list[Line]:
    """Sentences under a position, each set apart from it, are left out with a warning. Fields may follow them."""
    kept = lines[:1]
    remarks: list[Line] = []
    for above, line in pairwise(lines):
        is_set_apart = line.number > above.number + 1 or line.text.endswith(("?", "!"))
        if _is_prose(line) and (remarks or is_set_apart):
            remarks.append(line)
        elif remarks and not line.has_field:  # they were not under it
            kept += [*remarks, line]
            remarks = []
        else:
            kept.append(line)
    if remarks:
        warn(f"Line {remarks[0].number}, {quote(remarks[0].text.strip())}, was taken as a remark and left out.")
    return sorted(kept, key=lambda line: line.number)


def _is_prose(line: Line) -> bool:
    words = line.text.split()
    prose = [word for word in words if _PROSE_WORD.fullmatch(word)]
    is_mostly_prose = 2 * len(prose) > len(words)
    return "=" not in line.text and is_mostly_prose and any(map(_is_language, prose))


def _is_language(word: str) -> bool:
    return bool(_PLAIN_WORD.search(word)) and not _BOARD_WORD.fullmatch(word.strip(","))


def check_title(lines: list[Line]) -> None:
    """These lines stand above a diagram, and are to be left out. Refuse any that may be a part of it."""
    for line in lines:
        is_numbers = not line.has_words and all(len(word) <= 2 for word in line.text.split())
        if line.could_be_row or (is_numbers and any(map(str.isdigit, line.text))):
            raise row_or_title(line)


def row_or_title(line: Line) -> InputError:
    cause = "could be a row of the board or a title: draw a row like the others, or start a title with #"
    return line.error(line.indent, f"{quote(line.text.strip())} {cause}")
