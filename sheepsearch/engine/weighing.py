"""Weighing moves: the best ones by one search of the position, or given ones by a search of each."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from sheepsearch_kernels.contract import CHANCE, OVER

from ..game import Game
from . import alphabeta, mcts
from .analysis import Analysis, Outlook, Tuning
from .candidates import agreed, handicapped, is_complete, merged, top_choices
from .chances import as_estimate, shared_out
from .run import Run
from .spelling import spell_line
from .strategy import strategy_of

Searcher = Callable[[Game, Tuning, Run, int], Analysis]
SEARCHERS: dict[str, Searcher] = {"alphabeta": alphabeta.search, "mcts": mcts.search}


class Option(NamedTuple):
    turn: tuple[str, ...]
    outlook: Outlook
    proven: bool  # whether the mover's chance is
    nodes: int


class Weighing(NamedTuple):
    options: list[Option]  # best first
    line: tuple[str, ...]  # from the first of them on
    proven: bool
    searcher: str
    depth: int
    equals: int = 0  # how many other moves are as good as the first


def weigh_best(game: Game, run: Run, searcher: str, top: int, **settings: Any) -> Weighing:
    """`game` is the mover's informed view. `settings` replace fields of its Tuning."""
    strategy = strategy_of(game)
    tuning = dataclasses.replace(strategy.tuning(game), **settings)
    analysis = _analyse(game, tuning, run, searcher, max(top, len(tuning.handicaps) + 1))
    analysis = agreed(handicapped(analysis, tuning.handicaps))
    first, *others = (
        Option(tuple(game.spell(each.choice)), strategy.outlook(game, analysis, each), each.proven, each.nodes)
        for each in top_choices(game, tuning, analysis, top)
    )
    if strategy.has_margins:
        others.sort(key=lambda option: _standing(option, game.turn.mover), reverse=True)
    line = first.outlook.line
    if not strategy.has_margins and (searched := spell_line(game, analysis.line))[0] == line[0]:
        line = searched
    return Weighing([first, *others], line, analysis.proven, analysis.searcher, analysis.depth, analysis.equals)


def _analyse(game: Game, tuning: Tuning, run: Run, searcher: str, top: int) -> Analysis:
    if searcher != "auto":
        return SEARCHERS[searcher](game, tuning, run, top)
    strategy = strategy_of(game)
    search = alphabeta.search if run.limits.depth else strategy.search
    exact = strategy.settle(game, tuning, run, top)
    if exact is None:
        return search(game, tuning, run, top)
    if is_complete(game, exact.ranking, top):
        return exact
    return merged(exact, search(game, tuning, run, top))


def _standing(option: Option, mover: int) -> tuple[float, float]:
    outlook = option.outlook
    return outlook.chances[mover], outlook.leads[mover] if outlook.leads else 0.0


def weigh_given(game: Game, run: Run, searcher: str, moves: Sequence[str]) -> Weighing:
    """Each move gets an equal part of the limits, so that a poor one is answered as well as a good one."""
    mover = game.turn.mover
    found = []
    for done, move in enumerate(moves):
        part = run.part(len(moves) - done)
        found.append(weigh_move(game, part, searcher, move))
        run.credit(part.nodes)
    found.sort(key=lambda each: _standing(each.options[0], mover), reverse=True)
    options = [each.options[0] for each in found]
    return found[0]._replace(options=options)


def weigh_move(game: Game, run: Run, searcher: str, move: str) -> Weighing:
    """By a search of the position after it."""
    mover, strategy = game.turn.mover, strategy_of(game)
    after = game.after(game.moves[move])
    if after.turn.mover == OVER:
        option = Option((move,), strategy.final_outlook(game, move), True, 0)
        return Weighing([option], (move,), True, "solver", 0)

    if after.turn.mover == CHANCE or game.has_secrets:  # there is no one position for the next player to think about
        name, rough = strategy.win_chances(after, run)
        chance = rough[mover]
        outlook = Outlook(shared_out(after, mover, chance, rough, _without_chance(rough)), chance == 1, (move,))
        return Weighing([Option((move,), outlook, chance in (0, 1), run.nodes)], (move,), chance in (0, 1), name, 1)

    answer = weigh_best(after, run, searcher, 1)
    outlook = strategy.outlook_before(game, move, answer.options[0].outlook)
    is_same_side = game.side(after.turn.mover) == game.side(mover)
    is_proven = answer.proven and (is_same_side or outlook.is_exact)
    if not is_proven:
        losers = _without_chance(outlook.chances) if answer.proven else frozenset()
        chances = shared_out(after, mover, as_estimate(outlook.chances[mover]), outlook.chances, losers)
        outlook = dataclasses.replace(outlook, chances=chances, is_exact=False)
    option = Option((move,), outlook, is_proven, run.nodes)
    return Weighing([option], (move, *answer.line), is_proven, answer.searcher, answer.depth and answer.depth + 1)


def _without_chance(chances: Sequence[float]) -> frozenset[int]:
    return frozenset(player for player, chance in enumerate(chances) if chance == 0)
