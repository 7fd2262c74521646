"""Battle Sheep's moves in words, and why a move is illegal."""

from sheepsearch.errors import wrong_mover
from sheepsearch.text.cells import PLAYERS, Cell, cell_name
from sheepsearch_kernels.battle_sheep.rules.tiles import SHAPES

from .notation import (
    DIRECTION_NAMES,
    Slide,
    Snapshot,
    ahead,
    hexes_held,
    read_placement,
    read_slide,
    read_tile,
    shifted,
)
from .shapes import group_sizes


def count_hexes(count: int) -> str:
    return "1 hex" if count == 1 else f"{count} hexes"


def board_size(snapshot: Snapshot) -> str:
    """For the user to check against the board that they meant."""
    free = sum(stack is None for stack in snapshot.values())
    return f"The board has {count_hexes(len(snapshot))}, {free} free"


def tie_break(snapshot: Snapshot, players: int) -> str | None:
    """The flocks of those who hold the most hexes of a finished board, if there are several."""
    held = [hexes_held(snapshot, player) for player in range(players)]
    most = max(map(len, held))
    level = [player for player in range(players) if len(held[player]) == most]
    if len(level) == 1 or not most:
        return None
    flocks = ", ".join(f"{PLAYERS[player]} has {max(group_sizes(held[player]))}" for player in level)
    return f"Level on hexes, so the largest flock decides: {flocks}"


def describe(move: str) -> str:
    if slide := read_slide(move):
        direction = DIRECTION_NAMES[slide.direction or 0]
        return f"move {slide.sheep} sheep from {cell_name(slide.origin)} {direction} to {cell_name(slide.target)}"
    if read_placement(move):
        return f"put the starting stack on {move[1:]}"
    *others, last = move.split("+")
    return f"lay a tile on {', '.join(others)} and {last}"


def objection(move: str, snapshot: Snapshot, tiles_left: int, player: int) -> str | None:
    tile = read_tile(move)
    placement = read_placement(move)
    slide = read_slide(move)
    if not (tile or placement or slide):
        return None
    if tiles_left:
        return _against_tile(tile, snapshot) if tile else f"tiles come first, and {tiles_left} remain"
    if tile:
        return "all tiles are laid"
    if not hexes_held(snapshot, player):
        if placement:
            return _against_placement(placement, snapshot)
        if slide and snapshot.get(slide.origin):
            return f"{PLAYERS[player]} must place a stack first: {_against_slide(slide, snapshot, player)}"
        return f"{PLAYERS[player]} must place a stack first"
    return _against_slide(slide, snapshot, player) if slide else f"{PLAYERS[player]} has already placed a stack"


def _against_tile(cells: list[Cell], snapshot: Snapshot) -> str:
    shape = set(shifted(dict.fromkeys(cells), 0))
    if len(shape) != len(cells) or shape not in map(set, SHAPES):
        return "a tile is a rhombus of four hexes"
    if covered := [cell for cell in cells if cell in snapshot]:
        return f"{cell_name(covered[0])} is already pasture"
    return "it shares no edge with the pasture" if snapshot else "the first tile starts in column d and row 4"


def _obstacle(cell: Cell, snapshot: Snapshot) -> str | None:
    if cell not in snapshot:
        return f"{cell_name(cell)} is not pasture"
    return f"{cell_name(cell)} is taken" if snapshot[cell] else None


def _against_placement(cell: Cell, snapshot: Snapshot) -> str:
    return _obstacle(cell, snapshot) or f"{cell_name(cell)} is not on the outside border"


def _against_slide(slide: Slide, snapshot: Snapshot, player: int) -> str:
    origin = cell_name(slide.origin)
    stack = snapshot.get(slide.origin)
    if stack and stack.player != player:
        return wrong_mover(f"the stack on {origin}", PLAYERS[stack.player], PLAYERS[player])
    if not stack:
        return f"{PLAYERS[player]} is to move, and has no stack on {origin}"
    if not 0 < slide.sheep < stack.sheep:
        return f"{origin} has {stack.sheep} sheep, and at least one must go and one stay"
    if slide.direction is None:
        return f"{cell_name(slide.target)} is not in a straight line from {origin}"
    for cell in slide.path:
        if obstacle := _obstacle(cell, snapshot):
            return obstacle
    end = slide.target
    while not _obstacle(ahead(end, slide.direction), snapshot):
        end = ahead(end, slide.direction)
    return f"it stops short: sheep slide as far as they can, to {cell_name(end)}"
