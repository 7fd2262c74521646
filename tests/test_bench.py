"""Timing the kernels, and comparing two runs. Where a speed matters, it is made up."""

import dataclasses
import json
import threading
from pathlib import Path

import pytest

import sheepsearch
from sheepsearch import Benchmark, Speed, Speeds
from sheepsearch.benchmarking import timing
from sheepsearch.benchmarking.workload import Task, workload_of
from sheepsearch_kernels.cores import all_cores

SLIDES = Speed("slides", 1, "moves", 1000.0, 0.01, 700.0, 1010.0, 15, 0.002, "some work")
QUICK = ["--threads", "1", "--repeats", "2"]


def made_up(machine=(), nodes=7, game="battle-sheep", **changes):
    speeds = Speeds(game, 1.0, 1.0, 1.0, 1.0, nodes, (dataclasses.replace(SLIDES, **changes),))
    return Benchmark(1, "0.2.0", {"processor": "Z80", "cores": 1} | dict(machine), (speeds,), nodes)


def compared(**changes):
    return sheepsearch.compare_benchmarks(made_up(), made_up(**changes))


@dataclasses.dataclass(frozen=True)
class Scripted(Task):
    """Counts 60 things in each of these times, one after another."""

    unit = "things"
    seconds: object

    def run(self, threads):
        return 60, next(self.seconds)


def test_every_kernel_is_timed_on_one_thread_and_on_all(cli):
    run = json.loads(cli("bench", "--repeats", "2", "--json").stdout)
    assert run["version"] == sheepsearch.__version__
    assert run["machine"]["processor"] and run["machine"]["instructions"]
    assert [game["game"] for game in run["games"]] == list(sheepsearch.GAMES)
    kernels = set()
    for game in run["games"]:
        names = {speed["kernel"] for speed in game["speeds"]}
        assert names > {"random games", "alphabeta", "mcts", "solving"}
        timed = {(speed["kernel"], speed["threads"]) for speed in game["speeds"]}
        assert timed == {(name, threads) for name in names for threads in (1, all_cores())}
        assert all(0 < each["slowest"] <= each["per_second"] <= each["fastest"] for each in game["speeds"])
        assert game["moves_per_second"] == game["speeds"][0]["per_second"]
        kernels |= names
    assert kernels > {"slides", "tiles", "AP paths", "edge matching"}


@pytest.mark.parametrize("game", sheepsearch.GAMES)
def test_no_search_ends_before_its_nodes_are_spent(game):
    """A position that the engine has learned to settle at once would time only the start of a search."""
    searches = [task for task in workload_of(game).tasks if task.unit == "nodes"]
    assert searches
    assert [task.name for task in searches if task.run(1)[0] < 0.9 * task.nodes] == []


def test_a_speed_comes_from_the_fastest_third_of_the_repeats():
    task = Scripted("scripted", "", iter([0.001, 6, 2, 30, 3, 5, 4]))  # the first run only warms up
    [speed] = timing.time_tasks([task], [1], 6)[task]
    assert (speed.per_second, speed.slowest, speed.fastest, speed.repeats) == (25, 2, 30, 6)
    assert speed.spread == pytest.approx(50**0.5 / 25)


def test_stopping_keeps_the_repeats_so_far():
    stop = threading.Event()
    task = Scripted("scripted", "", iter([1] * 9))
    [speed] = timing.time_tasks([task], [1], 8, lambda done, _: done == 3 and stop.set(), stop)[task]
    assert speed.repeats == 3


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({"per_second": 950.0}, "noise"),
        ({"per_second": 830.0}, "slower"),
        ({"per_second": 1200.0}, "faster"),
        ({"per_second": 830.0, "spread": 0.1}, "noise"),
        ({"per_second": 650.0, "reference_seconds": 0.0026}, "noise"),
        ({"per_second": 1200.0, "reference_seconds": 0.0026}, "faster"),
        ({"per_second": 830.0, "reference_seconds": 0.0015}, "slower"),
        ({"per_second": 650.0, "reference_seconds": 0.0026, "machine": {"processor": "6502"}}, "slower"),
    ],
)
def test_a_change_is_told_from_noise(changes, verdict):
    [change] = compared(**changes).changes
    assert (change.ratio, change.verdict) == (changes["per_second"] / 1000, verdict)


@pytest.mark.parametrize(
    ("changes", "warning", "ratios"),
    [
        ({"machine": {"cores": 8}}, "its cores was '1', and is now '8'", 1),
        ({"nodes": 8}, "signature was 7, and is now 8", 1),
        ({"work": "other work"}, "work differs for slides in battle-sheep on 1 thread", 0),
        ({"threads": 2}, "did not time slides in battle-sheep on 2 threads", 0),
        ({"game": "sheep-collapse"}, "has no sheep-collapse", 0),
        ({"reference_seconds": 0.001}, "ran at 2.00 times", 1),
        ({"spread": 0.2}, "could hide a slowdown of 20% in 1 of the 1", 1),
    ],
)
def test_what_spoils_a_comparison_gets_a_warning(changes, warning, ratios):
    assert compared().warnings == ()
    comparison = compared(**changes)
    [given] = comparison.warnings
    assert warning in given and len(comparison.changes) == ratios


def test_a_saved_run_is_compared_on_its_own_games_and_threads(cli):
    printed = cli("bench", "mont-saint-michel", *QUICK, "--save", "run.json", "--json").stdout
    saved = json.loads(Path("run.json").read_text())
    assert saved == json.loads(printed)
    speeds = saved["games"][0]["speeds"]
    speeds[0] |= {"per_second": 1e17, "spread": 0}
    speeds[1] |= {"work": "other work"}
    Path("run.json").write_text(json.dumps(saved), encoding="utf-16")  # as PowerShell would save it

    done = cli("bench", "--repeats", "2", "--compare", "run.json")
    assert done.exit_code == 0
    assert next(line for line in done.stdout.splitlines() if "edge matching" in line).endswith("slower")
    assert f"of {len(speeds) - 1} speeds" in done.stdout and "battle-sheep" not in done.stdout
    assert "work differs for random games" in done.stderr and "signature" not in done.stderr


def saved_with(**changes):
    return json.dumps(dataclasses.asdict(made_up(**changes)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (saved_with()[:-9], "not the JSON that `bench --save` writes (Unterminated string starting at line 1"),
        ("[" * 100_000, "not the JSON"),
        ("[1]", "not a run"),
        ('{"games": [], "nodes": 0}', "like a run of version 0.1.0"),
        ('{"games": [], "format": 2}', "format is not 1"),
        ('{"games": [], "format": 1}', "version is missing"),
        (saved_with(per_second=0), "games[0].speeds[0].per_second must be from"),
        (saved_with(spread=float("nan")), "games[0].speeds[0].spread must be from"),
        (saved_with(threads="1"), "games[0].speeds[0].threads must be a whole number"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_refused(cli, text, message):
    Path("run.json").write_text(text)
    done = cli("bench", "--compare", "run.json")
    assert (done.exit_code, done.stdout) == (2, "")
    assert done.stderr.startswith("Error: run.json: ") and message in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--repeats", "1"], "from 2 to 1000"),
        (["--threads", "0"], "threads must be"),
        (["--compare", "missing.json"], "cannot read"),
        (["--save", "missing/run.json"], "there is no folder"),
        (["--save", "kept.json"], "--force"),
    ],
)
def test_bad_options_are_refused_before_the_work(cli, arguments, message):
    Path("kept.json").write_text("kept")
    done = cli("bench", *arguments)
    assert (done.exit_code, done.stdout, Path("kept.json").read_text()) == (2, "", "kept")
    assert message in done.stderr
