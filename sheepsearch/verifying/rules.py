"""The checker's own reading of a position line, and its own rules up to the first slides."""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sheepsearch_kernels.checker.positions import DEFENDER, MAX_HEXES, MAX_SHEEP, PROVER, Pasture, Position
from sheepsearch_kernels.lowlevel import records

Cell = tuple[int, int]  # the row, and then the column, so that cells sort in reading order
Stack = tuple[int, int]  # the player, from 0, and the sheep

HEX_SCORE = 64  # a score is this for each hex of the lead, plus the lead in the largest flock
STEPS = ((0, 1), (1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1))  # clockwise from east
TILES = (((0, 0), (0, 1), (1, 0), (1, 1)), ((0, 1), (1, 0), (1, 1), (2, 0)), ((0, 1), (0, 2), (1, 0), (1, 1)))
_TILE_CORNER = 3  # the top row and the left column while tiles remain
_MAX_SIDE = 256  # of a board, in rows and in columns
_MAX_TURNED_SIDE = 100
_LINE = re.compile(
    r"battle-sheep(?: board=(?P<board>(?:[-./]|[1-9][0-9]?[AB])+))?(?: tiles=(?P<tiles>[0-9]{1,2}))?"
    r"(?: sheep=(?P<sheep>[0-9]{1,2}))? turn=(?P<turn>[AB])"
)


class ProofError(Exception):
    """The message says why the file proves nothing."""


def name_of(cell: Cell) -> str:
    row, column = cell
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters, column = chr(ord("a") + letter) + letters, column - 1
    return f"{letters}{row + 1}"


def _beside(cell: Cell) -> list[Cell]:
    return [(cell[0] + down, cell[1] + right) for down, right in STEPS]


def _shifted(cells: Iterable[Cell], corner: int) -> frozenset[Cell]:
    cells = list(cells)
    top, left = (min((cell[axis] for cell in cells), default=0) for axis in (0, 1))
    return frozenset((row - top + corner, column - left + corner) for row, column in cells)


@functools.lru_cache(maxsize=16)
def _border(hexes: frozenset[Cell]) -> frozenset[Cell]:
    """The hexes that touch the outside, and not only a hole."""
    rows, columns = (range(-1, max((cell[axis] for cell in hexes), default=0) + 2) for axis in (0, 1))
    outside, fresh = {(-1, -1)}, [(-1, -1)]
    while fresh:
        for cell in _beside(fresh.pop()):
            if cell[0] in rows and cell[1] in columns and cell not in hexes and cell not in outside:
                outside.add(cell)
                fresh.append(cell)
    return frozenset(cell for cell in hexes if not outside.isdisjoint(_beside(cell)))


@dataclass(frozen=True)
class Table:
    hexes: frozenset[Cell]
    stacks: Mapping[Cell, Stack]
    tiles: int  # still to lay
    sheep: int  # in a starting stack
    turn: int  # a player who has no move is passed over

    @classmethod
    def read(cls, line: str) -> Self:
        found = _LINE.fullmatch(line)
        if not found:
            raise ProofError("the position is not one of Battle Sheep for two players, as `solve` writes it")
        hexes, stacks = set(), {}
        for row, text in enumerate((found["board"] or "").split("/")):
            for column, word in enumerate(re.findall(r"[0-9]+[AB]|.", text)):
                if word != "-":
                    hexes.add((row, column))
                if word not in "-.":
                    stacks[row, column] = "AB".index(word[-1]), int(word[:-1])
        tiles, sheep = int(found["tiles"] or (0 if hexes else 8)), int(found["sheep"] or MAX_SHEEP)
        most = max(sum(count for owner, count in stacks.values() if owner == player) for player in (0, 1))
        if len(hexes) + 4 * tiles > MAX_HEXES or any(max(cell) >= _MAX_SIDE for cell in hexes):
            raise ProofError(f"the board has more than {MAX_HEXES} hexes, or more than {_MAX_SIDE} rows or columns")
        if not max(2, most) <= sheep <= MAX_SHEEP or (tiles and stacks):
            raise ProofError("the position is impossible")
        board = _shifted(hexes, _TILE_CORNER) if tiles else frozenset(hexes)
        return cls(board, stacks, tiles, sheep, "AB".index(found["turn"]))

    def moves(self) -> dict[str, Self]:
        """Those of the player whose turn it is, in the order of their names, with the tables after them."""
        found = self._tiles() if self.tiles else self._slides() if self._has_stack(self.turn) else self._placements()
        return dict(sorted(found, key=lambda each: each[0]))

    def passed(self) -> Self:
        return replace(self, turn=1 - self.turn)

    @property
    def has_only_slides(self) -> bool:
        if self.tiles:
            return False
        return (self._has_stack(0) and self._has_stack(1)) or _border(self.hexes) <= self.stacks.keys()

    def _has_stack(self, player: int) -> bool:
        return any(owner == player for owner, _ in self.stacks.values())

    def _tiles(self) -> Iterator[tuple[str, Self]]:
        places = {_shifted(tile, _TILE_CORNER) for tile in TILES if not self.hexes}
        for row, column in {cell for each in self.hexes for cell in _beside(each)}:
            for tile in TILES:
                places.update(frozenset((row + r - down, column + c - right) for r, c in tile) for down, right in tile)
        for place in filter(self.hexes.isdisjoint, places):
            hexes = _shifted(self.hexes | place, _TILE_CORNER if self.tiles > 1 else 0)
            yield "+".join(map(name_of, sorted(place))), replace(self.passed(), hexes=hexes, tiles=self.tiles - 1)

    def _placements(self) -> Iterator[tuple[str, Self]]:
        for cell in _border(self.hexes) - self.stacks.keys():
            yield f"@{name_of(cell)}", replace(self.passed(), stacks={**self.stacks, cell: (self.turn, self.sheep)})

    def _slides(self) -> Iterator[tuple[str, Self]]:
        for origin, (owner, sheep) in self.stacks.items():
            for direction in range(len(STEPS)):
                end = origin
                while (ahead := _beside(end)[direction]) in self.hexes and ahead not in self.stacks:
                    end = ahead
                for going in range(1, sheep) if owner == self.turn and end != origin else ():
                    stacks = {**self.stacks, origin: (owner, sheep - going), end: (owner, going)}
                    yield f"{name_of(origin)}-{name_of(end)}:{going}", replace(self.passed(), stacks=stacks)

    def least_image(self) -> Self:
        """Of the twelve that turning and mirroring give. A table with stacks, or a very wide one, stays as it is."""
        corner = _TILE_CORNER if self.tiles else 0
        if self.stacks or any(max(cell) >= corner + _MAX_TURNED_SIDE for cell in self.hexes):
            return self
        images, cells = [], list(self.hexes)
        for _ in STEPS:
            cells = [(row + column, -row) for row, column in cells]  # a sixth of a turn
            images += [sorted(_shifted(cells, corner)), sorted(_shifted((cell[::-1] for cell in cells), corner))]
        return replace(self, hexes=frozenset(min(images)))

    def key(self) -> str:
        """Of a table with no stacks. No other table has the same."""
        return f"{self.tiles} {self.turn} {''.join(map(name_of, sorted(self.hexes)))}"

    def pasture(self) -> Pasture:
        """Hexes are numbered in reading order."""
        bits = {cell: 1 << number for number, cell in enumerate(sorted(self.hexes))}
        next_to = np.array([[bits.get(other, 0) for other in _beside(cell)] for cell in bits], np.uint64)
        pasture = records.new(Pasture)
        pasture["next_to"][: len(bits)] = next_to
        pasture["around"][: len(bits)] = next_to.sum(axis=1)
        return pasture

    def position(self, prover: int, least_score: int) -> Position:
        """For the kernel, with the goal that the prover's final score is at least this."""
        position = records.new(Position)
        need, flock_need = divmod(least_score + HEX_SCORE // 2, HEX_SCORE)
        for number, cell in enumerate(sorted(self.hexes)):
            bit = np.uint64(1 << number)
            if cell not in self.stacks:
                position["free"] |= bit
                continue
            owner, sheep = self.stacks[cell]
            side = position["sides"][PROVER if owner == prover else DEFENDER]
            side["held"] |= bit
            need += -1 if owner == prover else 1
            if sheep > 1:
                side["groups"][side["count"]], side["spares"][side["count"]] = bit, sheep - 1
                side["count"] += 1
        position["mover"] = PROVER if self.turn == prover else DEFENDER
        position["need"] = need
        position["flocks_count"], position["flock_need"] = True, flock_need - HEX_SCORE // 2
        return position
