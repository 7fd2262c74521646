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
        columns, rows = self.target[0] - self.origin[0], self.target[1] - self.origin[1]
        length = max(abs(columns), abs(rows), 1)
        return STEPS.index((columns / length, rows / length)) if (columns / length, rows / length) in STEPS else None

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


def stack_of(match: re.Match[str]) -> Stack:
    return Stack(int(match[1]), PLAYERS.index(match[2].upper()))


def shifted(pasture: Snapshot, corner: int) -> Snapshot:
    """Moved so that the leftmost column and the top row have this number."""
    left, top = (min((cell[axis] for cell in pasture), default=0) for axis in (0, 1))
    return {(column - left + corner, row - top + corner): stack for (column, row), stack in pasture.items()}


def read_board(fields: Fields) -> Snapshot:
    pasture: Snapshot = {}
    for row, text in enumerate(fields.text("board").split("/")):
        for column, token in enumerate(re.finditer(rf"{STACK}|[0-9]+.?|.", text)):
            if token[0] == "-":
                continue
            if not token[1] and token[0] != ".":
                raise fields.error("board", f"{quote(token[0])} in row {row + 1} is not `.`, `-` or a stack like 7A")
            if len(pasture) == MAX_HEXES:
                raise fields.error("board", f"more than {MAX_HEXES} hexes, which is the limit")
            pasture[column, row] = stack_of(token) if token[1] else None
    return pasture


def write_board(pasture: Snapshot) -> str:
    rows: list[list[str]] = [[] for _ in range(max((row + 1 for _, row in pasture), default=1))]
    for (column, row), stack in pasture.items():
        rows[row] += ["-"] * (column - len(rows[row])) + [str(stack or ".")]
    return "/".join("".join(row) or "-" for row in rows)


def write_tile(cells: list[Cell]) -> str:
    return "+".join(map(cell_name, sorted(cells, key=reading_order)))


def read_tile(move: str) -> list[Cell] | None:
    cells = [parse_cell(name) for name in move.split("+")]
    return [cell for cell in cells if cell] if len(cells) > 1 and all(cells) else None


def read_placement(move: str) -> Cell | None:
    return parse_cell(move[1:]) if move.startswith("@") else None


def read_slide(move: str) -> Slide | None:
    if not (match := re.fullmatch(r"(\w+)-(\w+):([0-9]{1,9})", move)):
        return None
    origin, target = parse_cell(match[1]), parse_cell(match[2])
    return Slide(origin, target, int(match[3])) if origin and target else None
