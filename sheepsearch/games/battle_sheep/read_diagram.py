"""Reading a drawn Battle Sheep board: our own picture, or one typed by hand with any regular spacing.

A drawing lies on a grid: a point every `step` text columns, and each row half a step from the last. Each word covers
one point, so words may be aligned left, right or on their centres.
"""

import re
from itertools import pairwise, product
from typing import NamedTuple

from sheepsearch.errors import quote
from sheepsearch.text.cells import Cell, cell_name, parse_cell
from sheepsearch.text.lines import Line, warn
from sheepsearch_kernels.battle_sheep.rules.board import MAX_HEXES

from .draw_text import HALF_STEP
from .explanations import count_hexes
from .notation import STACK, Snapshot, Stack, half_steps, shifted, stack_of
from .shapes import why_not_tiled

_DECORATION = "[]()<>*"
_FREE = (".", "o", "0", "·", "•")
_NO_PASTURE = re.compile(r"-|-\w+-|\+[\w.]+\+")  # a gap, a named place for a tile, or a marked tile
_MAX_STEP = 32  # text columns
_ANY_STEP = list(range(_MAX_STEP, 1, -1))
_OUR_HALF_STEPS = (HALF_STEP, HALF_STEP - 1, HALF_STEP + 1)  # usual, narrow, and with long names beside the pasture
_MAX_PLACES = 1000  # hexes and the `-` between them


class _Word(NamedTuple):
    line: Line
    row: int
    start: int
    end: int
    is_hex: bool  # else it only keeps a place
    stack: Stack | None
    name: Cell | None


class _Reading(NamedTuple):
    strays: list[_Word]  # that cover no point of the grid, or two
    cells: list[Cell]  # of the others
    raggedness: int  # in how many ways words of one width are aligned

    @property
    def badness(self) -> tuple[int, int]:
        return len(self.strays), self.raggedness


def read_diagram(lines: list[Line], first: Cell | None) -> Snapshot:
    """Hexes keep the names drawn on them, or follow from that of the `first`; else the board starts at a1."""
    words = _scan([line for line in lines if not line.is_rule])
    if not words:
        return {}
    hexes = {cell: word for cell, word in zip(_fit(words, first), words, strict=True) if word.is_hex}
    anchors = [(cell, word.name) for cell, word in hexes.items() if word.name]
    if first:
        anchors.insert(0, (next(iter(hexes)), first))
    if not anchors:  # our own pictures always name a hex, so this was drawn by hand
        if cause := why_not_tiled(hexes):
            warn(f"The diagram was read as {count_hexes(len(hexes))}, which tiles could not make: {cause}.")
        return shifted({cell: word.stack for cell, word in hexes.items()}, 0)
    shifts = [(name[0] - cell[0], name[1] - cell[1]) for cell, name in anchors]
    right, down = shifts[0] if first else max(shifts, key=shifts.count)
    for (cell, name), shift in zip(anchors, shifts, strict=True):
        if shift != (right, down):
            raise hexes[cell].line.error(hexes[cell].start, f"{cell_name(name)} is out of place among the named hexes")
    return {(column + right, row + down): word.stack for (column, row), word in hexes.items()}


def is_place(word: str) -> bool:
    """Whether a word of a row is a hex, or a place with no pasture."""
    text = word.strip(_DECORATION)
    return bool(text in _FREE or re.fullmatch(STACK, text) or parse_cell(text) or _NO_PASTURE.fullmatch(text))


def _scan(lines: list[Line]) -> list[_Word]:
    """The words of the rows that have a hex."""
    words: list[_Word] = []
    hexes = 0
    for row, line in enumerate(lines):
        words_before, hexes_before = len(words), hexes
        for found in re.finditer("[^ ]+", line.text):
            word = _read_word(line, row, found)
            words.append(word)
            if word.is_hex:
                hexes += 1
            if hexes > MAX_HEXES:
                raise line.error(found.start(), f"more than {MAX_HEXES} hexes, which is the limit")
            if len(words) > _MAX_PLACES:
                raise line.error(found.start(), f"more than {_MAX_PLACES} places, which is the limit")
        if hexes == hexes_before:
            del words[words_before:]
    return words


def _read_word(line: Line, row: int, found: re.Match[str]) -> _Word:
    text = found[0].strip(_DECORATION)
    stack = re.fullmatch(STACK, text)
    name = parse_cell(text)
    is_hex = bool(stack or name or text in _FREE)
    if not (is_hex or _NO_PASTURE.fullmatch(text)):
        cause = "is not a free hex (`.` or its name), a stack like 7A or `-`, with spaces between them"
        raise line.error(found.start(), f"{quote(found[0])} {cause}")
    return _Word(line, row, found.start(), found.end(), is_hex, stack_of(stack) if stack else None, name)


def _fit(words: list[_Word], first: Cell | None) -> list[Cell]:
    if cells := _as_show_draws(words, first):
        return cells
    best, *others = _readings(words, first)
    if best.strays:
        pushed = _readings(_squeezed(words), first)[0]
        if pushed.strays or any(word.name for word in words):
            cause = "this is out of step: space hexes evenly, with each row half a step from the last"
            raise best.strays[0].line.error(best.strays[0].start, cause)
        warn("The diagram's columns do not line up: each stack was taken to push the rest of its row to the right.")
        return pushed.cells
    if _steps(words, first) == _ANY_STEP:  # a single file of hexes is a joined one
        return best.cells
    for other in others:
        if other.badness == best.badness and other.cells != best.cells:
            word = next(word for word, one, two in zip(words, best.cells, other.cells, strict=True) if one != two)
            raise word.line.error(word.start, "this could stand in two places: draw `-` where there is no pasture")
    return best.cells


def _has_brackets(words: list[_Word]) -> bool:
    """As `show` draws stacks."""
    return any(word.line.text[word.start] in "[(" for word in words)


def _as_show_draws(words: list[_Word], first: Cell | None) -> list[Cell] | None:
    """The cells, if each word is just where our own picture puts it. Such a drawing may fit other grids too."""
    places = {half_steps(word.name) for word in words if word.name}
    if not (places or first):
        return None
    for least_half in _OUR_HALF_STEPS:
        if cells := _centred(words, least_half):
            has_neighbours = any((column + 1, row) in cells for column, row in cells)
            is_usual = least_half == HALF_STEP and _has_brackets(words)
            if len(places) > 1 or has_neighbours or is_usual:  # something shows the step
                return cells
    return None


def _centred(words: list[_Word], least_half: int) -> list[Cell] | None:
    """The cells, if each word is centred on a point of our grid and the names agree with that."""
    half = max(least_half, *((word.end - word.start) // 2 + 1 for word in words))
    middles = [(word.start + word.end + 1) // 2 for word in words]
    cells = []
    for word, middle in zip(words, middles, strict=True):
        row = word.row - words[0].row
        column, rest = divmod(middle - middles[0] - row * half, 2 * half)
        if rest:
            return None
        cells.append((column, row))
    named = [(word.name, cell) for word, cell in zip(words, cells, strict=True) if word.name]
    shifts = {(name[0] - cell[0], name[1] - cell[1]) for name, cell in named}
    return cells if len(shifts) <= 1 else None


def _readings(words: list[_Word], first: Cell | None) -> list[_Reading]:
    """On each grid that the words allow, the best first, and of equals the widest."""
    readings = []
    for step in _steps(words, first):
        roundings = (0, 1) if step % 2 else (0,)  # half an odd step cannot be typed
        for origin, rounding in product(range(step), roundings):
            readings.append(_on_grid(words, step, origin, rounding))
    return sorted(readings, key=lambda reading: (reading.badness, [-word.row for word in reading.strays]))


def _steps(words: list[_Word], first: Cell | None) -> list[int]:
    """Names set the step, or else the closest two words of a row: on a finer grid any drawing would fit, with holes."""
    named = [(word.start + word.end, half_steps(word.name)) for word in words if word.name]  # both are twice a place
    pairs = [(left, right) for left, right in pairwise(words) if left.row == right.row]
    if len({on_board for _, on_board in named}) > 1:
        left_in_text, left_on_board = min(named)
        right_in_text, right_on_board = max(named)
        step = (right_in_text - left_in_text) / ((right_on_board - left_on_board) or 1)
        steps = range(round(step) - 1, round(step) + 2)
    elif (named or first) and _has_brackets(words):
        return [2 * HALF_STEP]
    elif pairs:
        least = min(right.start - left.end for left, right in pairs) + 1
        steps = range(least, min(right.end - left.start for left, right in pairs))
    else:
        return _ANY_STEP
    return [step for step in _ANY_STEP if step in steps] or [_MAX_STEP]


def _on_grid(words: list[_Word], step: int, origin: int, rounding: int) -> _Reading:
    strays = []
    cells = []
    alignments = set()
    for word in words:
        row = word.row - words[0].row
        row_origin = origin + (row * step + rounding) // 2
        column, overhang = divmod(word.end - 1 - row_origin, step)  # the word's characters after its last point
        width = word.end - word.start
        covers_one_point = overhang < width <= overhang + step
        if covers_one_point:
            cells.append((column, row))
            alignments.add((width, overhang))
        else:
            strays.append(word)
    cells = [(column - cells[0][0], row) for column, row in cells]
    return _Reading(strays, cells, len(alignments))


def _squeezed(words: list[_Word]) -> list[_Word]:
    """As if each word were one character, for drawings with even gaps instead of even columns."""
    squeezed = []
    row = None
    saved = 0  # text columns, in this row so far
    for word in words:
        if word.row != row:
            row = word.row
            saved = 0
        start = word.start - saved
        squeezed.append(word._replace(start=start, end=start + 1))
        saved += word.end - word.start - 1
    return squeezed
