"""A match's running score. A round is one opening, played from every seat."""

from collections import Counter, defaultdict
from typing import Literal, NamedTuple

from ..results import MatchGame, MatchResult
from . import statistics

_PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)


class Played(NamedTuple):
    game: MatchGame
    fingerprint: bytes  # the same for games with the same opening, moves and players


class Tally:
    """It keeps counts, not games, so that the last game costs no more time than the first.

    A repeated game is no new evidence. It counts in the score, but for the interval and the sequential test a round
    weighs only the share of its games that are new.
    """

    def __init__(self, sides: int, sprt: tuple[float, float] | None) -> None:
        self._sides = sides
        self._sprt = sprt
        self._unfinished: dict[int, list[Played]] = defaultdict(list)  # by round
        self._seen: set[bytes] = set()
        self._forfeits = 0
        self._games = Counter[float]()  # by score, as are the next two
        self._rounds = Counter[float]()
        self._weights: dict[float, float] = defaultdict(float)

    def add(self, played: Played) -> None:
        index = (played.game.number - 1) // self._sides
        self._unfinished[index].append(played)
        if len(self._unfinished[index]) == self._sides:
            self._count_round(self._unfinished.pop(index))

    def _count_round(self, finished: list[Played]) -> None:
        scores = sorted(played.game.score for played in finished)
        self._games.update(scores)
        self._forfeits += sum(played.game.forfeit is not None for played in finished)
        new = {played.fingerprint for played in finished} - self._seen
        self._seen |= new
        score = sum(scores) / self._sides
        self._rounds[score] += 1
        self._weights[score] += len(new) / self._sides

    def result(self) -> MatchResult:
        sides = self._sides
        games = self._games.total()
        score = 1 / sides
        low, high = 0.0, 1.0
        if games:
            score = sum(share * count for share, count in self._games.items()) / games
            low, high = statistics.score_interval(list(self._weights), sides, list(self._weights.values()))
            low, high = min(low, score), max(high, score)  # repeats can pull the score away from the new games'
        llr = None
        if self._sprt:
            pairs = [self._weights.get(each, 0) for each in _PAIR_SCORES]
            llr = statistics.log_likelihood_ratio(pairs, *self._sprt)
        verdict: Literal["H0", "H1"] | None = None
        if llr is not None and abs(llr) >= statistics.LLR_BOUND:
            verdict = "H1" if llr > 0 else "H0"
        return MatchResult(
            games=games,
            wins=self._games[1],
            draws=games - self._games[1] - self._games[0],
            losses=self._games[0],
            forfeits=self._forfeits,
            score=score,
            score_interval=(low, high),
            elo=statistics.elo(score, sides),
            elo_interval=(statistics.elo(low, sides), statistics.elo(high, sides)),
            pairs=tuple(self._rounds[each] for each in _PAIR_SCORES) if sides == 2 else None,
            llr=llr,
            verdict=verdict,
            distinct_games=len(self._seen),
        )
