"""Fresh boards to learn on, laid in the ways that the engine will meet."""

from collections.abc import Callable

import numpy as np

from sheepsearch.position import game_of, parse
from sheepsearch_kernels import steps
from sheepsearch_kernels.battle_sheep.rules.board import EAST, MAX_HEXES, SOUTH_EAST, SOUTH_WEST
from sheepsearch_kernels.battle_sheep.rules.moves import MAX_SHEEP
from sheepsearch_kernels.battle_sheep.rules.tiles import TILE_HEXES
from sheepsearch_kernels.contract import MAX_PLAYERS

from ..game import BattleSheep
from ..notation import ahead

_ODD_SIZES = 0.06  # the share of the boards with other numbers of sheep and tiles than the box has
_FEWEST_SHEEP = 6

Cost = Callable[[BattleSheep, int], float]  # of the board after a tile, to the player who laid it


def spread(game: BattleSheep, player: int) -> float:
    """People mostly draw the pasture towards its middle."""
    columns, rows = zip(*game.cells, strict=True)
    diagonals = [column + row for column, row in game.cells]
    return sum(max(axis) - min(axis) for axis in (columns, rows, diagonals))


def looseness(game: BattleSheep, player: int) -> float:
    """Minus the pairs of hexes that touch."""
    cells = set(game.cells)
    return -sum(ahead(cell, way) in cells for cell in cells for way in (EAST, SOUTH_EAST, SOUTH_WEST))


def holes(game: BattleSheep) -> int:
    """In a joined pasture, by Euler's formula for its hexes, pairs of neighbours and triangles."""
    cells = set(game.cells)
    count = 1 - len(cells)
    for cell in cells:
        east, south_east, south_west = (ahead(cell, way) in cells for way in (EAST, SOUTH_EAST, SOUTH_WEST))
        count += east + south_east + south_west
        count -= (east and south_east) + (south_east and south_west)
    return count


def _lack_of_holes(game: BattleSheep, player: int) -> float:
    return spread(game, player) / MAX_HEXES - holes(game)


def _harm(game: BattleSheep, player: int) -> float:
    """As the engine sees it."""
    shares = np.zeros(MAX_PLAYERS)
    steps.evaluate(game.rules, game.state, shares)
    return -float(shares[player])


# Each tile is the least costly of so many random ones. The first ways lay at random.
WAYS: list[tuple[Cost, int]] = [
    *[(spread, 1)] * 4,
    (spread, 2),
    (spread, 3),
    (spread, 6),
    (spread, 12),
    (_lack_of_holes, 4),
    (_harm, 6),
]
COMPACT_WAYS: list[tuple[Cost, int]] = [(looseness, tries) for tries in (1, 3, 6, 8, 12, 24)]  # where proofs are dear


def fresh_board(
    learned: np.ndarray, players: int, generator: np.random.Generator, ways: list[tuple[Cost, int]] = WAYS
) -> BattleSheep:
    """A finished board with no stacks, whose evaluation uses these weights."""
    game = game_of(parse(f"battle-sheep players={players} {_size(players, generator)}"))
    assert isinstance(game, BattleSheep)
    game.state["board"]["weights"] = learned.ctypes.data
    cost, tries = ways[generator.integers(len(ways))]
    while game.tiles_left:
        mover = game.turn.mover
        codes = game.turn.codes
        choices = [game.after(codes[pick]) for pick in generator.integers(len(codes), size=tries)]
        game = choices[np.argmin([cost(choice, mover) for choice in choices])]
    return game


def _size(players: int, generator: np.random.Generator) -> str:
    if generator.random() >= _ODD_SIZES:
        return ""
    sheep = generator.integers(_FEWEST_SHEEP, MAX_SHEEP + 1)
    tiles = players * sheep // TILE_HEXES + generator.choice([-1, 0, 1, 2])
    return f"sheep={sheep} tiles={min(tiles, MAX_HEXES // TILE_HEXES)}"
