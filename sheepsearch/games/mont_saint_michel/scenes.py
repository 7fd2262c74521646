"""The bay as a scene."""

from collections.abc import Sequence

from sheepsearch.pictures import scene
from sheepsearch.pictures.scene import Holding, Mark, Piece, Scene, Scenery, square_scene
from sheepsearch.text.cells import PLAYERS, cell_name
from sheepsearch.text.words import counted
from sheepsearch_kernels.mont_saint_michel.rules.board import SIZE

from .game import MontSaintMichel
from .notation import (
    CELLS,
    KIND_OF,
    MENHIRS,
    MONT,
    SHEEP,
    SIDE_NAMES,
    STARTING_TILES,
    TILE_CODES,
    UNSEEN,
    cells_in,
    path_sides,
)
from .snapshot import Snapshot

KIND_NAMES = {"I": "Straight", "L": "Bend", "T": "Fork", "X": "Crossing", "M": "Menhirs"}
TURNINGS = {kind: [tile for tile, of in KIND_OF.items() if of == kind] for kind in KIND_NAMES}

_COLOURS = {"G": "green", "R": "red", "?": "unknown"}


class MontSaintMichelScenery(Scenery[MontSaintMichel]):
    legend = "Sheep are G green, R red or ? unknown. M marks menhirs."

    def scene(self, game: MontSaintMichel) -> Scene:
        now = game.snapshot
        note = f"{counted(now.turns, 'turn')} played."
        if now.pips:
            note += f" The die shows {now.pips}."
        if now.failed:
            note += f" Tried in vain: {', '.join(SIDE_NAMES[side] for side in now.failed)}."
        return scene_of(now, note)

    def marks(self, game: MontSaintMichel, line: Sequence[str]) -> list[Mark]:
        move = line[0]
        cells, tile = [cell_name(cell) for cell in cells_in(move)], move.rpartition(":")[2]
        marks = [Mark("arrow", list(dict.fromkeys(cells)))] if len(set(cells)) > 1 else []
        if cells and (tile in TILE_CODES or not marks):
            marks.insert(0, Mark("spot", cells[-1:], piece=tile_piece(tile) if tile in TILE_CODES else None))
        return marks


def tile_piece(tile: str, cell: str = "") -> Piece:
    paths = ", ".join(SIDE_NAMES[side] for side in path_sides(tile))
    says = "menhirs" if tile == MENHIRS else f"paths {paths}"
    return Piece("tile", cell, text="M" if tile == MENHIRS else "", sides=path_sides(tile), says=says)


def kind_piece(kind: str) -> Piece:
    if kind == UNSEEN:
        return Piece("hidden", letter=kind, says="an unseen tile")
    piece = tile_piece(TURNINGS[kind][0])
    piece.says = KIND_NAMES[kind]
    piece.letter = kind
    return piece


def scene_of(snapshot: Snapshot, note: str) -> Scene:
    tiles = STARTING_TILES | dict(snapshot.tiles)
    ground = [scene.Cell(cell_name(cell), *cell, "grass" if cell in tiles else "bay") for cell in CELLS]
    pieces = [tile_piece(tile, cell_name(cell)) for cell, tile in tiles.items()]
    pieces.append(Piece("mont", cell_name(MONT), says="the Mont"))
    for entrance, cell in SHEEP.items():
        colour = _COLOURS[snapshot.colour_letter(entrance)]
        pieces.append(Piece("gate", cell_name(cell), text=colour, says=f"the {SIDE_NAMES[entrance]} sheep: {colour}"))
    for pawn, cell in enumerate(snapshot.pawns):
        owner = PLAYERS[pawn % snapshot.players]
        pieces.append(Piece("pawn", cell_name(cell), owner, says=f"{owner}'s pawn"))
    holdings = [_holding(snapshot, player) for player in range(snapshot.players)]
    return square_scene((SIZE, SIZE), ground, pieces, holdings, note)


def _holding(snapshot: Snapshot, player: int) -> Holding:
    facts = []
    if snapshot.variant == "teams":
        facts.append(f"with {PLAYERS[(player + 2) % snapshot.players]}")
    if seen := snapshot.seen[player]:
        facts.append(f"has seen {', '.join(SIDE_NAMES[side] for side in seen)}")
    if PLAYERS[player] in snapshot.skips:
        facts.append("misses a turn")
    return Holding(PLAYERS[player], "", facts, [kind_piece(kind) for kind in snapshot.hands[player]])
