"""A rules file, checked and turned into cells and cards."""

import functools
import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sheepsearch.caching import cached_property
from sheepsearch.errors import quote, suggestion
from sheepsearch.text import rulebook
from sheepsearch.text.cells import Cell, cell_name
from sheepsearch.text.rulebook import Table
from sheepsearch_kernels.sheep_collapse.rules import board
from sheepsearch_kernels.sheep_collapse.rules.grid import COLUMNS, ROWS

from .cards import NO_PURCHASE, ShepherdCard, WolfCard, read_cards
from .notation import BOARD_SPAN, read_cell

SPRINT_STYLES = ("free", "straight")
MAX_DAYS = 999
_ITEM_KEYS = ("blocks", "coins8", "coins5", "coins3", "coins1")
_SEATINGS = {"two": 2, "three": 3, "four": 4}
ALL_CELLS = frozenset(itertools.product(range(COLUMNS), range(ROWS)))

Area = frozenset[Cell]


class Corner(NamedTuple):
    lot: Area
    base: Area
    field: Area


@dataclass(frozen=True)
class Rulings:
    days: int
    sprint: str
    blocks: int
    sturdy_blocks: int
    den: Cell  # where the wolf starts each day
    forest: Area
    corners: tuple[Corner, ...]
    quotas: tuple[int, ...]  # in the order of a scatter
    seatings: tuple[tuple[int, ...], ...]  # the players' corners, from 0, with two, three and four players
    deck: tuple[WolfCard, ...]
    shop: tuple[ShepherdCard, ...]

    @property
    def wolf_cards(self) -> tuple[str, ...]:
        return tuple(card.name for card in self.deck)

    @property
    def shepherd_cards(self) -> tuple[str, ...]:
        return tuple(card.name for card in self.shop)

    @property
    def purchases(self) -> tuple[str, ...]:
        return (*self.shepherd_cards, NO_PURCHASE)

    @cached_property
    def lots(self) -> Area:
        return frozenset[Cell]().union(*(corner.lot for corner in self.corners))

    def seats(self, players: int) -> list[Corner]:
        """Each player's corner."""
        return [self.corners[corner] for corner in self.seatings[players - 2]]


def read_rulings(table: Table) -> Rulings:
    if table["sprint"] not in SPRINT_STYLES:
        raise rulebook.error("sprint", suggestion(table["sprint"], SPRINT_STYLES))
    corners = tuple(tuple(corner.values()) for name, corner in table["board"].items() if name.startswith("corner"))
    den, forest, areas = _read_board(table["board"]["wolf"], table["board"]["forest"], corners)
    deck, shop = read_cards(table, rulebook.load("sheep-collapse", None))
    return Rulings(
        days=rulebook.number(table, "days", 1, MAX_DAYS),
        sprint=table["sprint"],
        blocks=rulebook.number(table, "blocks", 1, board.MAX_BLOCKS),
        sturdy_blocks=rulebook.number(table, "sturdy_blocks", 1, board.MAX_BLOCKS),
        den=den,
        forest=forest,
        corners=areas,
        quotas=tuple(
            rulebook.number(table, f"scatter.{area}.{item}", 0, len(ALL_CELLS))
            for item in _ITEM_KEYS
            for area in ("forest", *["field"] * len(areas))
        ),
        seatings=tuple(_read_seating(table, word, len(areas)) for word in _SEATINGS),
        deck=deck,
        shop=shop,
    )


def _read_seating(table: Table, word: str, corners: int) -> tuple[int, ...]:
    chosen = table["seats"][word]
    if not len(chosen) == len(set(chosen) & set(range(1, corners + 1))) == _SEATINGS[word]:
        raise rulebook.error(f"seats.{word}", f"it needs {word} different corners from 1 to {corners}")
    return tuple(corner - 1 for corner in chosen)


def _read_area(key: str, text: str) -> Area:
    cells: set[Cell] = set()
    for word in dict.fromkeys(text.lower().replace(",", " ").replace("–", "-").split()):
        start, dash, end = word.partition("-")
        first, last = read_cell(start), read_cell(end if dash else start)
        if not first or not last:
            raise rulebook.error(key, f"{quote(word)} is not a cell or a rectangle like h5-m9 within {BOARD_SPAN}")
        columns, rows = (range(min(ends), max(ends) + 1) for ends in zip(first, last, strict=True))
        cells.update((column, row) for column in columns for row in rows)
    return frozenset(cells)


def _check_apart(areas: Iterable[tuple[str, Area]]) -> None:
    for (first, cells), (second, others) in itertools.combinations(areas, 2):
        if shared := cells & others:
            raise rulebook.error(second, f"{cell_name(min(shared))} is also in {first}")


@functools.lru_cache(maxsize=8)
def _read_board(wolf: str, forest: str, corners: tuple[tuple[str, ...], ...]) -> tuple[Cell, Area, tuple[Corner, ...]]:
    den = read_cell(wolf.lower())
    if not den:
        raise rulebook.error("board.wolf", f"{quote(wolf)} is not a cell within {BOARD_SPAN}")
    keys = [[f"board.corner{number + 1}.{part}" for part in Corner._fields] for number in range(len(corners))]
    areas = {"board.forest": _read_area("board.forest", forest)}
    for key, text in zip(itertools.chain(*keys), itertools.chain(*corners), strict=True):
        areas[key] = _read_area(key, text)
    field_keys = [field for _, _, field in keys]
    reserved = frozenset[Cell]().union(*(cells for key, cells in areas.items() if key not in field_keys))
    for key in field_keys:
        areas[key] -= reserved  # a field is what the other areas leave of it
    _check_apart(areas.items())
    for lot, base, _ in keys:
        if not areas[base]:
            raise rulebook.error(base, "a base line needs at least one cell")
        if den in areas[lot]:
            raise rulebook.error("board.wolf", f"{wolf} is in {lot}")
    ground = ALL_CELLS.difference(*(areas[lot] for lot, _, _ in keys))
    if cut_off := _cut_off(ground, den):
        raise rulebook.error("board", f"the lots cut {cell_name(min(cut_off))} off from the wolf's cell")
    return den, areas["board.forest"], tuple(Corner(*(areas[key] for key in corner)) for corner in keys)


def _cut_off(ground: Area, start: Cell) -> set[Cell]:
    rest = set(ground)
    frontier = {start}
    while frontier:
        rest -= frontier
        frontier = rest & {near for x, y in frontier for near in ((x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y))}
    return rest
