"""Bytes and files as text, however they were saved."""

import codecs
import io
import os
import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import MalformedError, quote

MAX_TEXT = 1_000_000  # bytes or characters; a long game's record has about 15,000

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_BYTES_AS_TEXT = "latin_1"  # one character for each byte, so that lines can be cut before they are decoded
_BLOCK = 1 << 16  # bytes
_LINE_END = re.compile("\r\n|\r|\n")


def check_size(size: int) -> None:
    if size > MAX_TEXT:
        raise MalformedError(f"the input is longer than the limit of {MAX_TEXT:,} characters")


def _encoding_of(data: bytes) -> str | None:
    import charset_normalizer  # it takes 50 ms, which a position on the command line need not pay

    readings = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=100)
    # Its own ranking expects prose, and takes some rows of a board for Chinese. Positions are nearly all ASCII.
    best = max(readings, key=lambda reading: _ascii_share(str(reading)), default=None)
    return best.encoding if best is not None else None


def _ascii_share(text: str) -> float:
    ascii_characters = len(text.encode("ascii", "ignore")) - text.count("\0")
    return ascii_characters / max(len(text), 1)


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or Windows-1252, with or without a byte order mark."""
    check_size(len(data))
    encoding = _encoding_of(data)
    text = data.decode(encoding) if encoding else None
    if text is None or "\0" in text:
        raise MalformedError("this is not text in UTF-8, UTF-16 or Windows-1252")
    return text.removeprefix("\ufeff")


def arriving_lines(file: io.BufferedIOBase) -> Iterator[list[str]]:
    """A stream's lines, in the groups in which they arrive. A line past the limit comes cut short."""
    block = file.read1(_BLOCK)
    encoding = _encoding_of(block) or ""
    is_wide = encoding.startswith("utf_16")
    decoder = codecs.getincrementaldecoder(encoding if is_wide else _BYTES_AS_TEXT)("replace")
    unfinished = ""
    ended_in_return = False
    while block:
        text = decoder.decode(block)
        continued = text.removeprefix("\n") if ended_in_return else text  # a block may end between \r and \n
        *lines, rest = _LINE_END.split(unfinished + continued)
        unfinished = rest[: MAX_TEXT + 1]
        ended_in_return = text.endswith("\r")
        if lines:
            yield lines if is_wide else [_decode_line(line) for line in lines]
        block = file.read1(_BLOCK)
    if unfinished:
        yield [unfinished if is_wide else _decode_line(unfinished)]


def _decode_line(line: str) -> str:
    """A line that is not text stays as it is, for its reader to refuse while the other lines go on."""
    try:
        return decode(line.encode(_BYTES_AS_TEXT))
    except MalformedError:
        return line


def read_text(path: str | os.PathLike[str]) -> str:
    try:
        with Path(path).open("rb") as file:
            return decode(file.read(MAX_TEXT + 1))
    except OSError as error:
        raise MalformedError(f"cannot read {quote(str(path))}: {error.strerror}") from None
    except MalformedError as error:
        raise MalformedError(f"{path}: {error}") from None
