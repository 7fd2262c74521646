"""The suites, and the C yardstick built on demand."""

import functools
import json
import math
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent

Timed = Callable[[], float]

_build = tempfile.TemporaryDirectory()


def suite(name: str) -> list[dict[str, Any]]:
    lines = (HERE.parent / "tests" / "suites" / f"battle-sheep-{name}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def openings(players: int) -> list[str]:
    return [case["position"] for case in suite("openings") if case["position"].count("16") == players]


@functools.cache
def yardstick_program() -> str:
    program = str(Path(_build.name, "yardstick"))
    tuning = [] if os.environ.get("NUMBA_CPU_NAME") == "generic" else ["-march=native"]  # the same processor as ours
    subprocess.run([os.environ.get("CC", "cc"), "-O3", *tuning, "-o", program, HERE / "yardstick.c", "-lm"], check=True)
    return program


def ask_yardstick(position: str, *mode: object) -> dict[str, Any]:
    command = [yardstick_program(), *map(str, mode)]
    return json.loads(subprocess.run(command, input=position, capture_output=True, text=True, check=True).stdout)


def compare(label: str, pairs: list[tuple[Timed, Timed]], tries: int) -> None:
    """Print the first's total time over the second's."""
    times = [
        [min(each) for each in zip(*((first(), second()) for _ in range(tries)), strict=True)]
        for first, second in pairs
    ]
    first, second = map(sum, zip(*times, strict=True))
    typical = math.exp(sum(math.log(one / other) for one, other in times) / len(times))
    print(
        f"  {label:<32}{first / second:7.2f}x   {first:8.3f} s / {second:7.3f} s   geometric mean {typical:.2f}x",
        flush=True,
    )
