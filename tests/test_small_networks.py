"""The networks of Sheep Collapse and Mont Saint-Michel, and their training."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import sheepsearch
from sheepsearch.games.mont_saint_michel.training import MontSaintMichelCourse
from sheepsearch.games.sheep_collapse.training import SheepCollapseCourse
from sheepsearch.learning import driver, networks, small_course
from sheepsearch.position import game_of
from sheepsearch_kernels.learning.networks import INPUTS, MOVE_INPUTS, move_logit, win_shares
from sheepsearch_kernels.learning.samples import Step, set_targets
from sheepsearch_kernels.lowlevel import jit
from sheepsearch_kernels.lowlevel.memory import address

from .test_training import needs_jax

STORE = networks.store_for("mont-saint-michel")
COURSES = [SheepCollapseCourse(), MontSaintMichelCourse()]


@jit.kernel
def _think(rules, rows, sides, shares):
    win_shares(rules, address(rows), sides, address(shares))
    return move_logit(rules, address(rows))


@pytest.mark.parametrize(("table", "sides"), [("players=2", 2), ("players=3", 3), ("variant=teams", 2)])
def test_the_kernels_agree_with_the_trained_model(table, sides):
    needs_jax()
    from sheepsearch.learning import model

    game = game_of(sheepsearch.parse(f"mont-saint-michel {table}"))
    values = dict(STORE.arrays_of(STORE.in_use()))
    rows, shares = np.random.default_rng(sides).normal(0, 0.3, (1, 4, INPUTS)).astype(np.float32), np.zeros(4)
    logit = _think(game.rules, rows.ravel(), sides, shares)
    expected = model.win_shares(values, rows, np.array([game.players]), np.array([sides]))[0]
    assert shares[: game.players] == pytest.approx(np.asarray(expected)[: game.players], abs=1e-4)
    assert logit == pytest.approx(float(model.move_logits(values, rows.ravel()[:MOVE_INPUTS])), abs=1e-3)


@jit.kernel
def _set_targets(steps):
    set_targets(steps, 0, len(steps))


def test_a_target_takes_the_later_errors_and_not_the_luck():
    steps = np.zeros(2, Step)
    steps["expected"][:, 0], steps["reached"][:, 0] = [0.5, 0.9], [0.8, 1.0]
    _set_targets(steps)
    assert steps["target"][:, 0] == pytest.approx([0.5 + 0.9 * (0.9 - 0.8), 0.9])


@pytest.mark.parametrize("course", COURSES, ids=lambda course: course.title)
def test_a_training_learns(course, monkeypatch, tmp_path):
    needs_jax()
    monkeypatch.setattr(driver, "ProcessPoolExecutor", lambda *_: ThreadPoolExecutor(1))
    monkeypatch.setattr(small_course, "_STARTS", 4)
    monkeypatch.setattr(small_course._Playing, "edge", lambda *_: None)
    losses = []
    monkeypatch.setattr(driver.log, "info", lambda _, generation, value, policy: losses.append(value))
    course.main("training", [str(tmp_path / "new.npz"), "--generations", "2"])
    assert [path.name for path in tmp_path.iterdir()] == ["new.npz"]
    assert course.store.load(tmp_path / "new.npz")["output"].any()
    assert losses[1] < losses[0]


@pytest.mark.parametrize("course", COURSES, ids=lambda course: course.title)
def test_weights_that_lose_their_match_are_not_kept(course, monkeypatch, tmp_path):
    needs_jax()
    monkeypatch.setattr(small_course, "_GATE_STARTS", 3)
    store, output = course.store, tmp_path / "best.npz"
    perverse = store.from_bytes(store.in_use().tobytes())
    for name in ("output", "shortcut"):
        perverse[name] *= -1
    for best, challenger in [(store.in_use(), perverse), (perverse, store.in_use())]:
        store.save(best, output)
        driver.Training(store, output, None)._gate(small_course._Playing(course, challenger), 1)
        assert store.load(output).tobytes() == store.in_use().tobytes()


def test_weights_that_are_not_numbers_are_refused(tmp_path):
    weights = STORE.untrained(np.random.default_rng(0))
    weights["output"][0, 3] = np.nan
    STORE.save(weights, tmp_path / "bad.npz")
    with pytest.raises(sheepsearch.InputError, match="output"):
        STORE.load(tmp_path / "bad.npz")
