"""What an `Engine` promises over time: `python -m benchmarks.lasting [SECTION]...`"""

import random
import sys
import threading
import time
from pathlib import Path

import sheepsearch

from .common import openings

QUESTIONS = 10_000
MEMORY = 32  # MiB
STOPS = 12


def _resident_mib() -> float:
    """On Linux."""
    return int(Path("/proc/self/status").read_text().partition("VmRSS:")[2].split()[0]) / 1024


def memory() -> None:
    """The memory that one engine adds, over 10,000 questions about random games, with a limit of 32 MiB"""
    generator, asked, readings = random.Random(1), 0, []
    with sheepsearch.Engine(memory=MEMORY, threads=1) as engine:
        while asked < QUESTIONS:
            position = sheepsearch.parse(generator.choice(openings(generator.choice((2, 3)))))
            while position.turn and asked < QUESTIONS:
                nodes = generator.choices((100, 1000, 30_000), (80, 19, 1))[0]
                searcher = generator.choice(("auto", "mcts", "alphabeta"))
                position = position.play(engine.best(position, searcher=searcher, nodes=nodes).move)
                asked += 1
                readings.append(_resident_mib())
                if asked == QUESTIONS // 20:  # by now all the code is loaded
                    engine.forget()
                    base = _resident_mib()
    step = QUESTIONS // 10
    peaks = [max(readings[start : start + step]) - base for start in range(0, QUESTIONS, step)]
    print("  the most in each thousand, MiB:", *(f"{peak:.0f}" for peak in peaks))


def stopping() -> None:
    """The longest time from asking to stop to having the answer"""
    generator = random.Random(1)
    for name in ("opening", "dawn", "mont-race"):
        position = sheepsearch.parse(sheepsearch.examples()[name].text)
        analyses, searches = [], []
        with sheepsearch.Engine() as engine:
            engine.best(position, time=0.1)
            for _ in range(STOPS):
                engine.analyse(position)
                time.sleep(generator.uniform(0, 1.5))
                began = time.perf_counter()
                engine.stop()
                analyses.append(time.perf_counter() - began)

                stop, delay = threading.Event(), generator.uniform(0, 0.5)
                began = time.perf_counter() + delay
                threading.Timer(delay, stop.set).start()
                engine.best(position, time=5, stop=stop)
                searches.append(time.perf_counter() - began)
        print(f"  {position.game:<20}analyse {1000 * max(analyses):3.0f} ms   best {1000 * max(searches):3.0f} ms")


def keeping() -> None:
    """A kept tree against fresh ones in the other seats, at 2 ms a move, on random boards from before the stacks"""
    for players, rounds in ((2, 600), (3, 700)):
        boards = [sheepsearch.parse(f"battle-sheep players={players} seed={1000 + seed}") for seed in range(rounds)]
        result = sheepsearch.match(boards, ["auto", "auto:keep=0"], time=0.002)
        low, high = result.score_interval
        print(f"  {players} players: {result.score:.1%} ({low:.1%} to {high:.1%}) in {result.games} games", flush=True)


SECTIONS = {section.__name__: section for section in (memory, stopping, keeping)}

if __name__ == "__main__":
    for name in sys.argv[1:] or SECTIONS:
        print(SECTIONS[name].__doc__)
        SECTIONS[name]()
