"""A position with its moves as numbers, and what each player observes and earns there."""

import random
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sheepsearch_kernels.contract import CHANCE

from .. import registry
from ..caching import cached_property
from ..errors import IllegalError, MalformedError, quote, suggestion
from ..position import Position, game_of, parse, play_at
from .encoding import BaseEncoding, flags

Tensor = NDArray[np.float32]


def encoding_of(name: str) -> type[BaseEncoding[Any]]:
    encoding = registry.part(name, "encoding", BaseEncoding)
    if encoding is None:
        raise IllegalError(f"{name} has no encoding as numbers, so it is no environment")
    return encoding


@dataclass(frozen=True)
class Episode:
    encoding: BaseEncoding[Any]
    position: Position

    @classmethod
    def begin(cls, name: str, parameters: Mapping[str, object]) -> Self:
        kind = encoding_of(name)
        for key, value in parameters.items():
            if key not in kind.parameters:
                raise MalformedError(f"{quote(key)} is not a parameter of {name}; {suggestion(key, kind.parameters)}")
            if not re.fullmatch(r"[\w./-]*", str(value)):
                raise MalformedError(f"{quote(str(value))} is not a value of {key}")
        fields = [f"{key}={value}" for key, value in parameters.items() if value]
        position = parse(" ".join([name, *fields]))
        if position.turn is None:
            raise IllegalError(f"the game is over before it starts: {position.outcome}")
        return cls(kind(game_of(position)), position)

    def at(self, text: str) -> Self:
        """Another position of this game, with the same numbering. It must have the same settings."""
        position = parse(text)
        if position.game != self.position.game:
            raise IllegalError(f"the position is of {position.game}, not {self.position.game}")
        ours, theirs = game_of(self.position), game_of(position)
        theirs.require_full("an environment")
        if theirs.players != ours.players:
            raise IllegalError(f"the position has {theirs.players} players, but the game has {ours.players}")
        if position != parse(str(position)):
            raise IllegalError("the position has a rules file, but an environment uses the shipped house rulings")
        for name in self.encoding.settings:
            if theirs.fields().get(name) != ours.fields().get(name):
                raise IllegalError(f"the position and the game differ in {name}; load the game with the same {name}")
        if not self.encoding.has_room_for(theirs):
            raise IllegalError("the position's board does not fit in the game's; load the game with that board")
        return type(self)(self.encoding, position)

    @cached_property
    def numbers(self) -> list[int]:
        """Of the legal moves, in the position's order."""
        game = game_of(self.position)
        return list(self.encoding.numbers(game)) if game.turn.codes else []

    @cached_property
    def moves(self) -> dict[int, str]:
        """The legal moves by number, lowest first."""
        return dict(sorted(zip(self.numbers, game_of(self.position).names, strict=True)))

    @property
    def mover(self) -> int | None:
        """None on chance's turn, and when the game is over."""
        mover = game_of(self.position).turn.mover
        return mover if mover < CHANCE else None

    def odds(self) -> list[tuple[int, float]]:
        """On chance's turn, its moves with their probabilities."""
        by_name = dict(zip(self.position.moves(), self.position.probabilities() or [], strict=True))
        return [(number, by_name[move]) for number, move in self.moves.items()]

    def number(self, move: str) -> int:
        usual = game_of(self.position).play(move)[0]
        return next(number for number, name in self.moves.items() if name == usual)

    def after(self, action: int) -> Self:
        if action not in self.numbers:
            raise IllegalError(f"action {action} is not legal in {self.position}")
        return type(self)(self.encoding, play_at(self.position, self.numbers.index(action)))

    def after_lot(self, generator: random.Random) -> Self:
        """After all of chance's next moves. Each is drawn among `odds`, in their order."""
        position = self.position
        while (game := game_of(position)).turn.mover == CHANCE:
            order = np.argsort(list(self.encoding.numbers(game))).tolist()
            (place,) = generator.choices(order, [game.turn.weights[each] for each in order])
            position = play_at(position, place)
        return self if position is self.position else type(self)(self.encoding, position)

    def observe(self, player: int) -> dict[str, Tensor]:
        """Made from the player's view alone, so it cannot hold a secret."""
        view = game_of(self.position).view(player)
        seats = range(view.players)
        parts = {"observer": flags(seats, player), "mover": flags(seats, self.mover), **self.encoding.observe(view)}
        return {name: np.asarray(part, np.float32) for name, part in parts.items()}

    def returns(self) -> list[float]:
        """They add up to 0: a side's share of the win, scaled so that all of it is 1 and an even share 0."""
        players = self.position.players
        winners = self.position.winners
        if not winners:
            return [0.0] * len(players)
        winners_share = len(players) / len(winners)  # an even share counts as 1 here
        shares = [winners_share if player in winners else 0 for player in players]
        return [(share - 1) / (self.position.sides - 1) for share in shares]

    def __deepcopy__(self, _: object) -> Self:
        return self


def flatten(parts: Mapping[str, Tensor]) -> Tensor:
    return np.concatenate([part.ravel() for part in parts.values()])
