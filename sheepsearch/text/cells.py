"""The names of players and cells."""

import functools
import re
from string import ascii_lowercase

PLAYERS = "ABCD"

Cell = tuple[int, int]  # column and row, from 0

_CELL = re.compile(r"([a-z]{1,2})([1-9][0-9]{0,2})")


def column_name(column: int) -> str:
    first, last = divmod(column, len(ascii_lowercase))
    return (ascii_lowercase[first - 1] if first else "") + ascii_lowercase[last]


@functools.cache
def cell_name(cell: Cell) -> str:
    return f"{column_name(cell[0])}{cell[1] + 1}"


def parse_cell(name: str) -> Cell | None:
    """The cell with this lower-case name, if it is one."""
    if not (match := _CELL.fullmatch(name)):
        return None
    column = 0
    for letter in match[1]:
        column = column * len(ascii_lowercase) + ascii_lowercase.index(letter) + 1
    return column - 1, int(match[2]) - 1


def letters(players: int) -> str:
    """The players in a bit set, as in `AC`."""
    return "".join(letter for player, letter in enumerate(PLAYERS) if (players >> player) & 1)
