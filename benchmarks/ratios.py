"""Build the C yardstick and print our speed beside it: `python -m benchmarks.ratios [SECTION]...`

The two take turns on each position, and each one's best of a few tries counts, since the machine may be noisy.
With NUMBA_CPU_NAME=generic, neither uses any instruction that only some processors have.
"""

import os
import shutil
import subprocess
import sys
import time
from functools import partial

import sheepsearch
from sheepsearch.benchmarking.bench import play_randomly

from .common import ask_yardstick, compare, openings, suite

OPEN_BOARD = (
    "battle-sheep turn=B board=------.-5B../----.-...../---......./--........./-........./........../..2A...4A."
    "/--...../--...-./---.."
)


def _yardstick(position: str, *mode: object) -> float:
    return max(1e-6, ask_yardstick(position, *mode)["seconds"])


def _perft(position: str, depth: int, bulk: bool, threads: int = 1) -> float:
    return sheepsearch.perft(sheepsearch.parse(position), depth, bulk=bulk, threads=threads).seconds


def _playouts(position: str, count: int) -> float:
    return play_randomly(sheepsearch.parse(position), count)[1]


def _solve(case: dict[str, str], threads: int = 1) -> float:
    found = sheepsearch.solve(sheepsearch.parse(case["position"]), threads=threads)
    assert found.result == case["result"], case
    return found.seconds


def _margins(position: str) -> float:
    return sheepsearch.solve(sheepsearch.parse(position), margin=True, threads=1).seconds


def _simulation(position: str, threads: int) -> float:
    """The time for a million."""
    found = sheepsearch.best(sheepsearch.parse(position), searcher="mcts", time=0.3, threads=threads)
    return 1e6 * found.seconds / found.nodes


def moves() -> None:
    """The yardstick's time over ours, one thread, on five openings"""
    for players in (2, 3, 4):
        some = openings(players)[:5]
        for label, mode, size, ours in (
            ("perft 5", "perft", 5, partial(_perft, bulk=True)),
            ("perft 4 --no-bulk", "walk", 4, partial(_perft, bulk=False)),
            ("random games", "playouts", 40_000, _playouts),
        ):
            pairs = [(partial(_yardstick, line, mode, size), partial(ours, line, size)) for line in some]
            compare(f"{label}, {players} players", pairs, 7)


def endgames() -> None:
    """The yardstick's time over ours to solve, one thread"""
    for free in (18, 20):
        cases = [case for case in suite("endgames") if case["free"] == free]
        pairs = [(partial(_yardstick, case["position"], "solve"), partial(_solve, case)) for case in cases]
        compare(f"{free} free hexes", pairs, 2)


def hard() -> None:
    """The yardstick's time over ours to solve, one thread: the hard suite, and the margins of an open board"""
    pairs = [(partial(_yardstick, case["position"], "solve"), partial(_solve, case)) for case in suite("hard")]
    compare("hard suite", pairs, 1)
    compare("open board", [(partial(_yardstick, OPEN_BOARD, "exact"), partial(_margins, OPEN_BOARD))], 9)


def close() -> None:
    """The close suite: the time with one thread over the time with two"""
    compare("close suite", [(partial(_solve, case), partial(_solve, case, 2)) for case in suite("close")], 1)


def pastures() -> None:
    """The same for the compact pastures whose results are known"""
    cases = [case for case in suite("pastures") if case["result"] != "unknown"]
    compare("pastures suite", [(partial(_solve, case), partial(_solve, case, 2)) for case in cases], 1)


def threads() -> None:
    """The time with one thread over the time with two"""
    some = openings(2)[:4]
    compare(
        "perft 5 --no-bulk",
        [(partial(_perft, line, 5, False), partial(_perft, line, 5, False, 2)) for line in some[:2]],
        2,
    )
    compare("MCTS simulations", [(partial(_simulation, line, 1), partial(_simulation, line, 2)) for line in some], 3)


def _wall(*command: str) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def _peak_mib(*arguments: str) -> float:
    """On Linux. The command reports its own peak, since a child's `ru_maxrss` starts from its parent's."""
    source = "import atexit; atexit.register(lambda: print(open('/proc/self/status').read()))"
    output = subprocess.run(
        [sys.executable, "-c", source + "; import sheepsearch_cli.__main__", *arguments], capture_output=True, text=True
    ).stdout
    return int(output.partition("VmHWM:")[2].split()[0]) / 1024


def start() -> None:
    """A whole command's time over that of importing Numba; and how well the limits are kept"""
    script = shutil.which("sheepsearch", path=os.path.dirname(sys.executable))  # noqa: PTH120
    engine = partial(_wall, *([script] if script else [sys.executable, "-m", "sheepsearch_cli"]))
    numba = partial(_wall, sys.executable, "-c", "import numba")
    compare("--help", [(partial(engine, "--help"), numba)], 7)
    compare("best --nodes 1000", [(partial(engine, "best", "opening", "--nodes=1000"), numba)], 7)
    questions = (["best", "--searcher=mcts"], ["best", "--searcher=alphabeta"], ["solve"])
    most = max(_peak_mib(*question, "opening", "--time=2", "--memory=32") for question in questions)
    least = _peak_mib("solve", "opening", "--nodes=1000")
    print(f"  --memory 32 took at most {most - least:.0f} MiB more than a solve of 1000 nodes")
    position = sheepsearch.parse(openings(2)[0])
    for limit in (0.05, 1.0):
        worst = max(sheepsearch.best(position, time=limit, searcher=name).seconds for name in ("mcts", "alphabeta") * 2)
        print(f"  --time {limit} took at most {worst / limit - 1:.1%} more")


SECTIONS = {section.__name__: section for section in (start, moves, endgames, threads, hard, close, pastures)}

if __name__ == "__main__":
    for name in sys.argv[1:] or SECTIONS:
        print(SECTIONS[name].__doc__)
        SECTIONS[name]()
