"""How often the positions called 70% are won: `python -m benchmarks.calibration [GAMES [PLAYERS]]`

The engine plays itself on fresh boards. Proven positions are left out, since they would flatter the result.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

import sheepsearch
from sheepsearch.run import all_cores

NODES = 3000
FIRST_SEED = 1_000_000


def play(players: int, seed: int) -> list[tuple[float, float]]:
    """Each win chance that was given, with the share that the player then got."""
    position, calls = sheepsearch.parse(f"battle-sheep players={players} seed={seed}"), []
    while position.winners is None:
        found = sheepsearch.best(position, nodes=NODES, threads=1)
        calls += [] if found.proven else [(found.player, found.win_chance)]
        position = position.play(found.move)
    return [(chance, (player in position.winners) / len(position.winners)) for player, chance in calls]


if __name__ == "__main__":
    games, players = map(int, sys.argv[1:] + ["1500", "2"][len(sys.argv) - 1 :])
    with ThreadPoolExecutor(all_cores()) as pool:
        played = pool.map(partial(play, players), range(FIRST_SEED, FIRST_SEED + games))
        chances, shares = np.array([call for game in played for call in game]).T
    print("called   won   error  positions")
    for tenth in np.unique(tenths := (chances * 10).astype(int)):
        called, won = chances[tenths == tenth].mean(), shares[tenths == tenth].mean()
        print(f"{called:6.1%} {won:6.1%} {100 * (won - called):+6.1f} {np.sum(tenths == tenth):10}")
