"""A Sheep Collapse position as SVG shapes."""

from collections.abc import Sequence

from sheepsearch.pictures.svg import EDGE, GRASS, INK, PAPER, PLAYER_FILLS, Drawing, Grid
from sheepsearch.text.cells import PLAYERS, Cell
from sheepsearch_kernels.sheep_collapse.rules.grid import COLUMNS, ROWS

from .game import SheepCollapse
from .notation import BLOCK, read_action, read_cell
from .snapshot import Seat, Snapshot

_GRID = Grid(COLUMNS, ROWS, 34)
_FOREST = "#a3c293"
_NO_AREA = "#efeee4"
_LOT = "#b9b9b2"
_BLOCK = "#7a4a21"
_COIN = "#f0e442"
_PALE = "66"  # an opacity, to follow a colour
_BESIDE = 5  # how far apart arrows lie that take the same way

Route = Sequence[Sequence[str]]  # the mover's moves, round by round


def draw(game: SheepCollapse, lines: Sequence[Sequence[str]]) -> Drawing:
    """Of each legal line, the turn of the player to move is drawn, the first line's most strongly."""
    return draw_routes(game.snapshot, [[game.own_turn(line)] for line in lines])


def draw_routes(snapshot: Snapshot, routes: Sequence[Route]) -> Drawing:
    drawing = _GRID.drawing()
    for cell in _GRID.cells:
        drawing.add("rect", **_GRID.square(cell), fill=_ground(snapshot, cell), stroke=EDGE, stroke_width=0.5)
    for player, seat in enumerate(snapshot.seats):
        lot_size = max(1, len(seat.lot))
        x = sum(_GRID.centre(cell)[0] for cell in seat.lot) / lot_size
        y = sum(_GRID.centre(cell)[1] for cell in seat.lot) / lot_size
        drawing.text((x, y), PLAYERS[player] if seat.lot else "", 26, font_weight="bold")
    for rank, route in reversed(list(enumerate(routes))):
        _route(drawing, snapshot, route, rank)
    for cell, item in snapshot.items.items():
        if item == BLOCK:
            drawing.add("rect", **_GRID.square(cell, inset=9), rx=2, fill=_BLOCK, stroke=INK)
        else:
            drawing.disc(_GRID.centre(cell), 9, _COIN, item)
    _animals(drawing, snapshot)
    for player, seat in enumerate(snapshot.seats):
        drawing.note(f"{PLAYERS[player]}: {_holdings(seat)}", player)
    clock = f"round {snapshot.round}, {snapshot.ap} AP" if snapshot.phase == "day" else snapshot.phase
    drawing.note(f"Day {snapshot.day}, {clock}. Squares are blocks, discs are coins, and W is the wolf.")
    return drawing


def _ground(snapshot: Snapshot, cell: Cell) -> str:
    for player, seat in enumerate(snapshot.seats):
        if cell in seat.base:
            return PLAYER_FILLS[player] + _PALE
        if cell in seat.lot:
            return PLAYER_FILLS[player]
    if cell in snapshot.rulings.lots:
        return _LOT
    if cell in snapshot.rulings.forest:
        return _FOREST
    return GRASS if any(cell in corner.field for corner in snapshot.rulings.corners) else _NO_AREA


def _animals(drawing: Drawing, snapshot: Snapshot) -> None:
    pieces = [(snapshot.wolf, INK, "W", PAPER)]
    for player, seat in enumerate(snapshot.seats):
        if seat.sheep:
            pieces.append((seat.sheep, PLAYER_FILLS[player], PLAYERS[player], INK))
    for index, (cell, fill, letter, ink) in enumerate(pieces):
        crowd = [each for each, piece in enumerate(pieces) if piece[0] == cell]
        if len(crowd) > 1 or cell in snapshot.items:
            drawing.disc(_GRID.corner(cell, crowd.index(index)), 8, fill, letter, ink)
        else:
            drawing.disc(_GRID.centre(cell), 13, fill, letter, ink)


def _route(drawing: Drawing, snapshot: Snapshot, route: Route, rank: int) -> None:
    """An arrow for each round, each a little aside from the last, since a route often comes back the way it went."""
    sheep_path = [snapshot.seats[snapshot.turn].sheep or snapshot.wolf]
    wolf_path = [snapshot.wolf]
    chosen = rank == 0
    for number, turn in enumerate(route):
        sheep_path, wolf_path = sheep_path[-1:], wolf_path[-1:]
        for move in turn:
            if action := read_action(move):
                path = wolf_path if action.shoo else sheep_path
                path.extend(action.path(path[-1]))
            elif cell := read_cell(move.removeprefix("@").removeprefix("drop:")):
                sheep_path = [cell]
                drawing.outline(_GRID.frame(cell), chosen)
        shift = _BESIDE * (rank + number - (len(route) - 1) / 2)
        for path in (sheep_path, wolf_path):
            if len(path) == 1:
                continue
            corners = [(x + shift, y + shift) for x, y in map(_GRID.centre, path)]
            drawing.arrow(corners, chosen, clear=(0, 7))
            if len(route) > 1:
                drawing.disc(_GRID.corner(path[-1], number, 0.42), 7, INK, str(snapshot.round + number), PAPER)


def _holdings(seat: Seat) -> str:
    house = f"house {seat.sturdy} sturdy + {seat.thin} thin"
    if seat.damaged:
        house += " (damaged)"
    facts = [house, f"blocks {seat.blocks}", f"coins {seat.coins}", f"sprints {seat.sprints}"]
    if seat.card:
        facts.append(seat.card)
    return ", ".join(facts)
