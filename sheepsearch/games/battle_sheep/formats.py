"""Two other programs' formats for two-player Battle Sheep: softserve notation and BattleSheepSolver's diagrams."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import unquote

from sheepsearch_kernels.battle_sheep.board import MAX_HEXES
from sheepsearch_kernels.battle_sheep.moves import MAX_SHEEP
from sheepsearch_kernels.battle_sheep.tiles import INSET, TILE_HEXES

from ...cells import Cell, cell_name
from ...errors import IllegalError, MalformedError, quote
from ...files import check_size
from ...lines import FIELD_NAME, Line, warn
from .game import BattleSheep
from .notation import (
    Pasture,
    Slide,
    Stack,
    read_placement,
    read_slide,
    read_tile,
    reading_order,
    shifted,
    write_board,
    write_tile,
)
from .setup import MAX_SIDE

_FULL_BOARD = 32  # hexes
_SIDES = "ht"
_SIGNS = "-+"
_HEX = r"(-?[0-9]{1,9}),(-?[0-9]{1,9})"
_SOFTSERVE = re.compile(r" *([ht]( +[a-z_]+ *=|$)|-?[0-9]+ *, *-?[0-9].*(\||%7c))")
_SOLVER_ROW = re.compile(r"( *(0|[-+][0-9]+)(?= |$))+")
_OUR_STACK = re.compile(r"\b[0-9]{1,2}[a-d]\b")
_SOLVER_CELL = 4  # text columns


@dataclass(frozen=True)
class Softserve:
    """A softserve state, and the way between its coordinates and our names."""

    line: str  # for `parse`
    origin: Cell  # where a1 is

    def action(self, move: str) -> str:
        """A legal move from this state, in its coordinates."""
        if slide := read_slide(move):
            return f"{self._theirs(slide.origin)}|{slide.sheep}|{self._theirs(slide.target)}"
        placement = read_placement(move)
        return "|".join(map(self._theirs, [placement] if placement else read_tile(move) or []))

    def move(self, action: str) -> str:
        """An action in our notation. Whether it is legal is for `play` to say."""
        match action.replace(" ", "").split("|"):
            case [cell]:
                return f"@{cell_name(self._ours(cell))}"
            case [origin, sheep, target] if re.fullmatch("[0-9]{1,9}", sheep):
                return str(Slide(self._ours(origin), self._ours(target), int(sheep)))
            case cells if len(cells) == TILE_HEXES:
                return write_tile([self._ours(cell) for cell in cells])
        raise MalformedError(f"{quote(action)} is not a softserve action such as 7,2 or 0,1|6|7,1")

    def _theirs(self, cell: Cell) -> str:
        return f"{cell[0] + self.origin[0]},{cell[1] + self.origin[1]}"

    def _ours(self, word: str) -> Cell:
        if not (match := re.fullmatch(_HEX, word)):
            raise MalformedError(f"{quote(word)} is not a hex such as 7,2")
        column, row = int(match[1]) - self.origin[0], int(match[2]) - self.origin[1]
        if not (0 <= column < MAX_SIDE and 0 <= row < MAX_SIDE):
            raise IllegalError(f"{word} is off the pasture")
        return column, row


def read_softserve(state: str, just_moved: bool = False) -> Softserve:
    """With `just_moved`, the last letter is that of the player who is not to move, as in the web board's links."""
    check_size(len(state))
    *words, side = "".join(unquote(state).lower().split()).split("|")
    if side not in tuple(_SIDES):
        raise MalformedError(f"a softserve state ends with the side to move, h or t, not {quote(side)}")
    pasture = _softserve_pasture(words)
    fields = f"turn={'AB'[_SIDES.index(side) ^ just_moved]}"
    corner = 0
    if len(pasture) < _FULL_BOARD and not any(pasture.values()):
        if len(pasture) % TILE_HEXES:
            raise IllegalError(f"softserve state: tiles remain, but {len(pasture)} hexes are not whole tiles")
        fields, corner = f"tiles={(_FULL_BOARD - len(pasture)) // TILE_HEXES} {fields}", INSET
    left, top = _corner(pasture)
    return Softserve(f"{BattleSheep.name} {_board(pasture, corner)} {fields}", (left - corner, top - corner))


def _softserve_pasture(words: list[str]) -> Pasture:
    hexes: Pasture = {}
    stacks: Pasture = {}
    for number, word in enumerate(words, 1):
        place = f"softserve state, entry {number}: {quote(word)}"
        if not (match := re.fullmatch(rf"{_HEX}(?:([ht])([0-9]{{1,9}}))?", word)):
            raise MalformedError(f"{place} is not a hex like 7,2 or a stack like 7,2h16")
        cell, found = (int(match[1]), int(match[2])), stacks if match[3] else hexes
        if cell in found:
            raise IllegalError(f"{place} repeats a {'stack' if match[3] else 'hex'}")
        if len(found) == MAX_HEXES:
            raise MalformedError(f"{place} makes more than {MAX_HEXES} hexes, which is the limit")
        found[cell] = Stack(int(match[4]), _SIDES.index(match[3])) if match[3] else None
    for column, row in stacks.keys() - hexes.keys():
        raise IllegalError(f"softserve state: there is a stack on {column},{row}, which is not among its hexes")
    return hexes | stacks


def _board(pasture: Pasture, corner: int) -> str:
    moved = shifted(pasture, corner)
    if any(coordinate >= MAX_SIDE for cell in moved for coordinate in cell):
        raise MalformedError(f"the board must lie within {MAX_SIDE} columns and rows")
    return f"board={write_board({cell: moved[cell] for cell in sorted(moved, key=reading_order)})}"


def origin_after(start: BattleSheep, moves: Sequence[str], origin: Cell) -> Cell:
    """Where a1 is after some moves. Each tile may shift our names, while the caller's coordinates stay."""
    game = start
    for move in moves[: start.tiles_left]:
        before, game = _corner([*game.cells, *(read_tile(move) or [])]), game.play(move)[1]
        after = _corner(game.cells)
        origin = origin[0] + before[0] - after[0], origin[1] + before[1] - after[1]
    return origin


def _corner(cells: Collection[Cell]) -> Cell:
    return min((cell[0] for cell in cells), default=0), min((cell[1] for cell in cells), default=0)


def translate(lines: list[Line]) -> tuple[list[Line], Cell | None] | None:
    """The same text with fields in place of a board in either format, and a softserve state's origin."""
    for index, line in enumerate(lines):
        if line.link or _SOFTSERVE.match(line.text):
            state, *more = re.split(f" (?={FIELD_NAME})", line.link or line.text, maxsplit=1)
            read = read_softserve(state, bool(line.link))
            board = read.line.removeprefix(BattleSheep.name)
            above = [each for each in lines[:index] if each.has_field]
            return [Line(line.number, " ".join([board.lower(), *more])), *above, *lines[index + 1 :]], read.origin
    marks = [index for index, line in enumerate(lines) if _SOLVER_ROW.fullmatch(line.text)]
    if not marks or any(_OUR_STACK.search(line.text) for line in lines if _is_like_a_row(line)):
        return None
    start = next(index for index, line in enumerate(lines) if _is_like_a_row(line))
    end = next((index for index in range(marks[-1], len(lines)) if lines[index].has_field), len(lines))
    board = _board(_read_solver(lines[start:end]), 0)
    return [
        Line(lines[start].number, board.lower()),
        *(line for line in lines[:start] if line.has_field),
        *lines[end:],
    ], None


def _is_like_a_row(line: Line) -> bool:
    """Whether a line is more like a row of a diagram, if a mistyped one, than like a title."""
    words = line.text.split()
    return 2 * sum(bool(re.fullmatch("[-+][0-9]+|[0-9o.]{1,2}[a-d]?", word)) for word in words) > len(words)


def _read_solver(lines: list[Line]) -> Pasture:
    """Blank lines are taken as spacing, unless the rows are in step only if they are rows without pasture."""
    close, apart = list(range(len(lines))), [line.number for line in lines]
    try:
        pasture = _solver_rows(lines, close)
    except MalformedError as error:
        try:
            return _solver_rows(lines, apart)
        except MalformedError:
            raise error from None
    gaps = {below - above for above, below in pairwise(apart)}
    if len(gaps) > 1 and all(gap % 2 for gap in gaps):
        warn("The blank lines in the diagram were read as spacing, not as rows.")
    return pasture


def _solver_rows(lines: list[Line], rows: list[int]) -> Pasture:
    pasture: Pasture = {}
    shared = None
    for row, line in zip(rows, lines, strict=True):
        for word in re.finditer("[^ ]+", line.text):
            if not re.fullmatch("0|[-+][0-9]{1,9}", word[0]):
                raise line.error(word.start(), f"{quote(word[0])} is not 0, or a stack like -7 or +7")
            if len(pasture) == MAX_HEXES:
                raise line.error(word.start(), f"more than {MAX_HEXES} hexes, which is the limit")
            free = word[0] == "0"
            column, remainder = divmod(word.start() - free - row * _SOLVER_CELL // 2, _SOLVER_CELL)
            shared = remainder if shared is None else shared
            if remainder != shared:
                cause = "this hex is out of step: cells are four characters wide, and each row is two from the last"
                raise line.error(word.start(), cause)
            pasture[column, row] = None if free else Stack(int(word[0][1:]), _SIGNS.index(word[0][0]))
    return pasture


def _require_two_players(game: BattleSheep, name: str) -> None:
    if game.players != 2 or game.rules["sheep"] != MAX_SHEEP:
        raise IllegalError(f"the {name} format is for two players with {MAX_SHEEP} sheep each")


def write_softserve(game: BattleSheep, origin: Cell | None) -> str:
    """Without an origin, the board starts at 0,0."""
    _require_two_players(game, "softserve")
    pasture = shifted(game.pasture, 0)
    if origin:
        pasture = {(column + origin[0], row + origin[1]): stack for (column, row), stack in game.pasture.items()}
    missing = 0 if any(pasture.values()) else max(0, _FULL_BOARD - len(pasture))
    if missing != TILE_HEXES * game.tiles_left:
        raise IllegalError(f"in the softserve format, tiles are laid until there are {_FULL_BOARD} hexes")
    hexes = [f"{column},{row}" for column, row in pasture]
    stacks = [f"{q},{r}{_SIDES[stack.player]}{stack.sheep}" for (q, r), stack in pasture.items() if stack]
    return "|".join([*hexes, *stacks, _SIDES[game.turn.mover == 1]])


def write_solver(game: BattleSheep) -> str:
    """The format has no side to move."""
    _require_two_players(game, "solver")
    rows = sorted({row for _, row in game.pasture})
    if game.tiles_left or not rows or rows[-1] - rows[0] >= len(rows):
        raise IllegalError("the solver format is for a board with all its tiles, and pasture in every row")
    leftmost = min(2 * column + row for column, row in game.pasture)
    lines = dict.fromkeys(rows, "")
    for (column, row), stack in game.pasture.items():
        start = (2 * column + row - leftmost) * _SOLVER_CELL // 2
        lines[row] = lines[row].ljust(start) + (f"{_SIGNS[stack.player]}{stack.sheep}" if stack else " 0")
    return "\n".join(lines.values())
