"""Fitting text and pictures into a narrow terminal. A pipe or a file gets them unchanged."""

import re
import shutil
import sys
import textwrap
from itertools import groupby

import click

_PIECE = re.compile(r"\x1b\[[0-9;]*m|.")
_NARROWEST = 20


def columns() -> int | None:
    return max(_NARROWEST, shutil.get_terminal_size().columns) if sys.stdout.isatty() else None


def wrap(text: str) -> str:
    """Long lines break between words."""
    width = columns()
    return "\n".join(_wrap_line(line, width) for line in text.split("\n")) if width else text


def _wrap_line(line: str, width: int) -> str:
    if len(click.unstyle(line)) <= width:
        return line
    indent = "# " if click.unstyle(line).startswith("#") else "  "
    return textwrap.fill(line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)


def in_strips(picture: str) -> str:
    """A board that is too wide comes as strips, one under the other, so that its rows stay in line."""
    width = columns()
    if not width:
        return picture
    heading, *rest = picture.split("\n")
    lines = [heading]
    for is_board, group in groupby(rest, _is_board_row):
        rows = list(group)
        widest = max(len(click.unstyle(row).partition("#")[0]) for row in rows)
        if not is_board or widest <= width:
            lines += rows
            continue
        for start in range(0, widest, width):
            if start > 0:
                lines.append("# further right:")
            lines += [_cut(row, start, start + width) for row in rows]
    return "\n".join(lines)


def _is_board_row(line: str) -> bool:
    return "=" not in line and not click.unstyle(line).startswith("#")


def _cut(row: str, start: int, end: int) -> str:
    """Some columns of a row, with all its colours."""
    kept = []
    column = 0
    for piece in _PIECE.findall(row):
        is_colour = len(piece) > 1
        if is_colour or start <= column < end:
            kept.append(piece)
        if not is_colour:
            column += 1
    return "".join(kept).rstrip()
