"""The records of Mont Saint-Michel, and the codes of its moves.

A move:   bits 24-27 action | bits 16-22 detail | bits 8-14 origin | bits 0-6 destination

The detail is the tile of a lay or a wave, the menhirs that a jump passes, an entrance, a kind of tile, a face of the
die or a colour. Sets of players and of entrances have a bit for each.
"""

from sheepsearch_kernels.contract import MAX_PLAYERS
from sheepsearch_kernels.lowlevel.bits import as_int
from sheepsearch_kernels.lowlevel.jit import Record, inline, layout
from sheepsearch_kernels.lowlevel.uint128 import load, store

from .board import (
    ALL_SIDES,
    DIRECTIONS,
    EAST,
    KINDS,
    MENHIR_TILE,
    NORTH,
    NOWHERE,
    SOUTH,
    WEST,
    Sides,
    holds,
    only,
    sides_at,
)

HAND_SIZE = 5
MAX_PAWNS = 4
MAX_PIPS = 12
QUICKSAND_FACE = MAX_PIPS + 1
WAVE_FACE = MAX_PIPS + 2
UNSEEN = KINDS  # as a kind of tile, an entrance or a colour: one that a view does not show
RED, GREEN = range(2)
ALL_ENTRANCES = (1 << DIRECTIONS) - 1
assert UNSEEN >= DIRECTIONS > GREEN

# Phases. Chance moves in those up to REVEALING, which only a view has.
PICKING, DEALING, DRAWING, ROLLING, REVEALING, ACTING, WALKING, WAVING, ENDED = range(9)

# Actions. A jump is a walk through menhirs.
LAY, WAVE, DRAW, ROLL, DIE, WALK, JUMP, ENTER, PASS, PICK, REVEAL = range(11)
ACTION_SHIFT = 24
DETAIL_SHIFT = 16
ORIGIN_SHIFT = 8
_PART = (1 << 7) - 1
NO_MOVE = -1  # the codes of moves are never negative

RULES = layout(
    ("players", "i8"),
    ("pawns", "i8"),  # pawn p belongs to player p % players
    ("turn_limit", "i8"),
    ("networks", "u8"),  # the address of NETWORKS
    ("face_count", "i8"),
    ("number_count", "i8"),  # of the faces that show a number
    ("most_pips", "i8"),
    ("mean_pips", "f8"),
    ("odds", "f4", (MAX_PLAYERS, DIRECTIONS)),  # each player's on each entrance, from what the others did
    ("teams", "?"),
    ("blocking", "?"),  # allowed
    ("starts", "i1", MAX_PAWNS),
    ("mix", "i1", KINDS),
    ("faces", "i1", WAVE_FACE + 1),  # how many of the die's faces show each number, quicksand and a wave
)

STATE = layout(
    ("north", "u8", 2),
    ("east", "u8", 2),
    ("south", "u8", 2),
    ("west", "u8", 2),
    ("menhirs", "u8", 2),
    ("hands", "i1", (MAX_PLAYERS, KINDS + 1)),  # how many of each kind, and of UNSEEN
    ("pawns", "i1", MAX_PAWNS),
    ("seen", "i1", MAX_PLAYERS),
    ("turns", "i4"),
    ("bag", "i2"),  # how many tiles it holds
    ("pool", "i1", KINDS),  # the kinds of those, and of the unseen tiles in hands
    ("green", "i1"),  # the entrances that may be right
    ("failed", "i1"),
    ("phase", "i1"),
    ("turn", "i1"),
    ("skips", "i1"),
    ("winners", "i1"),
    ("pips", "i1"),  # while walking
    ("sheep", "i1"),  # while revealing
    # For the search: see secrets.py
    ("viewer", "i1"),  # the bit of the player whose view this is, or that this world was dealt from
    ("dealt_from", "i1"),  # in a world, the `green` of that view
    ("shuffle", "u4"),  # in a world, the order of the bag
)


@inline
def encode(action: int, detail: int, origin: int, destination: int) -> int:
    return (action << ACTION_SHIFT) | (detail << DETAIL_SHIFT) | (origin << ORIGIN_SHIFT) | destination


@inline
def decode(move: int) -> tuple[int, int, int, int]:
    return move >> ACTION_SHIFT, (move >> DETAIL_SHIFT) & _PART, (move >> ORIGIN_SHIFT) & _PART, move & _PART


@inline
def paths_of(state: Record) -> Sides:
    return load(state.north), load(state.east), load(state.south), load(state.west)


@inline
def tile_at(state: Record, cell: int) -> int:
    return MENHIR_TILE if holds(load(state.menhirs), cell) else sides_at(paths_of(state), cell)


@inline
def flip_tile(state: Record, cell: int, tile: int) -> None:
    """Put the tile on an empty cell, or take it off again."""
    here = only(cell)
    store(state.north, load(state.north) ^ (here if (tile >> NORTH) & 1 else NOWHERE))
    store(state.east, load(state.east) ^ (here if (tile >> EAST) & 1 else NOWHERE))
    store(state.south, load(state.south) ^ (here if (tile >> SOUTH) & 1 else NOWHERE))
    store(state.west, load(state.west) ^ (here if (tile >> WEST) & 1 else NOWHERE))
    store(state.menhirs, load(state.menhirs) ^ (here if tile > ALL_SIDES else NOWHERE))


@inline
def is_single(entrances: int) -> bool:
    return (entrances & (entrances - 1)) == 0


@inline
def team_of(rules: Record, player: int) -> int:
    return 0b0101 << (player & 1) if rules.teams else 1 << player


@inline
def pawn_on(rules: Record, state: Record, cell: int) -> int:
    """The mover's first pawn on this cell, where one stands."""
    pawn = as_int(state.turn)
    return pawn if state.pawns[pawn] == cell else (pawn + rules.players) % MAX_PAWNS
