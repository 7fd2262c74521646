"""Trying a marked turn again, with the answer hidden."""

import threading
from collections.abc import Sequence

from ..engine.engine import Engine
from ..errors import IllegalError
from .advice import describe_turn
from .findings import judge_try, review_with
from .messages import Retry, RetryState
from .showing import marks_of
from .study import Study


class Retrying:
    """It takes the cursor to the start of the turn. Each try becomes a variation."""

    def __init__(self, study: Study, end: int) -> None:
        findings = review_with(study, end)
        marked = [each for each in findings.judgements if each.mark] if findings else []
        judgement = next((each for each in marked if each.end == end), None)
        if judgement is None:
            raise IllegalError("the review has not marked that turn")
        self.end = end
        self._study, self._judgement = study, judgement
        self._later = marked[marked.index(judgement) + 1 :]
        self._start = study.cursor = study.tree.node(judgement.start)
        self._tried: list[str] = []
        self.state: RetryState = "asking"
        self._words = f"{judgement.player} played {' '.join(judgement.played)}. Find something better."

    def enter(self, moves: Sequence[str]) -> None:
        study = self._study
        if self.state != "asking":
            raise IllegalError("this try is over: try again, go to the next mistake, or leave off")
        study.enter(moves, is_try=True)
        self._tried += moves
        if not study.cursor.is_mid_turn:
            self.state, self._words = "judging", "The engine is judging your move."

    def judge(self, engine: Engine, stop: threading.Event) -> None:
        verdict = judge_try(self._start.position, self._tried, self._judgement, engine, stop)
        if verdict and self.state == "judging":
            is_good, self._words = verdict
            self.state = "right" if is_good else "wrong"

    def reveal(self) -> None:
        better = self._judgement.better
        self._study.cursor = self._start
        self.state = "shown"
        self._words = f"The engine plays {' '.join(better)}. {describe_turn(self._study.seen(self._start), better)}"

    def leave(self) -> None:
        self._study.cursor = self._study.tree.node(self.end)

    def shown(self) -> Retry:
        study, judgement = self._study, self._judgement
        before, is_at_start = study.seen(self._start), study.cursor is self._start
        return Retry(
            end=self.end,
            next=self._later[0].end if self._later else None,
            state=self.state,
            words=self._words,
            played=marks_of(study, before, judgement.played) if is_at_start else [],
            better=marks_of(study, before, judgement.better) if self.state == "shown" else [],
        )
