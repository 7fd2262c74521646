"""From the POSITION argument to positions."""

import codecs
import contextlib
import difflib
import io
import os
import re
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, BinaryIO, cast

import sheepsearch
from sheepsearch import MAX_TEXT, InputError, MalformedError

if TYPE_CHECKING:
    from sheepsearch import Position


def is_file(argument: str) -> bool:
    """Whether it names a file, or was meant to: a position line has an `=`, or else no dot or slash."""
    return argument == "-" or os.path.exists(argument) or bool(re.fullmatch(r"[^=\n]*[./\\][^=\n]*", argument))  # noqa: PTH110


@contextlib.contextmanager
def _open(path: str) -> Iterator[BinaryIO]:
    try:
        file = contextlib.nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb")  # noqa: PTH123, SIM115
    except OSError as error:
        raise MalformedError(f"cannot read {path[:200]}: {error.strerror}") from None
    with file as opened:
        yield opened


@contextlib.contextmanager
def blaming(path: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"{path}: {error}" if path != "-" else error) from None


def read_file(path: str) -> str:
    with _open(path) as file, blaming(path):
        return sheepsearch.decode(file.read(MAX_TEXT + 1))


def parse(text: str, words: Sequence[str], rules: str | None) -> "Position":
    """`words` are the further arguments: moves, and any fields of a position line that was not quoted."""
    fields = " ".join(word for word in words if "=" in word)
    moves = [move for word in words if "=" not in word for move in word.replace(",", " ").split()]
    separator = "\n" if "\n" in text else " "
    return sheepsearch.parse(text + separator + fields if fields else text, rules).play(*moves)


def read_position(argument: str, words: Sequence[str], rules: str | None) -> "Position":
    examples = sheepsearch.examples()
    if argument in examples and not os.path.isfile(argument):  # noqa: PTH113
        return parse(examples[argument].text, words, rules)
    if argument not in sheepsearch.GAMES and is_file(argument):
        text = read_file(argument)
        with blaming(argument):
            return parse(text, words, rules)
    if re.fullmatch(r"[\w-]{1,100}", argument) and argument.lower() not in sheepsearch.GAMES:
        close = difflib.get_close_matches(argument.lower(), [*sheepsearch.GAMES, *examples], n=1)
        hint = f"did you mean {close[0]}?" if close else "`sheepsearch examples` lists some to start from"
        raise MalformedError(f"{argument!r} is not a game, an example or a file; {hint}")
    return parse(argument, words, rules)


def batch_lines(argument: str) -> Iterator[str]:
    """The lines that hold something, each read only when it is asked for. One past the limit comes cut short."""
    for line in _lines(argument):
        if len(line) > MAX_TEXT or line.lstrip("\ufeff").partition("#")[0].strip():
            yield line.rstrip("\n") if len(line) <= MAX_TEXT else line


def _lines(argument: str) -> Iterator[str]:
    if argument in sheepsearch.GAMES or not is_file(argument):
        example = sheepsearch.examples().get(argument)
        yield from [example.text] if example else argument.splitlines()
        return
    with _open(argument) as file:
        buffered = file if hasattr(file, "peek") else io.BufferedReader(cast(io.RawIOBase, file))
        wide = buffered.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        stream = io.TextIOWrapper(buffered, "utf-16" if wide else "utf-8", errors="replace")
        while line := stream.readline(MAX_TEXT + 1):
            yield line
            while len(line) > MAX_TEXT and not line.endswith("\n"):
                line = stream.readline(MAX_TEXT + 1)
