"""A Mont Saint-Michel position as SVG shapes."""

from collections.abc import Sequence
from itertools import pairwise

from sheepsearch.pictures.svg import EDGE, FAINT_INK, GRASS, INK, PAPER, PLAYER_FILLS, Drawing, Grid, points
from sheepsearch.text.cells import PLAYERS, Cell
from sheepsearch_kernels.mont_saint_michel.rules.board import SIZE

from .game import MontSaintMichel
from .notation import MENHIRS, MONT, SHEEP, STEPS, TILE_CODES, cells_in, path_sides
from .snapshot import Snapshot

_GRID = Grid(SIZE, SIZE, 54)
_BAY, _PATH, _STONE = "#e9f0f2", "#b08d57", "#d5d5d0"
_SHEEP_FILLS = {"G": "#6fd6b4", "R": "#f2a07b", "?": "#ffffff"}


def draw(game: MontSaintMichel, lines: Sequence[Sequence[str]]) -> Drawing:
    """The first move of each line is marked, that of the first line most strongly."""
    snapshot, drawing = game.snapshot, _GRID.drawing()
    board = snapshot.board | dict(snapshot.tiles)
    for cell in _GRID.cells:
        drawing.add("rect", **_GRID.square(cell), fill=GRASS if cell in board else _BAY, stroke=EDGE, stroke_width=0.5)
    for cell, tile in board.items():
        _tile(drawing, cell, tile)
    x, y = _GRID.centre(MONT)
    drawing.add("polygon", points=points([(x - 22, y + 17), (x, y - 23), (x + 22, y + 17)]), fill=FAINT_INK, stroke=INK)
    for side, cell in SHEEP.items():
        colour = _colour(snapshot, side)
        drawing.add("rect", **_GRID.square(cell, inset=13), rx=9, fill=_SHEEP_FILLS[colour], stroke=INK)
        drawing.text(_GRID.centre(cell), colour, 17, font_weight="bold")
    for index, line in reversed(list(enumerate(lines))):
        if line:
            _mark(drawing, line[0], index == 0)
    for pawn, cell in enumerate(snapshot.pawns):
        owner = pawn % snapshot.players
        alone = snapshot.pawns.count(cell) == 1 and cell not in SHEEP.values() and board[cell] != MENHIRS
        place = _GRID.centre(cell) if alone else _GRID.corner(cell, pawn)
        drawing.disc(place, 14 if alone else 11, PLAYER_FILLS[owner], PLAYERS[owner])
    for player, (hand, seen) in enumerate(zip(snapshot.hands, snapshot.seen, strict=True)):
        looked = f"; has seen sheep {' '.join(seen)}" * bool(seen)
        waits = "; misses a turn" * (PLAYERS[player] in snapshot.skips)
        drawing.note(f"{PLAYERS[player]} holds {' '.join(hand) or 'no tile'}{looked}{waits}", player)
    drawing.note("Sheep are G green, R red or ? unknown. M marks menhirs.")
    return drawing


def _colour(snapshot: Snapshot, side: str) -> str:
    return "R" if side not in snapshot.green else "G" if side == snapshot.green else "?"


def _tile(drawing: Drawing, cell: Cell, tile: str, opacity: float = 1) -> None:
    x, y = _GRID.centre(cell)
    ends = [(x + STEPS[side][0] * _GRID.size / 2, y + STEPS[side][1] * _GRID.size / 2) for side in path_sides(tile)]
    path = " ".join(f"M {points([one, (x, y), other])}" for one, other in pairwise(ends))
    drawing.add("path", d=path, fill="none", stroke=_PATH, stroke_width=13, stroke_linejoin="round", opacity=opacity)
    if tile == MENHIRS:
        drawing.disc((x, y), 13, _STONE, "M")


def _mark(drawing: Drawing, move: str, chosen: bool) -> None:
    cells, tile = cells_in(move), move.rpartition(":")[2]
    if not cells:
        return
    if tile in TILE_CODES:
        if chosen:
            drawing.add("rect", **_GRID.square(cells[0]), fill=_BAY, opacity=0.7)  # where a wave lifts it from
            drawing.add("rect", **_GRID.square(cells[-1]), fill=PAPER)
        _tile(drawing, cells[-1], tile, 1 if chosen else 0.4)
    drawing.outline(_GRID.frame(cells[-1]), chosen)
    if route := [_GRID.centre(cell) for index, cell in enumerate(cells) if cell not in cells[:index]][1:]:
        drawing.arrow([_GRID.centre(cells[0]), *route], chosen, clear=(0, 12))
