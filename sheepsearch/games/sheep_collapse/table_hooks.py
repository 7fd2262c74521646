"""Sheep Collapse at the table."""

import re

from sheepsearch.errors import MalformedError, quote
from sheepsearch.playing.table_hooks import TableHooks

from .game import SheepCollapse
from .notation import BLOCK

_QUESTIONS = {
    "place": "a cell of the base line, as in `{}`",
    "day": "steps and sprints, as in `n e ssww`; `shoo n`; or `end`",
    "build": "how many sturdy storeys to add, as in `0`",
    "buy": "a card, as in `{}`, or `none`",
    "night": "the wolf card that was drawn, as in `{}`",
}


class SheepCollapseTableHooks(TableHooks[SheepCollapse]):
    def question(self, game: SheepCollapse) -> str:
        example = next(iter(game.moves)).rpartition(":")[2].removeprefix("@")
        if game.phase != "scatter":
            return _QUESTIONS[game.phase].format(example)
        kind = "blocks" if game.next_item == BLOCK else f"{game.next_item}-coins"
        return f"the cells of all new {kind}, in any order; or every item at once, as in `h5:b e2:3`"

    def read(self, game: SheepCollapse, text: str) -> list[str] | None:
        """A scatter as lists of cells, or a turn with `shoo n` for `shoo:n`."""
        words = text.replace(",", " ").replace("drop:", " ").split()
        if game.phase == "day":
            moves = re.sub("(shoo|wolf)[ :]*", "shoo:", " ".join(words)).split()
            are_moves = all(re.fullmatch("(shoo:)?[nesw]+|end", move) for move in moves)
            return moves if are_moves else None
        if game.phase != "scatter":
            return None
        for word in words:
            if not re.fullmatch("[a-z][0-9]+(:.*)?", word):
                raise MalformedError(f"{quote(word)} is not a cell like h5, or an item like h5:b")
        items = [word if ":" in word else f"{word}:{game.next_item}" for word in words]
        return game.drops(" ".join(items))

    def unasked(self, game: SheepCollapse, viewer: int | None) -> str | None:
        is_forced = game.phase in ("build", "buy") and len(game.moves) == 1
        return next(iter(game.moves)) if is_forced else None
