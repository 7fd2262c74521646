"""What the Python API promises."""

import ast
import copy
import importlib.util
import pickle
import random
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import pytest

import sheepsearch

ROOT = Path(__file__).parent.parent
OPENING = "battle-sheep seed=7"
EXTRAS = {"openspiel": "pyspiel", "pettingzoo": "pettingzoo"}
FILE_PLUMBING = {
    "sheepsearch.text.files.all_lines",
    "sheepsearch.text.files.arriving_lines",
    "sheepsearch.text.batches.split_positions",
    "sheepsearch_kernels.files.replace_file",
    "sheepsearch_kernels.files.try_writing_in",
}


def run(script):
    """In a new process."""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def wander(game, length):
    position, rng = sheepsearch.parse(f"{game} seed=1"), random.Random(length)
    while position.turn and length:
        position, length = position.play(rng.choice(position.moves())), length - 1
    return position


def test_every_public_name_exists_and_is_documented():
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    members = [name for name in vars(sheepsearch.Position) if not name.startswith("_")]
    assert [name for name in [*sheepsearch.__all__, *members] if not re.search(rf"`{name}\b", page)] == []
    assert [name for name in sheepsearch.__all__ if not hasattr(sheepsearch, name)] == []


@pytest.mark.parametrize("game", sheepsearch.GAMES)
def test_positions_compare_hash_copy_and_pickle(game):
    positions = [wander(game, length) for length in (0, 1, 9, 30)]
    assert len(set(positions)) == len(positions)
    for position in positions:
        line = str(position)
        for twin in (pickle.loads(pickle.dumps(position)), copy.deepcopy(position)):
            assert (twin, twin.history) == (position, position.history)
        for twin in (sheepsearch.parse(line), eval(repr(position)), sheepsearch.parse(position.picture())):
            assert (twin, hash(twin)) == (position, hash(position))
        position.play(*position.moves()[:1])
        assert str(position) == line != position


@pytest.mark.parametrize("game", sheepsearch.GAMES)
def test_a_notebook_gets_a_drawing(game):
    assert ElementTree.fromstring(wander(game, 5)._repr_svg_()).tag.endswith("svg")


def test_rules_are_part_of_a_position():
    rules = "turns_per_player = 7"
    position = sheepsearch.parse("mont-saint-michel seed=1", rules)
    assert position != sheepsearch.parse("mont-saint-michel seed=1")
    assert pickle.loads(pickle.dumps(position)) == position == eval(repr(position))


def test_malformed_and_illegal_differ():
    position = sheepsearch.parse(OPENING)
    for move, error in [("castle", sheepsearch.MalformedError), ("@z9", sheepsearch.IllegalError)]:
        with pytest.raises(ValueError, match=move) as caught:
            position.play(move)
        assert type(caught.value) is error


def test_threads_get_the_answers_that_they_would_alone():
    shared = sheepsearch.parse(sheepsearch.examples()["endgame"].text)

    def ask(number):
        position = wander("battle-sheep", number)
        searcher = ["auto", "mcts", "alphabeta"][number % 3]
        found = sheepsearch.best(position, searcher=searcher, nodes=3000, seed=number, threads=1)
        solved = sheepsearch.solve(shared, threads=1, memory=8)
        return found.line, found.win_chance, found.nodes, solved.result, sheepsearch.perft(shared, 3, threads=2).nodes

    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(ask, range(9)))
    assert together == list(map(ask, range(9)))


def test_threads_may_all_be_the_first_to_use_it():
    run("""
from concurrent.futures import ThreadPoolExecutor
import sheepsearch

def count(game):
    return sheepsearch.perft(sheepsearch.parse(f"{game} seed=1"), 2, threads=1).nodes

with ThreadPoolExecutor(9) as pool:
    assert list(pool.map(count, sheepsearch.GAMES * 3)) == list(map(count, sheepsearch.GAMES * 3))
""")


@pytest.mark.parametrize("question", [sheepsearch.best, sheepsearch.solve], ids=["best", "solve"])
def test_progress_comes_on_the_calling_thread_and_may_stop_the_search(question):
    stop, callers = threading.Event(), []

    def progress(_):
        callers.append(threading.current_thread())
        stop.set()

    position = sheepsearch.parse(sheepsearch.examples()["opening"].text)
    found = question(position, time=3600, threads=1, memory=16, progress=progress, stop=stop)
    assert set(callers) == {threading.current_thread()}
    assert found.move in position.moves() if question is sheepsearch.best else found.result == "unknown"


def test_an_error_in_progress_leaves_no_thread_behind():
    before = set(threading.enumerate())
    with pytest.raises(ZeroDivisionError):
        sheepsearch.best(sheepsearch.parse(OPENING), time=3600, threads=2, memory=16, progress=lambda _: 1 / 0)
    assert set(threading.enumerate()) <= before


def test_importing_compiles_nothing():
    run("""
import sys
import sheepsearch
assert not {"numba", "numpy", "click"} & set(sys.modules)

from sheepsearch_kernels.compiler.linking import KernelCache
KernelCache.load_overload = lambda *_: sys.exit("a kernel was loaded or compiled")
from sheepsearch import *
for name in GAMES:
    sheepsearch.game.game_named(name)
    sheepsearch.engine.strategy.strategy_named(name)
""")


def test_nothing_process_wide_changes():
    done = run("""
import gc, logging, os, random, signal, sys, threading, warnings
import numba, numpy

def settings():
    return (
        dict(os.environ), os.getcwd(), gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(),
        [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
        random.getstate(), numpy.random.get_state()[1].tolist(), numpy.geterr(), list(warnings.filters),
        logging.root.level, list(logging.root.handlers), threading.active_count(), threading.stack_size(),
        sys.getrecursionlimit(), sys.getswitchinterval(), list(sys.path), sys.stdout, sys.excepthook,
        {name: value for name, value in vars(numba.config).items() if name.isupper()},
    )

before = settings()
import sheepsearch
position = sheepsearch.parse(sheepsearch.examples()["endgame"].text)
sheepsearch.best(position, nodes=100), sheepsearch.solve(position), sheepsearch.perft(position, 3)
assert [(old, new) for old, new in zip(before, settings()) if old != new] == []
""")
    assert (done.stdout, done.stderr) == ("", "")


def test_the_command_line_uses_only_the_public_api():
    public = {f"sheepsearch.{name}" for name in [*sheepsearch.__all__, "__version__"]}
    used = set()
    for path in Path(importlib.util.find_spec("sheepsearch_cli").origin).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Import(names=names):
                    used |= {alias.name for alias in names}
                case ast.ImportFrom(module=module, names=names, level=0):
                    used |= {f"{module}.{alias.name}" for alias in names}
                case ast.Attribute(value=ast.Name(id="sheepsearch"), attr=name):
                    used.add(f"sheepsearch.{name}")
                case ast.Attribute(value=owner, attr=name) if re.match("_[a-z]", name):
                    assert ast.unparse(owner) in ("self", "cls", "os"), f"{path}:{node.lineno}"
    assert "sheepsearch.best" in used
    used = {name for name in used if not name.startswith("sheepsearch.board.")}  # what the board's server runs
    assert {name for name in used if re.match(r"sheepsearch(\.|_kernels|_seeds)", name)} - public == FILE_PLUMBING


@pytest.mark.parametrize(("extra", "module"), EXTRAS.items())
def test_a_missing_extra_says_how_to_install_it(extra, module, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.delitem(sys.modules, f"sheepsearch.{extra}", raising=False)
    with pytest.raises(ImportError, match=re.escape(f'pip install ".[{extra}]"')):
        importlib.import_module(f"sheepsearch.{extra}")


@pytest.mark.parametrize(
    ("line", "cell"), [("battle-sheep board=../.. sheep=2", "b2"), ("sheep-collapse seed=1", "c3")]
)
def test_a_bare_cell_is_a_placement(cli, line, cell):
    position = sheepsearch.parse(line)
    assert position.play(cell.upper()).history[-1] == f"@{cell}"
    assert sheepsearch.parse(f"{line} moves={cell}") == position.play(f"@{cell}")
    assert sheepsearch.best(position, only=[cell], nodes=10).move == f"@{cell}"
    assert cli("show", line, cell).stdout == cli("show", line, f"@{cell}").stdout
    with pytest.raises(sheepsearch.IllegalError):
        position.play("j9")
