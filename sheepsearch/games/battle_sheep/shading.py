"""The likely owners of the free hexes, as pictures show them."""

from collections.abc import Mapping
from numbers import Real
from typing import NamedTuple

from sheepsearch.errors import MalformedError, quote
from sheepsearch.pictures.style import LIKELY
from sheepsearch.text.cells import PLAYERS, Cell, cell_name

from .notation import Snapshot

SURE = 0.85  # a hex gets the full shade from this chance on


class Shade(NamedTuple):
    player: int
    chance: float


Shades = Mapping[Cell, Shade]


def shades_of(owners: Mapping[str, Mapping[str, float]], snapshot: Snapshot, players: int) -> Shades:
    free = {cell_name(cell): cell for cell, stack in snapshot.items() if stack is None}
    letters = list(PLAYERS[:players])
    shades: dict[Cell, Shade] = {}
    for name, chances in owners.items():
        if name not in free:
            raise MalformedError(f"owners: {quote(str(name))} is not a free hex")
        for player, chance in chances.items():
            if player not in letters or not (isinstance(chance, Real) and 0 <= float(chance) <= 1):
                raise MalformedError(f"owners: {name} needs chances from 0 to 1, for the players A to {letters[-1]}")
            if chance >= LIKELY:
                shades[free[name]] = Shade(letters.index(player), chance)
    return shades
