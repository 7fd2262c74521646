"""Battle Sheep's `board` field and its moves, as text."""

import re
from typing import NamedTuple

from sheepsearch.errors import quote
from sheepsearch.text.cells import PLAYERS, Cell, cell_name, parse_cell
from sheepsearch.text.fields import Fields
from sheepsearch_kernels.battle_sheep.rules.board import COLUMN_STEP, MAX_HEXES, ROW_STEP

DIRECTION_NAMES = ("east", "south-east", "south-west", "west", "north-west", "north-east")
STEPS = tuple(zip(COLUMN_STEP, ROW_STEP, strict=True))
STACK = r"([0-9]{1,9})([a-d])"


class Stack(NamedTuple):
    sheep: int
    player: int

    def __str__(self) -> str:
        return f"{self.sheep}{PLAYERS[self.player]}"


Snapshot = dict[Cell, Stack | None]  # in order of row, then column; None is a free hex


class Slide(NamedTuple):
    origin: Cell
    target: Cell
    sheep: int

    def __str__(self) -> str:
        return f"{cell_name(self.origin)}-{cell_name(self.target)}:{self.sheep}"

    @property
    def direction(self) -> int | None:
        """None unless the two hexes are in line."""
        columns = self.target[0] - self.origin[0]
        rows = self.target[1] - self.origin[1]
        length = max(abs(columns), abs(rows), 1)
        step = columns / length, rows / length
        return STEPS.index(step) if step in STEPS else None

    @property
    def path(self) -> list[Cell]:
        """The hexes after the origin, up to the target."""
        cells = [self.origin]
        while self.direction is not None and cells[-1] != self.target:
            cells.append(ahead(cells[-1], self.direction))
        return cells[1:]


def ahead(cell: Cell, direction: int) -> Cell:
    return cell[0] + COLUMN_STEP[direction], cell[1] + ROW_STEP[direction]


def reading_order(cell: Cell) -> tuple[int, int]:
    return cell[1], cell[0]


def half_steps(cell: Cell) -> int:
    """How far right a hex is drawn, in halves of a hex. Each row stands one of them right of the last."""
    column, row = cell
    return 2 * column + row


def hexes_held(snapshot: Snapshot, player: int) -> dict[Cell, int]:
    """The player's hexes, with the sheep on each."""
    return {cell: stack.sheep for cell, stack in snapshot.items() if stack and stack.player == player}


def stack_of(match: re.Match[str]) -> Stack:
    return Stack(int(match[1]), PLAYERS.index(match[2].upper()))


def shifted(snapshot: Snapshot, corner: int) -> Snapshot:
    """Moved so that the leftmost column and the top row have this number."""
    left = min((column for column, _ in snapshot), default=0)
    top = min((row for _, row in snapshot), default=0)
    return {(column - left + corner, row - top + corner): stack for (column, row), stack in snapshot.items()}


def read_board(fields: Fields) -> Snapshot:
    snapshot: Snapshot = {}
    for row, text in enumerate(fields.text("board").split("/")):
        for column, token in enumerate(re.finditer(rf"{STACK}|[0-9]+.?|.", text)):
            if token[0] == "-":
                continue
            if not token[1] and token[0] != ".":
                raise fields.error("board", f"{quote(token[0])} in row {row + 1} is not `.`, `-` or a stack like 7A")
            if len(snapshot) == MAX_HEXES:
                raise fields.error("board", f"more than {MAX_HEXES} hexes, which is the limit")
            snapshot[column, row] = stack_of(token) if token[1] else None
    return snapshot


def write_board(snapshot: Snapshot) -> str:
    height = max((row + 1 for _, row in snapshot), default=1)
    rows: list[list[str]] = [[] for _ in range(height)]
    for (column, row), stack in snapshot.items():
        rows[row] += ["-"] * (column - len(rows[row]))
        rows[row].append(str(stack) if stack else ".")
    return "/".join("".join(row) or "-" for row in rows)


def write_tile(cells: list[Cell]) -> str:
    return "+".join(map(cell_name, sorted(cells, key=reading_order)))


def read_tile(move: str) -> list[Cell] | None:
    cells = [parse_cell(name) for name in move.split("+")]
    if len(cells) < 2 or None in cells:
        return None
    return [cell for cell in cells if cell]


def read_placement(move: str) -> Cell | None:
    return parse_cell(move[1:]) if move.startswith("@") else None


def read_slide(move: str) -> Slide | None:
    if not (match := re.fullmatch(r"(\w+)-(\w+):([0-9]{1,9})", move)):
        return None
    origin, target = parse_cell(match[1]), parse_cell(match[2])
    return Slide(origin, target, int(match[3])) if origin and target else None
