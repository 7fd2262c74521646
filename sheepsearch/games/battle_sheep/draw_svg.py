"""A Battle Sheep board as SVG shapes."""

import math
from collections.abc import Sequence

from sheepsearch.pictures.svg import EDGE, FAINT_INK, GRASS, MARGIN, PLAYER_FILLS, Drawing, Point, points
from sheepsearch.text.cells import PLAYERS, Cell, cell_name
from sheepsearch_kernels.contract import OVER

from .explanations import board_size, count_hexes, tie_break
from .game import BattleSheep
from .notation import read_placement, read_slide, read_tile

_RADIUS = 30  # from a hex's centre to its corners
_HALF_WIDTH = _RADIUS * math.sqrt(3) / 2
_ASIDE = ((0, 0), (15, 16), (-15, 16), (19, -8))  # where arrows end that would hide each other


def draw(game: BattleSheep, lines: Sequence[Sequence[str]]) -> Drawing:
    """The first move of each line is marked, that of the first line most strongly."""
    moves = [(line[0], index == 0) for index, line in enumerate(lines) if line][::-1]
    cells = [*game.snapshot, *(cell for move, _ in moves for cell in read_tile(move) or [])] or [(0, 0)]
    left, top = min(2 * column + row for column, row in cells), min(row for _, row in cells)

    def centre(cell: Cell) -> Point:
        return MARGIN + (2 * cell[0] + cell[1] - left + 1) * _HALF_WIDTH, MARGIN + (1.5 * (cell[1] - top) + 1) * _RADIUS

    right, bottom = (max(centre(cell)[axis] for cell in cells) for axis in (0, 1))
    drawing = Drawing(right + _HALF_WIDTH + MARGIN, bottom + _RADIUS + MARGIN)
    for cell, stack in game.snapshot.items():
        x, y = centre(cell)
        fill = PLAYER_FILLS[stack.player] if stack else GRASS
        drawing.add("polygon", points=points(_corners((x, y), _RADIUS)), fill=fill, stroke=EDGE, stroke_width=1.5)
        drawing.text((x, y - 17), cell_name(cell), 10, *([] if stack else [FAINT_INK]))
        if stack:
            drawing.text((x, y + 1), str(stack), 17, font_weight="bold")
    for index, (move, chosen) in enumerate(moves):
        if slide := read_slide(move):
            above = sum(other.target == slide.target for later, _ in moves[index + 1 :] if (other := read_slide(later)))
            (x, y), (right, down) = centre(slide.target), _ASIDE[above % len(_ASIDE)]
            drawing.arrow([centre(slide.origin), (x + right, y + down)], chosen, str(slide.sheep), (20, 9))
            continue
        placement = read_placement(move)
        for cell in [placement] if placement else read_tile(move) or []:
            drawing.outline(_corners(centre(cell), _RADIUS - (3 if chosen else 7)), chosen)
            drawing.text(centre(cell), cell_name(cell), 14, font_weight="bold")
    drawing.note(board_size(game.snapshot))
    for player in range(game.players):
        held = sum(stack.player == player for stack in game.snapshot.values() if stack)
        drawing.note(f"{PLAYERS[player]} holds {count_hexes(held)}", player)
    if game.turn.mover == OVER and (flocks := tie_break(game.snapshot, game.players)):
        drawing.note(flocks)
    return drawing


def _corners(centre: Point, radius: float) -> list[Point]:
    angles = (corner * math.pi / 3 for corner in range(6))
    return [(centre[0] + radius * math.sin(angle), centre[1] + radius * math.cos(angle)) for angle in angles]
