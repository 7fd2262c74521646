"""Making a list of candidates as long as was asked, from what was proven, what was searched, and the rest."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from sheepsearch_kernels import steps
from sheepsearch_kernels.contract import MAX_PLAYERS, OVER

from ..game import Game
from .analysis import Analysis, Ranked, Tuning
from .chances import as_estimate, final_chances
from .spelling import by_first_move


def is_complete(game: Game, proven: list[Ranked], top: int) -> bool:
    """Whether a search could add nothing to the `top` of a proven ranking."""
    found = list(by_first_move(game, proven).values())
    if not all(each.is_final for each in found[:top]):
        return False
    is_lost = found[0].win_chance == 0
    equals = sum(each.win_chance == found[0].win_chance for each in found)
    return is_lost or len(found) == len(game.moves) or equals >= top


def merged(exact: Analysis, searched: Analysis) -> Analysis:
    """The proven best choice, and then the others by their win chances. A proof replaces an estimate.

    Where all is lost and no choice is proven to lose by least, the search picks one.
    """
    best = exact.ranking[0]
    known = {each.choice: each for each in exact.ranking}
    ranking = {each.choice: each for each in searched.ranking} | known
    for each in searched.ranking:
        if proof := known.get(each.choice):
            ranking[each.choice] = proof._replace(nodes=proof.nodes + each.nodes)
    is_open = best.win_chance == 0 and not best.is_final
    first = ranking.pop(searched.ranking[0].choice if is_open else best.choice)
    if is_open:
        first = first._replace(win_chance=0.0, proven=True)
    others = _best_first(at_most(each, best.win_chance) for each in ranking.values())

    def line_from(choice: int) -> list[int]:
        proven_line = exact.line_from(choice)
        is_enough = choice in known and (known[choice].is_final or len(proven_line) > 1)
        return proven_line if is_enough else searched.line_from(choice)

    line = exact.line if first.choice == best.choice else searched.line
    return replace(
        searched if is_open else exact,
        searcher=exact.searcher,
        ranking=[first, *others],
        line=line,
        proven=True,
        depth=exact.depth,
        line_from=line_from,
        shares=searched.shares,
        tree=searched.tree,
    )


def handicapped(analysis: Analysis, handicaps: Mapping[int, float]) -> Analysis:
    """The best choice without a handicap comes first, unless the first is better by more than its own."""
    first = analysis.ranking[0]
    plain = next((each for each in analysis.ranking if each.choice not in handicaps), first)
    if plain is first or first.proven or first.win_chance - plain.win_chance > handicaps[first.choice]:
        return analysis
    others = (at_most(each, plain.win_chance) for each in analysis.ranking if each is not plain)
    return replace(analysis, ranking=[plain, *others], line=analysis.line_from(plain.choice))


def agreed(analysis: Analysis) -> Analysis:
    """With the position proven exactly if its first choice is."""
    first, *others = analysis.ranking
    if analysis.proven and first.win_chance == 0:
        return replace(analysis, ranking=[each._replace(win_chance=0.0, proven=True) for each in analysis.ranking])
    if first.proven and first.win_chance < 1 and not analysis.proven:  # a choice that was not tried may be better
        first = first._replace(win_chance=as_estimate(first.win_chance), proven=False, lead_bounds=None)
    return replace(analysis, ranking=[first, *others], proven=first.proven)


def top_choices(game: Game, tuning: Tuning, analysis: Analysis, top: int) -> list[Ranked]:
    """As many as asked, if there are that many moves. Each starts with another move."""
    ranking = analysis.ranking
    found = by_first_move(game, ranking)
    if len(found) < top and (missing := [code for move, code in game.moves.items() if move not in found]):
        if analysis.proven and ranking[0].win_chance == 0:
            rest = [Ranked(code, 0.0, proven=True) for code in missing]
        else:
            # The search passed these moves over, so they rank below every move that it has not refuted.
            ceiling = min((each.win_chance for each in found.values() if each.win_chance > 0), default=1.0)
            rest = [at_most(each, ceiling) for each in _best_first(_evaluated(game, tuning, missing))]
        found = by_first_move(game, _best_first([*ranking, *rest]))
    return list(found.values())[:top]


def _evaluated(game: Game, tuning: Tuning, codes: Iterable[int]) -> Iterator[Ranked]:
    """Each move by the evaluation alone, with no search."""
    mover, shares = game.turn.mover, np.zeros(MAX_PLAYERS)
    for code in codes:
        after = game.after(code)
        if after.turn.mover == OVER:
            yield Ranked(code, final_chances(after)[mover], proven=True)
        else:
            steps.evaluate(after.rules, after.state, shares)
            yield Ranked(code, tuning.win_chance(as_estimate(float(shares[mover]))))


def at_most(ranked: Ranked, ceiling: float) -> Ranked:
    return ranked if ranked.proven else ranked._replace(win_chance=min(ranked.win_chance, ceiling))


def _best_first(ranking: Iterable[Ranked]) -> list[Ranked]:
    return sorted(ranking, key=lambda each: -each.win_chance)
