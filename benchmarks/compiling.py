"""What each part of our compiler layer saves, and how long an edit takes: `python -m benchmarks.compiling`

It works on a copy of the kernels. Each time is the least of some tries, for a short `best` in each game.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import sheepsearch_kernels

KERNELS = Path(sheepsearch_kernels.__file__).parent
POSITIONS = ("midgame", "dawn", "mont-race")
TRIES = 2

Edit = tuple[str, str, str]  # a file, and a text in it with its replacement

PARTS: dict[str, list[Edit]] = {
    "with all parts": [],
    "without workers": [("compiler/workers.py", "most_workers = 3", "most_workers = 0")],
    "without remembered types": [("compiler/frontend.py", "self.state.typingctx = shortcuts.typing_context()", "")],
    "without our indexing": [("compiler/lowering.py", "lowering_class = _Lower", "lowering_class = lowering.Lower")],
    "without inline min and max": [("compiler/passes.py", "shortcuts.inline_min_and_max,", "")],
}
EVALUATIONS: list[Edit] = [
    ("battle_sheep/network/graph.py", "min(2, popcount(exits", "min(1, popcount(exits"),
    ("sheep_collapse/evaluation/inputs.py", "future.nights / 10", "future.nights / 11"),
    ("mont_saint_michel/evaluation/inputs.py", "rules.players - 2", "rules.players - 1"),
]


def copy_of_kernels(folder: str, edits: list[Edit]) -> None:
    if not Path(folder, KERNELS.name).exists():
        shutil.copytree(KERNELS, Path(folder, KERNELS.name))
    for file, old, new in edits:
        path = Path(folder, KERNELS.name, file)
        text = path.read_text(encoding="utf-8")
        assert old in text, file
        path.write_text(text.replace(old, new), encoding="utf-8")


def seconds_of_best(folder: str, position: str) -> float:
    environment = os.environ | {"PYTHONPATH": folder, "SHEEPSEARCH_CACHE": str(Path(folder, "cache"))}
    command = [sys.executable, "-m", "sheepsearch_cli", "best", position, "--nodes", "100"]
    began = time.perf_counter()
    subprocess.run(command, env=environment, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - began


def cold_seconds(edits: list[Edit]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        copy_of_kernels(folder, edits)
        return sum(seconds_of_best(folder, position) for position in POSITIONS)


def main() -> None:
    tries = [[cold_seconds(edits) for edits in PARTS.values()] for _ in range(TRIES)]
    least = list(map(min, zip(*tries, strict=True)))
    for name, seconds in zip(PARTS, least, strict=True):
        print(f"From an empty cache, {name}: {seconds:.1f} s, {seconds / least[0]:.2f} times as long")
    with tempfile.TemporaryDirectory() as folder:
        for position, edit in zip(POSITIONS, EVALUATIONS, strict=True):
            copy_of_kernels(folder, [])
            cold = seconds_of_best(folder, position)
            copy_of_kernels(folder, [edit])
            print(f"After an edit to {edit[0]}: {seconds_of_best(folder, position) / cold:.2f} of the first time")


if __name__ == "__main__":
    main()
