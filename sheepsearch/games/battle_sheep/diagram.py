"""Reading a drawn Battle Sheep board: our own picture, or one typed by hand with any regular spacing."""

import itertools
import re
from collections.abc import Callable
from typing import NamedTuple

from sheepsearch_kernels.battle_sheep.board import MAX_HEXES

from ...cells import Cell, cell_name, parse_cell
from ...document import Line
from ...errors import quote
from .notation import STACK, Pasture, Stack, shifted, stack_of
from .picture import HALF_STEP

_WORD = re.compile(r"[^ ]+")
_DECORATION = "[]()<>*"
_FREE = (".", "o", "·", "•")
_MAX_HALF_STEP = 12  # text columns


class _Hex(NamedTuple):
    line: Line
    row: int
    start: int
    end: int
    stack: Stack | None
    name: Cell | None


# Twice the text column at which a hex stands, if words are centred, aligned left or aligned right; and the slack.
_ALIGNMENTS: list[tuple[Callable[[_Hex], int], int]] = [
    (lambda found: found.start + found.end, 1),
    (lambda found: 2 * found.start, 0),
    (lambda found: 2 * found.end, 0),
]


def read_diagram(lines: list[Line], first: Cell | None) -> Pasture:
    """Hexes keep the names drawn on them, or follow from that of the `first`; else the board starts at a1."""
    hexes = _scan(lines)
    if not hexes:
        return {}
    cells = _fit(hexes)
    anchors = [(cell, found.name, found) for cell, found in zip(cells, hexes, strict=True) if found.name]
    if first:
        anchors.insert(0, (cells[0], first, hexes[0]))
    if not anchors:
        return shifted({cell: found.stack for cell, found in zip(cells, hexes, strict=True)}, 0)
    (column, row), name, _ = anchors[0]
    moved = {cell: (cell[0] + name[0] - column, cell[1] + name[1] - row) for cell in cells}
    for cell, name, found in anchors:
        if moved[cell] != name:
            raise found.line.error(found.start, f"{cell_name(name)} is out of place among the other named hexes")
    return {moved[cell]: found.stack for cell, found in zip(cells, hexes, strict=True)}


def _scan(lines: list[Line]) -> list[_Hex]:
    hexes: list[_Hex] = []
    for row, line in enumerate(lines):
        for word in _WORD.finditer(line.text):
            text = word[0].strip(_DECORATION)
            if text == "-" or (text.startswith("+") and text.endswith("+")):
                continue
            stack, name = re.fullmatch(STACK, text), parse_cell(text)
            if not (stack or name or text in _FREE):
                raise line.error(
                    word.start(), f"{quote(word[0])} is not a free hex (`.` or its name) or a stack like 7A"
                )
            if len(hexes) == MAX_HEXES:
                raise line.error(word.start(), f"more than {MAX_HEXES} hexes, which is the limit")
            hexes.append(_Hex(line, row, word.start(), word.end(), stack_of(stack) if stack else None, name))
    return hexes


def _fit(hexes: list[_Hex]) -> list[Cell]:
    """The hexes' cells on the widest grid that they all stand on. Names and near neighbours limit its step."""
    worst: list[Cell] = []
    for step in _steps(hexes):
        for place, slack in _ALIGNMENTS:
            cells = _on_grid(hexes, step, place, slack)
            if len(cells) == len(hexes):
                return cells
            worst = max(worst, cells, key=len)
    stray = hexes[len(worst)]
    raise stray.line.error(
        stray.start, "this hex is out of step: space hexes evenly, each row half a step from the last"
    )


def _steps(hexes: list[_Hex]) -> list[int]:
    """The distances between neighbours, in text columns, that the drawing allows.

    Only the closest two hexes of a row may set it: on a finer grid any drawing would fit, with holes all over.
    """
    named = [(found.start + found.end, 2 * found.name[0] + found.name[1]) for found in hexes if found.name]
    if len({half_steps for _, half_steps in named}) > 1:
        left, right = min(named), max(named)
        return [max(1, round((right[0] - left[0]) / ((right[1] - left[1]) or 1)))]
    if any(found.line.text[found.start] == "[" for found in hexes):
        return [2 * HALF_STEP]
    pairs = [(left, right) for left, right in itertools.pairwise(hexes) if left.row == right.row]
    gaps = {min(place(right) - place(left) for left, right in pairs) for place, _ in _ALIGNMENTS} if pairs else set()
    return sorted({(gap + up) // 2 for gap in gaps for up in (0, 1)}, reverse=True) or [
        *range(2 * _MAX_HALF_STEP, 1, -1)
    ]


def _on_grid(hexes: list[_Hex], step: int, place: Callable[[_Hex], int], slack: int) -> list[Cell]:
    """The cells of the hexes up to the first that is off the grid."""
    slack += step % 2  # half an odd step cannot be typed
    cells: list[Cell] = []
    for found in hexes:
        row = found.row - hexes[0].row
        offset = place(found) - place(hexes[0]) - row * step
        column = round(offset / (2 * step))
        if abs(offset - 2 * step * column) > slack or (column, row) in cells:
            break
        cells.append((column, row))
    return cells
