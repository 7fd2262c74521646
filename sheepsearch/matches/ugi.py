"""The player `ugi:COMMAND`: an engine that speaks the Universal Game Interface."""

import logging
import random
import threading
from collections.abc import Sequence

from ..engine.child import Child
from ..engine.run import Limits
from ..position import Position, parse
from .referee import Player, Referee


class UgiPlayer(Player):
    """The referee knows the rules, so the engine is never sent a `query`."""

    may_remember = True

    def __init__(self, name: str, command: list[str], limits: Limits, timeout: float, stop: threading.Event) -> None:
        super().__init__(name)
        self._engine = Child(command, stop)
        self._limits = limits
        self._timeout = timeout
        self._start: str | None = None  # of the game that the engine has been told of
        self._has_warned = False

    def forget(self) -> None:
        self._start = None

    def get_ready(self, referee: Referee) -> None:
        if not self._engine.is_running:
            self._greet()
        if self._start is None:
            self._wait_for("readyok", "uginewgame\nisready", self._timeout)
            self._start = _start_words(referee.story()[0])
        moves = referee.story()[1]
        position = " ".join(["position", self._start, *(["moves", *moves] if moves else [])])
        self._wait_for("readyok", f"{position}\nisready", self._timeout)

    def _greet(self) -> None:
        offered = set()

        def is_last(line: str) -> bool:
            match line.lower().split():
                case ["option", "name", "hash" | "threads" as name, "type", *_]:
                    offered.add(name)
            return line == "ugiok"

        self._engine.ask("ugi", "ugiok", self._timeout, is_last)
        wishes = {"Hash": self._limits.memory, "Threads": self._limits.threads}
        options = [f"setoption name {name} value {value}" for name, value in wishes.items() if name.lower() in offered]
        self._wait_for("readyok", "\n".join([*options, "isready"]), self._timeout)

    def choose(self, referee: Referee, generator: random.Random) -> Sequence[str]:
        seconds = referee.time_left[referee.mover] if referee.clock else self._timeout
        answer = self._wait_for("bestmove", self._go(referee), seconds)
        match answer.split():
            case [_, move, *_]:
                return [move]
        raise self._engine.rubbish(answer, "bestmove and a move")

    def _go(self, referee: Referee) -> str:
        """UGI's `go` takes the clocks or one limit."""
        limits = self._limits
        budgets = []
        if referee.clock:
            first, second = map(_milliseconds, referee.time_left)
            increment = round(referee.clock.increment * 1000)
            budgets.append(f"p1time {first} p2time {second} p1inc {increment} p2inc {increment}")
        own = {"movetime": limits.time and _milliseconds(limits.time), "nodes": limits.nodes, "depth": limits.depth}
        budgets += [f"{name} {number}" for name, number in own.items() if number]
        if budgets[1:] and not self._has_warned:
            self._has_warned = True
            left_out = " or ".join(budgets[1:])
            logging.getLogger("sheepsearch").warning(
                "UGI takes one kind of limit, so engines are not sent %s.", left_out
            )
        return f"go {budgets[0]}"

    def _wait_for(self, word: str, question: str, seconds: float) -> str:
        return self._engine.ask(question, word, seconds, lambda line: line.split()[:1] == [word])

    def dismiss(self) -> None:
        self._engine.dismiss("quit")

    def close(self) -> None:
        self.dismiss()
        self._engine.close()


def _start_words(start: Position) -> str:
    return "startpos" if str(start) == str(parse(start.game)) else f"fen {start}"


def _milliseconds(seconds: float) -> int:
    """Never 0, which some engines take for no limit."""
    return max(1, int(seconds * 1000))
