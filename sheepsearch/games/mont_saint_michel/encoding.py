"""Mont Saint-Michel as numbers. Cells and menhirs count in reading order, and a player's pawns from 0.

Actions:   roll  |  pass  |  lay (cell, tile)  |  enter the Mont (pawn, entrance)
           |  walk (pawn, last cell, 0 or 1 + the menhirs jumped to)  |  wave (from, to, which way the tile lies)
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from numpy.typing import ArrayLike

from sheepsearch.environments.encoding import BaseEncoding, flags, planes
from sheepsearch.text.cells import PLAYERS
from sheepsearch_kernels.mont_saint_michel.rules.board import SIZE
from sheepsearch_kernels.mont_saint_michel.rules.state import HAND_SIZE

from .game import MontSaintMichel
from .notation import CELLS, KIND_OF, KINDS, MENHIRS, NUMBERS, SIDES, UNSEEN, cells_in
from .snapshot import Snapshot

_TILES = ("ns", "ew", "ne", "es", "sw", "nw", "nes", "esw", "nsw", "new", "nesw", MENHIRS)
_ORIENTATION = {tile: [other for other in _TILES if KIND_OF[other] == KIND_OF[tile]].index(tile) for tile in _TILES}
_PIPS = (1, 2, 3, 4)
_OUTCOMES = (
    *(f"green:{side}" for side in SIDES),
    *(f"draw:{kind}" for kind in KINDS),
    *(f"die:{face}" for face in (*_PIPS, "quicksand", "wave")),
)
_PLAIN = ("roll", "pass")
_PHASES = ("deal", "act", "draw", "die", "walk", "wave", "over")
_PAWNS = 2  # the most that a player has
_JUMPS = 4  # none, or to one of three menhirs
_MOVES_A_TURN = 3

_FIRST_LAY = len(_PLAIN)
_FIRST_ENTRY = _FIRST_LAY + len(CELLS) * len(_TILES)
_FIRST_WALK = _FIRST_ENTRY + _PAWNS * len(SIDES)
_FIRST_WAVE = _FIRST_WALK + _PAWNS * len(CELLS) * _JUMPS


class Encoding(BaseEncoding[MontSaintMichel]):
    parameters: ClassVar[Mapping[str, int | str]] = {"players": 0, "variant": "", "blocking": ""}
    settings = ("variant", "blocking")
    outcomes = len(_OUTCOMES)
    actions = _FIRST_WAVE + len(CELLS) ** 2 * len(SIDES)

    def __init__(self, start: MontSaintMichel) -> None:
        self._turns = int(start.rules["turn_limit"])
        self.max_length = 1 + start.players * HAND_SIZE + self._turns * _MOVES_A_TURN

    def numbers(self, game: MontSaintMichel) -> Iterator[int]:
        for move in game.moves:
            yield _OUTCOMES.index(move) if move in _OUTCOMES else _action_number(move, game.snapshot)

    def observe(self, view: MontSaintMichel) -> dict[str, ArrayLike]:
        snapshot = view.snapshot
        paths = [[cell for cell, sides in snapshot.board.items() if side in sides] for side in SIDES]
        pawns = [[cell] for cell in snapshot.pawns]
        return {
            "board": planes(SIZE, SIZE, [*paths, _menhirs(snapshot), *pawns]),
            "hands": [[hand.count(kind) / HAND_SIZE for kind in KINDS + UNSEEN] for hand in snapshot.hands],
            "entrances": [flags(SIDES, *sides) for sides in (snapshot.green, snapshot.failed, *snapshot.seen)],
            "turn": flags(range(snapshot.players), snapshot.turn),
            "skips": flags(PLAYERS[: snapshot.players], *snapshot.skips),
            "phase": flags(_PHASES, snapshot.phase),
            "pips": flags(_PIPS, snapshot.pips),
            "turns": [snapshot.turns / self._turns],
        }

    def seen_as(self, game: MontSaintMichel, move: str, player: int) -> Sequence[str]:
        return game.seen_as(move, player)


def _menhirs(snapshot: Snapshot) -> list[tuple[int, int]]:
    return [cell for cell in CELLS if snapshot.tiles.get(cell) == MENHIRS]


def _action_number(move: str, snapshot: Snapshot) -> int:
    if move in _PLAIN:
        return _PLAIN.index(move)
    cells = cells_in(move)
    detail = move.rpartition(":")[2]
    if snapshot.phase == "act":
        return _FIRST_LAY + NUMBERS[cells[0]] * len(_TILES) + _TILES.index(detail)
    if snapshot.phase == "wave":
        from_and_to = NUMBERS[cells[0]] * len(CELLS) + NUMBERS[cells[1]]
        return _FIRST_WAVE + from_and_to * len(SIDES) + _ORIENTATION[detail]
    own_pawns = snapshot.pawns[snapshot.turn :: snapshot.players]
    pawn = own_pawns.index(cells[0])
    if ":" in move:
        return _FIRST_ENTRY + pawn * len(SIDES) + SIDES.index(detail)
    jump = 0
    if len(cells) > 2:
        jump = 1 + _menhirs(snapshot).index(cells[2])
    return _FIRST_WALK + (pawn * len(CELLS) + NUMBERS[cells[1]]) * _JUMPS + jump
