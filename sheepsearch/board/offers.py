"""What may be clicked on the page."""

from ..pictures.scene import Mark, Piece, Shape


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
