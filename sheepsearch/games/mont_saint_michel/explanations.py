"""Mont Saint-Michel's moves in words: what one does, and why one is not allowed."""

import re
from dataclasses import replace

from sheepsearch.errors import wrong_mover
from sheepsearch.text.cells import PLAYERS, Cell, cell_name
from sheepsearch_kernels.mont_saint_michel.rules.state import Rules

from . import checks
from .notation import (
    KIND_OF,
    MENHIRS,
    MONT,
    NAMED,
    SHEEP,
    SIDE_NAMES,
    SIDES,
    STARTING_TILES,
    TILE_CODES,
    UNSEEN,
    beside,
    cells_in,
    path_sides,
)
from .snapshot import Snapshot, to_state

_CELL = "[a-z][0-9]{1,2}"
_TILE = "(?:[nesw]{1,4}|m)"
_FORMS = {  # how each phase's moves are written
    "green": r"green:[nesw?]",
    "draw": r"draw:[iltxm?]",
    "die": r"die:(?:[0-9]{1,2}|quicksand|wave)",
    "reveal": r"sheep:(?:green|red|\?)",
    "act": rf"roll|{_CELL}:{_TILE}",
    "walk": rf"pass|{_CELL}-{_CELL}(?:-{_CELL}|:[nesw])?",
    "wave": rf"pass|wave:{_CELL}-{_CELL}:{_TILE}",
}
_DUE = {
    "green": "the green sheep is to be picked",
    "draw": "a tile is to be drawn",
    "die": "the die is to fall",
    "reveal": "the sheep's colour is to be given",
    "act": "{} is to lay a tile or roll",
    "walk": "{} is to walk",
    "wave": "{} is to move a tile for the wave",
}
_PHRASES = {
    "roll": "roll the die",
    "pass": "pass",
    "green:?": "the green sheep is picked in secret",
    "draw:?": "a tile is drawn unseen",
    "sheep:?": "the sheep's colour stays secret",
    "die:quicksand": "quicksand: the next turn is missed",
    "die:wave": "a wave: a tile is to be moved",
}
_KIND_NAMES = {"I": "a straight", "L": "a bend", "T": "a fork", "X": "a crossing", "M": "menhirs"}


def describe(move: str) -> str:
    head, _, tail = move.rpartition(":")
    cells = cells_in(move)
    names = [*map(cell_name, cells)]
    if move in _PHRASES:
        return _PHRASES[move]
    if head == "green":
        return f"the {SIDE_NAMES[tail]} sheep is the green one"
    if head == "draw":
        return f"the tile drawn is {_KIND_NAMES[tail]}"
    if not cells:
        return f"the die shows {tail}" if head == "die" else f"the sheep is {tail}"
    if head.startswith("wave"):
        if cells[0] == cells[1]:
            return f"turn the tile on {names[0]}{_paths(tail)}"
        return f"move the tile on {names[0]} to {names[1]}{_paths(tail)}"
    if len(cells) == 1:
        return f"lay {_KIND_NAMES[KIND_OF[tail]]} on {names[0]}{_paths(tail)}"
    return _describe_walk(cells, entrance=tail)


def _describe_walk(cells: list[Cell], entrance: str) -> str:
    names = [*map(cell_name, cells)]
    if cells[-1] == MONT:
        return f"walk from {names[0]} into the Mont by the {SIDE_NAMES[entrance]} entrance"
    if len(cells) == 3:
        return f"walk from {names[0]} to the menhirs on {names[1]}, and go on to those on {names[2]}"
    destination = "and back" if cells[0] == cells[1] else f"to {names[1]}"
    walk = f"walk from {names[0]} {destination}"
    for side, cell in SHEEP.items():
        if cell == cells[1]:
            return f"{walk} and look at the {SIDE_NAMES[side]} sheep"
    return walk


def _paths(tile: str) -> str:
    if path_sides(tile) == SIDES:
        return ""
    *others, last = (SIDE_NAMES[side] for side in tile)
    return f", with paths {', '.join(others)} and {last}"


def objection(move: str, snapshot: Snapshot, rules: Rules) -> str | None:
    if not any(re.fullmatch(form, move) for form in _FORMS.values()):
        return None
    due = snapshot.phase
    if due == "deal":
        due = "draw" if snapshot.picked else "green"
    if due in ("act", "walk"):
        cause = _anothers_pawn(move, snapshot)
        if cause:
            return cause
    if not re.fullmatch(_FORMS[due], move):
        return _DUE[due].format(PLAYERS[snapshot.turn])
    for name in re.findall(_CELL, move):
        if name not in NAMED:
            return f"{name} is off the board, which is a1 to i9"
    if move == "pass":
        return "a pass is only for a player with no other move"
    cells = cells_in(move)
    tail = move.rpartition(":")[2]
    if due == "walk":
        return _against_walk(cells, snapshot)
    if due in ("act", "wave"):
        if tail not in TILE_CODES:
            return f"no tile has the paths {tail}"
        return _against_tile(cells, tail, snapshot) or _against_lay(cells, tail, snapshot, rules)
    return {
        "green": "green= rules that sheep out",
        "draw": f"the bag has no {tail.upper()} left",
        "die": "the die has no such face",
        "reveal": "at the Mont the colour is shown to all",
    }[due]


def _anothers_pawn(move: str, snapshot: Snapshot) -> str | None:
    start = NAMED.get(move.partition("-")[0])
    if not start:
        return None
    owners = snapshot.owners(start)
    mover = PLAYERS[snapshot.turn]
    if not owners or mover in owners:
        return None
    return f"{mover} has no pawn on {cell_name(start)}: {wrong_mover('the pawn there', owners[0], mover)}"


def _against_walk(cells: list[Cell], snapshot: Snapshot) -> str:
    player = PLAYERS[snapshot.turn]
    start, end = cell_name(cells[0]), cell_name(cells[1])
    if player not in snapshot.owners(cells[0]):
        return f"{player} has no pawn on {start}"
    hint = ""
    if cells[1] == MONT:
        hint = ", by an entrance named as in e3-e5:n"
    elif snapshot.tiles.get(cells[1]) == MENHIRS:
        hint = ", and goes on to other menhirs if there are any"
    return f"no walk of exactly {snapshot.pips} leads from {start} to {end}{hint}"


def _against_tile(cells: list[Cell], tile: str, snapshot: Snapshot) -> str | None:
    """Why the mover does not have this tile to lay."""
    kind = KIND_OF[tile]
    if len(cells) == 1:
        hand = snapshot.hands[snapshot.turn]
        if kind in hand or UNSEEN in hand:
            return None
        return f"{PLAYERS[snapshot.turn]} holds no {kind}"
    origin, target = cells
    if origin in STARTING_TILES:
        return f"{cell_name(origin)} is a starting tile"
    if origin not in snapshot.tiles:
        return f"{cell_name(origin)} is empty"
    if origin in snapshot.pawns:
        return f"a pawn stands on {cell_name(origin)}"
    lifted = snapshot.tiles[origin]
    if KIND_OF[lifted] != kind:
        return f"the tile on {cell_name(origin)} is {_KIND_NAMES[KIND_OF[lifted]]}"
    if origin == target and lifted == tile:
        return "the tile would lie exactly as it did"
    return None


def _against_lay(cells: list[Cell], tile: str, snapshot: Snapshot, rules: Rules) -> str:
    *lifted, target = cells
    tiles = {cell: lying for cell, lying in snapshot.tiles.items() if cell not in lifted}
    if target in tiles or target in STARTING_TILES:
        return f"{cell_name(target)} has a tile already"
    after = replace(snapshot, tiles=tiles | {target: tile})
    if not any(beside(target, side) in after.board for side in SIDES):
        return f"{cell_name(target)} is beside no tile"
    if cause := checks.mismatch(after.board, target):
        return cause
    if not snapshot.blocking:
        cause = checks.block(to_state(after, rules))
        if cause:
            return f"it blocks: {cause}"
    return f"no {KIND_OF[tile]} is left to lay"
