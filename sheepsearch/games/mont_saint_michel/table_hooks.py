"""Mont Saint-Michel at the table."""

import re

from sheepsearch.playing.table_hooks import TableHooks

from .game import MontSaintMichel
from .notation import MONT, UNSEEN

_DRAW = "the tiles drawn: I straight, L bend, T fork, X crossing, M menhirs"
_QUESTIONS = {
    "deal": f"{_DRAW}, as in `I L L T X`",
    "draw": _DRAW,
    "die": "the die: a number, `quicksand` or `wave`",
    "reveal": "the sheep's colour, `green` or `red`",
    "act": "`roll`, or a cell and the sides that the tile's path joins, as in `{}`",
    "walk": "where the pawn ends, as in `{}`",
    "wave": "the tile's cell, its new cell and its sides, as in `{}`",
}


class MontSaintMichelTableHooks(TableHooks[MontSaintMichel]):
    def question(self, game: MontSaintMichel) -> str:
        example = next((move for move in game.moves if move != "roll"), "b1:ew").removeprefix("wave:")
        return _QUESTIONS[game.phase].format(re.sub("[-:]", " ", example))

    def read(self, game: MontSaintMichel, text: str) -> list[str] | None:
        """Drawn tiles as letters, and a roll together with its result."""
        if game.phase in ("deal", "draw") and re.fullmatch("[iltxm, ]+", text):
            return [f"draw:{kind}" for kind in re.findall("[a-z]", text)]
        if game.phase == "act":
            face = re.fullmatch("(?:roll )?(?:die:)?([0-9]+|quicksand|wave)", text)
            if face:
                return ["roll", f"die:{face[1]}"]
        return None

    def unasked(self, game: MontSaintMichel, viewer: int | None) -> str | None:
        snapshot = game.snapshot
        if list(game.moves) == ["pass"]:
            return "pass"
        if viewer is None:
            return None
        if not snapshot.picked:
            return f"green:{UNSEEN}"
        if game.phase in ("deal", "draw"):
            hand = game.after(game.turn.codes[0]).snapshot.hands[viewer]
            return f"draw:{UNSEEN}" if hand == snapshot.hands[viewer] else None
        hidden = game.phase == "reveal" and snapshot.turn != viewer and MONT not in snapshot.pawns
        return f"sheep:{UNSEEN}" if hidden else None

    def seen_as(self, game: MontSaintMichel, move: str, player: int) -> tuple[str, ...]:
        return (move,) if game.snapshot.is_view else game.seen_as(move, player)

    def shows_view_of(self, game: MontSaintMichel, player: int) -> bool:
        return UNSEEN not in game.snapshot.hands[player]
