"""What a review finds. The fields are the command line's JSON keys."""

from dataclasses import dataclass

from ..position import Position
from .judgements import ReviewedMove, Tally
from .page import write_page


@dataclass(frozen=True)
class Review:
    position: Position  # the end of the game, with its history
    moves: tuple[ReviewedMove, ...]
    players: dict[str, Tally]
    decided: int | None  # the number of the move after which the result was proven and never changed
    decided_for: tuple[str, ...]  # who wins by that proof
    complete: bool  # false if it was stopped
    seconds: float

    @property
    def verdict(self) -> str:
        """Where the game was decided, as a sentence."""
        if self.decided is None:
            return "No result was proven before the end of the record."
        move = self.moves[self.decided - 1]
        result = f"win for {' and '.join(self.decided_for)}" if self.decided_for else "draw"
        return f"From move {move.number} ({move.player}: {' '.join(move.played)}) on, it is a proven {result}."

    def html(self, title: str = "") -> str:
        """A page that needs no other file, and steps through the game beside the chart."""
        return write_page(self.position, self.moves, self.players, self.verdict, title or self.position.game)
