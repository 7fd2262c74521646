"""Mont Saint-Michel on the analysis board."""

from collections.abc import Iterable
from typing import Any

from sheepsearch.board.editor import Draft
from sheepsearch.board.hooks import BoardHooks
from sheepsearch.board.offers import Offer, Option
from sheepsearch.pictures.scene import Mark, Scene
from sheepsearch.position import Position
from sheepsearch.results import Best
from sheepsearch.text.cells import PLAYERS, cell_name
from sheepsearch.text.words import sentence

from .editor import TABLES, MontSaintMichelEditor
from .game import MontSaintMichel
from .notation import SHEEP, SIDE_NAMES, UNSEEN, cells_in
from .scenes import KIND_NAMES, MontSaintMichelScenery, kind_piece, tile_piece

_MOST_TURNS = 200  # that `solve` looks ahead
_COVER_TILES = "b1:ew c1:esw d1:ew c2:ns c3:ne d3:ew e3:nsw e4:ns i8:nsw h8:ew g8:m g7:ns g6:nsw f6:ew"
_DRAW = ("Choose the tile that was drawn.", "", "Draw at random")
_WORDS = {  # the prompt, the question and the label of the random button
    "deal": _DRAW,
    "draw": _DRAW,
    "die": ("Choose what the die shows.", "", "Roll at random"),
    "reveal": ("Choose the colour of the sheep.", "", "Choose at random"),
    "act": ("Click a lit cell to lay a tile, or roll the die.", "Which tile?", ""),
    "walk": ("Click where the pawn ends.", "Which way?", ""),
    "wave": ("Click the tile to lift, and then where it goes.", "Which way round?", ""),
}


class MontSaintMichelBoardHooks(MontSaintMichelScenery, BoardHooks[MontSaintMichel]):
    title = "Mont Saint-Michel"
    summary = "Lay paths across the bay, find the green sheep, and take the right entrance first."
    tables = {label: (players, f"players={players} variant={variant}") for label, (players, variant) in TABLES.items()}  # noqa: RUF012
    overlay_name = "Beliefs"
    editor = MontSaintMichelEditor

    def cover(self) -> Scene:
        tiles = dict(tile.split(":") for tile in _COVER_TILES.split())
        return self.editor(Draft(MontSaintMichel.name, cells=tiles)).scene()

    def turns_played(self, game: MontSaintMichel) -> int:
        return int(game.state["turns"])

    def offer(self, game: MontSaintMichel) -> Offer:
        total = sum(game.turn.weights) if game.phase in ("deal", "draw", "die", "reveal") else 0
        options = []
        for move, weight in zip(game.moves, game.turn.weights, strict=True):
            cells, tail = [cell_name(cell) for cell in cells_in(move)], move.rpartition(":")[2]
            words = sentence(game.describe(move))
            option = Option(move, cells, tail.capitalize(), words, self.marks(game, [move]))
            if game.phase == "walk" and cells:
                option.clicks, option.label = cells[-1:], words.rstrip(".")
            elif cells:
                option.label, option.icon = "", tile_piece(tail)
            elif tail == UNSEEN:
                option.label = "Not seen"
            elif move.startswith("draw:"):
                option.label, option.icon = KIND_NAMES[tail], kind_piece(tail)
            elif move == "roll":
                option.label = "Roll the die"
            option.chance = weight / total if total else 0
            options.append(option)
        prompt, question, random = _WORDS[game.phase]
        if game.phase == "walk":
            prompt = f"{PLAYERS[game.snapshot.turn]} walks {game.snapshot.pips}. {prompt}"
        elif not game.snapshot.picked:
            prompt = "Choose the green sheep."
        return Offer(prompt, options, question, random)

    def overlay(self, position: Position, found: Best) -> tuple[list[Mark], str]:
        if not found.beliefs:
            return [], ""
        shares = {side: f"{chance:.0%}" for side, chance in found.beliefs.items()}
        marks = [Mark("badge", [cell_name(SHEEP[side])], share) for side, share in shares.items()]
        listed = ", ".join(f"{SIDE_NAMES[side]} {share}" for side, share in shares.items())
        return marks, f"The chance that each sheep is green, as {found.player} sees it: {listed}."

    def solving_steps(self, game: MontSaintMichel) -> Iterable[dict[str, Any]]:
        """A whole game is out of reach, so it looks one more turn ahead each time."""
        return ({"depth": turns} for turns in range(1, _MOST_TURNS + 1))
