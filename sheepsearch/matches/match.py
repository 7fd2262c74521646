"""Playing a match: each opening from every seat, several games at a time."""

import hashlib
import itertools
import logging
import math
import queue
import random
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import NamedTuple, Unpack

from sheepsearch_kernels.cores import all_cores

from .. import registry
from ..engine.run import LimitOptions, check_range, with_default_time
from ..errors import IllegalError, InputError, MalformedError
from ..position import Position, game_of, record_lines
from ..results import MatchGame, MatchResult
from ..text.cells import PLAYERS
from .outside import ForfeitError
from .players import Player, make_player
from .tally import Played, Tally

DEFAULT_TIME = 0.05  # a move
_POLL_SECONDS = 0.05
_GAMES_A_TABLE = 2  # handed to the threads at a time: one in play, and the next

_log = logging.getLogger("sheepsearch")


class _Fixture(NamedTuple):
    number: int  # from 1
    opening: Position
    seat: int  # the first player's
    seed: str  # the same from every seat, and so is the luck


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
    `on_game` gets each game as it ends, with the result so far, on the calling thread. Setting `stop` abandons the
    games in play. A list or tuple of openings is checked whole before play, and any other sequence as it is reached.
    """
    sides = _check(openings, players, timeout, sprt)
    budget = with_default_time({**limits, "threads": limits.get("threads") or 1}, DEFAULT_TIME)
    parallel = max(1, all_cores() // (budget.threads or 1)) if parallel is None else parallel
    check_range("parallel", parallel, 1, 256)
    spec = registry.spec(openings[0].game)
    over = threading.Event()
    tables = [[make_player(each, spec, budget, timeout, over) for each in players] for _ in range(parallel)]
    idle: queue.SimpleQueue[list[Player]] = queue.SimpleQueue()
    for table in tables:
        idle.put(table)

    def play(fixture: _Fixture) -> Played | None:
        table = idle.get()
        try:
            for player in table:
                player.forget()
            return _play(fixture, table, over)
        finally:
            idle.put(table)

    fixtures = _fixtures(openings, budget.seed)
    tally = Tally(sides, sprt)
    result = tally.result()
    pending: list[Future[Played | None]] = []
    pool = ThreadPoolExecutor(parallel)
    try:
        while not result.verdict and not (stop and stop.is_set()):
            room = _GAMES_A_TABLE * parallel - len(pending)
            pending += [pool.submit(play, fixture) for fixture in itertools.islice(fixtures, room)]
            if not pending:
                break
            done, _ = wait(pending, _POLL_SECONDS, FIRST_COMPLETED)
            if not done:
                continue
            earliest = min(done, key=pending.index)
            pending.remove(earliest)
            if played := earliest.result():
                tally.add(played)
                result = tally.result()
                if on_game:
                    on_game(played.game, result)
    finally:
        over.set()
        for player in itertools.chain(*tables):  # first, because a thread that is compiling keeps the pool waiting
            player.close()
        pool.shutdown(cancel_futures=True)
    if result.distinct_games != result.games:
        _log.warning(
            "Distinct games: %s of %s. The repeats do not narrow the interval or count in the sequential test. "
            "Give more openings.",
            result.distinct_games,
            result.games,
        )
    return result


def _check(
    openings: Sequence[Position], players: Sequence[str], timeout: float, sprt: tuple[float, float] | None
) -> int:
    if not openings:
        raise MalformedError("a match needs at least one opening")
    first = openings[0]
    sides = first.sides
    for number, opening in enumerate(openings if isinstance(openings, list | tuple) else [first], 1):
        _check_opening(number, opening, first)
    if not 2 <= len(players) <= sides:
        raise MalformedError(f"name {'2' if sides == 2 else f'2 to {sides}'} players, not {len(players)}")
    if not 0 < timeout <= threading.TIMEOUT_MAX:
        raise MalformedError(f"timeout must be a number of seconds above 0, not {timeout}")
    if sprt and (sides != 2 or not -math.inf < sprt[0] < sprt[1] < math.inf):
        raise MalformedError("the sequential test needs two sides, and a first Elo bound below the second")
    return sides


def _check_opening(number: int, opening: Position, first: Position) -> None:
    game_of(opening).require_full("match")
    if opening.turn is None:
        raise IllegalError(f"opening {number} is a finished game")
    if (opening.game, opening.sides) != (first.game, first.sides):
        raise IllegalError(f"opening {number} is for another game or number of sides than the first")


def _fixtures(openings: Sequence[Position], seed: int) -> Iterator[_Fixture]:
    first = openings[0]
    for index, opening in enumerate(openings):
        _check_opening(index + 1, opening, first)
        for seat in range(first.sides):
            yield _Fixture(index * first.sides + seat + 1, opening, seat, f"{seed} {index}")


def _seating(opening: Position, table: list[Player], seat: int, sides: int) -> list[Player]:
    """The player of each letter, when the first of the table has this seat."""
    game, (first, *others) = game_of(opening), table
    places = [(game.side(player) - seat) % sides for player in range(game.players)]
    return [others[(place - 1) % len(others)] if place else first for place in places]


def _play(fixture: _Fixture, table: list[Player], over: threading.Event) -> Played | None:
    """None if the match was over before the game."""
    number, position, seat, seed = fixture
    seats = _seating(position, table, seat, position.sides)
    luck, whims = random.Random(seed), random.Random(f"{seed} {seat}")
    names, game = tuple(player.name for player in seats), game_of(position)
    winners, forfeit = set[int](), None
    while (turn := position.turn) and not forfeit and not over.is_set():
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
    if over.is_set():
        return None
    winners |= {game.side(PLAYERS.index(letter)) for letter in position.winners or ()}
    score = (seat in winners) / len(winners) if winners else 1 / position.sides
    finished = MatchGame(number, names, position.record(), score, forfeit, _file_text(position, names, forfeit))
    return Played(finished, _fingerprint(fixture.opening, position, names))


def _file_text(end: Position, names: Sequence[str], forfeit: str | None) -> str:
    notes = [f"{letter}: {name}" for letter, name in zip(end.players, names, strict=True)]
    if forfeit:
        notes.append(f"forfeited by {forfeit}")
    comments = [f"# {' '.join(note.split())}" for note in notes]
    return "\n".join([*comments, *record_lines(end), ""])


def _fingerprint(opening: Position, end: Position, names: Sequence[str]) -> bytes:
    """How the opening was reached plays no part."""
    moves = end.history[len(opening.history) :]
    return hashlib.sha256(ascii((opening, moves, names)).encode()).digest()
