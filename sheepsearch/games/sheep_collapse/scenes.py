"""The meadow as a scene."""

import functools
from collections.abc import Mapping, Sequence

from sheepsearch.pictures import scene
from sheepsearch.pictures.scene import Holding, Mark, Piece, Scene, Scenery, square_scene
from sheepsearch.text.cells import PLAYERS, Cell, cell_name
from sheepsearch.text.words import counted
from sheepsearch_kernels.sheep_collapse.rules.board import ROUNDS
from sheepsearch_kernels.sheep_collapse.rules.grid import COLUMNS, ROWS

from .explanations import item_name
from .game import SheepCollapse
from .notation import BLOCK, read_action, read_cell
from .rulings import Rulings
from .snapshot import Seat, Snapshot

PHASES = {
    "scatter": "Dawn",
    "place": "Placing the sheep",
    "day": "Day",
    "build": "Building",
    "buy": "Buying",
    "night": "Night",
    "over": "Over",
}


class SheepCollapseScenery(Scenery[SheepCollapse]):
    legend = "Squares are blocks, discs are coins, and W is the wolf."

    def scene(self, game: SheepCollapse) -> Scene:
        now = game.snapshot
        time = f"round {now.round} of {ROUNDS}, {now.ap} AP left" if now.phase == "day" else PHASES[now.phase].lower()
        note = f"Day {now.day} of {now.days}, {time}. {counted(now.supply, 'block')} in the supply."
        return scene_of(now.rulings, now.seats, now.wolf, now.items, note)

    def marks(self, game: SheepCollapse, line: Sequence[str]) -> list[Mark]:
        if cell := read_cell(line[0].removeprefix("@").removeprefix("drop:")):
            return [
                Mark("spot", [cell_name(cell)], piece=item_piece(game.next_item) if game.phase == "scatter" else None)
            ]
        return [Mark("arrow", _names(path)) for path in _paths(game.snapshot, game.own_turn(line)) if len(path) > 1]


def item_piece(item: str, cell: str = "") -> Piece:
    return Piece("block" if item == BLOCK else "coin", cell, text="" if item == BLOCK else item, says=item_name(item))


def scene_of(rulings: Rulings, seats: tuple[Seat, ...], wolf: Cell, items: Mapping[Cell, str], note: str) -> Scene:
    pieces = [item_piece(item, cell_name(cell)) for cell, item in items.items()]
    for player, seat in zip(PLAYERS, seats, strict=False):
        storeys = seat.sturdy + seat.thin
        if lot := [cell_name(cell) for cell in sorted(seat.lot)]:
            pieces.append(Piece("house", lot[0], player, str(storeys), says=f"{player}'s house", covers=lot))
        if seat.sheep:
            pieces.append(Piece("sheep", cell_name(seat.sheep), player, says=f"{player}'s sheep"))
    pieces.append(Piece("wolf", cell_name(wolf), says="the wolf"))
    holdings = [_holding(player, seat) for player, seat in zip(PLAYERS, seats, strict=False)]
    return square_scene((COLUMNS, ROWS), _ground(rulings, len(seats)), pieces, holdings, note)


@functools.lru_cache(maxsize=8)
def _ground(rulings: Rulings, players: int) -> list[scene.Cell]:
    kinds: dict[Cell, tuple[scene.Ground, str]] = dict.fromkeys(rulings.forest, ("forest", ""))
    for corner in rulings.corners:
        kinds |= dict.fromkeys(corner.field, ("grass", "")) | dict.fromkeys(corner.lot, ("lot", ""))
    for player, corner in zip(PLAYERS, rulings.seats(players), strict=False):
        kinds |= dict.fromkeys(corner.base, ("base", player)) | dict.fromkeys(corner.lot, ("lot", player))
    cells = []
    for row in range(ROWS):
        for column in range(COLUMNS):
            ground, player = kinds.get((column, row), ("plain", ""))
            cells.append(scene.Cell(cell_name((column, row)), column, row, ground, player=player))
    return cells


def _holding(player: str, seat: Seat) -> Holding:
    facts = [
        f"{seat.sturdy} sturdy + {seat.thin} thin" + (", damaged" if seat.damaged else ""),
        counted(seat.blocks, "block"),
        counted(seat.coins, "coin"),
        counted(seat.sprints, "sprint"),
    ]
    if seat.card:
        facts.append(seat.card)
    return Holding(player, counted(seat.sturdy + seat.thin, "storey"), facts, [])


def route_marks(game: SheepCollapse, turns: Sequence[Sequence[str]]) -> list[Mark]:
    """An arrow for each round of the mover's day, with the round's number."""
    now = game.snapshot
    marks, played, walked = [], list[str](), 1
    for number, turn in enumerate(turns, now.round):
        played += turn
        path = _paths(now, played)[0]
        marks.append(Mark("route", _names(path[walked - 1 :]), str(number), PLAYERS[now.turn]))
        walked = len(path)
    return marks


def _paths(snapshot: Snapshot, moves: Sequence[str]) -> tuple[list[Cell], list[Cell]]:
    """The cells that the mover's sheep and the wolf pass, from where they stand."""
    start = snapshot.seats[snapshot.turn].sheep
    sheep, wolf = [start] if start else [], [snapshot.wolf]
    for move in moves:
        if action := read_action(move):
            path = wolf if action.shoo else sheep
            path += action.path(path[-1])
        elif cell := read_cell(move.removeprefix("@")):
            sheep = [cell]
    return sheep, wolf


def _names(cells: Sequence[Cell]) -> list[str]:
    return [cell_name(cell) for cell in cells]
