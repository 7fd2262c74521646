"""Two other programs' formats for two-player Battle Sheep: softserve notation and BattleSheepSolver's diagrams."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from urllib.parse import unquote

from sheepsearch.errors import IllegalError, MalformedError, quote
from sheepsearch.text.cells import PLAYERS, Cell, cell_name
from sheepsearch.text.files import check_size
from sheepsearch.text.lines import Line, warn
from sheepsearch_kernels.battle_sheep.rules.board import MAX_HEXES
from sheepsearch_kernels.battle_sheep.rules.moves import MAX_SHEEP
from sheepsearch_kernels.battle_sheep.rules.tiles import INSET, TILE_HEXES

from .game import BattleSheep
from .notation import (
    Slide,
    Snapshot,
    Stack,
    half_steps,
    read_placement,
    read_slide,
    read_tile,
    reading_order,
    shifted,
    write_board,
    write_tile,
)
from .setup import MAX_SIDE, MAX_SIDE_AFTER_TILES
from .shapes import is_joined

_FULL_BOARD = 32  # hexes
_SIDES = "ht"
_SIGNS = "-+"
_HEX = r"(-?[0-9]{1,10}),(-?[0-9]{1,10})"
_MAX_COORDINATE = 999_999_999
_SOFTSERVE = re.compile(r" *([ht]( +[a-z_]+ *=|$)|-?[0-9]+ *, *-?[0-9].*(\||%7c))")
_SOLVER_ROW = re.compile(r"( *(0|[-+][0-9]+)(?= |$))+")
_OUR_STACK = re.compile(r"\b[0-9]{1,2}[a-d]\b")
_SOLVER_STACK = re.compile(r"(?<![^ ])[-+][0-9]+(?![^ ])")
_SOLVER_CELL = 4  # text columns


@dataclass(frozen=True)
class Softserve:
    """A softserve state, and the way between its coordinates and our names."""

    line: str  # for `parse`
    origin: Cell  # where a1 is
    turn: str | None = field(default=None, compare=False, repr=False)  # whom the state names, even if they cannot move

    def action(self, move: str) -> str:
        """A legal move from this state, in its coordinates."""
        if slide := read_slide(move):
            return f"{self._theirs(slide.origin)}|{slide.sheep}|{self._theirs(slide.target)}"
        placement = read_placement(move)
        cells = [placement] if placement else read_tile(move)
        return "|".join(map(self._theirs, cells or []))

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
        column = int(match[1]) - self.origin[0]
        row = int(match[2]) - self.origin[1]
        if not (0 <= column < MAX_SIDE_AFTER_TILES and 0 <= row < MAX_SIDE_AFTER_TILES):
            raise IllegalError(f"{word} is off the pasture")
        return column, row


def read_softserve(state: str, just_moved: bool = False) -> Softserve:
    """With `just_moved`, the last letter is that of the player who is not to move, as in the web board's links."""
    check_size(len(state))
    *words, side = "".join(unquote(state).lower().split()).split("|")
    if side not in tuple(_SIDES):
        raise MalformedError(f"a softserve state ends with the side to move, h or t, not {quote(side)}")
    snapshot = _softserve_snapshot(words)
    mover = _mover_in_link(snapshot, _SIDES.index(side)) if just_moved else _SIDES.index(side)
    fields = f"turn={PLAYERS[mover]}"
    corner = 0
    if len(snapshot) < _FULL_BOARD and not any(snapshot.values()):
        if len(snapshot) % TILE_HEXES:
            raise IllegalError(f"softserve state: tiles remain, but {len(snapshot)} hexes are not whole tiles")
        tiles_left = (_FULL_BOARD - len(snapshot)) // TILE_HEXES
        fields = f"tiles={tiles_left} {fields}"
        corner = INSET
    left, top = _corner(snapshot)
    line = f"{BattleSheep.name} {_board(snapshot, corner)} {fields}"
    return Softserve(line, (left - corner, top - corner), PLAYERS[mover])


def _mover_in_link(snapshot: Snapshot, written: int) -> int:
    """Until the first slide a link may hold either letter, and the stacks say who is next."""
    stacks = [stack for stack in snapshot.values() if stack]
    if 0 < len(snapshot) < _FULL_BOARD and not stacks:
        return 1 - written
    if any(stack.sheep != MAX_SHEEP for stack in stacks):
        return 1 - written
    has_only_a_placed = [stack.player for stack in stacks] == [0]
    return 1 if has_only_a_placed else 0


def _softserve_snapshot(words: list[str]) -> Snapshot:
    hexes: Snapshot = {}
    stacks: Snapshot = {}
    for number, word in enumerate(words, 1):
        place = f"softserve state, entry {number}: {quote(word)}"
        match = re.fullmatch(rf"{_HEX}(?:([ht])([0-9]{{1,9}}))?", word)
        if not match:
            raise MalformedError(f"{place} is not a hex like 7,2 or a stack like 7,2h16")
        cell = int(match[1]), int(match[2])
        side = match[3]
        found = stacks if side else hexes
        if max(map(abs, cell)) > _MAX_COORDINATE + len(words):  # each hex that is laid may reach one further
            raise MalformedError(f"{place} is more than {_MAX_COORDINATE:,} from 0,0, which is the limit")
        if cell in found:
            raise IllegalError(f"{place} repeats a {'stack' if side else 'hex'}")
        if len(found) == MAX_HEXES:
            raise MalformedError(f"{place} makes more than {MAX_HEXES} hexes, which is the limit")
        found[cell] = Stack(int(match[4]), _SIDES.index(side)) if side else None
    for column, row in stacks.keys() - hexes.keys():
        raise IllegalError(f"softserve state: there is a stack on {column},{row}, which is not among its hexes")
    return hexes | stacks


def _board(snapshot: Snapshot, corner: int) -> str:
    moved = shifted(snapshot, corner)
    if any(coordinate >= MAX_SIDE_AFTER_TILES for cell in moved for coordinate in cell):
        raise MalformedError(f"the board must lie within {MAX_SIDE} columns and rows")
    ordered = {cell: moved[cell] for cell in sorted(moved, key=reading_order)}
    return f"board={write_board(ordered)}"


def origin_after(start: BattleSheep, moves: Sequence[str], origin: Cell) -> Cell:
    """Where a1 is after some moves. Each tile may shift our names, while the caller's coordinates stay."""
    game = start
    for move in moves[: start.tiles_left]:
        tile = read_tile(move) or []
        before = _corner([*game.cells, *tile])
        game = game.play(move)[1]
        after = _corner(game.cells)
        origin = origin[0] + before[0] - after[0], origin[1] + before[1] - after[1]
    return origin


def _corner(cells: Collection[Cell]) -> Cell:
    left = min((column for column, _ in cells), default=0)
    top = min((row for _, row in cells), default=0)
    return left, top


def is_softserve(line: Line) -> bool:
    return bool(line.link or _SOFTSERVE.match(line.text))


def is_solver_diagram(rows: list[Line]) -> bool:
    """Both kinds of diagram may draw a free hex as `0`, so the stacks tell them apart, or else the other signs do."""
    if any(_OUR_STACK.search(row.text) for row in rows):
        return False
    return any(_SOLVER_STACK.search(row.text) for row in rows) or all(_SOLVER_ROW.fullmatch(row.text) for row in rows)


def read_solver(rows: list[Line]) -> str:
    """The `board` field."""
    return _board(_solver_snapshot([row for row in rows if not row.is_rule]), 0)


def _solver_snapshot(lines: list[Line]) -> Snapshot:
    """Blank lines are taken as spacing, unless the rows are in step only if they are rows without pasture."""
    close = list(range(len(lines)))
    apart = [line.number for line in lines]
    try:
        snapshot = _solver_rows(lines, close)
    except MalformedError as error:
        try:
            return _solver_rows(lines, apart)
        except MalformedError:
            raise error from None
    gaps = {below - above for above, below in pairwise(apart)}
    if len(gaps) > 1 and all(gap % 2 for gap in gaps):
        warn("The blank lines in the diagram were read as spacing, not as rows.")
    return snapshot


def _solver_rows(lines: list[Line], rows: list[int]) -> Snapshot:
    snapshot: Snapshot = {}
    alignment = None  # the remainder that all hexes share
    for row, line in zip(rows, lines, strict=True):
        for word in re.finditer("[^ ]+", line.text):
            if not re.fullmatch("0|[-+][0-9]{1,9}", word[0]):
                raise line.error(word.start(), f"{quote(word[0])} is not 0, or a stack like -7 or +7")
            if len(snapshot) == MAX_HEXES:
                raise line.error(word.start(), f"more than {MAX_HEXES} hexes, which is the limit")
            is_free = word[0] == "0"
            start = word.start() - 1 if is_free else word.start()  # a free hex is written ` 0`
            column, remainder = divmod(start - row * _SOLVER_CELL // 2, _SOLVER_CELL)
            if alignment is None:
                alignment = remainder
            if remainder != alignment:
                cause = "this hex is out of step: cells are four characters wide, and each row is two from the last"
                raise line.error(word.start(), cause)
            sign, sheep = word[0][0], word[0][1:]
            snapshot[column, row] = None if is_free else Stack(int(sheep), _SIGNS.index(sign))
    return snapshot


def _require_two_players(game: BattleSheep, name: str) -> None:
    if game.players != 2 or game.rules["sheep"] != MAX_SHEEP:
        raise IllegalError(f"the {name} format is for two players with {MAX_SHEEP} sheep each")


def write_softserve(game: BattleSheep, origin: Cell | None) -> str:
    """Without an origin, the board starts at 0,0."""
    _require_two_players(game, "softserve")
    snapshot = shifted(game.snapshot, 0)
    if origin:
        snapshot = {(column + origin[0], row + origin[1]): stack for (column, row), stack in game.snapshot.items()}
    missing = 0 if any(snapshot.values()) else max(0, _FULL_BOARD - len(snapshot))
    if missing != TILE_HEXES * game.tiles_left:
        raise IllegalError(f"in the softserve format, tiles are laid until there are {_FULL_BOARD} hexes")
    if obstacle := _why_not_loadable(game):
        warn(f"The web board cannot load this state: {obstacle}.")
    hexes = [f"{column},{row}" for column, row in snapshot]
    stacks = []
    for (column, row), stack in snapshot.items():
        if stack:
            stacks.append(f"{column},{row}{_SIDES[stack.player]}{stack.sheep}")
    side = _SIDES[1] if game.turn.mover == 1 else _SIDES[0]  # a finished game has no mover
    return "|".join([*hexes, *stacks, side])


def _why_not_loadable(game: BattleSheep) -> str | None:
    """The web board takes the first 32 entries as hexes and the rest as stacks, and wants one joined pasture."""
    if not game.tiles_left and len(game.snapshot) != _FULL_BOARD:
        return f"it needs exactly {_FULL_BOARD} hexes, and this board has {len(game.snapshot)}"
    if not is_joined(game.snapshot):
        return "it needs all hexes to be joined"
    if not game.snapshot and game.turn.mover != 0:
        return "it needs A to lay the first tile"
    return None


def write_solver(game: BattleSheep) -> str:
    """The format has no side to move."""
    _require_two_players(game, "solver")
    rows = sorted({row for _, row in game.snapshot})
    if game.tiles_left or not rows or rows[-1] - rows[0] >= len(rows):
        raise IllegalError("the solver format is for a board with all its tiles, and pasture in every row")
    leftmost = min(map(half_steps, game.snapshot))
    lines = dict.fromkeys(rows, "")
    for (column, row), stack in game.snapshot.items():
        start = (half_steps((column, row)) - leftmost) * _SOLVER_CELL // 2
        word = f"{_SIGNS[stack.player]}{stack.sheep}" if stack else " 0"
        lines[row] = lines[row].ljust(start) + word
    return "\n".join(lines.values())
