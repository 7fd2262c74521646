"""What the networks share. A feature is three small numbers that together pick one row of weights."""

from sheepsearch_kernels.lowlevel.bits import NONE, bit, each, lowest_bit
from sheepsearch_kernels.lowlevel.jit import inline
from sheepsearch_kernels.lowlevel.records import Bits, Int16, Pointer
from sheepsearch_kernels.lowlevel.vector import Lanes, load_row, plus

from ..rules.board import Board, end_of, run

Table = tuple[int, int, int, int]  # its first row, and the three numbers' ranges


class Tables(list[Table]):
    """Lays features' tables one after another."""

    rows = 0

    def add(self, first: int, second: int = 1, third: int = 1) -> Table:
        self.append((self.rows, first, second, third))
        self.rows += first * second * third
        return self[-1]


@inline
def row(table: Table, first: int, second: int, third: int) -> int:
    """A number past its range counts as the last."""
    assert first >= 0 and second >= 0 and third >= 0
    start, firsts, seconds, thirds = table
    index = min(first, firsts - 1)
    index = index * seconds + min(second, seconds - 1)
    index = index * thirds + min(third, thirds - 1)
    return start + index


@inline
def sum_rows(weights: Pointer[Int16], rows: Pointer[int], count: int) -> Lanes:
    total = load_row(weights, rows[0])
    for index in range(1, count):
        total = plus(total, load_row(weights, rows[index]))
    return total


@inline
def slides_of(board: Board, free: Bits, stacks: Bits) -> tuple[Bits, Bits]:
    """The hexes that these stacks' slides cross, and those where they end."""
    crossed, landings = NONE, NONE
    for stack in each(stacks):
        exits = board.around[stack] & free
        while exits:
            hexes = run(board, free, stack, lowest_bit(exits))
            crossed |= hexes
            landings |= bit(end_of(hexes, stack))
            exits &= ~hexes
    return crossed, landings
