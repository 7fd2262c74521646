"""What the page draws, and what may be clicked. It knows these shapes, and no game."""

from typing import Literal

from msgspec import Struct

from ..text import cells

Ground = Literal["blank", "grass", "forest", "plain", "base", "lot", "bay"]
PieceKind = Literal["stack", "sheep", "wolf", "block", "coin", "house", "tile", "hidden", "mont", "gate", "pawn"]
Point = tuple[float, float]


class Shape(Struct, omit_defaults=True):
    """Fields that have their default are not sent."""


class Cell(Shape):
    id: str
    x: float  # the centres of neighbours are 1 apart
    y: float
    ground: Ground
    name: str = ""  # to print on it
    player: str = ""  # whose ground it is


class Piece(Shape):
    kind: PieceKind
    cell: str = ""  # empty in a hand or on a button
    player: str = ""
    text: str = ""
    sides: str = ""  # a tile's paths
    says: str = ""  # for those who cannot see it
    covers: list[str] | None = None  # all its cells, if it stands on several


class Holding(Shape):
    """What one player has."""

    player: str
    score: str
    facts: list[str]
    hand: list[Piece]


class Scene(Shape):
    grid: Literal["hexes", "squares"]
    cells: list[Cell]
    pieces: list[Piece]
    holdings: list[Holding]
    note: str
    columns: list[str]  # the names along the edges of a board of squares
    rows: list[str]


class Mark(Shape):
    """A move or a piece of advice, drawn over the board."""

    kind: Literal["arrow", "route", "spot", "share", "badge"]
    cells: list[str]
    text: str = ""
    player: str = ""
    share: float = 0
    piece: Piece | None = None  # that a spot would get


class Option(Shape):
    """A move, and the cells to click for it. The page asks which is meant if several have the same clicks."""

    move: str
    clicks: list[str]  # none for a button
    label: str
    words: str
    marks: list[Mark]
    group: str = ""  # the page offers one group's clicks at a time
    icon: Piece | None = None
    note: str = ""  # under a button's label, such as what a card does
    chance: float = 0  # of chance's move
    is_far: bool = False  # whether it costs more than its neighbours on the board, and so is lit differently


class Offer(Shape):
    """The moves that the page may make."""

    prompt: str
    options: list[Option]
    question: str = ""  # above options that have the same clicks
    random: str = ""  # the label of a button that leaves it to chance
    any_order: bool = False  # whether clicks may come in any order, until they fit only one option
    handles: dict[str, str] | None = None  # cells that pick a group when they are clicked


def square_scene(
    size: tuple[int, int], ground: list[Cell], pieces: list[Piece], holdings: list[Holding], note: str
) -> Scene:
    columns = [cells.column_name(column) for column in range(size[0])]
    rows = [str(row + 1) for row in range(size[1])]
    return Scene("squares", ground, pieces, holdings, note, columns, rows)


def counted(count: int, one: str, many: str = "") -> str:
    return f"1 {one}" if count == 1 else f"{count} {many or one + 's'}"


def sentence(words: str) -> str:
    """Messages and descriptions start in lower case and have no full stop. A cell's name keeps its case."""
    is_cell = cells.parse_cell(words.partition(" ")[0]) is not None
    opening = words if is_cell else words[:1].upper() + words[1:]
    return opening if opening.endswith((".", "?")) else f"{opening}."
