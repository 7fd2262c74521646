"""How often the positions called 70% are won: `python -m benchmarks.calibration [GAMES [PLAYERS [SEED]]]`

The engine plays itself on fresh boards. Proven positions are left out, since they would flatter the result.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

import sheepsearch
from sheepsearch.games.battle_sheep.tuning import CALIBRATION, SHARES
from sheepsearch_kernels.cores import all_cores
from sheepsearch_kernels.lowlevel.jit import Array

NODES = 1000
SLOPE = 0.02  # the least, so that better moves still show as better


def play(players: int, seed: int) -> list[tuple[float, float]]:
    """Each win chance that was given, with the share that the player then got."""
    position, calls = sheepsearch.parse(f"battle-sheep players={players} seed={seed}"), []
    while position.winners is None:
        found = sheepsearch.best(position, nodes=NODES, threads=1)
        calls += [] if found.proven else [(found.player, found.win_chance)]
        position = position.play(found.move)
    return [(chance, (player in position.winners) / len(position.winners)) for player, chance in calls]


def refit(players: int, chances: Array, won: Array) -> list[float]:
    """The game's row of `CALIBRATION` that would suit these calls, by least squares. It always rises."""
    shares = np.interp(chances, CALIBRATION[players], SHARES)
    nearness = np.array([np.interp(shares, SHARES, peak) for peak in np.eye(len(SHARES))]).T
    fitted = np.linalg.lstsq(nearness[:, 1:-1], won - nearness[:, -1])[0]
    row = np.maximum.accumulate(np.r_[0, fitted.clip(0, 1), 1])
    return [round(float(each), 3) for each in (1 - SLOPE) * row + SLOPE * np.array(SHARES)]


if __name__ == "__main__":
    games, players, seed = map(int, sys.argv[1:] + ["4000", "2", "1000000"][len(sys.argv) - 1 :])
    with ProcessPoolExecutor(all_cores()) as pool:
        played = pool.map(partial(play, players), range(seed, seed + games))
        chances, shares = np.array([call for game in played for call in game]).T
    print("called   won   error  positions")
    for tenth in np.unique(tenths := (chances * 10).astype(int)):
        called, won = chances[tenths == tenth].mean(), shares[tenths == tenth].mean()
        print(f"{called:6.1%} {won:6.1%} {100 * (won - called):+6.1f} {np.sum(tenths == tenth):10}")
    print("These games would fit", refit(players, chances, shares))
