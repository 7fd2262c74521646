"""Bytes and files as text, however they were saved."""

import codecs
import os
from pathlib import Path

from .errors import MalformedError, quote

MAX_TEXT = 1_000_000  # bytes or characters; a long game's record has about 15,000


def check_size(size: int) -> None:
    if size > MAX_TEXT:
        raise MalformedError(f"the input is longer than the limit of {MAX_TEXT:,} characters")


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or Windows-1252, with or without a byte order mark."""
    check_size(len(data))
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    else:
        encodings = ["utf-8-sig", "cp1252"]
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text
    raise MalformedError("this is not text in UTF-8, UTF-16 or Windows-1252")


def read_text(path: str | os.PathLike[str]) -> str:
    try:
        with Path(path).open("rb") as file:
            return decode(file.read(MAX_TEXT + 1))
    except OSError as error:
        raise MalformedError(f"cannot read {quote(str(path))}: {error.strerror}") from None
    except MalformedError as error:
        raise MalformedError(f"{path}: {error}") from None
