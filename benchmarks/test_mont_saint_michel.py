"""Mont Saint-Michel's move generation, against the plain twin of the tests."""

import time

import sheepsearch
from sheepsearch.position import game_of
from tests.conftest import suite
from tests.mont_saint_michel.twin import Twin

POSITIONS = [sheepsearch.parse(case["position"]) for case in suite("mont-saint-michel-perft")]
ACTS = [position for position in POSITIONS if game_of(position).phase == "act"]


def perft(positions, depth, bulk=True):
    """The leaves, and the seconds of the work itself."""
    counts = [sheepsearch.perft(position, depth, bulk=bulk, threads=1) for position in positions]
    return sum(count.nodes for count in counts), sum(count.seconds for count in counts)


def report(benchmark, capsys, **figures):
    benchmark.extra_info.update(figures)
    with capsys.disabled():
        print(f"\n{benchmark.name}:", ", ".join(f"{name} {value:,.1f}" for name, value in figures.items()))


def test_perft_against_the_twin(benchmark, capsys):
    """Both count the same trees."""
    positions, depth = ACTS[:2], 3
    leaves, seconds = benchmark.pedantic(perft, (positions, depth), rounds=5, warmup_rounds=1)
    started = time.perf_counter()
    assert sum(Twin(str(position)).perft(depth) for position in positions) == leaves
    report(benchmark, capsys, times_the_twin=(time.perf_counter() - started) / seconds)


def test_listing_lays(benchmark, capsys):
    """Five plies on, nearly every leaf is a lay that has passed the blocking tests."""
    leaves, seconds = benchmark.pedantic(perft, (ACTS, 5), rounds=1, warmup_rounds=1)
    report(benchmark, capsys, ns_a_lay=1e9 * seconds / leaves)


def test_playing_lays(benchmark, capsys):
    leaves, seconds = benchmark.pedantic(perft, (ACTS, 5, False), rounds=1)
    report(benchmark, capsys, ns_a_lay=1e9 * seconds / leaves)
