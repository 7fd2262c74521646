"""Our speed beside another installed version's: `python -m benchmarks.versions OTHER_PYTHON [SECTION]...`

OTHER_PYTHON is the interpreter of a virtual environment that holds the other version. The two take turns, and each
one's best of several tries counts, since the machine may be noisy.
"""

import functools
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import sheepsearch

from .common import compare, openings, suite

SERVER = Path(__file__).with_name("timing_server.py")
FIRST_QUESTIONS = {
    "battle-sheep": "battle-sheep board=----./---..../---..../---../---.../--16A.../-...16B/---../-..../....",
    "sheep-collapse": "sheep-collapse seed=1 moves=@c3,@r3,@r11,@c11",
    "mont-saint-michel": "mont-saint-michel seed=1",
}
COMMANDS = (["best"], ["solve"], ["best", "--searcher=alphabeta"], ["best", "--searcher=mcts"])
REVIEWED_GAMES = 4
REFERENCE_SECONDS = 1.0  # a search, for the review that the others are measured against


def _environment(python: str, **variables: str) -> dict[str, str]:
    """The other version must not find this one on its path."""
    hidden = set() if python == sys.executable else {"PYTHONPATH"}
    return {name: value for name, value in os.environ.items() if name not in hidden} | variables


@functools.cache
def _server(python: str) -> subprocess.Popen[str]:
    pipe = subprocess.PIPE
    return subprocess.Popen([python, SERVER], stdin=pipe, stdout=pipe, text=True, env=_environment(python))


def _ask(python: str, *request: object) -> Any:
    server = _server(python)
    print(json.dumps(request), file=server.stdin, flush=True)
    return json.loads(server.stdout.readline())


def _compare(other: str, label: str, requests: list[tuple[object, ...]], tries: int) -> None:
    compare(label, [(partial(_ask, other, *each), partial(_ask, sys.executable, *each)) for each in requests], tries)


def _cold_seconds(python: str, position: str) -> list[float]:
    """For each of the COMMANDS in turn, from an empty cache."""
    times = []
    with tempfile.TemporaryDirectory() as cache:
        for command in COMMANDS:
            began = time.perf_counter()
            subprocess.run(
                [python, "-m", "sheepsearch_cli", *command, position, "--nodes=1000"],
                env=_environment(python, SHEEPSEARCH_CACHE=cache),
                cwd=cache,
                capture_output=True,
                check=True,
            )
            times.append(time.perf_counter() - began)
    return times


def cold(other: str) -> None:
    """Our time over theirs from an empty cache: the first `best`, and all of `best`, `solve` and both searchers"""
    for game, position in FIRST_QUESTIONS.items():
        tries = [(_cold_seconds(sys.executable, position), _cold_seconds(other, position)) for _ in range(2)]
        ours, theirs = ([min(each) for each in zip(*side, strict=True)] for side in zip(*tries, strict=True))
        first = f"{ours[0] / theirs[0]:.2f}x ({ours[0]:.1f} s / {theirs[0]:.1f} s)"
        all_four = f"{sum(ours) / sum(theirs):.2f}x ({sum(ours):.1f} s / {sum(theirs):.1f} s)"
        print(f"  {game:<20}first {first}   all four {all_four}", flush=True)


def moves(other: str) -> None:
    """Their time over ours, one thread, on five Battle Sheep openings"""
    for players in (2, 3, 4):
        some = openings(players)[:5]
        _compare(other, f"perft 4 --no-bulk, {players} players", [("walk", line, 4) for line in some], 9)
        _compare(other, f"random games, {players} players", [("playouts", line, 20_000) for line in some], 9)


def steps(other: str) -> None:
    """Their time over ours for a million steps from Python, through whole random games"""
    for game in sheepsearch.GAMES:
        _compare(other, f"{game}, moves", [("step", "play_game", game)], 9)
        _compare(other, f"{game}, PettingZoo", [("step", "step_game", game)], 9)


def mcts(other: str) -> None:
    """Their time over ours for a million simulations, in searches of 0.3 s on one thread"""
    for players in (2, 3, 4):
        _compare(other, f"openings, {players} players", [("mcts", line, 0.3) for line in openings(players)[:4]], 7)
    laid = sheepsearch.parse("battle-sheep seed=3").history
    stages = [sheepsearch.parse("battle-sheep").play(*laid[:count]) for count in range(len(laid))]
    _compare(other, "each turn of the tiles", [("mcts", str(position), 0.3) for position in stages], 3)


def solver(other: str) -> None:
    """Their time over ours to solve the hard suite and the close one, on one thread"""
    _compare(other, "hard", [("solve", case["position"]) for case in suite("hard")], 1)
    _compare(other, "close", [("solve", case["position"]) for case in suite("close")], 1)


def _midgames(start: str, count: int) -> list[str]:
    """Positions with a real choice, from all stages of quick games."""
    generator, found = random.Random(1), []
    while len(found) < count:
        position, lines = sheepsearch.parse(start), []
        while position.turn:
            if position.turn == "chance":
                position = position.play(generator.choices(position.moves(), position.probabilities())[0])
                continue
            if position.contents().phase in ("day", "act") and len(position.moves()) > 1:
                lines.append(str(position))
            position = position.play(*sheepsearch.best(position, nodes=100, threads=1).candidates[0].turn)
        found += generator.sample(lines[: len(lines) * 9 // 10], 4)
    return found[:count]


def games(other: str) -> None:
    """Their time over ours for a million nodes of `best` in searches of 0.2 s, and for `plan`, on one thread"""
    for start in ("sheep-collapse players=2", "sheep-collapse players=4", "mont-saint-michel"):
        _compare(other, start, [("best", line, 0.2) for line in _midgames(start, 12)], 2)
    for sprint in ("free", "straight"):
        dawns = [f"sheep-collapse seed={seed} sprint={sprint}" for seed in range(50)]
        _compare(other, f"plan, {sprint} sprints", [("plan", line) for line in dawns], 7)


def review(other: str) -> None:
    """Reviews of whole Battle Sheep games with no limit given: the time, and the error beside a much longer review"""
    records = []
    starts = [sheepsearch.parse(str(sheepsearch.parse(f"battle-sheep seed={seed}"))) for seed in range(REVIEWED_GAMES)]
    sheepsearch.match(starts, ["hard", "hard"], on_game=lambda game, _: records.append(game.record))
    seconds = {sys.executable: 0.0, other: 0.0}
    errors = {sys.executable: [], other: []}
    for record in sorted(set(records))[::2]:
        references = [_ask(python, "review", record, REFERENCE_SECONDS)[1] for python in seconds]
        for python in seconds:
            taken, chances = _ask(python, "review", record, None)
            seconds[python] += taken
            errors[python] += [
                abs(ours - statistics.mean(both)) for ours, *both in zip(chances, *references, strict=True)
            ]
    for name, python in (("ours", sys.executable), ("theirs", other)):
        print(f"  {name:<8}{seconds[python]:6.1f} s   mean error of a win chance {statistics.mean(errors[python]):.2%}")


SECTIONS = {section.__name__: section for section in (cold, moves, steps, mcts, solver, games, review)}

if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for name in sys.argv[2:] or SECTIONS:
        print(SECTIONS[name].__doc__)
        SECTIONS[name](sys.argv[1])
