"""Drawing a Battle Sheep board. Free hexes show their names, and each row stands half a hex right of the last.

    c1    d1   <e1>          *d2*  the sheep pass here
                             <e1>  and stop here
[16A]   c2   *d2*
"""

from collections.abc import Sequence

from ...cells import PLAYERS, Cell, cell_name
from ...style import FAINT, MARKED, PLAYER_COLOURS, Style
from .notation import Pasture, read_placement, read_slide, read_tile

HALF_STEP = 3  # text columns, unless long names need more
_INDENT = 2


def draw(pasture: Pasture, style: Style, marked: Sequence[str], mover: int) -> list[str]:
    """The board's lines, with the first of the moves marked. A tile is drawn as `+` signs, which read as no pasture."""
    marks = _marks(marked[0]) if marked else {}
    labels = {cell: _label(cell, pasture, marks, mover) for cell in {**pasture, **marks}}
    if not labels:
        return []
    half = max(HALF_STEP, max(len(text) for text, _ in labels.values()) // 2 + 1)
    leftmost = min(2 * column + row for column, row in labels)
    lines = []
    for row in range(min(row for _, row in labels), max(row for _, row in labels) + 1):
        line, width = "", 0
        for column in sorted(cell[0] for cell in labels if cell[1] == row):
            text, attributes = labels[column, row]
            start = _INDENT + (2 * column + row - leftmost + 1) * half - (len(text) + 1) // 2
            line += " " * (start - width) + style.paint(text, *attributes)
            width = start + len(text)
        lines += ["", line or " " * _INDENT + style.paint("-", FAINT)]
    return lines


def _marks(move: str) -> dict[Cell, str]:
    if slide := read_slide(move):
        return {slide.origin: "({})", **dict.fromkeys(slide.path, "*{}*"), slide.target: "<{}>"}
    if cell := read_placement(move):
        return {cell: "<{}>"}
    return dict.fromkeys(read_tile(move) or [], "+{}+")


def _label(cell: Cell, pasture: Pasture, marks: dict[Cell, str], mover: int) -> tuple[str, tuple[str, ...]]:
    stack = pasture.get(cell)
    if cell in marks:
        return marks[cell].format(stack or cell_name(cell)), (PLAYER_COLOURS[mover], MARKED)
    return (f"[{stack}]", (PLAYER_COLOURS[stack.player],)) if stack else (cell_name(cell), (FAINT,))


def legend(pasture: Pasture, players: int, style: Style) -> list[str]:
    """Comments that give each player's hexes, and name the stacks that hide their hexes' names."""
    lines = []
    for player in range(players):
        held = {cell: stack.sheep for cell, stack in pasture.items() if stack and stack.player == player}
        if held:
            tall = ", ".join(f"{sheep} on {cell_name(cell)}" for cell, sheep in held.items() if sheep > 1)
            letter = style.paint(PLAYERS[player], PLAYER_COLOURS[player])
            lines.append(
                f"# {letter} holds {len(held)} hex{'es' * (len(held) > 1)}{f'; stacks of {tall}' * bool(tall)}"
            )
    return ["", *lines] if lines else []
