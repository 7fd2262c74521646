"""What is wrong with a tile or a board, in words."""

from collections.abc import Mapping

from sheepsearch.text.cells import Cell, cell_name
from sheepsearch_kernels.mont_saint_michel.rules.lays import blockage
from sheepsearch_kernels.mont_saint_michel.rules.state import State

from .notation import CELLS, NUMBERS, OPPOSITE, SIDE_NAMES, SIDES, beside


def mismatch(board: Mapping[Cell, str], cell: Cell) -> str | None:
    """How the tile on this cell fails to match the rim or a neighbour."""
    for side in SIDES:
        neighbour = beside(cell, side)
        path = side in board[cell]
        if path and neighbour not in NUMBERS:
            return f"the path on the {SIDE_NAMES[side]} side of {cell_name(cell)} runs into the rim"
        if neighbour in board and path != (OPPOSITE[side] in board[neighbour]):
            here, there = ("a path", "grass") if path else ("grass", "a path")
            return (
                f"the edges do not match: {cell_name(cell)} has {here} on its {SIDE_NAMES[side]} side, "
                f"where {cell_name(neighbour)} has {there}"
            )
    return None


def block(state: State) -> str | None:
    """How a board whose edges match fails one of the two blocking tests."""
    dead, cut_off = blockage(state)
    if dead < len(CELLS):
        return f"a path points into {cell_name(CELLS[dead])}, which is dead: no tile could continue it"
    if cut_off < len(CELLS):
        return f"{cell_name(CELLS[cut_off])} is cut off from a1"
    return None
