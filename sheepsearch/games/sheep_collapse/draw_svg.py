"""A Sheep Collapse position as SVG shapes."""

from collections.abc import Iterator, Sequence

from sheepsearch.pictures.svg import EDGE, GRASS, INK, PAPER, PLAYER_FILLS, Drawing, Grid
from sheepsearch.text.cells import PLAYERS, Cell
from sheepsearch_kernels.sheep_collapse.rules.grid import COLUMNS, ROWS

from .game import SheepCollapse
from .notation import BLOCK, read_action, read_cell
from .snapshot import Seat, Snapshot

_GRID = Grid(COLUMNS, ROWS, 34)
_FOREST, _NO_AREA, _LOT, _BLOCK, _COIN = "#a3c293", "#efeee4", "#b9b9b2", "#7a4a21", "#f0e442"
_BESIDE = 5  # how far apart arrows lie that take the same way

Route = Sequence[Sequence[str]]  # the mover's moves, round by round


def draw(game: SheepCollapse, lines: Sequence[Sequence[str]]) -> Drawing:
    """Of each legal line, the turn of the player to move is drawn, the first line's most strongly."""
    return draw_routes(game.snapshot, [[list(_own_turn(game, line))] for line in lines])


def _own_turn(game: SheepCollapse, line: Sequence[str]) -> Iterator[str]:
    mover = game.turn.mover
    for move in line:
        if game.turn.mover != mover:
            return
        yield move
        game = game.play(move)[1]


def draw_routes(snapshot: Snapshot, routes: Sequence[Route]) -> Drawing:
    drawing = _GRID.drawing()
    for cell in _GRID.cells:
        drawing.add("rect", **_GRID.square(cell), fill=_ground(snapshot, cell), stroke=EDGE, stroke_width=0.5)
    for player, seat in enumerate(snapshot.seats):
        middle = (sum(_GRID.centre(cell)[axis] for cell in seat.lot) / max(1, len(seat.lot)) for axis in (0, 1))
        drawing.text((next(middle), next(middle)), PLAYERS[player] * bool(seat.lot), 26, font_weight="bold")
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
        if cell in seat.lot or cell in seat.base:
            return PLAYER_FILLS[player] + "66" * (cell in seat.base)  # the base line is paler
    if cell in snapshot.rulings.lots:
        return _LOT
    if cell in snapshot.rulings.forest:
        return _FOREST
    return GRASS if any(cell in corner.field for corner in snapshot.rulings.corners) else _NO_AREA


def _animals(drawing: Drawing, snapshot: Snapshot) -> None:
    pieces = [(snapshot.wolf, INK, "W", PAPER)]
    pieces += [
        (seat.sheep, PLAYER_FILLS[each], PLAYERS[each], INK) for each, seat in enumerate(snapshot.seats) if seat.sheep
    ]
    for index, (cell, fill, letter, ink) in enumerate(pieces):
        crowd = [each for each, piece in enumerate(pieces) if piece[0] == cell]
        if len(crowd) > 1 or cell in snapshot.items:
            drawing.disc(_GRID.corner(cell, crowd.index(index)), 8, fill, letter, ink)
        else:
            drawing.disc(_GRID.centre(cell), 13, fill, letter, ink)


def _route(drawing: Drawing, snapshot: Snapshot, route: Route, rank: int) -> None:
    """An arrow for each round, each a little aside from the last, since a route often comes back the way it went."""
    sheep, wolf = [snapshot.seats[snapshot.turn].sheep or snapshot.wolf], [snapshot.wolf]
    for number, turn in enumerate(route):
        sheep, wolf = sheep[-1:], wolf[-1:]
        for move in turn:
            if action := read_action(move):
                path = wolf if action.shoo else sheep
                path += action.path(path[-1])
            elif cell := read_cell(move.removeprefix("@").removeprefix("drop:")):
                sheep = [cell]
                drawing.outline(_GRID.frame(cell), rank == 0)
        shift = _BESIDE * (rank + number - (len(route) - 1) / 2)
        for path in (each for each in (sheep, wolf) if len(each) > 1):
            corners = [(x + shift, y + shift) for x, y in map(_GRID.centre, path)]
            drawing.arrow(corners, rank == 0, clear=(0, 7))
            if len(route) > 1:
                drawing.disc(_GRID.corner(path[-1], number, 0.42), 7, INK, str(snapshot.round + number), PAPER)


def _holdings(seat: Seat) -> str:
    facts = [f"house {seat.sturdy} sturdy + {seat.thin} thin{' (damaged)' * seat.damaged}", f"blocks {seat.blocks}"]
    return ", ".join([*facts, f"coins {seat.coins}", f"sprints {seat.sprints}", *filter(None, [seat.card])])
