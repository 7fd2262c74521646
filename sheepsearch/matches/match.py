"""Playing a match: each opening from every seat, several games at a time."""

import math
import queue
import random
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Literal, Unpack

from ..cells import PLAYERS
from ..cores import all_cores
from ..engine import LimitOptions, with_default_time
from ..errors import IllegalError, InputError, MalformedError
from ..position import Position, game_of
from ..results import MatchGame, MatchResult
from ..run import check_range
from . import statistics
from .outside import ForfeitError
from .players import Player, make_player

DEFAULT_TIME = 0.05  # a move


def match(
    openings: Sequence[Position],
    players: Sequence[str],
    *,
    parallel: int | None = None,
    timeout: float = 60.0,
    sprt: tuple[float, float] | None = None,
    on_game: Callable[[MatchGame, MatchResult], None] | None = None,
    stop: threading.Event | None = None,
    **limits: Unpack[LimitOptions],
) -> MatchResult:
    """Measure the first of `players` against the rest, who take the other seats in turn.

    The limits are for each move of the engines, which get one thread by default. `timeout` is the seconds that an
    outside program may take. `sprt` is a pair of normalised Elo bounds, and ends the match when one is accepted.
    `on_game` gets each game as it ends, with the result so far, on the calling thread.
    """
    sides = _check(openings, players, timeout, sprt)
    budget = with_default_time({**limits, "threads": limits.get("threads") or 1}, DEFAULT_TIME)
    parallel = max(1, all_cores() // (budget.threads or 1)) if parallel is None else parallel
    check_range("parallel", parallel, 1, 256)
    kind = type(game_of(openings[0]))
    tables = [[make_player(each, kind, budget, timeout) for each in players] for _ in range(parallel)]
    idle: queue.SimpleQueue[list[Player]] = queue.SimpleQueue()
    for table in tables:
        idle.put(table)
    over = threading.Event()

    def play(number: int) -> MatchGame | None:
        opening, seat = divmod(number - 1, sides)
        table = idle.get()
        try:
            seats = _seating(openings[opening], table, seat, sides)
            seed = f"{budget.seed} {opening}"  # the same luck from every seat
            return _play(
                number, openings[opening], seats, seat, seed, lambda: over.is_set() or bool(stop and stop.is_set())
            )
        finally:
            idle.put(table)

    by_opening: dict[int, list[MatchGame]] = defaultdict(list)
    result = _summary([], sides, sprt)
    with ThreadPoolExecutor(parallel) as pool:
        try:
            for future in as_completed([pool.submit(play, number + 1) for number in range(len(openings) * sides)]):
                if game := future.result():
                    by_opening[(game.number - 1) // sides].append(game)
                    result = _summary([games for games in by_opening.values() if len(games) == sides], sides, sprt)
                    if on_game:
                        on_game(game, result)
                if result.verdict or not game:
                    break
        finally:
            over.set()
            pool.shutdown(cancel_futures=True)
            for player in (player for table in tables for player in table):
                player.close()
    return result


def _check(
    openings: Sequence[Position], players: Sequence[str], timeout: float, sprt: tuple[float, float] | None
) -> int:
    if not openings:
        raise MalformedError("a match needs at least one opening")
    sides = openings[0].sides
    for number, opening in enumerate(openings, 1):
        game_of(opening).require_full("match")
        if opening.turn is None:
            raise IllegalError(f"opening {number} is a finished game")
        if (opening.game, opening.sides) != (openings[0].game, sides):
            raise IllegalError(f"opening {number} is for another game or number of sides than the first")
    if not 2 <= len(players) <= sides:
        raise MalformedError(f"name {'2' if sides == 2 else f'2 to {sides}'} players, not {len(players)}")
    if not 0 < timeout <= threading.TIMEOUT_MAX:
        raise MalformedError(f"timeout must be a number of seconds above 0, not {timeout}")
    if sprt and (sides != 2 or not -math.inf < sprt[0] < sprt[1] < math.inf):
        raise MalformedError("the sequential test needs two sides, and a first Elo bound below the second")
    return sides


def _seating(opening: Position, table: list[Player], seat: int, sides: int) -> list[Player]:
    """The player of each letter, when the first of the table has this seat."""
    game, (first, *others) = game_of(opening), table
    places = [(game.side(player) - seat) % sides for player in range(game.players)]
    return [others[(place - 1) % len(others)] if place else first for place in places]


def _play(
    number: int, position: Position, seats: list[Player], seat: int, seed: str, stopped: Callable[[], bool]
) -> MatchGame | None:
    luck, whims = random.Random(seed), random.Random(f"{seed} {seat}")
    names, game = tuple(player.name for player in seats), game_of(position)
    winners, forfeit = set[int](), None
    while (turn := position.turn) and not forfeit:
        if stopped():
            return None
        if turn == "chance":
            position = position.play(luck.choices(position.moves(), position.probabilities())[0])
            continue
        mover = PLAYERS.index(turn)
        try:
            position = position.play(*seats[mover].choose(position.view(turn), whims))
        except (ForfeitError, InputError) as cause:
            seats[mover].close()
            winners = set(range(position.sides)) - {game.side(mover)}
            forfeit = f"{turn} ({names[mover]}): {cause}"
    winners |= {game.side(PLAYERS.index(letter)) for letter in position.winners or ()}
    score = (seat in winners) / len(winners) if winners else 1 / position.sides
    return MatchGame(number, names, position.record(), score, forfeit)


def _summary(openings: list[list[MatchGame]], sides: int, sprt: tuple[float, float] | None) -> MatchResult:
    games = [game for opening in openings for game in opening]
    scores = [sum(game.score for game in opening) / sides for opening in openings]
    score = sum(scores) / len(scores) if scores else 1 / sides
    low, high = statistics.score_interval(scores, sides) if scores else (0.0, 1.0)
    pairs = tuple(scores.count(points / 4) for points in range(5)) if sides == 2 else None
    llr = statistics.log_likelihood_ratio(pairs, *sprt) if sprt and pairs else None
    verdict: Literal["H0", "H1"] | None = None
    if llr is not None and abs(llr) >= statistics.LLR_BOUND:
        verdict = "H1" if llr > 0 else "H0"
    return MatchResult(
        games=len(games),
        wins=sum(game.score == 1 for game in games),
        draws=sum(0 < game.score < 1 for game in games),
        losses=sum(game.score == 0 for game in games),
        forfeits=sum(game.forfeit is not None for game in games),
        score=score,
        score_interval=(low, high),
        elo=statistics.elo(score, sides),
        elo_interval=(statistics.elo(low, sides), statistics.elo(high, sides)),
        pairs=pairs,
        llr=llr,
        verdict=verdict,
    )
