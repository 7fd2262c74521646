"""Every player's win chance. Partners have their side's, and the sides' add up to 1."""

from collections.abc import Sequence

import numpy as np

from sheepsearch_kernels import steps
from sheepsearch_kernels.contract import MAX_PLAYERS

from ..game import Game

LEAST_DOUBT = 5e-5  # only a proof is certain


def as_estimate(chance: float) -> float:
    return min(max(chance, LEAST_DOUBT), 1 - LEAST_DOUBT)


def final_chances(game: Game) -> list[float]:
    """Of a finished game."""
    players = range(game.players)
    winners = {game.side(player) for player in players if (game.turn.winners >> player) & 1}
    return [(game.side(player) in winners) / max(1, len(winners)) for player in players]


def sure_losers(game: Game) -> frozenset[int]:
    """Those who cannot reach a score that another can make sure of."""
    bounds = game.score_bounds() or ()
    needed = max((least for least, _ in bounds), default=0)
    return frozenset(player for player, (_, most) in enumerate(bounds) if most < needed)


def shared_out(
    game: Game, player: int, chance: float, rough: Sequence[float] | None, losers: frozenset[int] = frozenset()
) -> list[float]:
    """One player has this chance, and the other sides share the rest by their `rough` ones, or by the evaluation.

    The `losers` are proven to have no chance, and get none.
    """
    sides = [game.side(each) for each in range(game.players)]
    rivals = set(sides) - {sides[player]}
    if len(rivals) > 1:
        rivals = rivals - losers - sure_losers(game) or rivals
    if rough is None:
        shares = np.ones(MAX_PLAYERS)
        if len(rivals) > 1 and chance < 1:
            steps.evaluate(game.rules, game.state, shares)
        rough = shares.tolist()
    weights = {side: max(rough[side], LEAST_DOUBT) for side in rivals}
    total = sum(weights.values())
    return [chance if side == sides[player] else (1 - chance) * (weights.get(side, 0) / total) for side in sides]
