"""Where the two-player solver's nodes and time go: `python -m benchmarks.census [SUITE [COUNT]]`

It solves the first COUNT positions of a suite on one thread. The suite `tuning` is the default.
"""

import sys
import threading
from collections.abc import Sequence

import numpy as np

import sheepsearch
from sheepsearch.engine.run import MAX_COUNT, Limits, Run
from sheepsearch.games.battle_sheep.game import BattleSheep
from sheepsearch.games.battle_sheep.solver.jobs import Solver
from sheepsearch.games.battle_sheep.solver.planning import DRAW, WIN
from sheepsearch.position import game_of
from sheepsearch_kernels.battle_sheep.solver.census import ENDINGS, KINDS, STEPS, Census
from sheepsearch_kernels.lowlevel.records import Array

from .common import suite

SAMPLE_SECONDS = 0.0002
TARGETS = {"win": [WIN], "draw": [WIN, DRAW], "loss": [DRAW]}


def take_census(name: str, count: int | None) -> tuple[Array, Array, float]:
    """The census, the time's samples by free hexes and step, and the seconds."""
    census = np.zeros(1, Census)
    samples = np.zeros((len(census["nodes"][0]), len(STEPS)))
    seconds = 0.0

    def sample(done: threading.Event) -> None:
        while not done.wait(SAMPLE_SECONDS):
            samples.flat[census["activity"][0]] += 1

    for case in suite(name)[:count]:
        game = game_of(sheepsearch.parse(case["position"]))
        assert isinstance(game, BattleSheep)
        solver = Solver(Run(Limits(threads=1)), game.turn.mover)
        solver.attempt(game, WIN, 1)  # compiles
        solver.take_census(census.ctypes.data)
        done = threading.Event()
        threading.Thread(target=sample, args=(done,)).start()
        seconds += sum(solver.attempt(game, target, MAX_COUNT).seconds for target in TARGETS[case["result"]])
        done.set()
    return census[0], samples, seconds


def show(title: str, names: Sequence[object], *columns: Array) -> None:
    print(f"\n{title}")
    for name, *shares in zip(names, *(100 * column / column.sum() for column in columns), strict=True):
        if max(shares) >= 0.05:
            print(f"  {name!s:<24}", *(f"{share:5.1f}%" for share in shares))


if __name__ == "__main__":
    name, *count = sys.argv[1:] or ["tuning"]
    found, time, seconds = take_census(name, int(count[0]) if count else None)
    nodes = found["nodes"]
    total = nodes.sum()
    print(f"{total:,} nodes in {seconds:.1f} s: {total / (total - found['wasted']):.1f} times the finished proofs")
    show("Nodes and time, by free hexes", range(len(nodes)), nodes.sum(axis=(1, 2)), time.sum(axis=1))
    show("Nodes, by their expected kind", KINDS, nodes.sum(axis=(0, 2)))
    show("Nodes, by what ended them", ENDINGS, nodes.sum(axis=(0, 1)))
    show("Time, by step", STEPS, time.sum(axis=0))
