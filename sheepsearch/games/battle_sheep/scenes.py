"""A pasture as a scene."""

import math
from collections.abc import Callable, Iterable, Sequence

from sheepsearch.pictures import scene
from sheepsearch.pictures.scene import Holding, Mark, Piece, Point, Scene, Scenery
from sheepsearch.text.cells import PLAYERS, Cell, cell_name
from sheepsearch.text.words import counted

from .explanations import board_size, tie_break
from .game import BattleSheep
from .notation import Snapshot, hexes_held, read_placement, read_slide, read_tile, reading_order
from .shapes import group_sizes

_ROW_HEIGHT = math.sqrt(3) / 2
_DIGITS = 3


class BattleSheepScenery(Scenery[BattleSheep]):
    def scene(self, game: BattleSheep) -> Scene:
        blanks = [cell for move in game.moves for cell in read_tile(move) or ()] if game.tiles_left else []
        note = f"{board_size(game.snapshot)}."
        if game.tiles_left:
            note = f"{counted(game.tiles_left, 'tile')} to lay."
        elif not game.moves and (flocks := tie_break(game.snapshot, game.players)):
            note += f" {flocks}."
        return scene_of(game.snapshot, blanks, game.players, note, cell_name, cell_name)

    def marks(self, game: BattleSheep, line: Sequence[str]) -> list[Mark]:
        move = line[0]
        if slide := read_slide(move):
            return [Mark("arrow", [cell_name(slide.origin), cell_name(slide.target)], str(slide.sheep))]
        return [Mark("spot", [move[1:]] if read_placement(move) else move.split("+"))]


def centre(cell: Cell) -> Point:
    column, row = cell
    return column + row / 2, round(row * _ROW_HEIGHT, _DIGITS)


def scene_of(
    pasture: Snapshot,
    blanks: Iterable[Cell],
    players: int,
    note: str,
    id_of: Callable[[Cell], str],
    name_of: Callable[[Cell], str],
) -> Scene:
    """`blanks` are places that could become pasture."""
    cells = [
        scene.Cell(id_of(cell), *centre(cell), "grass", name_of(cell))
        if cell in pasture
        else scene.Cell(id_of(cell), *centre(cell), "blank")
        for cell in sorted({*pasture, *blanks}, key=reading_order)
    ]
    pieces = []
    for cell, stack in pasture.items():
        if stack:
            player = PLAYERS[stack.player]
            pieces.append(
                Piece("stack", id_of(cell), player, str(stack.sheep), says=f"{stack.sheep} of {player}'s sheep")
            )
    return Scene("hexes", cells, pieces, [_holding(pasture, player) for player in range(players)], note, [], [])


def _holding(pasture: Snapshot, player: int) -> Holding:
    held = hexes_held(pasture, player)
    facts = [f"flock of {max(group_sizes(held))}", f"{sum(held.values()) - len(held)} spare sheep"] if held else []
    return Holding(PLAYERS[player], counted(len(held), "hex", "hexes"), facts, [])
