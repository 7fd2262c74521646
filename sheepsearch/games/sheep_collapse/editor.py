"""Setting up a position of Sheep Collapse. A draft's cells hold the items, and its values all else."""

from typing import Self

from sheepsearch.board.editor import ERASER, PLAYER_COUNTS, YES, Control, Draft, Editor, Tool
from sheepsearch.pictures.scene import Piece, Scene
from sheepsearch.text.cells import PLAYERS, Cell, cell_name
from sheepsearch.text.words import counted
from sheepsearch_kernels.sheep_collapse.rules.board import ACTION_POINTS, ROUNDS, SPRINTS

from .game import SheepCollapse
from .notation import BLOCK, ITEMS, read_cell
from .rulings import MAX_DAYS, SPRINT_STYLES, read_rulings
from .scenes import PHASES, item_piece, scene_of
from .setup import MAX_COINS
from .snapshot import Seat

_NONE = "-"
_WOLF = "wolf"
_SHARED = ("players", "phase", "day", "days", "round", "turn", "ap", "sprint", "fallen")
_COUNTS = ("sturdy", "thin", "blocks", "coins", "sprints")


class SheepCollapseEditor(Editor):
    hint = "Choose a piece, and click the cells where it goes. Houses, coins and cards are set below."

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._rulings = read_rulings(self.table)

    def take(self, game: SheepCollapse, viewer: str | None) -> Self:
        now = game.snapshot
        self.draft.cells = {cell_name(cell): item for cell, item in now.items.items()}
        values: dict[str, object] = {name: getattr(now, name) for name in _SHARED if name != "players"}
        values |= {"players": len(now.seats), "turn": PLAYERS[now.turn], _WOLF: cell_name(now.wolf)}
        values |= {f"shop.{number}": left for number, left in enumerate(now.shop)}
        for player, seat in zip(PLAYERS, now.seats, strict=False):
            values |= {f"{name}.{player}": getattr(seat, name) for name in _COUNTS}
            values[f"sheep.{player}"] = cell_name(seat.sheep) if seat.sheep else _NONE
            values[f"damaged.{player}"] = YES if seat.damaged else ""
            values[f"cards.{player}"] = seat.card or _NONE
        self.draft.values = {key: str(value) for key, value in values.items()}
        return self

    @property
    def _players(self) -> str:
        return PLAYERS[: int(self.choice("players", "", PLAYER_COUNTS, "2").value)]

    @property
    def _wolf(self) -> Cell:
        return read_cell(self.draft.values.get(_WOLF, "")) or self._rulings.den

    def _seats(self) -> tuple[Seat, ...]:
        """A sheep that has not been touched stands at home, if the phase needs it on the board."""
        values, seats = self.values(), []
        for player, corner in zip(self._players, self._rulings.seats(len(self._players)), strict=True):
            is_due = values["phase"] not in ("scatter", "place")
            sheep = self.draft.values.get(f"sheep.{player}", cell_name(max(corner.base)) if is_due else _NONE)
            card = values[f"cards.{player}"]
            seats.append(
                Seat(
                    lot=corner.lot,
                    base=corner.base,
                    sheep=read_cell(sheep),
                    damaged=bool(values[f"damaged.{player}"]),
                    card=None if card == _NONE else card,
                    **{name: int(values[f"{name}.{player}"]) for name in _COUNTS},
                )
            )
        return tuple(seats)

    def scene(self) -> Scene:
        items = {cell: item for name, item in self.draft.cells.items() if (cell := read_cell(name))}
        blocks = list(items.values()).count(BLOCK)
        note = f"{counted(blocks, 'block')} and {counted(len(items) - blocks, 'coin')} on the board."
        return scene_of(self._rulings, self._seats(), self._wolf, items, note)

    def tools(self) -> list[Tool]:
        return [
            *(Tool(item, "Block" if item == BLOCK else f"{item}-coin", item_piece(item)) for item in ITEMS),
            *(Tool(player, f"{player}'s sheep", Piece("sheep", player=player)) for player in self._players),
            Tool(_WOLF, "Wolf", Piece("wolf")),
            Tool(ERASER, "Erase", paints=True),
        ]

    def controls(self) -> list[Control]:
        rulings = self._rulings
        controls = [
            self.choice("players", "Players", PLAYER_COUNTS, "2"),
            self.choice("phase", "Phase", PHASES, "day"),
            self.choice("turn", "To move", self._players, "A"),
            self.number("day", "Day", (1, MAX_DAYS), 1),
            self.number("round", "Round", (1, ROUNDS), 1),
            self.number("ap", "AP left", (1, ACTION_POINTS), ACTION_POINTS),
            self.number("days", "Last day", (1, MAX_DAYS), rulings.days),
            self.number("fallen", "Fallen blocks", (0, rulings.blocks), 0),
            self.choice("sprint", "Sprints", SPRINT_STYLES, rulings.sprint),
        ]
        cards = {_NONE: "none", **{name: name for name in rulings.shepherd_cards}}
        for player in self._players:
            controls += [
                self.number(f"sturdy.{player}", "Sturdy storeys", (0, rulings.blocks), 0, "houses"),
                self.number(f"thin.{player}", "Thin storeys", (0, rulings.blocks), 0, "houses"),
                self.flags(f"damaged.{player}", "House", {YES: "damaged"}),
                self.number(f"blocks.{player}", "Blocks carried", (0, rulings.blocks), 0),
                self.number(f"coins.{player}", "Coins", (0, MAX_COINS), 0),
                self.number(f"sprints.{player}", "Sprints left", (0, SPRINTS), SPRINTS),
                self.choice(f"cards.{player}", "Card", cards, _NONE),
            ]
        for number, (name, card) in enumerate(zip(rulings.shepherd_cards, rulings.shop, strict=True)):
            control = self.number(f"shop.{number}", name, (0, card.copies), card.copies)
            control.group = "Cards in the shop"
            controls.append(control)
        return controls

    def stamp(self, tool: str, cell: str, choice: str) -> None:
        cells, values = self.draft.cells, self.draft.values
        if tool == _WOLF:
            values[_WOLF] = cell
        elif tool in ITEMS and cells.get(cell) != tool:
            cells[cell] = tool
        elif tool in self._players:
            values[f"sheep.{tool}"] = cell
        elif cells.pop(cell, None) is None:  # the eraser takes a sheep once the item has gone
            for player, seat in zip(self._players, self._seats(), strict=True):
                if seat.sheep == read_cell(cell):
                    values[f"sheep.{player}"] = _NONE

    def fields(self) -> dict[str, str]:
        values, seats = self.values(), self._seats()
        fields = {name: values[name] for name in _SHARED}
        for name in ("blocks", "coins", "sprints", "cards"):
            fields[name] = ",".join(values[f"{name}.{player}"] for player in self._players)
        return fields | {
            "sheep": ",".join(cell_name(seat.sheep) if seat.sheep else _NONE for seat in seats),
            "wolf": cell_name(self._wolf),
            "items": ",".join(f"{cell}:{item}" for cell, item in self.draft.cells.items()),
            "houses": ",".join(f"{seat.sturdy}+{seat.thin}" for seat in seats),
            "damaged": "".join(player for player, seat in zip(PLAYERS, seats, strict=False) if seat.damaged),
            "shop": ",".join(value for key, value in values.items() if key.startswith("shop.")),
        }
