"""Sheep Collapse's names: of cells, items and moves."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sheepsearch.text.cells import Cell, cell_name, parse_cell
from sheepsearch_kernels.sheep_collapse.rules import moves
from sheepsearch_kernels.sheep_collapse.rules.board import SPRINT_STEPS, WAY_BITS, way_at
from sheepsearch_kernels.sheep_collapse.rules.grid import COLUMNS, ROWS, STRIDE, WORDS

# Each in the kernels' order
PHASES = ("scatter", "place", "day", "build", "buy", "night", "over")
ITEMS = ("b", "8", "5", "3", "1")
WAYS = "nesw"

BLOCK = ITEMS[0]
STEPS = {"n": (0, -1), "e": (1, 0), "s": (0, 1), "w": (-1, 0)}
BOARD_SPAN = f"a1-{cell_name((COLUMNS - 1, ROWS - 1))}"


class Action(NamedTuple):
    """A step, a sprint or a shoo."""

    shoo: bool
    ways: str

    def path(self, start: Cell) -> list[Cell]:
        """The cells that the piece enters."""
        column, row = start
        cells = []
        for way in self.ways:
            right, down = STEPS[way]
            column, row = column + right, row + down
            cells.append((column, row))
        return cells


def read_action(move: str) -> Action | None:
    """It may have any number of steps."""
    match = re.fullmatch("(shoo:)?([nesw]+)", move)
    return Action(bool(match[1]), match[2]) if match else None


def is_on_board(cell: Cell) -> bool:
    return 0 <= cell[0] < COLUMNS and 0 <= cell[1] < ROWS


def read_cell(name: str) -> Cell | None:
    cell = parse_cell(name)
    return cell if cell and is_on_board(cell) else None


def cell_index(cell: Cell) -> int:
    return cell[1] * STRIDE + cell[0]


def cell_at(index: int) -> Cell:
    return index % STRIDE, index // STRIDE


def pack(cells: Iterable[Cell]) -> np.ndarray:
    """Different cells as the kernels' words."""
    bits = sum(1 << cell_index(cell) for cell in cells)
    return np.frombuffer(bits.to_bytes(8 * WORDS, "little"), "<u8")


def unpack(words: np.ndarray) -> list[Cell]:
    bits, cells = int.from_bytes(words.astype("<u8").tobytes(), "little"), []
    while bits:
        cells.append(cell_at((bits & -bits).bit_length() - 1))
        bits &= bits - 1
    return cells


def join_chains(chain: int, rest: int) -> int:
    """The kernels' `joined`, which Python cannot call."""
    length = chain.bit_length() - 1
    first = chain ^ (moves.EMPTY_CHAIN << length)  # less the bit that marks its end
    second = (rest & ~moves.THEN_END) << length
    return first | second | (rest & moves.THEN_END)


def chain_of(move: str) -> int:
    """The code of a legal move of the day."""
    action = read_action(move)
    if action is None:
        return moves.END
    path = sum(WAYS.index(way) << (WAY_BITS * step) for step, way in enumerate(action.ways))
    code = path << moves.PATH_SHIFT | moves.SHOO * action.shoo
    if len(action.ways) == 1:
        return moves.EMPTY_CHAIN << moves.STEP_BITS | code
    return moves.EMPTY_CHAIN << moves.SPRINT_BITS | moves.SPRINT | code


def spell_chain(code: int) -> list[str]:
    """The moves of a code of the day."""
    names = []
    chain = code & ~moves.THEN_END
    while chain != moves.EMPTY_CHAIN:
        is_sprint = chain & moves.SPRINT
        steps = SPRINT_STEPS if is_sprint else 1
        ways = "".join(WAYS[way_at(chain >> moves.PATH_SHIFT, step)] for step in range(steps))
        names.append(f"shoo:{ways}" if chain & moves.SHOO else ways)
        chain >>= moves.SPRINT_BITS if is_sprint else moves.STEP_BITS
    return [*names, "end"] if code & moves.THEN_END else names
