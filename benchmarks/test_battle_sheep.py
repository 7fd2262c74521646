"""Battle Sheep under pytest-benchmark: `pytest benchmarks`."""

import pytest

import sheepsearch
from sheepsearch.benchmarking.bench import play_randomly

from .common import openings, suite


@pytest.fixture(params=[2, 3, 4], ids="{}-players".format)
def opening(request):
    return sheepsearch.parse(openings(request.param)[0])


def run(benchmark, function, *arguments, **options):
    return benchmark.pedantic(function, arguments, options, rounds=5, warmup_rounds=1)


@pytest.mark.parametrize("bulk", [True, False], ids=["counted", "played"])
def test_perft(benchmark, opening, bulk):
    counted = run(benchmark, sheepsearch.perft, opening, 4, bulk=bulk, threads=1)
    assert counted.nodes == sheepsearch.perft(opening, 4).nodes


def test_random_games(benchmark, opening):
    assert run(benchmark, play_randomly, opening, 50_000)[0] > 50_000


@pytest.mark.parametrize("searcher", ["alphabeta", "mcts"])
def test_search(benchmark, opening, searcher):
    assert run(benchmark, sheepsearch.best, opening, searcher=searcher, nodes=50_000, threads=1).nodes >= 50_000


def test_solve_20_free_hexes(benchmark):
    cases = [case for case in suite("endgames") if case["free"] == 20]
    results = run(
        benchmark, lambda: [sheepsearch.solve(sheepsearch.parse(case["position"]), threads=1).result for case in cases]
    )
    assert results == [case["result"] for case in cases]
