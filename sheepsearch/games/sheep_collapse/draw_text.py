"""Drawing a Sheep Collapse position, with a route on it.

1   X  X  +  .  b  .          X lot   + base line   . field   : forest   - no area
2   X  X  +  .  .  .          arrows lead along the sheep's route to its end, *
3   +  + @A→ →  3↓ .          ~ the wolf passes here
"""

from collections.abc import Sequence

from sheepsearch.pictures.style import BOLD, FAINT, MARKED, PLAYER_COLOURS, Style
from sheepsearch.text.cells import PLAYERS, Cell, column_name
from sheepsearch_kernels.sheep_collapse.rules.grid import COLUMNS, ROWS

from .notation import BLOCK, WAYS, read_action, read_cell
from .setup import write_fields
from .snapshot import Seat, Snapshot

_WIDTH = 3  # of a column, unless a crowded cell needs more
_FOREST, _COIN, _WOLF = "32", "33", "1;31"
_FIELD_LINES = (
    ("players", "days", "sprint", "phase", "day", "round", "turn", "ap"),
    ("sprints", "blocks", "coins", "houses"),
    ("damaged", "cards", "shop", "fallen"),
)
_KEY = "# b block   1 3 5 8 coins   @A sheep   W wolf   X lot   + base line   . field   : forest"

Part = tuple[str, tuple[str, ...]]  # text and its attributes


def draw(name: str, snapshot: Snapshot, style: Style, route: Sequence[str]) -> str:
    """`route` is moves of the player to move. It may span several rounds."""
    heading, *rest = _field_lines(snapshot)
    board = _board(snapshot, style, _marks(snapshot, route, style))
    houses = [_house(player, seat, style) for player, seat in enumerate(snapshot.seats)]
    supply = f"# {snapshot.supply} block{'s' * (snapshot.supply != 1)} in the supply"
    return "\n".join([f"{name} {heading}", *rest, "", *board, "", style.paint(_KEY, FAINT), *houses, supply])


def _field_lines(snapshot: Snapshot) -> list[str]:
    """They leave out what would go stale when a user types items or sheep into the board."""
    fields = write_fields(snapshot) | {"fallen": str(snapshot.fallen)}
    if snapshot.phase == "scatter":
        del fields["phase"]
    return [" ".join(f"{name}={fields[name]}" for name in names if name in fields) for names in _FIELD_LINES]


def _marks(snapshot: Snapshot, route: Sequence[str], style: Style) -> dict[Cell, str]:
    arrows = dict(zip(WAYS, "↑→↓←" if style.unicode else "^>v<", strict=True))
    marks: dict[Cell, str] = {}
    sheep, wolf, last = snapshot.seats[snapshot.turn].sheep, snapshot.wolf, None
    for move in route:
        action = read_action(move)
        if move.startswith(("@", "drop:")):
            sheep = last = read_cell(move.removeprefix("@").removeprefix("drop:"))
        elif action and action.shoo:
            for cell in action.path(wolf):
                marks[cell], wolf = marks.get(cell, "").removesuffix("~") + "~", cell
        elif action and sheep:
            for way, cell in zip(action.ways, action.path(sheep), strict=True):
                marks[sheep] = marks.get(sheep, "").replace(arrows[way], "") + arrows[way]
                sheep = last = cell
    if last:
        marks[last] = marks.get(last, "") + "*"
    return marks


def _ground(snapshot: Snapshot, cell: Cell) -> Part:
    owner = next((player for player, seat in enumerate(snapshot.seats) if cell in seat.lot or cell in seat.base), None)
    colour = FAINT if owner is None else PLAYER_COLOURS[owner]
    for corner in snapshot.rulings.corners:
        for area, part in zip(corner, (("X", (colour,)), ("+", (colour,)), (".", (FAINT,))), strict=True):
            if cell in area:
                return part
    return (":", (_FOREST,)) if cell in snapshot.rulings.forest else ("-", (FAINT,))


def _parts(snapshot: Snapshot, cell: Cell, mark: str | None) -> list[Part]:
    parts: list[Part] = []
    if item := snapshot.items.get(cell):
        parts.append((item, (BOLD if item == BLOCK else _COIN,)))
    if cell == snapshot.wolf:
        parts.append(("W", (_WOLF,)))
    for place, player in enumerate(player for player, seat in enumerate(snapshot.seats) if seat.sheep == cell):
        parts.append(("@" * (place == 0) + PLAYERS[player], (PLAYER_COLOURS[player],)))
    if mark:
        parts.append((mark, (PLAYER_COLOURS[snapshot.turn], MARKED)))
    return parts or [_ground(snapshot, cell)]


def _board(snapshot: Snapshot, style: Style, marks: dict[Cell, str]) -> list[str]:
    def length(parts: list[Part]) -> int:
        return sum(len(text) for text, _ in parts)

    rows: list[list[list[Part]]] = [[[(column_name(column), (FAINT,))] for column in range(COLUMNS)]]
    rows += [[_parts(snapshot, (x, y), marks.get((x, y))) for x in range(COLUMNS)] for y in range(ROWS)]
    widths = [max(_WIDTH, *(length(parts) + 1 for parts in column)) for column in zip(*rows, strict=True)]
    lines = []
    for number, row in enumerate(rows):
        cells = (
            "".join(style.paint(text, *attributes) for text, attributes in parts) + " " * (width - length(parts))
            for parts, width in zip(row, widths, strict=True)
        )
        lines.append(f"{style.paint(f'{number or str():>2}', FAINT)}  {''.join(cells)}".rstrip())
    return lines


def _house(player: int, seat: Seat, style: Style) -> str:
    """It lies on its side, the ground floor on the left."""
    sturdy, thin = "█│" if style.unicode else "H|"
    storeys = seat.sturdy + seat.thin
    facts = [
        f"{storeys} storey{'s' * (storeys != 1)} ({seat.sturdy} sturdy, {seat.thin} thin)" if storeys else "no house"
    ]
    facts += ["damaged"] * seat.damaged + [f"{seat.blocks} block{'s' * (seat.blocks > 1)} carried"] * bool(seat.blocks)
    facts += [f"{seat.coins} coin{'s' * (seat.coins != 1)}", *filter(None, [seat.card])]
    house = f"{PLAYERS[player]} {sturdy * seat.sturdy}{thin * seat.thin}{'>' * bool(storeys)}".rstrip()
    return f"# {style.paint(house, PLAYER_COLOURS[player])}  {', '.join(facts)}"
