"""The match player `planner`. It follows the plan, builds sturdy until the last day and buys the card that fits."""

import random
from collections.abc import Sequence

from sheepsearch.engine.run import Limits, Run

from .game import SheepCollapse
from .notation import SHEPHERD_CARDS, WOLF_CARDS
from .routes import DEFAULT_TIME, find_route
from .snapshot import Snapshot


def follow_plan(game: SheepCollapse, _: random.Random) -> Sequence[str]:
    snapshot = game.snapshot
    if game.phase == "build":
        most_sturdy = len(game.moves) - 1
        return ["build:0" if snapshot.is_last_day else f"build:{most_sturdy}"]
    if game.phase == "buy":
        return [max(game.moves, key=lambda move: _fit(snapshot, move.removeprefix("buy:")))]
    turn = find_route(game, Run(Limits(time=DEFAULT_TIME, threads=1))).turns[0]
    return turn[:1] if game.phase == "place" else turn


def _fit(snapshot: Snapshot, name: str) -> tuple[int, int]:
    """The storeys that a card saves over the whole deck, and then how cheap it is."""
    if name not in SHEPHERD_CARDS:
        return 0, 0
    seat = snapshot.seats[snapshot.turn]
    card = snapshot.rulings.shop[SHEPHERD_CARDS.index(name)]
    threats = (snapshot.rulings.deck[WOLF_CARDS.index(threat)] for threat in card.stops)
    saved = sum(threat.copies * threat.toll(seat.sturdy, seat.thin) for threat in threats)
    return saved, -card.price
