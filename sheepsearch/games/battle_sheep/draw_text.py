"""Drawing a Battle Sheep board. Free hexes show their names, and each row stands half a hex right of the last.

    c1    d1   <e1>          *d2*  the sheep pass here
                             <e1>  and stop here
[16A]   c2   *d2*
"""

from collections.abc import Sequence

from sheepsearch.pictures.style import FAINT, MARKED, PLAYER_COLOURS, Style
from sheepsearch.text.cells import PLAYERS, Cell, cell_name
from sheepsearch_kernels.battle_sheep.rules.tiles import INSET

from .explanations import board_size, count_hexes, tie_break
from .notation import STEPS, Snapshot, Stack, ahead, read_placement, read_slide, read_tile

HALF_STEP = 3  # text columns, unless long names need more
_INDENT = 2

_Label = tuple[str, tuple[str, ...]]  # text and ANSI attributes


def draw(pasture: Snapshot, style: Style, marked: Sequence[str], mover: int) -> list[str]:
    """The board's lines, with the first of the moves marked. A tile is drawn as `+` signs, which read as no pasture.

    While tiles are being laid, the places beside the pasture show their names, as in `-c3-`.
    """
    marks = _marks(marked[0]) if marked else {}
    labels = {cell: _label(cell, pasture, marks, mover) for cell in {**pasture, **marks}}
    if not labels:
        return []
    laying = not marks and not any(pasture.values()) and _is_inset(pasture)
    beside = {ahead(cell, way) for cell in pasture for way in range(len(STEPS))} if laying else set()
    wide = {cell: (f"-{cell_name(cell)}-", (FAINT,)) for cell in beside} | labels
    half = _half_step(wide, HALF_STEP)
    places = [2 * column + row for column, row in wide]
    # Without brackets, only two neighbours in a row show a reader how far apart the hexes stand.
    can_narrow = any((column + 1, row) in labels for column, row in labels)
    if style.width is None or not can_narrow or _INDENT + (max(places) - min(places) + 2) * half <= style.width:
        return _rows(wide, half, _INDENT, style)
    narrow = {cell: (_shortened(text, pasture.get(cell)), attributes) for cell, (text, attributes) in labels.items()}
    return [line for line in _rows(narrow, _half_step(narrow, HALF_STEP - 1), 0, style) if line]


def _is_inset(pasture: Snapshot) -> bool:
    """As the board is while tiles remain."""
    return all(min(cell[axis] for cell in pasture) == INSET for axis in (0, 1))


def _half_step(labels: dict[Cell, _Label], least: int) -> int:
    return max(least, max(len(text) for text, _ in labels.values()) // 2 + 1)


def _shortened(text: str, stack: Stack | None) -> str:
    return str(stack) if stack else text if text.isalnum() else f"{text[0]}.{text[-1]}"


def _rows(labels: dict[Cell, _Label], half: int, indent: int, style: Style) -> list[str]:
    leftmost = min(2 * column + row for column, row in labels)
    lines = []
    for row in range(min(row for _, row in labels), max(row for _, row in labels) + 1):
        line, width = "", 0
        for column in sorted(cell[0] for cell in labels if cell[1] == row):
            text, attributes = labels[column, row]
            start = indent + (2 * column + row - leftmost + 1) * half - (len(text) + 1) // 2
            line += " " * (start - width) + style.paint(text, *attributes)
            width = start + len(text)
        lines += ["", line or " " * indent + style.paint("-", FAINT)]
    return lines


def _marks(move: str) -> dict[Cell, str]:
    if slide := read_slide(move):
        return {slide.origin: "({})", **dict.fromkeys(slide.path, "*{}*"), slide.target: "<{}>"}
    if cell := read_placement(move):
        return {cell: "<{}>"}
    return dict.fromkeys(read_tile(move) or [], "+{}+")


def _label(cell: Cell, pasture: Snapshot, marks: dict[Cell, str], mover: int) -> _Label:
    stack = pasture.get(cell)
    if cell in marks:
        return marks[cell].format(stack or cell_name(cell)), (PLAYER_COLOURS[mover], MARKED)
    return (f"[{stack}]", (PLAYER_COLOURS[stack.player],)) if stack else (cell_name(cell), ())


def legend(pasture: Snapshot, players: int, style: Style, is_over: bool) -> list[str]:
    """Comments that count the board's hexes and each player's, and name the stacks that hide their hexes' names."""
    lines = [board_size(pasture)]
    for player in range(players):
        held = {cell: stack.sheep for cell, stack in pasture.items() if stack and stack.player == player}
        if held:
            tall = ", ".join(f"{sheep} on {cell_name(cell)}" for cell, sheep in held.items() if sheep > 1)
            holding = f"{style.paint(PLAYERS[player], PLAYER_COLOURS[player])} holds {count_hexes(len(held))}"
            lines.append(f"{holding}; stacks of {tall}" if tall else holding)
    if is_over and (flocks := tie_break(pasture, players)):
        lines.append(flocks)
    return ["", *(f"# {line}" for line in lines)]
