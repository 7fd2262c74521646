"""The players of a match, each made from a description such as `mcts:time=0.1`, `random` or `run:./bot 50`."""

import dataclasses
import functools
import random
import shutil
import threading
from collections.abc import Callable, Sequence
from typing import Any

from ..engine.engine import Engine, borrow
from ..engine.run import Limits
from ..engine.thinking import choose_turn
from ..engine.weighing import SEARCHERS
from ..errors import InputError, MalformedError, quote, suggestion
from ..game import Game
from ..playing import opponent
from ..playing.levels import LEVELS
from ..position import Position, game_of
from ..registry import GameSpec
from ..text.fields import Fields
from .outside import Program, split_command

OUTSIDE = "run:"
_LIMITS: dict[str, Callable[[str], Any]] = {"time": float, "nodes": int, "depth": int, "memory": int, "threads": int}
_TUNING: dict[str, Callable[[str], Any]] = {"exploration": float, "caution": float, "reduction": float, "worlds": int}
_MAX_TUNING = 100


@dataclasses.dataclass
class Player:
    name: str
    choose: Callable[[Position, random.Random], Sequence[str]]  # from the mover's view, one or more of their moves
    close: Callable[[], None] = lambda: None
    forget: Callable[[], None] = lambda: None  # before each game, so that no result depends on the games before it


def make_player(description: str, spec: GameSpec, limits: Limits, timeout: float, stop: threading.Event) -> Player:
    """`limits` are for an engine that names none of its own. Setting `stop` cuts a move short."""
    name, _, settings = description.partition(":")
    baselines = {"random": _random_move, **spec.strategy.baselines}
    engine = Engine()
    try:
        if description.startswith(OUTSIDE):
            program = Program(_command(settings), timeout, stop)
            return Player(description, lambda view, _: [program.ask(str(view))], program.close)
        if name == "auto" or name in SEARCHERS:
            return Player(description, _searching(engine, name, settings, spec, limits, stop), forget=engine.forget)
        if name not in (*baselines, *LEVELS):
            raise MalformedError(suggestion(name, ["auto", *SEARCHERS, *LEVELS, *baselines, f"{OUTSIDE}COMMAND"]))
        if settings:
            raise MalformedError("a baseline or a level has no settings")
        if name in LEVELS:
            return Player(
                description, functools.partial(opponent.choose, engine, name, limits, stop=stop), forget=engine.forget
            )
    except InputError as error:
        raise MalformedError(f"player {quote(description)}: {error}") from None
    return Player(description, lambda view, generator: baselines[name](game_of(view), generator))


def _random_move(game: Game, generator: random.Random) -> Sequence[str]:
    return [generator.choice(sorted(game.moves))]


def _command(text: str) -> list[str]:
    try:
        command = split_command(text)
    except ValueError as error:
        raise MalformedError(str(error).lower()) from None
    if not command or not shutil.which(command[0]):
        raise MalformedError(f"there is no program {quote(command[0] if command else '')}")
    return command


def _searching(
    engine: Engine, searcher: str, settings: str, spec: GameSpec, limits: Limits, stop: threading.Event
) -> Callable[[Position, random.Random], Sequence[str]]:
    fields = Fields({name: value for name, _, value in (word.partition("=") for word in settings.split(",") if word)})
    fields.check_names([*_LIMITS, *_TUNING, "random", "keep"])
    keeps = fields.integer("keep", 1, 0, 1)
    random_phase = fields.choice("random", "", spec.game.phases) if "random" in fields else None
    own, tuning = _numbers(fields, _LIMITS), _numbers(fields, _TUNING)
    for name, value in tuning.items():
        least = 1 if name == "worlds" else 0
        if not least <= value <= _MAX_TUNING:
            raise fields.error(name, f"it must be from {least} to {_MAX_TUNING}")
    if own.keys() & {"time", "nodes", "depth"}:
        limits = dataclasses.replace(limits, time=None, nodes=None, depth=None)
    limits = dataclasses.replace(limits, **own)

    def choose(view: Position, generator: random.Random) -> Sequence[str]:
        game = game_of(view)
        if game.phase == random_phase or len(game.moves) == 1:
            return _random_move(game, generator)
        if not keeps:
            engine.forget()
        with borrow(engine, dataclasses.replace(limits, seed=generator.getrandbits(64)), stop=stop) as run:
            return choose_turn(game, run, searcher, **tuning)

    return choose


def _numbers(fields: Fields, readers: dict[str, Callable[[str], Any]]) -> dict[str, Any]:
    numbers = {}
    for name in readers.keys() & fields.values.keys():
        try:
            numbers[name] = readers[name](fields.values[name])
        except ValueError:
            raise fields.error(name, "not a number" if readers[name] is float else "not a whole number") from None
    return numbers
