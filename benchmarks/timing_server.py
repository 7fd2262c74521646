"""Times whichever version of sheepsearch runs it, for `versions.py`. Requests and answers are lines of JSON."""

import importlib
import json
import random
import sys
import time

import sheepsearch


def walk(line, depth):
    return sheepsearch.perft(sheepsearch.parse(line), depth, bulk=False, threads=1).seconds


def playouts(line, count):
    home = importlib.import_module(sheepsearch.bench.__module__)
    return home.play_randomly(sheepsearch.parse(line), count)[1]


def mcts(line, seconds):
    found = sheepsearch.best(sheepsearch.parse(line), searcher="mcts", time=seconds, threads=1)
    return 1e6 * found.seconds / found.nodes


def solve(line):
    return sheepsearch.solve(sheepsearch.parse(line), threads=1).seconds


def best(line, seconds):
    found = sheepsearch.best(sheepsearch.parse(line), time=seconds, threads=1)
    return 1e6 * found.seconds / found.nodes


def plan(line):
    position = sheepsearch.parse(line)
    began = time.perf_counter()
    sheepsearch.plan(position)
    return time.perf_counter() - began


def review(record, seconds):
    found = sheepsearch.review(sheepsearch.parse(record), time=seconds, threads=1)
    return found.seconds, [move.win_chance for move in found.moves]


def step(way, game):
    """The seconds for a million."""
    import stepping

    return 1e6 / stepping.rate(getattr(stepping, way), game, random.Random(1))


if __name__ == "__main__":
    for request in sys.stdin:
        name, *arguments = json.loads(request)
        print(json.dumps(globals()[name](*arguments)), flush=True)
