"""The player `run:COMMAND`: a program that answers position lines with JSON lines, as `best --batch -` does."""

import contextlib
import json
import random
import threading
from collections.abc import Sequence

from ..engine.child import Child
from ..position import game_of
from .referee import Player, Referee


class Program(Child):
    def move_in(self, position: str, seconds: float) -> str:
        line = self.ask(position, "move", seconds)
        with contextlib.suppress(ValueError, KeyError, TypeError, RecursionError):
            move = json.loads(line)["move"]
            if isinstance(move, str):
                return move
        raise self.rubbish(line, "JSON with a move")


class OutsidePlayer(Player):
    may_remember = True

    def __init__(self, name: str, command: list[str], timeout: float, stop: threading.Event) -> None:
        super().__init__(name)
        self._program = Program(command, stop)
        self._timeout = timeout

    def get_ready(self, referee: Referee) -> None:
        """The protocol has no greeting. Only an answer shows that the program has started."""
        if referee.clock and not self._program.is_running:
            self._program.move_in(_question(referee), self._timeout)

    def choose(self, referee: Referee, generator: random.Random) -> Sequence[str]:
        seconds = referee.time_left[referee.mover] if referee.clock else self._timeout
        return [self._program.move_in(_question(referee), seconds)]

    def close(self) -> None:
        self._program.close()


def _question(referee: Referee) -> str:
    """Where there are secrets, the earlier moves tell something of them. So they are sent too."""
    if not game_of(referee.position).has_secrets:
        return str(referee.position)
    start, moves = referee.story()
    return f"{start} moves={','.join(moves)}" if moves else str(start)
