"""A position of Mont Saint-Michel in plain Python, and the kernel records that hold the same."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from sheepsearch.text.cells import PLAYERS, Cell, cell_name, letters
from sheepsearch_kernels.lowlevel import records
from sheepsearch_kernels.mont_saint_michel.rules import state as codes
from sheepsearch_kernels.mont_saint_michel.rules.state import Rules, State

from .notation import (
    CELLS,
    KIND_OF,
    KINDS,
    MENHIRS,
    NUMBERS,
    SIDES,
    STARTING_TILES,
    UNSEEN,
    path_sides,
    side_bits,
    side_letters,
    write_tiles,
)
from .rulings import variant_of

PHASES = ("deal", "deal", "draw", "die", "reveal", "act", "walk", "wave", "over")  # by their codes
_BOARDS = {"north": "n", "east": "e", "south": "s", "west": "w", "menhirs": MENHIRS}
_WORD_BITS = 64  # a set of cells takes two words, the low one first


@dataclass(frozen=True)
class Snapshot:
    """The position's fields. Players count from 0, and sets of entrances are letters in the order `nesw`."""

    players: int
    variant: str  # solo, teams or twin
    blocking: bool  # is allowed
    phase: str
    turn: int
    turns: int
    pips: int  # 0 outside `walk`
    sheep: str  # whose colour is awaited in `reveal`, else empty
    tiles: Mapping[Cell, str]  # the path tiles, as `ns` or `m`
    pawns: tuple[Cell, ...]  # pawn p belongs to player p % players
    hands: tuple[str, ...]  # letters in the order `ILTXM?`
    green: str  # the entrances that may be right
    picked: bool  # false until the deal has picked the green sheep
    seen: tuple[str, ...]
    failed: str
    skips: str  # players' letters
    winners: str

    @property
    def board(self) -> dict[Cell, str]:
        """The sides with a path, for every tile: the nine starting tiles too."""
        return STARTING_TILES | {cell: path_sides(tile) for cell, tile in self.tiles.items()}

    @property
    def is_view(self) -> bool:
        return UNSEEN in "".join(self.hands) or (self.picked and len(self.green) > 1)

    @property
    def kinds_shown(self) -> Counter[str]:
        """How many tiles of each kind are on the board and in hands, with the unseen ones under `?`."""
        return Counter([*(KIND_OF[tile] for tile in self.tiles.values()), *"".join(self.hands)])

    def owners(self, cell: Cell) -> str:
        """A letter for each pawn on the cell."""
        return "".join(sorted(PLAYERS[pawn % self.players] for pawn, at in enumerate(self.pawns) if at == cell))

    def colour_letter(self, entrance: str) -> str:
        """What pictures show for the sheep at an entrance: G for green, R for red, or ? if it may be either."""
        if entrance not in self.green:
            return "R"
        return "G" if len(self.green) == 1 else "?"

    def fields(self) -> dict[str, str]:
        picked_in_secret = self.phase == "deal" and self.picked and len(self.green) > 1
        fields = {
            "players": str(self.players),
            "variant": self.variant,
            "phase": self.phase,
            "turn": "" if self.phase == "over" else PLAYERS[self.turn],
            "turns": str(self.turns),
            "pips": str(self.pips or ""),
            "sheep": self.sheep,
            "tiles": write_tiles(self.tiles),
            "pawns": ",".join(map(cell_name, self.pawns)),
            "hands": ",".join(hand or "-" for hand in self.hands),
            "green": self.green + UNSEEN if picked_in_secret else self.green,
            "seen": ",".join(seen or "-" for seen in self.seen) if any(self.seen) else "",
            "failed": self.failed,
            "skips": self.skips,
            "winners": self.winners,
            "blocking": "allowed" if self.blocking else "",
        }
        return {name: value for name, value in fields.items() if value}


def to_state(snapshot: Snapshot, rules: Rules) -> State:
    state = records.new(codes.State)
    tiles = snapshot.board | {cell: SIDES + MENHIRS for cell, tile in snapshot.tiles.items() if tile == MENHIRS}
    for name, letter in _BOARDS.items():
        cells = sum(1 << NUMBERS[cell] for cell, tile in tiles.items() if letter in tile)
        high, low = divmod(cells, 1 << _WORD_BITS)
        state[name] = low, high
    for player, (hand, seen) in enumerate(zip(snapshot.hands, snapshot.seen, strict=True)):
        state["hands"][player] = [hand.count(kind) for kind in KINDS + UNSEEN]
        state["seen"][player] = side_bits(seen)
    state["pawns"][: len(snapshot.pawns)] = [NUMBERS[cell] for cell in snapshot.pawns]
    shown = snapshot.kinds_shown
    state["pool"] = rules["mix"] - [shown[kind] for kind in KINDS]
    state["bag"] = sum(rules["mix"].tolist()) - shown.total()
    is_dealing = snapshot.phase == "deal" and snapshot.picked  # `deal` names two of the kernels' phases
    state["phase"] = codes.DEALING if is_dealing else PHASES.index(snapshot.phase)
    state["turn"] = snapshot.turn
    state["turns"] = snapshot.turns
    state["pips"] = snapshot.pips
    state["green"] = side_bits(snapshot.green)
    state["failed"] = side_bits(snapshot.failed)
    state["sheep"] = SIDES.index(snapshot.sheep)
    for name in ("skips", "winners"):
        state[name] = sum(1 << PLAYERS.index(letter) for letter in getattr(snapshot, name))
    return state


def _tiles_of(state: State) -> dict[Cell, str]:
    tiles: dict[Cell, str] = {}
    for name, letter in _BOARDS.items():
        low, high = state[name].tolist()
        cells = (high << _WORD_BITS) | low
        for number, cell in enumerate(CELLS):
            if (cells >> number) & 1 and cell not in STARTING_TILES:
                tiles[cell] = MENHIRS if letter == MENHIRS else tiles.get(cell, "") + letter
    return tiles


def _hand_letters(counts: list[int]) -> str:
    return "".join(kind * count for kind, count in zip(KINDS + UNSEEN, counts, strict=True))


def from_state(state: State, rules: Rules) -> Snapshot:
    players = int(rules["players"])
    pawns = int(rules["pawns"])
    phase = int(state["phase"])
    return Snapshot(
        players=players,
        variant=variant_of(rules),
        blocking=bool(rules["blocking"]),
        phase=PHASES[phase],
        turn=int(state["turn"]),
        turns=int(state["turns"]),
        pips=int(state["pips"]),
        sheep=SIDES[state["sheep"]] if phase == codes.REVEALING else "",
        tiles=_tiles_of(state),
        pawns=tuple(CELLS[cell] for cell in state["pawns"][:pawns].tolist()),
        hands=tuple(map(_hand_letters, state["hands"][:players].tolist())),
        green=side_letters(int(state["green"])),
        picked=phase != codes.PICKING,
        seen=tuple(map(side_letters, state["seen"][:players].tolist())),
        failed=side_letters(int(state["failed"])),
        skips=letters(int(state["skips"])),
        winners=letters(int(state["winners"])),
    )
