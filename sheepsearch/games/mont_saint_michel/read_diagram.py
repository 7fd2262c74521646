"""Reading the tiles and pawns of a drawn board.

A box character gives its tile's paths by itself. Any other tile has the paths that are drawn in the gaps round it.
"""

import re

from sheepsearch.errors import quote
from sheepsearch.text.cells import PLAYERS, Cell, cell_name, column_name
from sheepsearch.text.lines import Line
from sheepsearch_kernels.mont_saint_michel.rules.board import SIZE

from .draw_text import GLYPHS, MARGIN, PITCH, WIDTH
from .notation import MENHIRS, STARTING_TILES, TILE_CODES

_SIDES_OF = {glyph: sides for sides, glyph in GLYPHS.items()} | {"|": "ns", "-": "ew"}
_ROW = re.compile(r" *([1-9])(?= |$)")
_ACROSS = ("─", "-")
_DOWN = ("│", "|")
_EMPTY = "·."
_LANDMARKS = "▲^gr?"
_IGNORED = re.compile("[-─ ()<>]")
_HEADING = [column_name(column) for column in range(SIZE)]


def read_diagram(lines: list[Line]) -> tuple[dict[Cell, str], dict[str, list[Cell]]]:
    """The path tiles, and the cells of each player's pawns by their letter."""
    gap_texts = ["" if _ROW.match(line.text) else line.text for line in lines]
    gap_texts = ["", *gap_texts, ""]  # so that the first and the last line have neighbours
    tiles: dict[Cell, str] = {}
    pawns: dict[str, list[Cell]] = {}
    for row, (line, left) in enumerate(_rows(lines)):
        if len(line.text) > left + SIZE * PITCH:
            raise line.error(left + SIZE * PITCH, "this is past the last column, i")
        index = lines.index(line)
        above, below = gap_texts[index], gap_texts[index + 2]
        for column in range(SIZE):
            cell = column, row
            start = left + column * PITCH
            tile, owners = _read_cell(line, start, cell, _drawn_sides(above, line.text, below, start))
            if tile:
                tiles[cell] = tile
            for owner in owners:
                pawns.setdefault(owner, []).append(cell)
    return tiles, pawns


def _rows(lines: list[Line]) -> list[tuple[Line, int]]:
    """The nine numbered lines, each with the text column of its first cell."""
    rows: list[tuple[Line, int]] = []
    for line in lines:
        if number := _ROW.match(line.text):
            if int(number[1]) != len(rows) + 1:
                raise line.error(number.start(1), f"the rows must be numbered 1 to {SIZE}, in order")
            rows.append((line, number.start(1) + MARGIN))
        elif line.text.split() != _HEADING:
            stray = re.search("[^ │|]", line.text)
            if stray:
                raise line.error(stray.start(), f"{quote(line.text.strip())} is not field=value or part of a board")
    if len(rows) < SIZE:
        raise lines[-1].error(0, f"the board has {len(rows)} rows, and needs {SIZE}")
    return rows


def _drawn_sides(above: str, text: str, below: str, start: int) -> str:
    """The sides of the cell at this text column where a path is drawn."""

    def sign(line: str, column: int) -> str:
        return line[column : column + 1]

    middle = start + WIDTH // 2
    has_path = {
        "n": sign(above, middle) in _DOWN,
        "e": sign(text, start + WIDTH) in _ACROSS,
        "s": sign(below, middle) in _DOWN,
        "w": sign(text, start - 1) in _ACROSS,
    }
    return "".join(side for side, is_drawn in has_path.items() if is_drawn)


def _read_cell(line: Line, start: int, cell: Cell, drawn_sides: str) -> tuple[str | None, list[str]]:
    """A cell's path tile, if it has one, and the owners of its pawns."""
    text = line.text[start : start + PITCH].ljust(PITCH)
    signs = _IGNORED.sub("", text)
    owners = [sign.upper() for sign in signs if sign.upper() in PLAYERS]
    signs = "".join(sign for sign in signs if sign.upper() not in PLAYERS)
    if not signs and not owners and text[WIDTH // 2] in _ACROSS:
        signs = text[WIDTH // 2]
    if cell in STARTING_TILES and signs in ("", "+", GLYPHS[STARTING_TILES[cell]], *_LANDMARKS):
        return None, owners
    if cell in STARTING_TILES or signs not in ("", "+", MENHIRS, *_EMPTY, *_SIDES_OF):
        raise line.error(start, f"{quote(text.strip())} cannot be on {cell_name(cell)}")
    is_empty = signs in _EMPTY if signs else not owners  # a pawn alone hides the tile that it stands on
    if is_empty:
        return None, owners
    tile = MENHIRS if signs == MENHIRS else _SIDES_OF.get(signs, drawn_sides)
    if tile not in TILE_CODES:
        raise line.error(start, f"the tile on {cell_name(cell)} needs two or more paths drawn round it")
    return tile, owners
