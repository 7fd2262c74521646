"""Sheep Collapse against its plain twin, in the same run. Run with `pytest -s` to see the ratios."""

import random
import statistics
import time

import pytest

import sheepsearch
from sheepsearch.benchmarking.bench import play_randomly
from tests.sheep_collapse.twin import Twin
from tests.sheep_collapse.twin_planner import branch_and_bound

PLACED = "moves=@c3,@r3,@r11,@c11"
DAWNS = 200
TRIES = 3  # for each dawn; the quickest counts, so that the worst is a board's doing and not the system's
TWIN_DAWNS = 3


def report(benchmark, **figures):
    benchmark.extra_info.update(figures)
    print(f"\n{benchmark.name}:", ", ".join(f"{name} {value:,.2f}" for name, value in figures.items()))


def timed(function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    return result, time.perf_counter() - start


@pytest.mark.parametrize("sprint", ["free", "straight"])
@pytest.mark.parametrize("moves", ["", PLACED], ids=["place", "day"])
def test_plan(benchmark, sprint, moves):
    dawns = [sheepsearch.parse(f"sheep-collapse seed={seed} sprint={sprint} {moves}") for seed in range(DAWNS)]
    benchmark(sheepsearch.plan, dawns[0])
    times = [min(timed(sheepsearch.plan, dawn)[1] for _ in range(TRIES)) * 1000 for dawn in dawns]
    report(benchmark, median_ms=statistics.median(times), worst_ms=max(times))


def test_plan_against_the_twin(benchmark):
    dawns = [sheepsearch.parse(f"sheep-collapse seed={seed} {PLACED}") for seed in range(TWIN_DAWNS)]
    sheepsearch.plan(dawns[0])
    plans = benchmark(lambda: [sheepsearch.plan(dawn) for dawn in dawns])
    hauls, seconds = timed(lambda: [branch_and_bound(Twin(str(dawn)), 1000) for dawn in dawns])
    assert hauls == [(plan.home, plan.blocks * 1000 + plan.coins) for plan in plans]
    report(benchmark, times_the_twin=seconds / benchmark.stats["median"])


def twin_perft(twin, depth):
    return sum(twin_perft(twin.play(move), depth - 1) for move in twin.moves()) if depth > 1 else len(twin.moves())


@pytest.mark.parametrize(("fields", "depth"), [("", 3), ("sprints=0,0,0,0", 6)], ids=["sprints", "steps"])
def test_perft(benchmark, fields, depth):
    """Both count the last moves without playing them. The twin stops a ply short where sprints make it too slow."""
    position = sheepsearch.parse(f"sheep-collapse seed=1 {fields} {PLACED}")
    sheepsearch.perft(position, depth, threads=1)
    counted = benchmark(sheepsearch.perft, position, depth, threads=1)
    leaves, seconds = timed(twin_perft, Twin(str(position)), depth if fields else depth - 1)
    speed = counted.nodes / benchmark.stats["median"]
    report(benchmark, million_leaves_a_second=speed / 1e6, times_the_twin=speed / (leaves / seconds))


def twin_playout(twin, generator):
    length = 0
    while moves := twin.moves():
        twin, length = twin.play(generator.choices(list(moves), list(moves.values()))[0]), length + 1
    return length


def test_playouts(benchmark):
    position, generator = sheepsearch.parse("sheep-collapse"), random.Random(1)
    play_randomly(position, 1)
    moves, _ = benchmark(play_randomly, position, 1000)
    twin_moves, seconds = timed(lambda: sum(twin_playout(Twin(str(position)), generator) for _ in range(5)))
    speed = moves / benchmark.stats["median"]
    report(benchmark, million_moves_a_second=speed / 1e6, times_the_twin=speed / (twin_moves / seconds))
