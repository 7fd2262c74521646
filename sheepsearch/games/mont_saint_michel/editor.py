"""Setting up one player's view of Mont Saint-Michel. A draft's cells hold the tiles, and its values all else."""

from typing import Self

from sheepsearch.board.editor import ERASER, YES, Control, Draft, Editor, Tool
from sheepsearch.errors import IllegalError
from sheepsearch.pictures.scene import Piece, Scene
from sheepsearch.text.cells import PLAYERS, Cell, cell_name
from sheepsearch.text.fields import Fields
from sheepsearch.text.words import counted
from sheepsearch_kernels.mont_saint_michel.rules.state import HAND_SIZE, MAX_PIPS

from . import checks
from .game import MontSaintMichel
from .notation import CELLS, NAMED, SHEEP, SIDE_NAMES, SIDES, STARTING_TILES, UNSEEN, path_sides
from .rulings import read_rules
from .scenes import KIND_NAMES, TURNINGS, kind_piece, scene_of
from .snapshot import Snapshot

TABLES = {
    "2 players": (2, "solo"),
    "2 players, two pawns each": (2, "twin"),
    "3 players": (3, "solo"),
    "4 players": (4, "solo"),
    "4 players in teams": (4, "teams"),
}
_NONE = "-"
_PAWN = "pawn"
_FIRST_HAND = "IILLT"
_STEPS = {  # a phase, or the pips of a walk
    "act": "Lay or roll",
    "draw": "Draw a tile",
    "die": "The die falls",
    **{str(pips): f"Walk {pips}" for pips in range(1, MAX_PIPS + 1)},
    "wave": "Wave",
    **{f"reveal:{side}": f"See the {name} sheep" for side, name in SIDE_NAMES.items()},
    "deal": "Deal the tiles",
}
_COLOURS = {UNSEEN: "Not seen", "red": "I saw red", "green": "I saw green", "failed": "Tried in vain"}
_MOST_TURNS = 99_999


class MontSaintMichelEditor(Editor):
    hint = (
        "Choose a tile and click a cell. Click it again to turn it. Enter your own hand and what you have seen below."
    )

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._starts()  # it checks the rules file

    def take(self, game: MontSaintMichel, viewer: str | None) -> Self:
        me = PLAYERS.index(viewer) if viewer else game.snapshot.turn
        now = game.view(me).snapshot
        self.draft.cells = {cell_name(cell): tile for cell, tile in now.tiles.items()}
        values = self.draft.values
        values["variant"] = next(label for label, table in TABLES.items() if table == (now.players, now.variant))
        values |= {"me": PLAYERS[me], "turn": PLAYERS[now.turn], "turns": str(now.turns)}
        values |= {
            "phase": f"reveal:{now.sheep}" if now.sheep else str(now.pips or now.phase),
            "blocking": YES if now.blocking else "",
        }
        values |= {f"{_PAWN}{pawn}": cell_name(cell) for pawn, cell in enumerate(now.pawns)}
        values |= {f"hand{place}": kind for place, kind in enumerate(now.hands[me].ljust(HAND_SIZE, _NONE))}
        values |= {f"colour-{side}": _colour(now, me, side) for side in SIDES}
        for player, hand, seen in zip(PLAYERS, now.hands, now.seen, strict=False):
            values |= {f"hands.{player}": str(len(hand)), f"seen.{player}": seen}
            values[f"skips.{player}"] = YES if player in now.skips else ""
        return self

    @property
    def _table(self) -> tuple[int, str]:
        return TABLES[self.choice("variant", "", TABLES.keys(), next(iter(TABLES))).value]

    @property
    def _players(self) -> str:
        return PLAYERS[: self._table[0]]

    def viewer(self) -> str:
        return self.choice("me", "", self._players, "A").value

    def _starts(self) -> list[Cell]:
        players, variant = self._table
        rules = read_rules(Fields({"players": str(players), "variant": variant}), self.table)
        return [CELLS[cell] for cell in rules["starts"][: rules["pawns"]].tolist()]

    def _snapshot(self) -> Snapshot:
        """It has not been checked, so it must not reach a kernel."""
        values, me, (players, variant) = self.values(), self.viewer(), self._table
        colours = {side: values[f"colour-{side}"] for side in SIDES}

        def sides(*wanted: str) -> str:
            return "".join(side for side in SIDES if colours[side] in wanted)

        own_hand = "".join(values[f"hand{place}"] for place in range(HAND_SIZE)).replace(_NONE, "")
        starts = enumerate(self._starts())
        phase, _, sheep = values["phase"].partition(":")
        looked_at = sheep if values["turn"] == me else ""
        own_seen = "".join(side for side in SIDES if side in sides("red", "green") + looked_at)
        return Snapshot(
            players=players,
            variant=variant,
            blocking=bool(values["blocking"]),
            phase="walk" if values["phase"].isdigit() else phase,
            turn=PLAYERS.index(values["turn"]),
            turns=int(values["turns"]),
            pips=int(values["phase"]) if values["phase"].isdigit() else 0,
            sheep=sheep,
            tiles={NAMED[name]: tile for name, tile in self.draft.cells.items()},
            pawns=tuple(NAMED.get(self.draft.values.get(f"{_PAWN}{pawn}", ""), start) for pawn, start in starts),
            hands=tuple(own_hand if each == me else UNSEEN * int(values[f"hands.{each}"]) for each in self._players),
            green=sides("green") or sides(UNSEEN),
            picked=True,
            seen=tuple(own_seen if each == me else values[f"seen.{each}"] for each in self._players),
            failed=sides("failed"),
            skips="".join(each for each in self._players if values[f"skips.{each}"]),
            winners="",
        )

    def scene(self) -> Scene:
        tiles = counted(len(self.draft.cells), "tile")
        return scene_of(self._snapshot(), f"{tiles} laid. The position holds only what {self.viewer()} knows.")

    def tools(self) -> list[Tool]:
        tools = [Tool(kind, name, kind_piece(kind)) for kind, name in KIND_NAMES.items()]
        players = self._players
        for pawn in range(len(self._starts())):
            owner = players[pawn % len(players)]
            label = f"{owner}'s second pawn" if pawn >= len(players) else f"{owner}'s pawn"
            tools.append(Tool(f"{_PAWN}{pawn}", label, Piece("pawn", player=owner)))
        return [*tools, Tool(ERASER, "Erase", paints=True)]

    def controls(self) -> list[Control]:
        controls = [
            self.choice("variant", "Players", TABLES.keys(), next(iter(TABLES))),
            self.choice("me", "You are", self._players, "A"),
            self.choice("turn", "To move", self._players, "A"),
            self.choice("phase", "Next", _STEPS, "act", "pips"),
            self.number("turns", "Turns played", (0, _MOST_TURNS), 0),
            self.flags("blocking", "Blocking", {YES: "allowed"}),
        ]
        for place, kind in enumerate(_FIRST_HAND):
            controls.append(
                self.choice(f"hand{place}", f"Tile {place + 1}", KIND_NAMES | {_NONE: "None"}, kind, "hands")
            )
            controls[-1].group = "Your hand"
        for side in SIDES:
            controls.append(self.choice(f"colour-{side}", SIDE_NAMES[side].capitalize(), _COLOURS, UNSEEN, "green"))
            controls[-1].group = "The sheep"
        for player in self._players:
            if player != self.viewer():
                controls.append(self.number(f"hands.{player}", "Tiles in hand", (0, HAND_SIZE), HAND_SIZE))
                controls.append(self.flags(f"seen.{player}", "Has looked at", SIDE_NAMES))
            controls.append(self.flags(f"skips.{player}", "Next turn", {YES: "is missed"}))
        return controls

    def stamp(self, tool: str, cell: str, choice: str) -> None:
        cells = self.draft.cells
        if tool.startswith(_PAWN):
            self.draft.values[tool] = cell
        elif tool == ERASER:
            cells.pop(cell, None)
        elif NAMED[cell] in STARTING_TILES:
            raise IllegalError(f"{cell} has a starting tile, which never moves")
        elif cells.get(cell) in (turnings := TURNINGS[tool]):
            cells[cell] = turnings[(turnings.index(cells[cell]) + 1) % len(turnings)]
        else:
            board = self._snapshot().board
            fitting = (
                tile for tile in turnings if not checks.mismatch(board | {NAMED[cell]: path_sides(tile)}, NAMED[cell])
            )
            cells[cell] = next(fitting, turnings[0])

    def fields(self) -> dict[str, str]:
        snapshot, values = self._snapshot(), self.values()
        greens = [cell_name(SHEEP[side]) for side in SIDES if values[f"colour-{side}"] == "green"]
        if len(greens) > 1:
            raise IllegalError(f"green: only one sheep is green, not those on {' and '.join(greens)}")
        if not snapshot.green:
            raise IllegalError("green: one of the four sheep is green")
        return snapshot.fields()


def _colour(view: Snapshot, me: int, side: str) -> str:
    """What the player has found out about a sheep."""
    if side in view.failed:
        return "failed"
    if side in view.green:
        return "green" if view.green == side and side in view.seen[me] else UNSEEN
    knows_green = len(view.green) == 1 and view.green in view.seen[me]
    return UNSEEN if knows_green and side not in view.seen[me] else "red"
