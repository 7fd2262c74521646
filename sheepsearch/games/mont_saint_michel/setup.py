"""From the fields of a position to kernel records, with every check on the way."""

from collections.abc import Mapping

from sheepsearch.errors import quote
from sheepsearch.text.cells import PLAYERS, Cell, cell_name, letters
from sheepsearch.text.fields import Fields
from sheepsearch.text.lines import Line
from sheepsearch.text.rulebook import Table
from sheepsearch_kernels.mont_saint_michel.rules.state import HAND_SIZE, MAX_PIPS, Rules, State

from . import checks
from .notation import (
    CELLS,
    KIND_OF,
    KINDS,
    MONT,
    NAMED,
    SIDES,
    STARTING_TILES,
    TILE_CODES,
    UNSEEN,
    side_bits,
    side_letters,
    usual_tile,
)
from .read_diagram import read_diagram
from .rulings import read_rules, variant_of
from .snapshot import PHASES, Snapshot, to_state

_KIND_NAMES = {kind: f"{kind} tiles" for kind in KINDS} | {"M": "menhirs"}


def build(fields: Fields, diagram: list[Line], table: Table) -> tuple[Rules, State]:
    rules = read_rules(fields, table)
    snapshot = _read(fields, diagram, rules)
    for check in (_check_tiles, _check_pawns, _check_sheep, _check_phase):
        check(fields, snapshot, rules)
    state = to_state(snapshot, rules)
    if snapshot.tiles and not snapshot.blocking:
        cause = checks.block(state)
        if cause:
            raise fields.impossible("tiles", f"{cause}; a board like this needs blocking=allowed")
    return rules, state


# ---- Reading


def _read(fields: Fields, diagram: list[Line], rules: Rules) -> Snapshot:
    players = int(rules["players"])
    usual_phase = "act" if fields.text("hands") else "deal"
    phase = fields.choice("phase", usual_phase, dict.fromkeys(PHASES))
    if diagram:
        tiles, pawns = _read_diagram(fields, diagram, rules)
    else:
        tiles = _read_tiles(fields)
        pawns = _read_pawns(fields, rules)
    failed = _entrances(fields, "failed", fields.text("failed"))
    green = _entrances(fields, "green", fields.text("green").removesuffix(UNSEEN))
    if not green:
        green = side_letters(~side_bits(failed))
    most_turns = int(rules["turn_limit"])
    if phase != "over":
        most_turns -= 1
    return Snapshot(
        players=players,
        variant=variant_of(rules),
        blocking=bool(rules["blocking"]),
        phase=phase,
        turn=fields.player("turn", 0, players),
        turns=fields.integer("turns", 0, 0, most_turns),
        pips=fields.integer("pips", 0, 1, MAX_PIPS),
        sheep=fields.choice("sheep", "", tuple(SIDES)) if fields.text("sheep") else "",
        tiles=tiles,
        pawns=pawns,
        hands=tuple(_hand(fields, hand.upper()) for hand in fields.entries("hands", players)),
        green=green,
        picked=phase != "deal" or len(green) == 1 or fields.text("green").endswith(UNSEEN),
        seen=tuple(_entrances(fields, "seen", seen) for seen in fields.entries("seen", players)),
        failed=failed,
        skips=letters(fields.player_set("skips", players)),
        winners=letters(fields.player_set("winners", players)),
    )


def _cell(fields: Fields, name: str, text: str) -> Cell:
    if text not in NAMED:
        raise fields.error(name, f"{quote(text)} is not a cell; they are a1 to i9")
    return NAMED[text]


def _read_tiles(fields: Fields) -> dict[Cell, str]:
    tiles: dict[Cell, str] = {}
    for entry in fields.entries("tiles"):
        name, _, tile = entry.partition(":")
        cell = _cell(fields, "tiles", name)
        tile = usual_tile(tile)
        if tile not in TILE_CODES:
            raise fields.error("tiles", f"{quote(tile)} on {name} is not a tile; choose from {', '.join(TILE_CODES)}")
        if cell in tiles:
            raise fields.impossible("tiles", f"{name} has two tiles")
        if cell in STARTING_TILES:
            raise fields.impossible("tiles", f"{name} has a starting tile")
        tiles[cell] = tile
    return tiles


def _read_pawns(fields: Fields, rules: Rules) -> tuple[Cell, ...]:
    names = fields.entries("pawns", int(rules["pawns"]))
    starts = rules["starts"].tolist()
    return tuple(_cell(fields, "pawns", name) if name else CELLS[starts[pawn]] for pawn, name in enumerate(names))


def _read_diagram(fields: Fields, diagram: list[Line], rules: Rules) -> tuple[Mapping[Cell, str], tuple[Cell, ...]]:
    """A diagram cannot tell twin pawns apart, so `pawns=` may go with it."""
    if "tiles" in fields:
        raise diagram[0].error(0, "this is not field=value, and cannot be a diagram since tiles= is given")
    tiles, drawn = read_diagram(diagram)
    players = int(rules["players"])
    listed = _read_pawns(fields, rules)
    if not drawn:
        return tiles, listed
    for player, letter in enumerate(PLAYERS):
        own = listed[player::players] if player < players else ()
        cells = drawn.get(letter, [])
        if len(cells) != len(own):
            raise diagram[0].error(0, f"the diagram has {len(cells)} of {letter}'s pawns, and needs {len(own)}")
        if fields.text("pawns") and sorted(cells) != sorted(own):
            raise fields.impossible("pawns", f"the diagram has {letter} on {' and '.join(map(cell_name, cells))}")
    if fields.text("pawns"):
        return tiles, listed
    return tiles, tuple(drawn[PLAYERS[pawn % players]][pawn // players] for pawn in range(len(listed)))


def _hand(fields: Fields, hand: str) -> str:
    kinds = KINDS + UNSEEN
    for letter in hand:
        if letter not in kinds:
            raise fields.error("hands", f"{quote(letter)} is not a kind of tile; choose from {', '.join(kinds)}")
    if len(hand) > HAND_SIZE:
        raise fields.impossible("hands", f"{quote(hand)} is more than {HAND_SIZE} tiles")
    return "".join(sorted(hand, key=kinds.index))


def _entrances(fields: Fields, name: str, text: str) -> str:
    for letter in text:
        if letter not in SIDES:
            raise fields.error(name, f"{quote(letter)} is not an entrance; they are n, e, s and w")
    return side_letters(side_bits(text))


# ---- Checking


def _check_tiles(fields: Fields, snapshot: Snapshot, rules: Rules) -> None:
    board = snapshot.board
    for cell in snapshot.tiles:
        if cause := checks.mismatch(board, cell):
            raise fields.impossible("tiles", cause)
    shown = snapshot.kinds_shown
    mix = dict(zip(KINDS, rules["mix"].tolist(), strict=True))
    for kind, most in mix.items():
        cells = [cell for cell, tile in snapshot.tiles.items() if KIND_OF[tile] == kind]
        cause = f"the game has only {most} {_KIND_NAMES[kind]}"
        if len(cells) > most:
            raise fields.impossible("tiles", f"{cell_name(cells[most])} is one too many: {cause}")
        if shown[kind] > most:
            places = f" and {', '.join(map(cell_name, cells))} on the board" if cells else ""
            raise fields.impossible("hands", f"{shown[kind] - len(cells)} in hands{places} are too many: {cause}")
    if shown.total() > sum(mix.values()):
        raise fields.impossible("hands", f"with the board that is more than the game's {sum(mix.values())} tiles")


def _check_pawns(fields: Fields, snapshot: Snapshot, rules: Rules) -> None:
    board = snapshot.board
    entering = PLAYERS[snapshot.turn] if snapshot.phase == "reveal" else snapshot.winners
    for pawn, cell in enumerate(snapshot.pawns):
        owner = PLAYERS[pawn % snapshot.players]
        if cell not in board:
            raise fields.impossible("pawns", f"{owner}'s pawn is on {cell_name(cell)}, which is empty")
        if cell == MONT and (owner not in entering or snapshot.pawns.count(MONT) > 1):
            raise fields.impossible("pawns", f"{owner}'s pawn is on e5, the Mont, where only the winning pawn stays")


def _check_sheep(fields: Fields, snapshot: Snapshot, rules: Rules) -> None:
    if not snapshot.green:
        raise fields.impossible("failed", "one of the four entrances is green")
    for entrance in snapshot.failed:
        if entrance in snapshot.green:
            raise fields.impossible("green", f"the entrance {entrance} has failed, so it is red")
    if snapshot.sheep and (snapshot.sheep not in snapshot.green or len(snapshot.green) == 1):
        raise fields.impossible("sheep", "green= already gives its colour")


def _check_phase(fields: Fields, snapshot: Snapshot, rules: Rules) -> None:
    for name, phase in (("pips", "walk"), ("sheep", "reveal"), ("winners", "over")):
        is_given = bool(getattr(snapshot, name))
        if is_given and snapshot.phase != phase:
            raise fields.impossible(name, f"it belongs to phase={phase}")
        is_needed = phase != "over"  # a game may end with no winner
        if is_needed and not is_given and snapshot.phase == phase:
            raise fields.impossible("phase", f"it needs {name}=")
    if snapshot.pips and not rules["faces"][snapshot.pips]:
        raise fields.impossible("pips", "the die has no such face")
    sides = ("AC", "BD") if rules["teams"] else tuple(PLAYERS)
    if snapshot.winners and snapshot.winners not in sides:
        cause = "a team wins together: AC or BD" if rules["teams"] else "only one can win"
        raise fields.impossible("winners", cause)
    if snapshot.phase == "draw" or (snapshot.phase == "deal" and snapshot.picked):
        hands = snapshot.hands if snapshot.phase == "deal" else [snapshot.hands[snapshot.turn]]
        if snapshot.kinds_shown.total() == sum(rules["mix"].tolist()):
            raise fields.impossible("phase", "the bag is empty")
        if all(len(hand) == HAND_SIZE for hand in hands):
            raise fields.impossible("phase", f"whoever would draw has {HAND_SIZE} tiles already")
