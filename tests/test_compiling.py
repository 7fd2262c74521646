"""The compile cache and the portable path, in fresh processes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import sheepsearch_kernels

# Two games whose states are compiled by one kernel, in the order of the arguments.
COUNT = """
import logging, sys, sheepsearch
logging.basicConfig(level=logging.INFO)
counts = {game: len(sheepsearch.parse(game).moves()) for game in sys.argv[1:]}
print(counts == {"battle-sheep": 3, "sheep-collapse": 29})
"""
GAMES = ["battle-sheep", "sheep-collapse"]
# A small kernel that calls functions of other files
MOVES_LEFT = """
import logging
from sheepsearch_kernels.battle_sheep.rules import moves, regions
from sheepsearch_kernels.lowlevel.jit import new
from sheepsearch_kernels.battle_sheep.rules.board import BOARD
logging.basicConfig(level=logging.INFO)
print(regions.moves_left(new(BOARD), new(moves.STATE)))
"""


def start(source, cache, *arguments, **variables):
    environment = os.environ | {"SHEEPSEARCH_CACHE": str(cache)} | variables
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", source, *arguments], env=environment, text=True, **pipes)


def finish(process):
    """What it printed, and whether it compiled."""
    output, errors = process.communicate()
    assert process.returncode == 0, errors
    return output.strip(), "compiling" in errors


def test_concurrent_first_runs_and_a_corrupt_cache(tmp_path):
    racing = [start(COUNT, tmp_path, *games) for games in (GAMES, GAMES[::-1])]
    assert [finish(process)[0] for process in racing] == ["True", "True"]
    assert finish(start(COUNT, tmp_path, *GAMES)) == ("True", False)

    first, second = sorted(tmp_path.glob("*/inspect-*"))
    second.write_bytes(first.read_bytes())  # one game's code under the other's name
    first.write_bytes(first.read_bytes()[:-1000] + bytes(1000))
    assert finish(start(COUNT, tmp_path, *GAMES)) == ("True", True)
    assert finish(start(COUNT, tmp_path, *GAMES[::-1])) == ("True", False)


def test_a_cache_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()  # unlike a read-only folder, this stops root too
    output, errors = start(MOVES_LEFT, tmp_path / "file" / "cache").communicate()
    assert output.strip() == "0"
    assert "cannot keep compiled code" in errors


def test_an_edit_to_any_kernel_file_recompiles(tmp_path):
    package = tmp_path / "source" / "sheepsearch_kernels"
    shutil.copytree(Path(sheepsearch_kernels.__file__).parent, package)
    source = f"import sys; sys.path.insert(0, {str(package.parent)!r})" + MOVES_LEFT
    assert finish(start(source, tmp_path)) == ("0", True)
    assert finish(start(source, tmp_path)) == ("0", False)
    with (package / "lowlevel" / "bits.py").open("a") as callee:
        callee.write("\n\n@inline\ndef popcount(bits):\n    return 7\n")
    assert finish(start(source, tmp_path)) == ("7", True)


def test_the_portable_path():
    """With no special instructions, and with Numba checking array bounds."""
    variables = {"NUMBA_CPU_NAME": "generic", "NUMBA_BOUNDSCHECK": "1"}
    selected = "random_games or games_suite or unsound_prunings or features"
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "tests/battle_sheep", "-k", selected]
    done = subprocess.run(
        command, env=os.environ | variables, cwd=Path(__file__).parent.parent, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
