"""How two turns differ by nightfall, if the day goes as the search expects. The wolf's odds are counted in the deck."""

import math
from collections.abc import Hashable, Iterator
from itertools import pairwise

from sheepsearch.engine.reasons import Contrast, Reasoner, Threat
from sheepsearch.engine.root_move import RootMove
from sheepsearch.text.cells import PLAYERS, Cell, cell_name
from sheepsearch.text.words import listed

from .cards import mean_toll
from .explanations import counted, with_article
from .forecast import Forecast, forecast_of
from .game import SheepCollapse
from .notation import BLOCK
from .snapshot import Snapshot

# What each is worth, in storeys. A cause counts for more than the storeys that it saves, so that it is named first.
_BLOCK, _LAST_BLOCK = 0.7, 1.0  # the second is for the last day
_CAUSE = 1.1
_SHELTER = 0.2  # for the coins and sprints that a card or a safe night keeps
_COINS = 0.15  # for their square root, since the rich have no use for more
_HOME = 0.1
_STOREY = 0.2  # before the last day, if it is built of the same blocks
_STURDY = 0.15
_STURDY_TOP = 1.0
_ENDING = 3.0
_HEAD_START = 0.01


class SheepCollapseReasoner(Reasoner[SheepCollapse]):
    def __init__(self, game: SheepCollapse) -> None:
        super().__init__(game)
        self._forecasts: dict[tuple[str, ...], Forecast] = {}

    def forecast(self, move: RootMove) -> Forecast:
        if move.line not in self._forecasts:
            self._forecasts[move.line] = forecast_of(self.game, move.line)
        return self._forecasts[move.line]

    def kind(self, move: RootMove) -> Hashable:
        return self.forecast(move).turns[0].after.state.tobytes()

    def whole_turn(self, move: RootMove) -> tuple[str, ...]:
        return self.forecast(move).turns[0].moves

    def contrasts(self, move: RootMove, other: RootMove) -> Iterator[Contrast]:
        one, two = self.forecast(move), self.forecast(other)
        yield from self._of_ending(one.night, two.night)
        for player in range(self.game.players):
            phase = self.game.phase if player == self.mover else None
            found = [
                *_of_blocks(player, one, two),
                *_of_shelter(player, one.night, two.night, phase in ("build", "buy")),
                *(_of_house(player, one.night, two.night) if phase == "build" else ()),
                *(_of_head_start(player, one, two) if phase == "day" else ()),
            ]
            yield from (each._replace(gain=self.stake_in(player) * each.gain) for each in found)

    def threat(self, worse: RootMove, better: RootMove) -> Threat | None:
        one, two = self.forecast(worse), self.forecast(better)
        replies = [turn for turn in one.turns[1 : self.game.players] if turn.player != self.mover]
        if self.game.phase != "day" or not replies:
            return None
        base = self.game.snapshot.seats[self.mover].base
        for before, turn in zip(one.turns, replies, strict=False):
            if taken := turn.blocks & two.blocks_of(self.mover):
                return Threat(turn.player, turn.moves, f"takes {_blocks_on(taken)} first", taken)
            wolf = turn.after.snapshot.wolf
            if wolf in base and before.after.snapshot.wolf not in base and two.night.wolf not in base:
                return Threat(turn.player, turn.moves, f"puts the wolf on {PLAYERS[self.mover]}'s base line", [wolf])
        return Threat(replies[0].player, replies[0].moves) if one.turns[0].after.phase == "day" else None

    def _of_ending(self, one: Snapshot, two: Snapshot) -> Iterator[Contrast]:
        if one.is_last_day != two.is_last_day:
            last = one if one.is_last_day else two
            leads = last.seats[self.mover].storeys == max(seat.storeys for seat in last.seats)
            clause = "the game is set to end tonight" if one is last else "the game is set to go on for another day"
            yield Contrast(clause, _ENDING if leads == (one is last) else -_ENDING)


# ---- Each gain below is the player's own


def _of_blocks(player: int, one: Forecast, two: Forecast) -> Iterator[Contrast]:
    name, blocks, others = PLAYERS[player], one.blocks_of(player), two.blocks_of(player)
    if len(blocks) == len(others):
        return
    gain = (_LAST_BLOCK if one.night.is_last_day else _BLOCK) * (len(blocks) - len(others))
    first, wolf = one.turns[0], one.turns[0].after.snapshot.wolf
    is_parked = first.after.snapshot.items.get(wolf) == BLOCK and wolf != two.turns[0].after.snapshot.wolf
    if is_parked and first.player != player and others - blocks == {wolf} and gain < 0:
        yield Contrast(f"the wolf on {cell_name(wolf)} keeps that block from {name}", _CAUSE * gain, [wolf])
        return
    count = counted(len(blocks), "block") if blocks else "no block"
    clause = f"{name} is set to pick up {count} by nightfall instead of {len(others) or 'none'}"
    yield Contrast(clause, gain, blocks - others if gain > 0 else others - blocks)


def _of_house(player: int, one: Snapshot, two: Snapshot) -> Iterator[Contrast]:
    name, seat, other = PLAYERS[player], one.seats[player], two.seats[player]
    more = seat.storeys - other.storeys
    clause = f"{name}'s house has {counted(seat.storeys, 'storey')} instead of {other.storeys}"
    yield Contrast(clause, more if one.is_last_day else _STOREY * more)
    if not one.is_last_day:
        clause = f"{name}'s house has {counted(seat.sturdy, 'sturdy storey')} instead of {other.sturdy}"
        yield Contrast(clause, _STURDY * (seat.sturdy - other.sturdy))
    if not one.is_last_day and bool(seat.thin) != bool(other.thin):
        top = "a thin top, on which no sturdy storey can go" if seat.thin else "a sturdy top, to go on building on"
        yield Contrast(f"{name}'s house has {top}", -_STURDY_TOP if seat.thin else _STURDY_TOP)


def _of_shelter(player: int, one: Snapshot, two: Snapshot, is_own_choice: bool) -> Iterator[Contrast]:
    """A card that could be had either way is no doing of the move, unless the move is that choice."""
    name, seat, other = PLAYERS[player], one.seats[player], two.seats[player]
    tolls = _toll(one, player), _toll(two, player)
    saved = tolls[1] - tolls[0]
    weight = _CAUSE * abs(saved) + _SHELTER * (not one.is_last_day)
    host, other_host = _host_instead_of(one, player), _host_instead_of(two, player)
    is_barred = _is_barred(one, player, other.card) or _is_barred(two, player, seat.card)
    cause = None
    if host and not other_host:
        cause = Contrast(f"{name} is set to be safe at home, with the wolf on {host}'s base line", weight, [one.wolf])
    elif other_host and not host:
        cause = Contrast(f"{name} is not set to be safe from the wolf tonight", -weight, [two.wolf])
    elif seat.card != other.card and not host and (is_barred or is_own_choice):
        is_gain = saved > 0 if saved else bool(seat.card)
        cause = Contrast(_card_clause(player, one, seat.card, other.card), weight if is_gain else -weight)
    if cause:
        yield cause
    ours, theirs = (f"{toll:.1f}" for toll in tolls)
    if ours != theirs and (cause or is_own_choice):
        yield Contrast(f"the wolf is set to cost {name} {ours} storeys on average instead of {theirs}", saved)

    if seat.is_home != other.is_home:
        clause = f"{name} is {'' if seat.is_home else 'not '}set to get home by nightfall"
        yield Contrast(clause, _HOME if seat.is_home else -_HOME)
    if seat.coins != other.coins and not one.is_last_day:
        clause = f"{name} is set to end the day with {counted(seat.coins, 'coin')} instead of {other.coins}"
        yield Contrast(clause, _COINS * (math.sqrt(seat.coins) - math.sqrt(other.coins)))


def _of_head_start(player: int, one: Forecast, two: Forecast) -> Iterator[Contrast]:
    """What is left to say of two turns that lead to the same evening."""
    name, first, other = PLAYERS[player], one.turns[0], two.turns[0]
    if len(first.blocks) != len(other.blocks):
        takes_more = len(first.blocks) > len(other.blocks)
        verb, cells = ("takes", first.blocks - other.blocks) if takes_more else ("leaves", other.blocks - first.blocks)
        yield Contrast(
            f"{name} {verb} {_blocks_on(cells)} in this turn", _HEAD_START * (1 if takes_more else -1), cells
        )
    sprints, others = (each.after.snapshot.seats[player].sprints for each in (first, other))
    if sprints != others and first.after.phase == "day" and _moves_again(one, player):
        yield Contrast(
            f"{name} keeps {counted(sprints, 'sprint')} instead of {others}", _HEAD_START * (sprints - others)
        )


def _moves_again(forecast: Forecast, player: int) -> bool:
    return any(before.after.phase == "day" and turn.player == player for before, turn in pairwise(forecast.turns))


def _is_barred(night: Snapshot, player: int, name: str | None) -> bool:
    """Whether the player could not have bought this card."""
    if name is None:
        return False
    seat, shop = night.seats[player], night.rulings.shop
    prices = {card.name: card.price for card in shop}
    coins = seat.coins + prices.get(seat.card or "", 0)
    return not seat.is_home or coins < prices[name] or _is_sold_out(night, player, name)


def _is_sold_out(night: Snapshot, player: int, name: str) -> bool:
    """When the player's turn to buy came."""
    is_bought_later = any(seat.card == name for seat in night.seats[player:])
    return not (is_bought_later or night.shop[night.rulings.shepherd_cards.index(name)])


def _card_clause(player: int, night: Snapshot, card: str | None, other: str | None) -> str:
    name = PLAYERS[player]
    if other and _is_sold_out(night, player, other):
        return f"no {other} is left for {name}"
    held, instead = (with_article(each) if each else "no card" for each in (card, other))
    return f"{name} is set to hold {held} tonight instead of {instead}"


def _blocks_on(cells: frozenset[Cell]) -> str:
    return f"the block{'s' * (len(cells) > 1)} on {listed(list(map(cell_name, sorted(cells))))}"


def _host_instead_of(night: Snapshot, player: int) -> str:
    """The rival on whose base line the wolf stands, if that spares this player."""
    hosts = (PLAYERS[each] for each, seat in enumerate(night.seats) if each != player and night.wolf in seat.base)
    return next(hosts, "") if night.seats[player].is_home else ""


def _toll(night: Snapshot, player: int) -> float:
    seat = night.seats[player]
    stops = next((card.stops for card in night.rulings.shop if card.name == seat.card), ())
    return 0.0 if _host_instead_of(night, player) else mean_toll(night.rulings.deck, seat.sturdy, seat.thin, stops)
