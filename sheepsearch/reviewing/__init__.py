"""Going over a game: what each move cost, what was luck, and where it was decided."""

from .report import Review, ReviewedMove, Tally
from .reviewer import review

__all__ = ["Review", "ReviewedMove", "Tally", "review"]
