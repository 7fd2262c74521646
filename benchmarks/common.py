"""The suites, and the C yardstick built on demand."""

import functools
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent

_build = tempfile.TemporaryDirectory()


def suite(name: str) -> list[dict[str, Any]]:
    lines = (HERE.parent / "tests" / "suites" / f"battle-sheep-{name}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def openings(players: int) -> list[str]:
    return [case["position"] for case in suite("openings") if case["position"].count("16") == players]


@functools.cache
def yardstick_program() -> str:
    program = str(Path(_build.name, "yardstick"))
    subprocess.run(
        [os.environ.get("CC", "cc"), "-O3", "-march=native", "-o", program, HERE / "yardstick.c", "-lm"], check=True
    )
    return program


def ask_yardstick(position: str, *mode: object) -> dict[str, Any]:
    command = [yardstick_program(), *map(str, mode)]
    return json.loads(subprocess.run(command, input=position, capture_output=True, text=True, check=True).stdout)
