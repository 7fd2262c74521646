"""The compile cache and the portable path, in fresh processes."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numba
import numpy as np
import pytest

import sheepsearch
import sheepsearch_kernels
from sheepsearch_kernels.battle_sheep.rules import regions
from sheepsearch_kernels.battle_sheep.rules.board import Board
from sheepsearch_kernels.battle_sheep.rules.moves import State
from sheepsearch_kernels.compiler import cache
from sheepsearch_kernels.lowlevel.jit import kernel
from sheepsearch_kernels.lowlevel.records import Array, Int8, Int16, Matrix, Record, new, shape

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
from sheepsearch_kernels.lowlevel.records import new
from sheepsearch_kernels.battle_sheep.rules.board import Board
logging.basicConfig(level=logging.INFO)
print(regions.moves_left(new(Board), new(moves.State)))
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


FIRST_MOVES = """
import logging, sys, sheepsearch
logging.basicConfig(level=logging.INFO)
print(len(sheepsearch.parse(sys.argv[1]).moves()))
"""


def test_an_edit_compiles_what_depends_on_it_and_nothing_else(tmp_path):
    package = tmp_path / "source" / "sheepsearch_kernels"
    shutil.copytree(Path(sheepsearch_kernels.__file__).parent, package)
    prelude = f"import sys; sys.path.insert(0, {str(package.parent)!r})"

    def edit(file, old, new):
        path = package / "battle_sheep" / "rules" / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def moves_left():
        return finish(start(prelude + MOVES_LEFT, tmp_path))

    def first_moves(position):
        return finish(start(prelude + FIRST_MOVES, tmp_path, position))

    assert moves_left() == ("0", True)
    edit("regions.py", "@routine\ndef bound_moves_left", "# A comment\n\n\n@routine\ndef bound_moves_left")
    assert moves_left() == ("0", False)
    edit(
        "regions.py",
        "    return min(most_moves(side, land, side.mine)",
        "    return MAX_HEXES + min(most_moves(side, land, side.mine)",
    )
    assert moves_left() == ("64", True)
    edit("regions.py", "return MAX_HEXES +", "return claims.MORE[1] +")
    edit("regions.py", "from .claims import", "from . import claims\nfrom .claims import")
    edit("claims.py", "class Claims", "MORE = np.array([0, 7])\n\n\nclass Claims")
    assert moves_left() == ("7", True)
    edit("claims.py", "[0, 7]", "[0, 8]")
    assert moves_left() == ("8", True)

    slides = "battle-sheep board=3A../..3B"
    assert [first_moves(each) for each in (slides, "sheep-collapse")] == [("4", True), ("29", True)]
    edit(
        "moves.py",
        "@implements(contract.list_moves, State)",
        "@implements(contract.list_moves, State)\ndef _none(board, state, moves) -> int:\n    return 0\n\n\n@inline",
    )
    assert [first_moves(each) for each in (slides, "sheep-collapse")] == [("0", True), ("29", False)]


def test_a_kernel_cannot_call_a_kernel():
    with pytest.raises(Exception, match="cannot call a kernel"):
        _calls_a_kernel(new(Board), new(State))


@kernel
def _calls_a_kernel(board, state):
    return regions.moves_left(board, state)


class _Item(Record):
    weight: Int16
    flag: bool


class _Shelf(Record):
    label: Int8
    numbers: Array[Int16] = shape(5)
    grid: Matrix[Int8] = shape(2, 3)
    items: Array[_Item] = shape(3)


@kernel
def _shuffle(shelf, outside, place):
    shelf.numbers[place] = outside[place] + len(shelf.numbers)
    outside[np.uint8(1)] = shelf.grid[1][place] + shelf.grid[0, place]
    shelf.items[place].weight = shelf.numbers[-1]
    shelf.items[0].flag = shelf.numbers[0] > 0
    return shelf.items[-1].weight + outside[-2]


@pytest.mark.parametrize("place", range(-3, 3))
@pytest.mark.parametrize("stride", [1, 2])
def test_our_indexing_agrees_with_numbas(place, stride):
    def outcome(function):
        shelf, outside = new(_Shelf), np.arange(100, 110)[::stride]
        shelf["numbers"], shelf["grid"] = [1, 2, 3, 4, 5], [[6, 7, 8], [9, 10, 11]]
        return function(shelf, outside, place), shelf.tobytes(), outside.tolist()

    assert outcome(_shuffle) == outcome(_shuffle_by_numba)


_shuffle_by_numba = numba.njit(_shuffle.py_func)


def test_a_checkout_with_crlf_has_the_same_fingerprint(tmp_path, monkeypatch):
    ours = cache.source_digest()
    shutil.copytree(cache.PACKAGE, tmp_path / "kernels")
    for path in tmp_path.rglob("*.py"):
        path.write_text(path.read_text(encoding="utf-8"), encoding="utf-8", newline="\r\n")
    monkeypatch.setattr(cache, "PACKAGE", tmp_path / "kernels")
    assert cache.source_digest.__wrapped__() == ours
    (tmp_path / "kernels" / "steps.py").write_text("", encoding="utf-8")
    assert cache.source_digest.__wrapped__() != ours


def test_the_portable_path():
    """With no special instructions, and with Numba checking array bounds."""
    variables = {"NUMBA_CPU_NAME": "generic", "NUMBA_BOUNDSCHECK": "1"}
    selected = "random_games or select_bit or games_suite or unsound_prunings or features or lanes"
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "tests/battle_sheep", "-k", selected]
    done = subprocess.run(
        command, env=os.environ | variables, cwd=Path(__file__).parent.parent, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout


def test_a_helper_is_compiled_once_for_all_kernels_and_processes(tmp_path):
    assert finish(start(MOVES_LEFT, tmp_path)) == ("0", True)
    units = {path: path.stat().st_ino for path in tmp_path.glob("*/*.unit")}
    [kernel] = tmp_path.glob("*/moves_left-*")
    kernel.unlink()
    damaged = next(iter(units))
    damaged.write_bytes(b"")
    assert finish(start(MOVES_LEFT, tmp_path)) == ("0", True)
    assert [path for path, inode in units.items() if path.stat().st_ino != inode] == [damaged]


@pytest.mark.parametrize("worker", ["raise SystemExit", "import sys; print(end='.', flush=True); sys.stdin.read(1)"])
def test_a_worker_that_dies_costs_nothing(worker, tmp_path):
    prelude = f"from sheepsearch_kernels.compiler import workers\nworkers._START = {worker!r}\n"
    assert finish(start(prelude + "workers.all_cores = lambda: 3" + MOVES_LEFT, tmp_path)) == ("0", True)


def test_only_our_own_unused_folders_are_cleared(tmp_path, monkeypatch):
    def folder(name, file, days):
        path = tmp_path / name / file
        path.parent.mkdir()
        path.touch()
        for each in (path, path.parent):
            os.utime(each, (time.time() - days * 86_400,) * 2)
        return path.parent

    ours = f"grow-{'0' * 20}"
    current, _ = folder("a" * 20, ours, 30), folder("b" * 20, ours, 30)
    kept = {current, folder("c" * 20, ours, 2), folder("d" * 20, "notes.txt", 30), folder("photos", ours, 30)}
    monkeypatch.setattr(cache, "folder", lambda: current)
    cache.clear_old_folders()
    assert set(tmp_path.iterdir()) == kept


# After the steps of `compile`, nothing else asks for a kernel, not even from the cache.
AFTER_COMPILE = """
import sys, sheepsearch
from sheepsearch.benchmarking.precompiling import ask_everything
from sheepsearch_kernels.compiler.linking import KernelCache
game = sys.argv[1]
ask_everything(game, lambda: None)
KernelCache.load_overload = lambda self, *_: sys.exit(f"{self._function} was left out")
texts = [each.text for each in sheepsearch.examples().values() if f"\\n{game}" in each.text]
assert texts
for position in map(sheepsearch.parse, [*texts, game + " seed=1"]):
    if position.turn in position.players:
        for searcher in ("auto", "mcts", "alphabeta"):
            sheepsearch.best(position, searcher=searcher, nodes=20, top=100, threads=1)
        if "?" not in str(position):
            sheepsearch.solve(position, nodes=20)
            sheepsearch.perft(position, 2, bulk=False)
            sheepsearch.best(position, only=position.moves()[:2], nodes=20)
sitting = sheepsearch.Sitting(sheepsearch.parse(game), ["full"], nodes=20, seed=1)
while sitting.position.turn and len(sitting.position.history) < 90:
    sitting.advance()
sheepsearch.review(sitting.position, nodes=5)
"""


@pytest.mark.parametrize("game", sheepsearch.GAMES)
def test_compile_leaves_no_kernel_out(game):
    done = subprocess.run([sys.executable, "-c", AFTER_COMPILE, game], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_compile_command(cli, tmp_path):
    assert cli("compile", "mont-saint-michel").stdout.endswith(" s: mont-saint-michel.\n")
    assert cli("compile", "chess").exit_code == 2
    (tmp_path / "file").touch()
    process = start("import sheepsearch_cli.__main__", tmp_path / "file" / "cache", "compile")
    assert "cannot keep compiled code" in process.communicate()[1]
    assert process.returncode == 2
