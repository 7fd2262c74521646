"""A position in plain Python, and the way to and from the kernels' state."""

from dataclasses import dataclass

from sheepsearch.text.cells import Cell
from sheepsearch_kernels.lowlevel import records
from sheepsearch_kernels.sheep_collapse.rules import moves
from sheepsearch_kernels.sheep_collapse.rules.board import NO_CARD, Rules
from sheepsearch_kernels.sheep_collapse.rules.state import OFF_BOARD, State

from .notation import BLOCK, ITEMS, PHASES, cell_at, cell_index, pack, unpack
from .rules_record import rules_record
from .rulings import Area, Corner, Rulings


@dataclass(frozen=True)
class Seat:
    """All that one player has."""

    lot: Area
    base: Area
    sheep: Cell | None
    sprints: int
    blocks: int  # carried
    coins: int
    sturdy: int
    thin: int
    damaged: bool
    card: str | None

    @property
    def is_home(self) -> bool:
        return self.sheep in self.base

    @property
    def storeys(self) -> int:
        return self.sturdy + self.thin


@dataclass(frozen=True)
class Snapshot:
    rulings: Rulings  # the areas, the deck and the prices
    days: int
    sprint: str
    phase: str
    day: int
    round: int
    turn: int
    ap: int
    seats: tuple[Seat, ...]
    wolf: Cell
    items: dict[Cell, str]  # each one of ITEMS
    shop: tuple[int, ...]  # in the order of the rulings' shop
    supply: int

    @property
    def blocks_in_play(self) -> int:
        """On the board, carried and built."""
        held = sum(seat.blocks + seat.thin + seat.sturdy * self.rulings.sturdy_blocks for seat in self.seats)
        return held + list(self.items.values()).count(BLOCK)

    @property
    def is_last_day(self) -> bool:
        """Whether the game ends tonight, whatever is played."""
        has_blocks_left = self.supply > 0 or BLOCK in self.items.values()
        return self.day == self.days or not has_blocks_left

    def storey_bounds(self) -> list[tuple[int, int]]:
        """On the last day: the storeys that each player can make sure of, and the most that they can get."""
        if self.phase == "over":
            return [(seat.storeys, seat.storeys) for seat in self.seats]
        loose = list(self.items.values()).count(BLOCK) + (self.supply if self.phase == "scatter" else 0)
        bounds = []
        for player, seat in enumerate(self.seats):
            worst_toll = max(card.toll(seat.sturdy, seat.thin) for card in self.rulings.deck)
            has_built = self.phase in ("buy", "night") or (self.phase == "build" and player < self.turn)
            new_storeys = 0
            if not has_built:
                taken_down = seat.sturdy * (self.rulings.sturdy_blocks - 1) if seat.damaged else 0
                new_storeys = seat.blocks + taken_down + (0 if self.phase == "build" else loose)
            bounds.append((seat.storeys - worst_toll, seat.storeys + new_storeys))
        return bounds

    @property
    def fallen(self) -> int:
        """The blocks that have left the game."""
        return self.rulings.blocks - self.supply - self.blocks_in_play


def to_records(snapshot: Snapshot) -> tuple[Rules, State]:
    """The rules and the state of a snapshot that has been checked."""
    rules = rules_record(snapshot.rulings, len(snapshot.seats), snapshot.days, snapshot.sprint)
    state = records.new(State)
    state["items"] = [pack(cell for cell, item in snapshot.items.items() if item == kind) for kind in ITEMS]
    state["filled"] = pack(snapshot.items)
    state["wolf"] = cell_index(snapshot.wolf)
    state["phase"] = PHASES.index(snapshot.phase)
    state["shop"][: len(snapshot.shop)] = snapshot.shop
    for name in ("day", "round", "turn", "ap", "supply"):
        state[name] = getattr(snapshot, name)
    for player, seat in enumerate(snapshot.seats):
        for name in ("sprints", "blocks", "coins", "sturdy", "thin"):
            state[name][player] = getattr(seat, name)
        state["sheep"][player] = cell_index(seat.sheep) if seat.sheep else OFF_BOARD
        state["cards"][player] = snapshot.rulings.shepherd_cards.index(seat.card) if seat.card else NO_CARD
        state["damaged"] |= seat.damaged << player
    moves.begin(rules, state)
    return rules, state


def _seat_of(state: State, player: int, corner: Corner, rulings: Rulings) -> Seat:
    sheep = int(state["sheep"][player])
    card = int(state["cards"][player])
    return Seat(
        lot=corner.lot,
        base=corner.base,
        sheep=None if sheep == OFF_BOARD else cell_at(sheep),
        sprints=int(state["sprints"][player]),
        blocks=int(state["blocks"][player]),
        coins=int(state["coins"][player]),
        sturdy=int(state["sturdy"][player]),
        thin=int(state["thin"][player]),
        damaged=bool((state["damaged"] >> player) & 1),
        card=None if card == NO_CARD else rulings.shop[card].name,
    )


def from_records(rulings: Rulings, rules: Rules, state: State) -> Snapshot:
    corners = rulings.seats(int(rules["players"]))
    seats = tuple(_seat_of(state, player, corner, rulings) for player, corner in enumerate(corners))
    items = {cell: item for item, words in zip(ITEMS, state["items"], strict=True) for cell in unpack(words)}
    return Snapshot(
        rulings=rulings,
        days=int(rules["days"]),
        sprint="straight" if rules["straight"] else "free",
        phase=PHASES[state["phase"]],
        day=int(state["day"]),
        round=int(state["round"]),
        turn=int(state["turn"]),
        ap=int(state["ap"]),
        seats=seats,
        wolf=cell_at(int(state["wolf"])),
        items=dict(sorted(items.items())),
        shop=tuple(state["shop"][: len(rulings.shop)].tolist()),
        supply=int(state["supply"]),
    )
