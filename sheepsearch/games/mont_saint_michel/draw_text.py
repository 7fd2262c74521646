"""Drawing a Mont Saint-Michel board. A cell is five characters wide, and paths cross the gaps between cells.

   a     b     c
1  ┌─────A─────┐         In ASCII every tile is a `+`, and its paths are `-` and `|`.
   │           │
2  ·    <·> ───M───      <·> is where the marked move goes, and (·) where it comes from.
"""

from collections.abc import Sequence

from sheepsearch.pictures.style import BOLD, FAINT, MARKED, PLAYER_COLOURS, Style
from sheepsearch.text.cells import PLAYERS, Cell, cell_name, column_name
from sheepsearch_kernels.mont_saint_michel.rules.board import SIZE

from .notation import MENHIRS, MONT, SHEEP, SIDE_NAMES, beside, cells_in
from .snapshot import Snapshot

WIDTH = 5
PITCH = WIDTH + 1
MARGIN = 2  # from a row's number to its first cell
GLYPHS = dict(zip(("ns", "ew", "ne", "es", "sw", "nw", "nes", "esw", "nsw", "new", "nesw"), "│─└┌┐┘├┬┤┴┼", strict=True))
_TO_ASCII = str.maketrans("│─·▲", "|-.^")
_SHEEP_COLOURS = {"G": "1;32", "R": "1;31", "?": BOLD}

_Piece = tuple[str, tuple[str, ...]]  # text and its attributes


def draw(snapshot: Snapshot, style: Style, marked: Sequence[str]) -> list[str]:
    """The board's lines, with the first of the moves marked."""
    board, named = snapshot.board, cells_in(marked[0]) if marked else []
    marks = dict.fromkeys(named, "()") | dict.fromkeys(named[-1:], "<>")

    def joined(cell: Cell, side: str, back: str) -> bool:
        return side in board.get(cell, "") or back in board.get(beside(cell, side), "")

    header = "".join(column_name(column).center(WIDTH) + " " for column in range(SIZE))
    lines = [" " * (MARGIN + 1) + style.paint(header.rstrip(), FAINT)]
    for row in range(SIZE):
        line, below = f" {style.paint(str(row + 1), FAINT)} ", " " * (MARGIN + 1)
        for cell in ((column, row) for column in range(SIZE)):
            line += _cell(_pieces(snapshot, board, cell, style), board.get(cell, ""), marks.get(cell), style)
            line += "─" if joined(cell, "e", "w") else " "
            below += ("│" if joined(cell, "s", "n") else " ").center(WIDTH) + " "
        lines += [line.rstrip(), below.rstrip()]
    return [line if style.unicode else line.translate(_TO_ASCII) for line in lines[:-1]]


def _colour_letter(snapshot: Snapshot, entrance: str) -> str:
    return "R" if entrance not in snapshot.green else "G" if len(snapshot.green) == 1 else "?"


def _pieces(snapshot: Snapshot, board: dict[Cell, str], cell: Cell, style: Style) -> list[_Piece]:
    pieces: list[_Piece] = [(owner, (PLAYER_COLOURS[PLAYERS.index(owner)],)) for owner in snapshot.owners(cell)]
    for letter in (_colour_letter(snapshot, entrance) for entrance, at in SHEEP.items() if at == cell):
        pieces.insert(0, (letter, (_SHEEP_COLOURS[letter],)))
    if cell == MONT or snapshot.tiles.get(cell) == MENHIRS:
        pieces.insert(0, ("▲" if cell == MONT else "M", (BOLD,)))
    if pieces:
        return pieces
    return [(GLYPHS[board[cell]] if style.unicode else "+", ())] if cell in board else [("·", (FAINT,))]


def _cell(pieces: list[_Piece], sides: str, mark: str | None, style: Style) -> str:
    if mark:
        pieces = [(mark[0], ()), *pieces, (mark[1], ())] if len(pieces) + len(mark) <= WIDTH else pieces
        pieces = [(text, (*attributes, MARKED)) for text, attributes in pieces]
    left, right = (WIDTH - len(pieces) + 1) // 2, (WIDTH - len(pieces)) // 2
    middle = "".join(style.paint(text, *attributes) for text, attributes in pieces)
    return ("─" if "w" in sides else " ") * left + middle + ("─" if "e" in sides else " ") * right


def legend(snapshot: Snapshot, style: Style) -> list[str]:
    """Comments that say what is known about each entrance."""
    lines = [f"# M menhirs, {'▲' if style.unicode else '^'} the Mont; sheep are G green, R red or ? unknown"]
    for entrance, cell in SHEEP.items():
        letter = _colour_letter(snapshot, entrance)
        colour = style.paint({"G": "green", "R": "red", "?": "unknown"}[letter], _SHEEP_COLOURS[letter])
        lookers = ", ".join(PLAYERS[player] for player, seen in enumerate(snapshot.seen) if entrance in seen)
        witness = ", has failed" if entrance in snapshot.failed else f", seen by {lookers}" if lookers else ""
        lines.append(f"# {SIDE_NAMES[entrance]} entrance, sheep on {cell_name(cell)}: {colour}{witness}")
    return lines
