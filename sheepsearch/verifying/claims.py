"""The first line of a proof file."""

import re
from dataclasses import dataclass
from typing import Self, cast

from sheepsearch_kernels.checker.positions import MAX_SHEEP

from ..results import Result
from .rules import HEX_SCORE, ProofError

WORD = "sheepsearch-proof"
VERSION = 1

_HEADING = re.compile(rf"{WORD} (?P<version>[0-9]{{1,9}}) (?P<rest>[ -~]*)\n")
_CLAIM = re.compile(
    r"result=(?P<result>win|draw|loss)(?: margin=(?P<hexes>-?[0-9]{1,2}) flock_margin=(?P<flocks>-?[0-9]{1,2}))? "
    r"(?P<position>.*)"
)


@dataclass(frozen=True)
class Claim:
    """For the player to move."""

    position: str
    result: Result
    margin: int | None = None
    flock_margin: int | None = None

    @classmethod
    def read(cls, line: str) -> Self:
        heading = _HEADING.fullmatch(line)
        if not heading:
            raise ProofError(
                f"this is no proof file: it must start with one line like `{WORD} {VERSION} result=win ...`"
            )
        if int(heading["version"]) != VERSION:
            raise ProofError(f"its format is {heading['version']}, and this checker knows only format {VERSION}")
        found = _CLAIM.fullmatch(heading["rest"])
        if not found:
            raise ProofError("the claim must be result=win, draw or loss, and may go on with margin and flock_margin")
        margins = [int(found[name]) for name in ("hexes", "flocks") if found[name]]
        if any(abs(each) > MAX_SHEEP for each in margins):
            raise ProofError(f"no margin can be more than {MAX_SHEEP}")
        if margins and found["result"] != ("win" if margins > [0, 0] else "loss" if margins < [0, 0] else "draw"):
            raise ProofError("the margins do not agree with the result")
        return cls(found["position"], cast(Result, found["result"]), *margins)

    def line(self) -> str:
        margins = "" if self.margin is None else f" margin={self.margin} flock_margin={self.flock_margin}"
        return f"{WORD} {VERSION} result={self.result}{margins} {self.position}\n"

    def goals(self, mover: int) -> list[tuple[int, int]]:
        """What must be proved, in order: a player, and the score that they can force at least."""
        if self.margin is not None and self.flock_margin is not None:
            score = HEX_SCORE * self.margin + self.flock_margin
            return [(mover, score), (1 - mover, -score)]
        return {"win": [(mover, 1)], "loss": [(1 - mover, 1)], "draw": [(mover, 0), (1 - mover, 0)]}[self.result]
