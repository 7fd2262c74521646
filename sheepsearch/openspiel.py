"""Importing this registers each game with OpenSpiel, as `battle_sheep` and so on. `Bot` is the engine as a player."""

from collections.abc import Mapping
from typing import Any

from . import registry
from .engine.questions import best
from .environments.episode import Episode, Tensor, encoding_of, flatten
from .errors import IllegalError
from .extras import needing
from .game import game_named
from .position import Position, game_of

with needing("openspiel"):
    import pyspiel

__all__ = ["Bot", "State"]


class _Game(pyspiel.Game):
    def __init__(self, name: str, parameters: Mapping[str, Any]) -> None:
        self.start = start = Episode.begin(name, parameters)
        facts = pyspiel.GameInfo(
            num_distinct_actions=start.encoding.actions,
            max_chance_outcomes=start.encoding.outcomes,
            num_players=len(start.position.players),
            min_utility=-1 / (start.position.sides - 1),
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=start.encoding.max_length,
        )
        super().__init__(_game_type(name), facts, dict(parameters))

    def __reduce__(self) -> tuple[Any, ...]:
        return _Game, (self.start.position.game, self.get_parameters())

    def new_initial_state(self, position: str | None = None) -> "State":
        """The start of the game, or else a position of it as `parse` reads one, such as `str(state)`."""
        return State(self, position)

    def make_py_observer(self, kind: Any = None, parameters: Any = None) -> "_Observer | None":
        """None, as OpenSpiel asks, for a kind that is not offered: any but all that one player knows."""
        if not isinstance(kind, pyspiel.IIGObservationType):  # with no kind, OpenSpiel passes just the parameters
            parameters = kind or parameters
            kind = pyspiel.IIGObservationType(perfect_recall=False)
        is_one_players = kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        if parameters:
            raise IllegalError("an observation is all that one player knows, and takes no parameters")
        if kind.public_info and (is_one_players or not game_of(self.start.position).has_secrets):
            return _Observer(self.start, kind.perfect_recall)
        return None


class State(pyspiel.State):
    """What `new_initial_state` gives. Its action strings are the moves of `position`."""

    _origin: Position | None = None  # where it began, if that was not the start of the game

    def __init__(self, game: _Game, position: str | None = None) -> None:
        super().__init__(game)
        self._episode = game.start
        if position is not None:
            self._episode = game.start.at(position)
            self._origin = self._episode.position
        self._seen = ("",) * game.num_players()  # the moves as each player saw them

    @property
    def position(self) -> Position:
        """The whole position, secrets included."""
        return self._episode.position

    def current_player(self) -> int:
        mover = self._episode.mover
        if mover is not None:
            return mover
        return pyspiel.PlayerId.CHANCE if self.position.turn else pyspiel.PlayerId.TERMINAL

    def is_terminal(self) -> bool:
        return self.position.turn is None

    def returns(self) -> list[float]:
        return self._episode.returns()

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return self._episode.odds()

    def _legal_actions(self, player: int) -> list[int]:
        return list(self._episode.moves)

    def _apply_action(self, action: int) -> None:
        before = self._episode
        self._episode = before.after(action)
        game = game_of(before.position)
        move = before.moves[action]
        seen = []
        for player, earlier in enumerate(self._seen):
            latest = before.encoding.seen_as(game, move, player)
            seen.append(",".join(filter(None, [earlier, *latest])))
        self._seen = tuple(seen)

    def _action_to_string(self, player: int, action: int) -> str:
        legal = player == self.current_player() and action in self._episode.moves
        return self._episode.moves[action] if legal else f"action {action}"

    def __str__(self) -> str:
        return str(self.position)


class _Observer:
    """Its strings are position lines for `parse`: a player's view, or with `recall` the game as they saw it."""

    def __init__(self, start: Episode, recall: bool) -> None:
        self._start = str(start.position) if recall else None
        self.tensor: Tensor | None = None
        self.dict: dict[str, Tensor] = {}  # windows on the tensor
        if not recall:
            parts = start.observe(0)
            self.tensor = flatten(parts)
            used = 0
            for name, part in parts.items():
                self.dict[name] = self.tensor[used : used + part.size].reshape(part.shape)
                used += part.size

    def set_from(self, state: State, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = flatten(state._episode.observe(player))

    def string_from(self, state: State, player: int) -> str:
        letter = state.position.players[player]
        if self._start is None:
            return f"{state.position.view(letter)} # seen by {letter}"
        start = state._origin.view(letter) if state._origin else self._start
        return f"{start} moves={state._seen[player] or '-'} # seen by {letter}"


class Bot(pyspiel.Bot):
    """Plays what `sheepsearch.best` finds with these options, from the view of the player to move."""

    def __init__(self, **options: Any) -> None:
        super().__init__()
        self._options = options

    def step(self, state: State) -> int:
        return state._episode.number(best(state.position, **self._options).move)

    def restart_at(self, state: State) -> None:
        """It keeps nothing between moves."""


def _game_type(name: str) -> Any:
    encoding = encoding_of(name)
    kinds = pyspiel.GameType
    chance = kinds.ChanceMode
    information = kinds.Information
    has_secrets = game_named(name).has_secrets
    return kinds(
        short_name=name.replace("-", "_"),
        long_name=name.replace("-", " ").title(),
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=chance.EXPLICIT_STOCHASTIC if game_named(name).has_luck else chance.DETERMINISTIC,
        information=information.IMPERFECT_INFORMATION if has_secrets else information.PERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=4,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=encoding.parameters,
    )


def _register(name: str) -> None:
    # OpenSpiel lets go of its makers after Python has ended. That crashes for a function, but a class outlives it.
    class Named(_Game):
        def __init__(self, parameters: Mapping[str, Any]) -> None:
            super().__init__(name, parameters)

    pyspiel.register_game(_game_type(name), Named)


for _name in registry.NAMES:
    _register(_name)
