"""Finding a Battle Sheep board among pasted lines: drawn with or without the game's name, or in a foreign format."""

import re
from collections.abc import Sequence
from itertools import pairwise

from sheepsearch.text.cells import Cell
from sheepsearch.text.document import fields_of_title
from sheepsearch.text.foreign import ForeignFormats, Recognised
from sheepsearch.text.lines import FIELD_NAME, Line, check_title, row_or_title, without_remarks

from .formats import (
    Softserve,
    is_softserve,
    is_solver_diagram,
    origin_after,
    read_softserve,
    read_solver,
    write_softserve,
    write_solver,
)
from .game import BattleSheep
from .read_diagram import is_place


class BattleSheepFormats(ForeignFormats[BattleSheep]):
    names = ("softserve", "solver")

    def recognise(self, above: list[Line], lines: list[Line], is_named: bool) -> Recognised | None:
        return _recognise(above, lines, is_named)

    def write(self, game: BattleSheep, name: str, origin: Cell | None) -> str:
        return write_solver(game) if name == "solver" else write_softserve(game, origin)

    def action(self, move: str, origin: Cell) -> str:
        return Softserve("", origin).action(move)

    def origin_after(self, start: BattleSheep, moves: Sequence[str], origin: Cell) -> Cell:
        return origin_after(start, moves, origin)


def _recognise(above: list[Line], lines: list[Line], is_named: bool) -> Recognised | None:
    start = next((index for index, line in enumerate(lines) if is_softserve(line) or _is_drawn(line)), None)
    if start is None:
        return None
    title = lines[:start]
    if not is_softserve(lines[start]) and any("board=" in line.text for line in title):
        return None
    board = without_remarks(lines[start:])
    if is_softserve(board[0]):
        heading, origin = _from_softserve(board[0])
        return Recognised([heading, *fields_of_title(above + title), *board[1:]], origin)

    end = next((index for index, line in enumerate(board) if line.has_field), len(board))
    is_foreign = is_solver_diagram(board[:end])
    if is_named and not is_foreign:  # under the name nothing is a title
        check_title(above)
        return Recognised([*title[:1], *fields_of_title(above), *title[1:], *board])

    check_title(above + title)
    _check_top_row(board[:end])
    fields = fields_of_title(above + title)
    if is_foreign:
        return Recognised([Line(board[0].number, read_solver(board[:end]).lower()), *fields, *board[end:]])
    return Recognised([Line(0, ""), *fields, *board])


def _is_drawn(line: Line) -> bool:
    """Whether it is a row, or so like one that the diagram's reader should say what is wrong with it."""
    words = line.text.split()
    places = sum(is_place(word) or bool(re.fullmatch("[-+][0-9]{1,9}", word)) for word in words)
    return 2 * places > len(words) and not line.is_rule


def _check_top_row(rows: list[Line]) -> None:
    """A lone word that is set apart from the rest of a diagram, such as `Q1`, may be its title."""
    gaps = [below.number - above.number for above, below in pairwise(rows)]
    is_set_apart = len(gaps) > 1 and gaps[0] > max(gaps[1:])
    if is_set_apart and rows[0].text.strip().isalnum():
        raise row_or_title(rows[0])


def _from_softserve(line: Line) -> tuple[Line, Cell]:
    state, *fields = re.split(f" (?={FIELD_NAME})", line.link or line.text, maxsplit=1)
    read = read_softserve(state, just_moved=bool(line.link))
    board = read.line.removeprefix(BattleSheep.name).lower()
    return Line(line.number, " ".join([board, *fields])), read.origin
