"""The Universal Game Interface. Commands are answered as they come, while searches queue on a thread of their own."""

import math
import re
import threading
import traceback
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import takewhile
from typing import TYPE_CHECKING, Any, NamedTuple

import sheepsearch
from sheepsearch import EngineError, IllegalError, InputError, MalformedError

from .warming import GAME, warm_up

if TYPE_CHECKING:
    from sheepsearch import Position


class Spin(NamedTuple):
    default: int
    least: int
    most: int


OPTIONS = {
    "Hash": Spin(256, 1, 65536),
    "Threads": Spin(1, 1, 256),
    "MoveOverhead": Spin(20, 0, 5000),
    "MultiPV": Spin(1, 1, 500),
}
NO_MOVE = "0000"

_GO_NUMBERS = ("p1time", "p2time", "p1inc", "p2inc", "movetime", "nodes", "depth")
_NUMBER = re.compile("-?[0-9]{1,18}")
_RESULTS = {("A",): "p1win", ("B",): "p2win", ("A", "B"): "draw"}
_MAX_DEPTH = 200
_MILLISECOND = 0.001
_CERTAIN = 10_000  # the score of a proven win
_SHOWN = 60  # characters of a word that is quoted back


@dataclass
class _Search:
    position: "Position | None"
    limits: dict[str, Any]
    infinite: bool  # its move is held back until `stop`
    lines: int  # how many to report
    only: list[str]  # the moves to choose from; all if it is empty
    stop: threading.Event = field(default_factory=threading.Event)


class Session:
    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write
        self._writing = threading.Lock()
        self._options = {name: spin.default for name, spin in OPTIONS.items()}
        self._engine: sheepsearch.Engine | None = None  # made at `isready`, since it needs Numba
        self._searcher = ThreadPoolExecutor(1)
        self._searches: list[_Search] = []  # running and waiting
        self._start: str | None = GAME  # None after a position that was refused
        self._moves: Sequence[str] = ()
        self._known: Position | None = None

    def run(self, lines: Iterable[str]) -> None:
        """Obey until `quit`. At the end of the input, searches with a limit finish first."""
        try:
            for line in lines:
                if line.split()[:1] == ["quit"]:
                    return
                try:
                    self._obey(line)
                except InputError as error:
                    self._tell(error)
            self._stop(only_infinite=True)
            self._searcher.shutdown()
        finally:
            self._stop()
            self._searcher.shutdown()

    def _obey(self, line: str) -> None:
        match line.split():
            case ["ugi", *_]:
                self._introduce()
            case ["isready", *_]:
                self._get_ready()
                self._say("readyok")
            case ["setoption", "name", name, "value", value]:
                self._set_option(name, value)
            case ["setoption", *_]:
                raise MalformedError("write setoption name NAME value NUMBER")
            case ["uginewgame", *_]:
                self._start, self._moves, self._known = GAME, (), None
                if self._engine:
                    self._searcher.submit(self._engine.forget)
            case ["position", *words]:
                self._set_position(words, len(line))
            case ["query", *words]:
                self._query(" ".join(words))
            case ["go", *words]:
                self._go(words)
            case ["stop", *_]:
                self._stop()
            case [word, *_]:
                raise MalformedError(f"unknown command {word[:_SHOWN]!r}")

    def _say(self, line: str) -> None:
        with self._writing:
            self._write(line)

    def _tell(self, remark: object) -> None:
        self._say(f"info string {' '.join(str(remark).split())}")

    def _introduce(self) -> None:
        self._say(f"id name sheepsearch {sheepsearch.__version__}")
        self._say("id author the sheepsearch project")
        for name, spin in OPTIONS.items():
            self._say(f"option name {name} type spin default {spin.default} min {spin.least} max {spin.most}")
        self._say("ugiok")

    def _get_ready(self) -> None:
        if self._engine is None:
            warm_up(with_depth=True)
            self._engine = sheepsearch.Engine()

    def _set_option(self, typed: str, value: str) -> None:
        name = next((name for name in OPTIONS if name.lower() == typed.lower()), None)
        if name is None:
            raise MalformedError(f"unknown option {typed[:_SHOWN]!r}; choose from {', '.join(OPTIONS)}")
        _, least, most = OPTIONS[name]
        if not (_NUMBER.fullmatch(value) and least <= int(value) <= most):
            raise MalformedError(f"{name} must be a whole number from {least} to {most}, not {value[:_SHOWN]!r}")
        self._options[name] = int(value)

    # ---- The position

    @property
    def _position(self) -> "Position | None":
        if self._start and not self._known:
            self._known = sheepsearch.parse(self._start)
        return self._known

    def _set_position(self, words: list[str], length: int) -> None:
        """A runner sends the whole game again and again, so only the moves that are new are played."""
        start, done, position = self._start, self._moves, self._known
        self._start = self._known = None
        if length > sheepsearch.MAX_TEXT:
            raise MalformedError(f"the line is longer than the limit of {sheepsearch.MAX_TEXT:,} characters")
        line, moves = _read_position(words)
        if not position or line != start or moves[: len(done)] != list(done):
            position, done = sheepsearch.parse(line), ()
        if position.game != GAME or len(position.players) != 2:
            raise IllegalError(f"UGI is for two-player {GAME}")
        self._start, self._moves, self._known = line, moves, position.play(*moves[len(done) :])

    def _query(self, question: str) -> None:
        """A refused position counts as over with no result, which makes a runner end the game."""
        position = self._position
        turn, winners = (position.turn, position.winners) if position else (None, None)
        answers = {"p1turn": turn == "A", "gameover": turn is None, "result": _RESULTS.get(winners or (), "none")}
        if question not in answers:
            self._tell(f"unknown query {question[:_SHOWN]!r}; choose from {', '.join(answers)}")
        self._say(f"response {answers.get(question, 'unknown')}".lower())

    # ---- Searching

    def _go(self, words: list[str]) -> None:
        self._get_ready()
        self._stop(only_infinite=True)
        words, only = _take_searchmoves(words)
        numbers, unknown = _read_go(words)
        if unknown:
            self._tell(f"go: skipped {' '.join(unknown)[:_SHOWN]!r}")
        position, infinite = self._position, "infinite" in words or not words
        limits = {} if infinite or not position else self._limits(position, numbers)
        settings = {"memory": self._options["Hash"], "threads": self._options["Threads"]}
        legal = self._legal(position, only) if position else []
        search = _Search(position, limits | settings, infinite, self._options["MultiPV"], legal)
        self._searches = [*(each for each in self._searches if not each.stop.is_set()), search]
        self._searcher.submit(self._answer, search)

    def _legal(self, position: "Position", moves: list[str]) -> list[str]:
        """A runner must get its answer, so a wrong move is named and left out."""
        legal = []
        for move in moves:
            try:
                position.describe(move)
                legal.append(move)
            except InputError as error:
                self._tell(f"searchmoves: {error}")
        return legal

    def _limits(self, position: "Position", numbers: dict[str, int]) -> dict[str, Any]:
        side = "p1" if position.turn == "A" else "p2"
        overhead = self._options["MoveOverhead"] * _MILLISECOND
        seconds = {name: number * _MILLISECOND for name, number in numbers.items()}
        times = []
        if "movetime" in seconds:
            times.append(max(_MILLISECOND, seconds["movetime"] - overhead, seconds["movetime"] / 2))
        if f"{side}time" in seconds:
            increment = seconds.get(f"{side}inc", 0)
            times.append(sheepsearch.allot_time(position, seconds[f"{side}time"], increment, overhead))
        limits: dict[str, Any] = {"time": min(times)} if times else {}
        if "nodes" in numbers:
            limits["nodes"] = max(1, numbers["nodes"])
        if "depth" in numbers:
            limits["depth"] = max(1, min(numbers["depth"], _MAX_DEPTH))
        return limits

    def _stop(self, only_infinite: bool = False) -> None:
        for search in self._searches:
            if search.infinite or not only_infinite:
                search.stop.set()

    def _answer(self, search: _Search) -> None:
        """Every `go` gets one `bestmove`, whatever happens: a runner would wait for ever."""
        move = next(iter(search.position.moves()), NO_MOVE) if search.position else NO_MOVE
        try:
            move = self._think(search)
        except (InputError, EngineError) as error:
            self._tell(error)
        except MemoryError:
            self._tell("this machine has not that much memory to give: lower Hash")
        except Exception:
            traceback.print_exc()
        if search.infinite:
            search.stop.wait()
        search.stop.set()
        self._say(f"bestmove {move}")

    def _think(self, search: _Search) -> str:
        if not search.position:
            raise IllegalError("the last position was refused")

        first_rank = 1 if search.lines > 1 else None

        def list_lines(now: sheepsearch.Progress | sheepsearch.Best) -> None:
            for rank, each in enumerate(now.candidates[: search.lines], 1):
                self._say(_info(now, each.win_chance, each.line, first_rank and rank))

        def report(now: sheepsearch.Progress) -> None:
            if now.candidates:
                list_lines(now)
            else:
                self._say(_info(now, now.win_chance, [now.move] if now.move else [], first_rank))

        assert self._engine
        question = {"top": search.lines, "only": search.only or None, "progress": report, **search.limits}
        if search.infinite:
            self._engine.analyse(search.position, **question)
            search.stop.wait()
            found = self._engine.stop()
            assert found
        else:
            found = self._engine.best(search.position, stop=search.stop, **question)
        list_lines(found)
        return found.move


def _read_position(words: list[str]) -> tuple[str, list[str]]:
    """The position line and the moves."""
    end = words.index("moves") if "moves" in words else len(words)
    match words[:end]:
        case ["startpos"]:
            return GAME, words[end + 1 :]
        case ["fen", first, *rest]:
            return " ".join([GAME] * ("=" in first) + [first, *rest]), words[end + 1 :]
    raise MalformedError("write position startpos or position fen LINE, and then moves MOVE...")


def _take_searchmoves(words: list[str]) -> tuple[list[str], list[str]]:
    """The other words, and the moves. Those end at the next word that `go` knows."""
    if "searchmoves" not in words:
        return words, []
    start = words.index("searchmoves")
    moves = list(takewhile(lambda word: word not in (*_GO_NUMBERS, "infinite"), words[start + 1 :]))
    return words[:start] + words[start + 1 + len(moves) :], moves


def _read_go(words: list[str]) -> tuple[dict[str, int], list[str]]:
    """The numbers by name, and the words that mean nothing."""
    numbers: dict[str, int] = {}
    unknown: list[str] = []
    for word in words:
        if unknown and unknown[-1] in _GO_NUMBERS and _NUMBER.fullmatch(word):
            numbers[unknown.pop()] = int(word)
        elif word != "infinite":
            unknown.append(word)
    return numbers, unknown


def _info(
    now: "sheepsearch.Progress | sheepsearch.Best", win_chance: float | None, line: Sequence[str], rank: int | None
) -> str:
    nodes, seconds = now.nodes, now.seconds
    parts = [f"depth {now.depth}"] if now.depth else []
    if rank:
        parts.append(f"multipv {rank}")
    if win_chance is not None:
        parts.append(f"score cp {_score(win_chance)}")
    parts.append(f"time {round(seconds * 1000)} nodes {nodes} nps {round(nodes / seconds) if seconds else 0}")
    return " ".join(["info", *parts, *(["pv", *line] if line else [])])


def _score(win_chance: float) -> int:
    """The difference in Elo that gives this win chance."""
    if win_chance in (0, 1):
        return _CERTAIN if win_chance else -_CERTAIN
    return round(400 * math.log10(win_chance / (1 - win_chance)))
