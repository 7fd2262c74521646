"""Bytes and files as text, however they were saved."""

import codecs
import io
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import MalformedError, quote

MAX_TEXT = 1_000_000  # bytes or characters; a long game's record has about 15,000

_BLOCK = 1 << 16  # bytes
_LINE_END = re.compile("\r\n|\r|\n")


def check_size(size: int) -> None:
    if size > MAX_TEXT:
        raise MalformedError(f"the input is longer than the limit of {MAX_TEXT:,} characters")


def _text_of(data: bytes) -> str:
    from bs4.dammit import UnicodeDammit  # it takes 50 ms, which a position on the command line need not pay

    return UnicodeDammit(data, [json.detect_encoding(data), "windows-1252"]).unicode_markup or ""


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or Windows-1252, with or without a byte order mark."""
    check_size(len(data))
    text = _text_of(data)
    if "\0" in text:
        raise MalformedError("this is not text in UTF-8, UTF-16 or Windows-1252")
    return text


def arriving_lines(file: io.BufferedIOBase) -> Iterator[list[str]]:
    """A pipe's lines, in the groups in which they arrive. A line past the limit comes cut short.

    It cannot be read to its end first, so it is UTF-8, unless its first bytes show UTF-16.
    """
    block = file.read1(_BLOCK)
    decoder = codecs.getincrementaldecoder(json.detect_encoding(block))("replace")
    unfinished = ""
    ended_in_return = False
    while block:
        text = decoder.decode(block)
        continued = text.removeprefix("\n") if ended_in_return else text  # a block may end between \r and \n
        *lines, rest = _LINE_END.split(unfinished + continued)
        unfinished = rest[: MAX_TEXT + 1]
        ended_in_return = text.endswith("\r")
        if lines:
            yield lines
        block = file.read1(_BLOCK)
    if unfinished := unfinished + decoder.decode(b"", final=True):
        yield [unfinished]


def all_lines(file: io.BufferedIOBase) -> list[str]:
    """Of a file of any length."""
    return _LINE_END.split(_text_of(file.read()))


def read_text(path: str | os.PathLike[str]) -> str:
    try:
        with Path(path).open("rb") as file:
            return decode(file.read(MAX_TEXT + 1))
    except OSError as error:
        raise MalformedError(f"cannot read {quote(str(path))}: {error.strerror}") from None
    except MalformedError as error:
        raise MalformedError(f"{path}: {error}") from None
