"""From a position to the best move: which searchers run, and how their answers are put together."""

import dataclasses
from collections.abc import Callable
from typing import Any

from sheepsearch_kernels.contract import MAX_MOVES

from ..errors import IllegalError, MalformedError, quote, suggestion
from ..game import Game
from ..position import Position, game_of
from ..results import Best
from ..text.cells import PLAYERS
from . import alphabeta, mcts
from .analysis import Analysis, Tuning
from .candidates import is_complete, merged, top_candidates
from .run import Run, check_range
from .spelling import spell_line
from .strategy import strategy_of

Searcher = Callable[[Game, Tuning, Run, int], Analysis]
SEARCHERS: dict[str, Searcher] = {"alphabeta": alphabeta.search, "mcts": mcts.search}


def check_search(searcher: str, top: int) -> None:
    if searcher != "auto" and searcher not in SEARCHERS:
        raise MalformedError(f"{quote(searcher)} is not a searcher; {suggestion(searcher, ['auto', *SEARCHERS])}")
    check_range("top", top, 1, MAX_MOVES)


def playable(position: Position) -> Game:
    """The game, if a player is to move."""
    game = game_of(position)
    if position.winners is not None:
        raise IllegalError(f"the game is over: {position.outcome}")
    if position.turn == "chance":
        example = position.moves()[0]
        raise IllegalError(f"it is chance's turn: add its move, such as {example}, or let seed=1 play it at random")
    return game


def think(game: Game, run: Run, searcher: str, top: int, **settings: Any) -> Best:
    """`settings` replace fields of the game's Tuning, for trying them in matches."""
    game.require_known_moves()
    mover = game.turn.mover
    game = game.view(mover)
    tuning = dataclasses.replace(strategy_of(game).tuning(game), **settings)
    analysis = _analyse(game, tuning, run, searcher, top)
    is_lost = analysis.proven and analysis.ranking[0].win_chance == 0
    candidates = top_candidates(game, tuning, analysis.ranking, top, is_lost)
    line = spell_line(game, analysis.line)
    return Best(
        move=candidates[0].move,
        player=PLAYERS[mover],
        win_chance=candidates[0].win_chance,
        proven=analysis.proven,
        line=line if line[0] == candidates[0].move else candidates[0].line,
        candidates=candidates,
        searcher=analysis.searcher,
        depth=analysis.depth,
        nodes=run.nodes,
        seconds=run.seconds,
    )


def _analyse(game: Game, tuning: Tuning, run: Run, searcher: str, top: int) -> Analysis:
    if searcher != "auto":
        return SEARCHERS[searcher](game, tuning, run, top)
    search = SEARCHERS["alphabeta" if run.limits.depth else tuning.searcher]
    exact = strategy_of(game).settle(game, tuning, run, top)
    if exact is None:
        return search(game, tuning, run, top)
    if is_complete(game, exact.ranking, top):
        return exact
    return dataclasses.replace(exact, ranking=merged(exact.ranking, search(game, tuning, run, top).ranking))
