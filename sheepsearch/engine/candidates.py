"""Making a list of candidates as long as was asked, from what was proven, what was searched, and the rest."""

from collections.abc import Iterable, Iterator

import numpy as np

from sheepsearch_kernels import steps
from sheepsearch_kernels.contract import MAX_PLAYERS, OVER

from ..game import Game
from ..results import Candidate
from .analysis import Ranked, Tuning
from .spelling import candidates_of

LEAST_DOUBT = 5e-5  # only a proof is certain


def as_estimate(chance: float) -> float:
    return min(max(chance, LEAST_DOUBT), 1 - LEAST_DOUBT)


def is_complete(game: Game, proven: list[Ranked], top: int) -> bool:
    """Whether no move that is missing from a proven ranking could be among the `top`."""
    found = list(candidates_of(game, proven))
    is_lost = found[0].win_chance == 0
    equals = sum(each.win_chance == found[0].win_chance for each in found)
    return is_lost or len(found) == len(game.moves) or equals >= top


def merged(proven: list[Ranked], searched: list[Ranked]) -> list[Ranked]:
    """The proven best choice, and then the others by their win chances. A proof replaces an estimate."""
    known = {each.choice for each in proven}
    estimates = (_at_most(each, proven[0].win_chance) for each in searched if each.choice not in known)
    return [proven[0], *_best_first([*proven[1:], *estimates])]


def top_candidates(game: Game, tuning: Tuning, ranking: list[Ranked], top: int, is_lost: bool) -> tuple[Candidate, ...]:
    """As many as asked, if there are that many moves. `is_lost` says that every move is proven to lose."""
    found = list(candidates_of(game, ranking))
    if len(found) < min(top, len(game.moves)):
        listed = {each.move for each in found}
        missing = [code for move, code in game.moves.items() if move not in listed]
        if is_lost:
            rest = [Ranked(code, 0.0, proven=True) for code in missing]
        else:
            # The search passed these moves over, so they rank below every move that it has not refuted.
            ceiling = min((each.win_chance for each in found if each.win_chance > 0), default=1.0)
            rest = [_at_most(each, ceiling) for each in _best_first(_evaluated(game, tuning, missing))]
        found = list(candidates_of(game, _best_first([*ranking, *rest])))
    return tuple(found[:top])


def _evaluated(game: Game, tuning: Tuning, codes: Iterable[int]) -> Iterator[Ranked]:
    """Each move by the evaluation alone, with no search."""
    mover, shares = game.turn.mover, np.zeros(MAX_PLAYERS)
    for code in codes:
        after = game.after(code)
        if after.turn.mover == OVER:
            winners = {game.side(player) for player in range(game.players) if (after.turn.winners >> player) & 1}
            yield Ranked(code, (game.side(mover) in winners) / max(1, len(winners)), proven=True)
        else:
            steps.evaluate(after.rules, after.state, shares)
            yield Ranked(code, tuning.win_chance(as_estimate(float(shares[mover]))))


def _at_most(ranked: Ranked, ceiling: float) -> Ranked:
    return ranked if ranked.proven else ranked._replace(win_chance=min(ranked.win_chance, ceiling))


def _best_first(ranking: Iterable[Ranked]) -> list[Ranked]:
    return sorted(ranking, key=lambda each: -each.win_chance)
