"""The players of a match, each made from a description such as `mcts:time=0.1`, `random` or `run:./bot 50`."""

import dataclasses
import math
import random
import threading
from collections.abc import Callable, Sequence
from typing import Any

from ..engine.child import read_command
from ..engine.clock import allot_time
from ..engine.engine import Engine, borrow
from ..engine.run import Limits
from ..engine.strategy import Baseline, strategy_named
from ..engine.thinking import choose_turn
from ..engine.weighing import SEARCHERS
from ..errors import InputError, MalformedError, quote, suggestion
from ..playing import opponent
from ..playing.levels import LEVELS
from ..position import Position, game_of, parse
from ..text.fields import Fields
from .outside import OutsidePlayer
from .referee import Player, Referee
from .ugi import UgiPlayer

_LIMITS: dict[str, Callable[[str], Any]] = {"time": float, "nodes": int, "depth": int, "memory": int, "threads": int}
_TUNING: dict[str, Callable[[str], Any]] = {"exploration": float, "caution": float, "reduction": float, "worlds": int}
_MAX_TUNING = 100
_WARMING_NODES = 1000


def make_player(description: str, opening: Position, limits: Limits, timeout: float, stop: threading.Event) -> Player:
    """`limits` are for an engine that names none of its own. Setting `stop` cuts a move short."""
    name, _, settings = description.partition(":")
    baselines = strategy_named(opening.game).baselines
    plain = [*LEVELS, "random", *baselines]
    try:
        if name == "run":
            return OutsidePlayer(description, read_command(settings), timeout, stop)
        if name == "ugi":
            if len(opening.players) != 2:
                raise MalformedError(f"UGI is for two players, not {len(opening.players)}; use run:COMMAND")
            return UgiPlayer(description, read_command(settings), limits, timeout, stop)
        if name == "auto" or name in SEARCHERS:
            return _Searcher(description, game_of(opening).phases, limits, stop)
        if name not in plain:
            raise MalformedError(suggestion(name, ["auto", *SEARCHERS, *plain, "run:COMMAND", "ugi:COMMAND"]))
        if settings:
            raise MalformedError("a baseline or a level has no settings")
    except InputError as error:
        raise MalformedError(f"player {quote(description)}: {error}") from None
    if name in LEVELS:
        return _Level(name, limits, stop)
    return _Random(description) if name == "random" else _Baseline(description, baselines[name])


def _random_move(referee: Referee, generator: random.Random) -> Sequence[str]:
    """The mover knows their own moves, so this needs no view."""
    return [generator.choice(sorted(referee.position.moves()))]


class _Random(Player):
    def choose(self, referee: Referee, generator: random.Random) -> Sequence[str]:
        return _random_move(referee, generator)


class _Baseline(Player):
    def __init__(self, name: str, baseline: Baseline) -> None:
        super().__init__(name)
        self._baseline = baseline

    def choose(self, referee: Referee, generator: random.Random) -> Sequence[str]:
        return self._baseline(game_of(referee.view()), generator)


class _OurEngine(Player):
    def __init__(self, name: str, limits: Limits, stop: threading.Event) -> None:
        super().__init__(name)
        self._engine = Engine()
        self._limits = limits
        self._stop = stop
        self._is_warm = False

    def forget(self) -> None:
        self._engine.forget()

    def get_ready(self, referee: Referee) -> None:
        """The first searches import code and load weights, which must not cost a game."""
        if referee.clock and not self._is_warm:
            for sample in strategy_named(referee.position.game).samples:
                self._engine.best(parse(sample), nodes=_WARMING_NODES, threads=1, stop=self._stop)
            self.forget()
            self._is_warm = True

    def _limits_now(self, referee: Referee) -> Limits:
        if not referee.clock:
            return self._limits
        allotted = allot_time(referee.position, referee.time_left[referee.mover], referee.clock.increment)
        return dataclasses.replace(self._limits, time=min(allotted, self._limits.time or math.inf))


class _Level(_OurEngine):
    def choose(self, referee: Referee, generator: random.Random) -> Sequence[str]:
        limits = self._limits_now(referee)
        return opponent.choose(self._engine, self.name, limits, referee.view(), generator, stop=self._stop)


class _Searcher(_OurEngine):
    def __init__(self, description: str, phases: Sequence[str], limits: Limits, stop: threading.Event) -> None:
        self._searcher, _, settings = description.partition(":")
        words = (word.partition("=") for word in settings.split(",") if word)
        fields = Fields({name: value for name, _, value in words})
        fields.check_names([*_LIMITS, *_TUNING, "random", "keep"])
        self._keeps = fields.integer("keep", 1, 0, 1)
        self._random_phase = fields.choice("random", "", phases) if "random" in fields else None
        own_limits = _numbers(fields, _LIMITS)
        self._tuning = _numbers(fields, _TUNING)
        for name, value in self._tuning.items():
            least = 1 if name == "worlds" else 0
            if not least <= value <= _MAX_TUNING:
                raise fields.error(name, f"it must be from {least} to {_MAX_TUNING}")
        if own_limits.keys() & {"time", "nodes", "depth"}:
            limits = dataclasses.replace(limits, time=None, nodes=None, depth=None)
        super().__init__(description, dataclasses.replace(limits, **own_limits), stop)

    def choose(self, referee: Referee, generator: random.Random) -> Sequence[str]:
        game = game_of(referee.view())
        if game.phase == self._random_phase or len(game.moves) == 1:
            return _random_move(referee, generator)
        if not self._keeps:
            self.forget()
        limits = dataclasses.replace(self._limits_now(referee), seed=generator.getrandbits(64))
        with borrow(self._engine, limits, stop=self._stop) as run:
            return choose_turn(game, run, self._searcher, **self._tuning)


def _numbers(fields: Fields, readers: dict[str, Callable[[str], Any]]) -> dict[str, Any]:
    numbers = {}
    for name in readers.keys() & fields.values.keys():
        try:
            numbers[name] = readers[name](fields.values[name])
        except ValueError:
            raise fields.error(name, "not a number" if readers[name] is float else "not a whole number") from None
    return numbers
