"""From a question about a position to the engine's answer."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from sheepsearch_kernels.contract import MAX_MOVES

from ..errors import IllegalError, InputError, MalformedError, quote, suggestion
from ..game import Game
from ..position import Position, game_of, seed_advice
from ..results import Best, Candidate
from ..text.cells import PLAYERS
from .run import Run, check_range
from .strategy import strategy_of
from .weighing import SEARCHERS, Option, weigh_best, weigh_given

Top = int | Literal["all"]

_HEX_DIGITS = 2
_OWNER_DIGITS = 4
_ROUNDING_ERROR = 1e-2  # of the last digit


class Request(NamedTuple):
    """What `best` is asked for, once it has been checked."""

    searcher: str = "auto"
    top: int = 1
    only: tuple[str, ...] = ()
    odds: Mapping[str, float] | None = None


def checked_request(
    position: Position, searcher: str, top: Top, only: Iterable[str] | None, odds: Mapping[str, float] | None = None
) -> Request:
    if searcher != "auto" and searcher not in SEARCHERS:
        raise MalformedError(f"{quote(searcher)} is not a searcher; {suggestion(searcher, ['auto', *SEARCHERS])}")
    count = MAX_MOVES if top == "all" else top
    check_range("top", count, 1, MAX_MOVES)
    game = playable(position)
    if odds is not None:
        odds = strategy_of(game).checked_odds(game.view(game.turn.mover), odds)
    return Request(searcher, count, () if only is None else _legal_moves(game, only), odds)


def _legal_moves(game: Game, typed: Iterable[str]) -> tuple[str, ...]:
    """In their usual spelling, and each once."""
    game.require_known_moves()
    moves = []
    for move in [typed] if isinstance(typed, str) else typed:
        if not isinstance(move, str):
            raise MalformedError(f"only: a move is a string, not {type(move).__name__}")
        try:
            moves.append(game.play(move)[0])
        except InputError as error:
            raise type(error)(f"only: {error}") from None
    if not moves:
        raise MalformedError("only: name at least one move")
    return tuple(dict.fromkeys(moves))


def playable(position: Position) -> Game:
    """The game, if a player is to move."""
    game = game_of(position)
    if position.winners is not None:
        raise IllegalError(f"the game is over: {position.outcome}")
    if position.turn == "chance":
        example = position.moves()[0]
        raise IllegalError(
            f"it is chance's turn: add its move, such as {example}; or, for a random one, {seed_advice(position)}"
        )
    return game


def choose_turn(game: Game, run: Run, searcher: str = "auto", **settings: Any) -> tuple[str, ...]:
    """The moves to play. `settings` replace fields of the game's Tuning, for trying them in matches."""
    return weigh_best(movers_view(game), run, searcher, 1, **settings).options[0].turn


def think(game: Game, run: Run, request: Request) -> Best:
    searcher, top, only, odds = request
    game = movers_view(game, odds)
    mover = game.turn.mover
    found = weigh_given(game, run, searcher, only) if only else weigh_best(game, run, searcher, top)
    options = found.options[:top] if top > 1 else found.options
    candidates = tuple(_candidate(option, mover) for option in options)
    outlook = options[0].outlook
    owners = outlook.owners
    return Best(
        move=candidates[0].move,
        player=PLAYERS[mover],
        win_chance=candidates[0].win_chance,
        proven=found.proven,
        line=found.line,
        candidates=candidates,
        searcher=found.searcher,
        depth=found.depth,
        nodes=run.nodes,
        chances=dict(zip(PLAYERS, outlook.chances, strict=False)),
        draw_chance=outlook.draw_chance,
        hexes=_by_player(map(_rounded_down, outlook.hexes), _HEX_DIGITS) if outlook.hexes else None,
        lead=candidates[0].lead,
        owners={name: _by_player(each, _OWNER_DIGITS) for name, each in owners.items()} if owners else None,
        reason=strategy_of(game).reason(game, outlook, found.equals, with_reply=bool(only)),
        beliefs=strategy_of(game).beliefs(game),
        seconds=run.seconds,
    )


def movers_view(game: Game, odds: Mapping[str, float] | None = None) -> Game:
    """All that a search may go by."""
    game.require_known_moves()
    return strategy_of(game).informed(game.view(game.turn.mover), odds)


def _candidate(option: Option, mover: int) -> Candidate:
    outlook = option.outlook
    lead = _rounded(outlook.leads[mover], _HEX_DIGITS) if outlook.leads else None
    return Candidate(
        option.turn[0], outlook.chances[mover], outlook.line, option.proven, option.turn, option.nodes, lead
    )


def _by_player(values: Iterable[float], digits: int) -> dict[str, float]:
    return {player: _rounded(value, digits) for player, value in zip(PLAYERS, values, strict=False)}


def _rounded_down(hexes: float) -> float:
    """So that the players' hexes add up to no more than there are."""
    return math.floor(hexes * 10**_HEX_DIGITS + _ROUNDING_ERROR) / 10**_HEX_DIGITS


def _rounded(value: float, digits: int) -> float:
    return round(value, digits) + 0.0  # the addition turns -0.0 into 0.0
