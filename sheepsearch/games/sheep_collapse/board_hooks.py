"""Sheep Collapse on the analysis board."""

from itertools import pairwise
from types import MappingProxyType

from sheepsearch.board.editor import Draft
from sheepsearch.board.hooks import BoardHooks
from sheepsearch.board.offers import Offer, Option
from sheepsearch.pictures.scene import Mark, Scene
from sheepsearch.position import Position, game_of
from sheepsearch.results import Best
from sheepsearch.text.cells import cell_name
from sheepsearch.text.words import counted, sentence
from sheepsearch_kernels.sheep_collapse.rules.board import MAX_BLOCKS

from .cards import ShepherdCard, WolfCard
from .editor import SheepCollapseEditor
from .explanations import haul, item_name
from .game import SheepCollapse
from .notation import read_action
from .planning import plan
from .scenes import SheepCollapseScenery, route_marks

_SHEEP, _WOLF = "Move the sheep", "Shoo the wolf"
_PLAN_SECONDS = 0.05  # most plans take a hundredth of that
_COVER_ITEMS = "h5:b k8:b m6:b i9:b e5:b o3:b q9:b f11:b l5:8 i7:5 g2:3 p5:1 d8:1 n11:3 i12:1"
_PROMPTS = {
    "place": "Click a cell of the base line for the sheep.",
    "build": "Choose how many sturdy storeys to add.",
    "buy": "Choose a shepherd card for tonight.",
    "night": "Choose the wolf card that was drawn.",
}


class SheepCollapseBoardHooks(SheepCollapseScenery, BoardHooks[SheepCollapse]):
    title = "Sheep Collapse"
    summary = "Gather blocks by day, build the tallest house, and outlast the wolf by night."
    tables = MappingProxyType({f"{players} players": (players, f"players={players}") for players in (2, 3, 4)})
    overlay_name = "Day's route"
    editor = SheepCollapseEditor

    def cover(self) -> Scene:
        items = dict(item.split(":") for item in _COVER_ITEMS.split())
        return self.editor(Draft(SheepCollapse.name, cells=items, values={"players": "4"})).scene()

    def offer(self, game: SheepCollapse) -> Offer:
        if game.phase == "day":
            return self._day(game)
        total = sum(game.turn.weights) if game.phase == "night" else 0
        notes = {f"buy:{card.name}": _offer_of(card, game) for card in game.rulings.shop}
        options = []
        for move, weight in zip(game.moves, game.turn.weights, strict=True):
            marks = self.marks(game, [move])
            words = "" if marks else sentence(game.describe(move))
            label = move.rpartition(":")[2]
            option = Option(move, marks[0].cells if marks else [], label, words, marks, chance=total and weight / total)
            option.note = notes.get(move, "")
            options.append(option)
        if game.phase == "scatter":
            return Offer(f"Click where {item_name(game.next_item)} fell.", options, random="Scatter the rest at random")
        return Offer(_PROMPTS[game.phase], options, random="Draw at random" if game.phase == "night" else "")

    def reference(self, game: SheepCollapse) -> list[str]:
        shop = zip(game.rulings.shop, game.snapshot.shop, strict=True)
        return [
            *(f"Shop: {card.name}, {_offer_of(card, game)}; {left} left." for card, left in shop),
            *(f"Wolf: {card.name} ({card.copies} in the deck), {_effect_of(card)}." for card in game.rulings.deck),
        ]

    def _day(self, game: SheepCollapse) -> Offer:
        """Of the sprints that have the same result, only the straightest is offered."""
        results: dict[bytes, str] = {}
        for move in sorted(game.moves, key=lambda move: sum(one != other for one, other in pairwise(move))):
            results.setdefault(game.after(game.moves[move]).state.tobytes() + bytes([move == "end"]), move)
        options = []
        for move in results.values():
            words, marks = sentence(game.describe(move)), self.marks(game, [move])
            if action := read_action(move):
                label = words.partition(", taking ")[2].rstrip(".") or "nothing"
                cells, group = marks[0].cells, _WOLF if action.shoo else _SHEEP
                is_sprint = len(cells) > 2
                options.append(Option(move, cells[-1:], label, words, marks, group, is_far=is_sprint))
            else:
                options.append(Option(move, [], "End the turn", words, []))
        options.sort(key=lambda option: option.group)
        now = game.snapshot
        handles = {cell_name(now.wolf): _WOLF, cell_name(now.seats[now.turn].sheep or now.wolf): _SHEEP}
        sprint = ", or a ring to sprint" if any(option.is_far for option in options) else ""
        prompt = f"{now.ap} AP left. Click a dot to step{sprint}."
        return Offer(prompt, options, question="What does the sprint take?", handles=handles)

    def overlay(self, position: Position, found: Best) -> tuple[list[Mark], str]:
        game = game_of(position)
        assert isinstance(game, SheepCollapse)
        if game.phase not in ("place", "day"):
            return [], ""
        route = plan(position, time=_PLAN_SECONDS)
        home = "gets home" if route.home else "cannot get home"
        best = "best route" if route.proven else "best route found"
        gain = haul(route.blocks, route.coins) or "nothing"
        marks = route_marks(game, route.moves)
        return marks, f"If all others stood still, {route.player}'s {best} today would take {gain}, and {home}."


def _offer_of(card: ShepherdCard, game: SheepCollapse) -> str:
    stops = "every wolf card" if set(card.stops) >= set(game.rulings.wolf_cards) else ", ".join(card.stops)
    return f"{counted(card.price, 'coin')}, stops {stops or 'nothing'}"


def _effect_of(card: WolfCard) -> str:
    effects = {
        f"takes {counted(card.falls, 'storey')}": card.falls,
        f"leaves at most {counted(card.keeps, 'thin storey')}": card.keeps < MAX_BLOCKS,
        f"takes {card.percent}% of the thin storeys": card.percent,
        "takes tomorrow's sprints": card.scares,
        "takes all coins": card.steals,
    }
    return " and ".join(words for words, has_it in effects.items() if has_it) or "does nothing"
