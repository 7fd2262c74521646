"""From the POSITION argument to positions."""

import contextlib
import difflib
import io
import os
import re
import stat
import sys
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, cast

import click

import sheepsearch
from sheepsearch import MAX_TEXT, InputError, MalformedError
from sheepsearch.text.files import all_lines, arriving_lines

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from sheepsearch import Position

_FILLER = re.compile(r"[\s\ufeff]*+((```|~~~)\w*\s*)?")  # a blank line or a code fence
_SHOWN = 200  # characters of a name in a message


def is_file(argument: str) -> bool:
    """Whether it names a file, or was meant to: a position with a dot or a slash has a sign that no path has."""
    if argument == "-" or os.path.exists(argument):  # noqa: PTH110
        return True
    return bool(re.search(r"[./\\]", argument)) and not re.search(r"[=\n|]|://|\. ", argument)


@contextlib.contextmanager
def _open(path: str) -> Iterator[io.BufferedIOBase]:
    try:
        file = contextlib.nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb")  # noqa: PTH123, SIM115
    except OSError as error:
        raise MalformedError(f"cannot read {path[:_SHOWN]}: {error.strerror}") from None
    with file as opened:
        yield cast(io.BufferedIOBase, opened)


@contextlib.contextmanager
def blaming(path: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"{path}: {error}" if path != "-" else error) from None


def read_file(path: str) -> str:
    with _open(path) as file, blaming(path):
        return sheepsearch.decode(file.read(MAX_TEXT + 1))


def _is_field(word: str) -> bool:
    """A correction, such as `set:turn=B`, is a move."""
    name, equals, _ = word.partition("=")
    return bool(equals) and "set:" not in name.lower()


def parse(text: str, words: Sequence[str], rules: str | None) -> "Position":
    """`words` are the further arguments: moves, and any fields of a position line that was not quoted."""
    fields = " ".join(word for word in words if _is_field(word))
    moves = " ".join(word for word in words if not _is_field(word)).replace(",", " ").split()
    if fields:
        needs_own_line = re.search(r"[\r\n#\"'`]", text)  # else they could land in a comment or after a closing quote
        separator = "\n" if needs_own_line else " "
        text += separator + fields
    return sheepsearch.parse(text, rules).play(*moves)


def read_position(argument: str, words: Sequence[str], rules: str | None) -> "Position":
    examples = sheepsearch.examples()
    if argument.lower() in examples and not os.path.isfile(argument):  # noqa: PTH113
        return parse(examples[argument.lower()].text, words, rules)
    if argument not in sheepsearch.GAMES and is_file(argument):
        text = read_file(argument)
        with blaming(argument):
            return parse(text, words, rules)
    is_one_word = re.fullmatch(r"[\w-]{2,100}", argument)
    if not is_one_word or _names_game(argument):
        return parse(argument, words, rules)
    for count in (1, 2):  # a name such as Battle Sheep that was not quoted
        name = " ".join([argument, *words[:count]])
        if _names_game(name):
            return parse(name, words[count:], rules)
    close = difflib.get_close_matches(argument.lower(), [*sheepsearch.GAMES, *examples], n=1)
    close = close or [game for game in sheepsearch.GAMES if argument.lower() in game]
    hint = f"did you mean {close[0]}?" if close else "`sheepsearch examples` lists some to start from"
    raise MalformedError(f"{argument!r} is not a game, an example or a file; {hint}")


def _names_game(name: str) -> bool:
    return _letters(name) in map(_letters, sheepsearch.GAMES)


def _letters(name: str) -> str:
    return re.sub("[ _-]", "", name.lower())


def complete_position(context: click.Context, parameter: click.Parameter, typed: str) -> "list[CompletionItem]":
    from click.shell_completion import CompletionItem

    names = [name for name in (*sheepsearch.GAMES, *sheepsearch.examples()) if name.startswith(typed)]
    return [CompletionItem(name) for name in names] or [CompletionItem(typed, type="file")]


def complete_move(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    argument = context.params.get("position") or "-"
    if argument == "-":
        return []
    words = context.params.get("words") or ()
    try:
        legal = read_position(argument, words, None).moves()
    except InputError:
        return []
    return [move for move in legal if move.startswith(typed)]


def _is_regular(file: io.BufferedIOBase) -> bool:
    """Whether it has an end, as a pipe or a device need not."""
    return isinstance(file, io.BytesIO) or stat.S_ISREG(os.fstat(file.fileno()).st_mode)


def batch_lines(argument: str) -> Iterator[str]:
    """A text for each position: a line, or a whole picture or record. A pipe's next line is not waited for."""
    from sheepsearch.text.batches import split_positions

    if argument not in sheepsearch.GAMES and is_file(argument):
        with _open(argument) as file:
            yield from split_positions([all_lines(file)] if _is_regular(file) else arriving_lines(file))
    elif example := sheepsearch.examples().get(argument):
        yield example.text
    else:
        yield from split_positions([argument.splitlines()])


def command_lines() -> Iterator[str]:
    """The lines of standard input that hold something, as they arrive."""
    with _open("-") as file:
        for line in chain.from_iterable(arriving_lines(file)):
            if len(line) > MAX_TEXT or not _FILLER.fullmatch(line.partition("#")[0]):
                yield line
