"""Reading a drawn board: thirteen rows, each its number and twenty cells with spaces between them.

A cell holds any of an item, `W` and `@` with the letters of sheep, as in `b`, `3W` or `@AC`. Signs for the ground
and for routes are ignored: the layout comes from the rules.
"""

import re
from dataclasses import dataclass, field

from sheepsearch.errors import IllegalError, quote
from sheepsearch.text.cells import PLAYERS, Cell, cell_name, column_name
from sheepsearch.text.lines import Line
from sheepsearch_kernels.sheep_collapse.rules.grid import COLUMNS, ROWS

from .rulings import Rulings

_IGNORED = str.maketrans("", "", ".:+-x^>v<↑→↓←*~")
_CONTENTS = re.compile(r"(?:[b1358w]|@[a-d]+)*")
_PIECE = re.compile(r"[b1358w]|@[a-d]+")
_HEADING = [column_name(column) for column in range(COLUMNS)]


@dataclass
class Pieces:
    items: dict[Cell, str] = field(default_factory=dict)
    sheep: dict[int, Cell] = field(default_factory=dict)  # by player
    wolf: Cell | None = None


def read_diagram(lines: list[Line], rulings: Rulings) -> Pieces:
    pieces = Pieces()
    rows = [line for line in lines if line.text.split() != _HEADING]
    for row, line in enumerate(rows):
        label, *words = re.finditer(r"\S+", line.text)
        if row == ROWS:
            raise line.error(label.start(), f"this is not field=value, and the board has only {ROWS} rows")
        if label[0] != str(row + 1):
            raise line.error(label.start(), f"{quote(label[0])} is not field=value, nor the number of row {row + 1}")
        if len(words) != COLUMNS:
            cause = f"row {row + 1} needs {COLUMNS} cells with spaces between them, and has {len(words)}"
            raise line.error(label.start(), cause)
        for column, word in enumerate(words):
            contents = word[0].translate(_IGNORED)
            if not contents:
                continue
            if not _CONTENTS.fullmatch(contents):
                cause = f"{quote(word[0])} is not ground, an item (b, 1, 3, 5, 8), the wolf (W) or a sheep (@A)"
                raise line.error(word.start(), cause)
            if objection := _put(pieces, (column, row), contents, rulings):
                raise line.error(word.start(), objection, IllegalError)
    if lines and len(rows) < ROWS:
        raise lines[-1].error(0, f"the board ends here, but it needs {ROWS} rows")
    return pieces


def _put(pieces: Pieces, cell: Cell, contents: str, rulings: Rulings) -> str | None:
    """Add what a cell shows, or say why that cannot be."""
    if cell in rulings.lots:
        return f"{cell_name(cell)} is in a lot, which nothing enters"
    for piece in _PIECE.findall(contents):
        if piece == "w":
            if pieces.wolf:
                return f"the wolf is already on {cell_name(pieces.wolf)}"
            pieces.wolf = cell
        elif piece.startswith("@"):
            for player in map(PLAYERS.index, piece[1:].upper()):
                if player in pieces.sheep:
                    return f"{PLAYERS[player]}'s sheep is already on {cell_name(pieces.sheep[player])}"
                pieces.sheep[player] = cell
        elif cell in pieces.items:
            return f"two items on {cell_name(cell)}"
        else:
            pieces.items[cell] = piece
    return None
