"""Remembering what a proof's jobs found."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

from .chapters import Chapter
from .jobs import Outcome, contradiction

_OUTCOME_BYTES = 450  # beside its texts

Tested = tuple[int, Outcome]  # with the target


def _settles(tested: Tested, target: int) -> bool:
    """Whether it has a bound that answers this target too."""
    own_target, outcome = tested
    return outcome.score is not None and (outcome.score >= own_target) == (outcome.score >= target)


class Outcomes(ABC):
    @abstractmethod
    def of(self, position: str) -> Sequence[Tested]:
        """The earliest first."""

    @abstractmethod
    def keep(self, position: str, target: int, outcome: Outcome) -> None: ...

    def doubted(self, position: str) -> Sequence[Tested]:
        """Bounds that may be false. They may guide a proof, but nothing may rest on them."""
        return ()

    def chapter(self, key: str) -> Chapter | None:
        """Of a proof file. Only a checkpoint keeps them."""
        return None

    def keep_chapter(self, key: str, chapter: Chapter) -> None:  # noqa: B027
        pass

    def recall(self, position: str, target: int) -> Outcome | None:
        """An outcome that settles this target, or else word that the position had to be split for it."""
        known = self.of(position)
        bounds = [(tested, outcome.score) for tested, outcome in known if outcome.score is not None]
        lower = max((score for tested, score in bounds if score >= tested), default=-math.inf)
        if any(score < min(tested, lower) for tested, score in bounds):
            raise contradiction(position)
        settling = (each[1] for each in known if _settles(each, target))
        splits = (outcome for tested, outcome in reversed(known) if tested == target)
        return next(settling, None) or next(splits, None)

    def hint(self, position: str, target: int) -> Outcome | None:
        """A doubted outcome that would settle this target."""
        return next((each[1] for each in self.doubted(position) if _settles(each, target)), None)


class DearOutcomes(Outcomes):
    """In memory. When that is full, the half that took the least work is forgotten. A checkpoint keeps them all."""

    def __init__(self, most_bytes: float) -> None:
        self._most_bytes = most_bytes
        self._bytes = 0
        self._jobs: dict[str, list[Tested]] = {}

    def of(self, position: str) -> Sequence[Tested]:
        return self._jobs.get(position, ())

    def keep(self, position: str, target: int, outcome: Outcome) -> None:
        self._jobs.setdefault(position, []).append((target, outcome))
        self._bytes += _bytes_of(position, outcome)
        while self._bytes > self._most_bytes:
            by_work = sorted(self._jobs.items(), key=lambda item: -max(each.nodes for _, each in item[1]))
            self._jobs = dict(by_work[: len(by_work) // 2])
            self._bytes = sum(_bytes_of(name, each) for name, tested in self._jobs.items() for _, each in tested)


def _bytes_of(position: str, outcome: Outcome) -> int:
    return _OUTCOME_BYTES + len(position) + len(outcome.move or "")
