"""A Battle Sheep board as SVG shapes."""

import math
from collections.abc import Callable, Sequence

from sheepsearch.pictures.svg import EDGE, FAINT_INK, GRASS, INK, MARGIN, PLAYER_FILLS, Drawing, Point, points
from sheepsearch.text.cells import PLAYERS, Cell, cell_name
from sheepsearch_kernels.contract import OVER

from .explanations import board_size, count_hexes, tie_break
from .game import BattleSheep
from .notation import half_steps, hexes_held, read_placement, read_slide, read_tile
from .shading import Shade

_RADIUS = 30  # from a hex's centre to its corners
_HALF_WIDTH = _RADIUS * math.sqrt(3) / 2
_SHADE_RADIUS = 16.0  # for a hex that is sure
_LEAST_SHADE_RADIUS = 7.0
_SHADE_DROP = 6  # under the centre, to keep clear of the hex's name
_ASIDE = ((0, 0), (15, 16), (-15, 16), (19, -8))  # where arrows end that would hide each other


def draw(game: BattleSheep, lines: Sequence[Sequence[str]]) -> Drawing:
    """The first move of each line is marked, that of the first line most strongly."""
    moves = [(line[0], index == 0) for index, line in enumerate(lines) if line]
    moves.reverse()  # later shapes lie on top
    cells = list(game.snapshot)
    for move, _ in moves:
        cells += read_tile(move) or []
    cells = cells or [(0, 0)]
    left = min(map(half_steps, cells))
    top = min(row for _, row in cells)

    def centre(cell: Cell) -> Point:
        x = (half_steps(cell) - left + 1) * _HALF_WIDTH
        y = (1.5 * (cell[1] - top) + 1) * _RADIUS
        return MARGIN + x, MARGIN + y

    right = max(centre(cell)[0] for cell in cells)
    bottom = max(centre(cell)[1] for cell in cells)
    drawing = Drawing(right + _HALF_WIDTH + MARGIN, bottom + _RADIUS + MARGIN)
    _board(drawing, game, centre)
    _marks(drawing, moves, centre)
    _notes(drawing, game)
    return drawing


def _board(drawing: Drawing, game: BattleSheep, centre: Callable[[Cell], Point]) -> None:
    for cell, stack in game.snapshot.items():
        x, y = centre(cell)
        fill = PLAYER_FILLS[stack.player] if stack else GRASS
        drawing.add("polygon", points=points(_corners((x, y), _RADIUS)), fill=fill, stroke=EDGE, stroke_width=1.5)
        if shade := game.shades.get(cell):
            _shade(drawing, (x, y), shade)
        drawing.text((x, y - 17), cell_name(cell), 10, INK if stack else FAINT_INK)
        if stack:
            drawing.text((x, y + 1), str(stack), 17, font_weight="bold")


def _shade(drawing: Drawing, centre: Point, shade: Shade) -> None:
    """A disc in the likely owner's colour, with their letter. It grows with their chance."""
    x, y = centre
    radius = _SHADE_RADIUS * shade.chance**2
    drawing.add(
        "circle",
        cx=x,
        cy=y + _SHADE_DROP,
        r=max(radius, _LEAST_SHADE_RADIUS),
        fill=PLAYER_FILLS[shade.player],
        fill_opacity=0.6,
    )
    drawing.text((x, y + _SHADE_DROP), PLAYERS[shade.player].lower(), 11, FAINT_INK)


def _marks(drawing: Drawing, moves: list[tuple[str, bool]], centre: Callable[[Cell], Point]) -> None:
    """Each move comes with whether it is the chosen one."""
    slides = [read_slide(move) for move, _ in moves]
    for index, (move, chosen) in enumerate(moves):
        if slide := slides[index]:
            arrows_above = sum(later.target == slide.target for later in slides[index + 1 :] if later)
            right, down = _ASIDE[arrows_above % len(_ASIDE)]
            x, y = centre(slide.target)
            drawing.arrow([centre(slide.origin), (x + right, y + down)], chosen, str(slide.sheep), clear=(20, 9))
            continue
        placement = read_placement(move)
        cells = [placement] if placement else read_tile(move)
        inset = 3 if chosen else 7
        for cell in cells or []:
            drawing.outline(_corners(centre(cell), _RADIUS - inset), chosen)
            drawing.text(centre(cell), cell_name(cell), 14, font_weight="bold")


def _notes(drawing: Drawing, game: BattleSheep) -> None:
    drawing.note(board_size(game.snapshot))
    for player in range(game.players):
        held = hexes_held(game.snapshot, player)
        drawing.note(f"{PLAYERS[player]} holds {count_hexes(len(held))}", player)
    if game.shades:
        drawing.note("A disc shows who is likely to take a hex")
    if game.turn.mover == OVER:
        flocks = tie_break(game.snapshot, game.players)
        if flocks:
            drawing.note(flocks)


def _corners(centre: Point, radius: float) -> list[Point]:
    angles = (corner * math.pi / 3 for corner in range(6))
    return [(centre[0] + radius * math.sin(angle), centre[1] + radius * math.cos(angle)) for angle in angles]
