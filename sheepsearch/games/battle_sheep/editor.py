"""Setting up a pasture. A draft's hexes keep their place as it grows, and get their names when it is read."""

from types import MappingProxyType
from typing import Self

from sheepsearch.board.editor import ERASER, PLAYER_COUNTS, Control, Editor, Problem, Tool
from sheepsearch.errors import IllegalError, InputError, MalformedError
from sheepsearch.pictures.scene import Piece, Scene
from sheepsearch.text.cells import PLAYERS, Cell, cell_name
from sheepsearch_kernels.battle_sheep.rules.board import MAX_HEXES
from sheepsearch_kernels.battle_sheep.rules.moves import MAX_SHEEP
from sheepsearch_kernels.battle_sheep.rules.tiles import SHAPES, TILE_HEXES

from .explanations import count_hexes
from .game import BattleSheep
from .notation import Snapshot, Stack, half_steps, hexes_held, shifted, write_board
from .scenes import centre, scene_of
from .setup import TILES_EACH
from .shapes import why_not_tiled

_FREE = "."
_PAINT = "hex"
_AUTOMATIC = "-"
_TILE_LABELS = ("Tile leaning left", "Upright tile", "Tile leaning right")
# The places on offer: at least this many rows and half hexes from the middle, and a margin around the pasture.
_ROWS, _HALF_STEPS = 5, 11
_MARGIN = 1
_MOST_PLACES = 2500


def _id(cell: Cell) -> str:
    return f"{cell[0]},{cell[1]}"


def _place(id: str) -> Cell:
    column, row = id.split(",")
    return int(column), int(row)


def _tile(shape: int) -> list[Cell]:
    """Its hexes, from the one that is clicked."""
    left, top = SHAPES[shape][0]
    return [(column - left, row - top) for column, row in SHAPES[shape]]


class BattleSheepEditor(Editor):
    hint = "Lay whole tiles, or drag to paint hexes. Then put down the stacks."
    actions = MappingProxyType({"left": "Turn left", "right": "Turn right", "clear": "Clear the board"})

    def take(self, game: BattleSheep, viewer: str | None) -> Self:
        self._keep(_centred(game.snapshot))
        fields = game.fields()
        turn = _AUTOMATIC if game.tiles_left else fields.get("turn", _AUTOMATIC)
        self.draft.values |= {"players": str(game.players), "turn": turn, "tiles": str(game.tiles_left)}
        self.draft.values["sheep"] = fields.get("sheep", str(MAX_SHEEP))
        self._blanks()  # it refuses a pasture that is too wide
        return self

    @property
    def _pasture(self) -> Snapshot:
        return {
            _place(id): None if text == _FREE else Stack(int(text[:-1]), PLAYERS.index(text[-1]))
            for id, text in self.draft.cells.items()
        }

    def _keep(self, pasture: Snapshot) -> None:
        self.draft.cells = {_id(cell): str(stack) if stack else _FREE for cell, stack in pasture.items()}

    @property
    def _players(self) -> int:
        return int(self.choice("players", "", PLAYER_COUNTS, "2").value)

    def _blanks(self) -> list[Cell]:
        rows = [row for _, row in self._pasture] or [0]
        steps = [half_steps(cell) for cell in self._pasture] or [0]
        top, bottom = min(-_ROWS, min(rows) - _MARGIN), max(_ROWS, max(rows) + _MARGIN)
        left, right = min(-_HALF_STEPS, min(steps) - 2 * _MARGIN), max(_HALF_STEPS, max(steps) + 2 * _MARGIN)
        if (bottom - top + 1) * (right - left + 1) // 2 > _MOST_PLACES:
            raise MalformedError(f"this pasture is spread over more than the editor's {_MOST_PLACES:,} places")
        places = ((step - row, row) for row in range(top, bottom + 1) for step in range(left, right + 1))
        return [(twice // 2, row) for twice, row in places if twice % 2 == 0]

    def scene(self) -> Scene:
        pasture = self._pasture
        names = dict(zip(pasture, map(cell_name, shifted(pasture, 0)), strict=True))
        usual = self._players * TILES_EACH * TILE_HEXES
        note = f"{count_hexes(len(pasture))}. A game for {self._players} has {usual}."
        if len(pasture) == usual and (cause := why_not_tiled(pasture)):
            note += f" Check the shape: {cause}."
        scene = scene_of(pasture, self._blanks(), self._players, note, _id, names.__getitem__)
        flock = int(self.values()["sheep"])
        for player, holding in enumerate(scene.holdings):
            total = sum(hexes_held(pasture, player).values())
            holding.facts = [f"{total} of {flock} sheep"]
            if 0 < total < flock:
                scene.note += f" {holding.player} has {flock - total} sheep too few."
        return scene

    def problem(self, error: InputError) -> Problem:
        """Of a player's stacks, any may be the one that was miscounted."""
        flock = int(self.values()["sheep"])
        for player, letter in enumerate(PLAYERS):
            held = hexes_held(self._pasture, player)
            if (total := sum(held.values())) > flock:
                words = f"This gives {letter} {total} sheep, and a player has at most {flock}."
                return Problem(words, list(map(_id, held)), [])
        return super().problem(error)

    def tools(self) -> list[Tool]:
        counts = [str(count) for count in range(1, int(self.values()["sheep"]) + 1)]
        return [
            *(
                Tool(f"tile{shape}", label, footprint=[centre(cell) for cell in _tile(shape)])
                for shape, label in enumerate(_TILE_LABELS)
            ),
            Tool(_PAINT, "Paint hexes", footprint=[(0, 0)], paints=True),
            *(
                Tool(player, f"{player}'s stack", Piece("stack", player=player), None, False, counts, "How many sheep?")
                for player in PLAYERS[: self._players]
            ),
            Tool(ERASER, "Erase", paints=True),
        ]

    def controls(self) -> list[Control]:
        turns = {_AUTOMATIC: "Automatic", **{player: player for player in PLAYERS[: self._players]}}
        return [
            self.choice("players", "Players", PLAYER_COUNTS, "2"),
            self.choice("turn", "To move", turns, _AUTOMATIC),
            self.number("sheep", "Sheep in a flock", (2, MAX_SHEEP), MAX_SHEEP),
            self.number("tiles", "Tiles still to lay", (0, MAX_HEXES // TILE_HEXES), 0),
        ]

    def stamp(self, tool: str, cell: str, choice: str) -> None:
        cells = self.draft.cells
        if tool == ERASER:  # first the stack, then the hex
            if cells.pop(cell, _FREE) != _FREE:
                cells[cell] = _FREE
        elif tool == _PAINT:
            cells.setdefault(cell, _FREE)
        elif choice:
            cells[cell] = choice + tool
        else:
            left, top = _place(cell)
            tile = [_id((left + column, top + row)) for column, row in _tile(int(tool.removeprefix("tile")))]
            if cells.keys() & tile:
                raise IllegalError("the tile would cover pasture: it starts at the hex that you click")
            cells |= dict.fromkeys(tile, _FREE)
        if len(cells) > MAX_HEXES:
            raise MalformedError(f"that makes {len(cells)} hexes, and the limit is {MAX_HEXES}")
        self._blanks()

    def act(self, action: str) -> None:
        """A sixth of a turn either way."""
        pasture = self._pasture
        if action == "right":
            self._keep(_centred({(-row, column + row): stack for (column, row), stack in pasture.items()}))
        elif action == "left":
            self._keep(_centred({(column + row, -column): stack for (column, row), stack in pasture.items()}))
        else:
            super().act(action)
        self._blanks()

    def fields(self) -> dict[str, str]:
        pasture, values = shifted(self._pasture, 0), self.values()
        if not pasture and values["tiles"] == "0":
            raise IllegalError("there is no pasture yet")
        in_order = dict(sorted(pasture.items(), key=lambda item: item[0][::-1]))
        return {"board": write_board(in_order), **values}


def _centred(pasture: Snapshot) -> Snapshot:
    if not pasture:
        return {}
    rows, steps = [row for _, row in pasture], [half_steps(cell) for cell in pasture]
    down = (min(rows) + max(rows)) // 2
    right = round(((min(steps) + max(steps)) / 2 - down) / 2)
    return {(column - right, row - down): stack for (column, row), stack in pasture.items()}
