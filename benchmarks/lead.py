"""How far a short search's lead is from the exact margin: `python -m benchmarks.lead [POSITIONS]`

The positions are fresh, with two players and 16 to 22 free hexes. One set comes from random play, and one from the
engine's own.
"""

import random
import statistics
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import sheepsearch
from sheepsearch_kernels.cores import all_cores

NODES = 1000
HEXES = 32
FREE = range(16, 23)
FIRST_SEED = 2_000_000


def position_for(is_random: bool, seed: int) -> sheepsearch.Position:
    generator = random.Random(seed)
    position = sheepsearch.parse(f"battle-sheep seed={seed}")
    for _ in range(HEXES - FREE[seed % len(FREE)]):
        if is_random:
            move = generator.choice(sorted(position.moves()))
        else:
            move = sheepsearch.best(position, nodes=NODES // 10, threads=1).move
        if position.play(move).turn is None:
            return position_for(is_random, seed + len(FREE) * FIRST_SEED)
        position = position.play(move)
    return position


def error(is_random: bool, seed: int) -> float:
    position = position_for(is_random, seed)
    exact = sheepsearch.solve(position, margin=True, threads=1).margin
    return abs(sheepsearch.best(position, searcher="mcts", nodes=NODES, threads=1).lead - exact)


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 210
    with ProcessPoolExecutor(all_cores()) as pool:
        for name, is_random in (("random play", True), ("engine play", False)):
            errors = list(pool.map(partial(error, is_random), range(FIRST_SEED, FIRST_SEED + count)))
            noise = 1.96 * statistics.stdev(errors) / count**0.5
            print(f"{name}: mean error {statistics.mean(errors):.2f} ± {noise:.2f} hexes, at worst {max(errors):.1f}")
