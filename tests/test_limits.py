"""Limits that hold whatever is asked."""

import gc

import numpy as np
import pytest

import sheepsearch
from sheepsearch.engine import counting
from sheepsearch.engine.run import Limits, Run
from sheepsearch.games.battle_sheep import weights
from sheepsearch.position import game_of
from sheepsearch_kernels import cores


@pytest.mark.parametrize("name", ["endgame", "midgame", "last-evening", "mont-finish"])
@pytest.mark.parametrize("question", [sheepsearch.best, sheepsearch.solve], ids=["best", "solve"])
def test_no_table_waits_for_the_cycle_collector(question, name):
    position = sheepsearch.parse(sheepsearch.examples()[name].text)
    question(position, nodes=3000, threads=1)  # compiling makes garbage of its own
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        question(position, nodes=3000, threads=1)
        gc.collect()
        held = [each.nbytes for each in gc.get_referents(*gc.garbage) if isinstance(each, np.ndarray)]
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
    assert held == []


def test_there_are_no_more_threads_than_cores():
    assert Run(Limits(threads=256)).threads == Run(Limits()).threads == cores.all_cores()


@pytest.mark.parametrize(
    ("files", "quota"),
    [
        ({}, 256),
        ({"cpu.max": "max 100000\n"}, 256),
        ({"cpu.max": "150000 100000\n"}, 2),
        ({"cpu.max": "90000000 100000\n"}, 256),
        ({"jobs/cpu.max": "300000 100000\n", "jobs/ours/cpu.max": "max 100000\n"}, 3),
        ({"cpu/cpu.cfs_quota_us": "50000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 1),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 256),
    ],
)
def test_all_cores_keeps_to_a_containers_quota(files, quota, tmp_path, monkeypatch):
    for name, text in {"membership": "0::/jobs/ours\n", **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(cores, "_CGROUPS", tmp_path)
    monkeypatch.setattr(cores, "_OWN_CGROUP", tmp_path / "membership")
    monkeypatch.setattr(cores.os, "sched_getaffinity", lambda _: range(1000), raising=False)
    assert cores.all_cores() == quota


def test_perft_makes_few_jobs_for_many_threads(monkeypatch):
    position, made, split = sheepsearch.parse("sheep-collapse sheep=j5,k8"), [], counting._split
    monkeypatch.setattr("sheepsearch.engine.run.all_cores", lambda: 64)
    monkeypatch.setattr(counting, "_split", lambda job: (made.append(job), split(job))[1])
    stopped = sheepsearch.perft(position, 4, threads=64, stop=_Stopped())
    assert not stopped.complete
    assert sum(len(game.moves) for _, game, _ in made) < 2000


def test_a_shallow_perft_is_counted_once(monkeypatch):
    position = sheepsearch.parse("sheep-collapse sheep=j5,k8")
    expected = sum(len(position.play(move).moves()) for move in position.moves())
    monkeypatch.delattr(counting.Run, "together")
    assert sheepsearch.perft(position, 2, bulk=False).nodes == expected > counting._FEW_LEAVES


class _Stopped:
    def is_set(self):
        return True


def test_the_moves_left_never_exceed_the_spare_sheep():
    assert game_of(sheepsearch.parse("battle-sheep board=....2A.2A..../-----6A/-----1B")).moves_left == 7


def test_weights_whose_sums_could_wrap_are_refused(tmp_path):
    learned = weights.STORE.load(weights.STORE.shipped)
    learned["network"]["matrices"]["summary"][0, 2, ::2, 0] = 1100  # 64 inputs to one lane
    weights.STORE.save(learned, tmp_path / "heavy.npz")
    with pytest.raises(sheepsearch.MalformedError, match="matrix summary could overflow"):
        weights.STORE.load(tmp_path / "heavy.npz")
