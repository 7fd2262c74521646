"""How often the positions called 70% are won: `python -m benchmarks.calibration [GAMES [PLAYERS [SEED]]]`

The engine plays itself on fresh boards. Proven positions are left out, since they would flatter the result.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

import sheepsearch
from sheepsearch.games.battle_sheep.game import CALIBRATION
from sheepsearch.run import all_cores
from sheepsearch_kernels.jit import Array

NODES = 1000
NEWTON_STEPS = 20


def play(players: int, seed: int) -> list[tuple[float, float]]:
    """Each win chance that was given, with the share that the player then got."""
    position, calls = sheepsearch.parse(f"battle-sheep players={players} seed={seed}"), []
    while position.winners is None:
        found = sheepsearch.best(position, nodes=NODES, threads=1)
        calls += [] if found.proven else [(found.player, found.win_chance)]
        position = position.play(found.move)
    return [(chance, (player in position.winners) / len(position.winners)) for player, chance in calls]


def refit(players: int, chances: Array, shares: Array) -> tuple[float, float]:
    """The game's two constants, corrected by a logistic regression on these calls."""
    inputs, weights = np.c_[np.log(chances / (1 - chances)), np.ones(len(chances))], np.zeros(2)
    for _ in range(NEWTON_STEPS):
        fitted = 1 / (1 + np.exp(-inputs @ weights))
        weights += np.linalg.solve((inputs.T * fitted * (1 - fitted)) @ inputs, inputs.T @ (shares - fitted))
    power, factor = CALIBRATION[players]
    return power * weights[0], factor ** weights[0] * np.exp(weights[1])


if __name__ == "__main__":
    games, players, seed = map(int, sys.argv[1:] + ["2000", "2", "1000000"][len(sys.argv) - 1 :])
    with ProcessPoolExecutor(all_cores()) as pool:
        played = pool.map(partial(play, players), range(seed, seed + games))
        chances, shares = np.array([call for game in played for call in game]).T
    print("called   won   error  positions")
    for tenth in np.unique(tenths := (chances * 10).astype(int)):
        called, won = chances[tenths == tenth].mean(), shares[tenths == tenth].mean()
        print(f"{called:6.1%} {won:6.1%} {100 * (won - called):+6.1f} {np.sum(tenths == tenth):10}")
    print("These games would fit a power of {:.2f} and a factor of {:.2f}".format(*refit(players, chances, shares)))
