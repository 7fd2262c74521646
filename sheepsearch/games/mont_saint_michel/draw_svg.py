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
_BAY = "#e9f0f2"
_PATH = "#b08d57"
_STONE = "#d5d5d0"
_SHEEP_FILLS = {"G": "#6fd6b4", "R": "#f2a07b", "?": "#ffffff"}


def draw(game: MontSaintMichel, lines: Sequence[Sequence[str]]) -> Drawing:
    """The first move of each line is marked, that of the first line most strongly."""
    snapshot = game.snapshot
    drawing = _GRID.drawing()
    _board(drawing, snapshot)
    _landmarks(drawing, snapshot)
    for index, line in reversed(list(enumerate(lines))):
        if line:
            _mark(drawing, line[0], chosen=index == 0)
    _pawns(drawing, snapshot)
    for player in range(snapshot.players):
        drawing.note(_holdings(snapshot, player), player)
    drawing.note("Sheep are G green, R red or ? unknown. M marks menhirs.")
    return drawing


def _board(drawing: Drawing, snapshot: Snapshot) -> None:
    board = snapshot.board | dict(snapshot.tiles)
    for cell in _GRID.cells:
        drawing.add("rect", **_GRID.square(cell), fill=GRASS if cell in board else _BAY, stroke=EDGE, stroke_width=0.5)
    for cell, tile in board.items():
        _tile(drawing, cell, tile)


def _landmarks(drawing: Drawing, snapshot: Snapshot) -> None:
    """The Mont, and the sheep at its entrances."""
    x, y = _GRID.centre(MONT)
    drawing.add("polygon", points=points([(x - 22, y + 17), (x, y - 23), (x + 22, y + 17)]), fill=FAINT_INK, stroke=INK)
    for entrance, cell in SHEEP.items():
        letter = snapshot.colour_letter(entrance)
        drawing.add("rect", **_GRID.square(cell, inset=13), rx=9, fill=_SHEEP_FILLS[letter], stroke=INK)
        drawing.text(_GRID.centre(cell), letter, 17, font_weight="bold")


def _pawns(drawing: Drawing, snapshot: Snapshot) -> None:
    for pawn, cell in enumerate(snapshot.pawns):
        owner = pawn % snapshot.players
        has_landmark = cell in SHEEP.values() or snapshot.tiles.get(cell) == MENHIRS
        if has_landmark or snapshot.pawns.count(cell) > 1:
            drawing.disc(_GRID.corner(cell, pawn), 11, PLAYER_FILLS[owner], PLAYERS[owner])
        else:
            drawing.disc(_GRID.centre(cell), 14, PLAYER_FILLS[owner], PLAYERS[owner])


def _holdings(snapshot: Snapshot, player: int) -> str:
    hand = " ".join(snapshot.hands[player]) or "no tile"
    facts = [f"{PLAYERS[player]} holds {hand}"]
    if snapshot.seen[player]:
        facts.append(f"has seen sheep {' '.join(snapshot.seen[player])}")
    if PLAYERS[player] in snapshot.skips:
        facts.append("misses a turn")
    return "; ".join(facts)


def _tile(drawing: Drawing, cell: Cell, tile: str, opacity: float = 1) -> None:
    x, y = _GRID.centre(cell)
    steps = [STEPS[side] for side in path_sides(tile)]
    ends = [(x + right * _GRID.size / 2, y + down * _GRID.size / 2) for right, down in steps]
    path = " ".join(f"M {points([one, (x, y), other])}" for one, other in pairwise(ends))
    drawing.add("path", d=path, fill="none", stroke=_PATH, stroke_width=13, stroke_linejoin="round", opacity=opacity)
    if tile == MENHIRS:
        drawing.disc((x, y), 13, _STONE, "M")


def _mark(drawing: Drawing, move: str, chosen: bool) -> None:
    cells = cells_in(move)
    tile = move.rpartition(":")[2]
    if not cells:
        return
    if tile in TILE_CODES:
        if chosen:
            drawing.add("rect", **_GRID.square(cells[0]), fill=_BAY, opacity=0.7)  # where a wave lifts it from
            drawing.add("rect", **_GRID.square(cells[-1]), fill=PAPER)
        _tile(drawing, cells[-1], tile, 1 if chosen else 0.4)
    drawing.outline(_GRID.frame(cells[-1]), chosen)
    route = [_GRID.centre(cell) for cell in dict.fromkeys(cells)]  # a walk or a wave may end where it began
    if len(route) > 1:
        drawing.arrow(route, chosen, clear=(0, 12))
