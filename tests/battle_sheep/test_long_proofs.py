"""Checkpoints and clusters."""

import contextlib
import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from functools import partial

import pytest

import sheepsearch
from sheepsearch.engine import checkpoint_file
from sheepsearch.games.battle_sheep.solver import checkpoint, planning, proof
from sheepsearch.games.battle_sheep.solver.jobs import Outcome
from tests.conftest import SUITES, suite

CASE = suite("battle-sheep-hard")[3]
JOB_NODES = 20_000
SMALL_JOBS = """
import sheepsearch.games.battle_sheep.solver.planning as planning, sheepsearch_cli.launch as cli
planning.JOB_NODES = 2000
cli.launch()
"""


@pytest.fixture
def position(monkeypatch):
    monkeypatch.setattr(planning, "JOB_NODES", JOB_NODES)
    return sheepsearch.parse(CASE["position"])


@pytest.fixture(scope="module")
def half_done_bytes(tmp_path_factory):
    path, position = tmp_path_factory.mktemp("half") / "proof.db", sheepsearch.parse(CASE["position"])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(planning, "JOB_NODES", JOB_NODES)
        nodes = sheepsearch.solve(position, threads=1).nodes // 2
        assert sheepsearch.solve(position, checkpoint=path, nodes=nodes, threads=1).result == "unknown"
    return path.read_bytes()


@pytest.fixture
def half_done(half_done_bytes, tmp_path):
    (tmp_path / "proof.db").write_bytes(half_done_bytes)
    return tmp_path / "proof.db"


def count_jobs(path):
    try:
        with sqlite3.connect(f"file:{path}?mode=ro", uri=True) as database:
            return database.execute("SELECT count(*) FROM jobs").fetchone()[0]
    except sqlite3.Error:
        return 0


def test_goes_on_where_it_stopped(position, half_done, monkeypatch):
    with contextlib.closing(sqlite3.connect(half_done)) as database:
        done = set(database.execute("SELECT position, target FROM jobs"))
    finish, attempts = proof.Proof.finish, []

    def noted_finish(tree, node, outcome):
        attempts.append((node.name, tree.target))
        finish(tree, node, outcome)

    monkeypatch.setattr(proof.Proof, "finish", noted_finish)
    assert sheepsearch.solve(position, checkpoint=half_done, threads=1).result == CASE["result"]
    assert attempts and done and done.isdisjoint(attempts)
    attempts.clear()
    assert sheepsearch.solve(position, checkpoint=half_done, threads=1).result == CASE["result"]
    assert not attempts


def test_a_checkpoint_of_format_1_is_proved_again_once(tmp_path, caplog):
    case = suite("battle-sheep-hard")[0]
    with sqlite3.connect(tmp_path / "old.db") as database:
        database.executescript((SUITES / "checkpoint-1.sql").read_text())
    solve = partial(sheepsearch.solve, sheepsearch.parse(case["position"]), checkpoint=tmp_path / "old.db")
    assert solve(nodes=100).result == "unknown"
    assert solve().result == case["result"]
    assert "being proved again" in caplog.text
    caplog.clear()
    assert solve(nodes=100).result == case["result"]
    assert "being proved again" not in caplog.text


def test_a_checkpoint_whose_bounds_cross_is_proved_again(position, tmp_path, caplog):
    path = tmp_path / "proof.db"
    with checkpoint.Checkpoint(path, str(position)) as kept:
        kept.keep(str(position), 1, Outcome(64, position.moves()[0], 1, 1.0))
        kept.keep(str(position), 0, Outcome(-64, position.moves()[0], 1, 1.0))
    with pytest.raises(sheepsearch.EngineError, match="contradict"):
        sheepsearch.solve(position, checkpoint=path)
    assert sheepsearch.solve(position, checkpoint=path).result == CASE["result"]
    assert "being proved again" in caplog.text


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL", "full disk"])
def test_nothing_is_lost(position, tmp_path, ending):
    path = tmp_path / "proof.db"
    limit = "import resource, signal\nsignal.signal(signal.SIGXFSZ, signal.SIG_IGN)\n"
    limit += "resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))\n"
    sheepsearch.solve(position, nodes=50_000)  # fills the compile cache
    script = (limit if ending == "full disk" else "") + SMALL_JOBS
    command = [sys.executable, "-c", script, "solve", str(position), "--json", "--checkpoint", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        while count_jobs(path) < 10 and process.poll() is None:
            time.sleep(0.01)
        if ending != "full disk":
            process.send_signal(getattr(signal, ending))
        output, errors = process.communicate()
    assert process.returncode == {"SIGINT": 130, "SIGKILL": -9, "full disk": 2}[ending]
    assert ending != "SIGINT" or json.loads(output)["result"] == "unknown"
    assert ending != "full disk" or "cannot be written" in errors
    assert sheepsearch.solve(position, checkpoint=path, nodes=1).result == "unknown"
    assert count_jobs(path) >= 10
    assert sheepsearch.solve(position, checkpoint=path).result == CASE["result"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data.replace(b"turn=B", b"turn=A", 1), "damaged"),
        (lambda data: data[:4096] + b"\xff" * (len(data) - 4096), "damaged"),
        (lambda data: b"my notes\n", "no checkpoint"),
        (lambda data: data[:68] + bytes(4) + data[72:], "no checkpoint"),
        (lambda data: data[:63] + b"\x09" + data[64:], "format 9"),
    ],
)
def test_a_bad_checkpoint_is_refused_and_left_alone(position, half_done, damage, message):
    half_done.write_bytes(damaged := damage(half_done.read_bytes()))
    with pytest.raises(sheepsearch.MalformedError, match=message):
        sheepsearch.solve(position, checkpoint=half_done)
    assert half_done.read_bytes() == damaged


@pytest.mark.parametrize("lock", ["EXCLUSIVE", "IMMEDIATE"], ids=["against reading", "against writing"])
@pytest.mark.parametrize("is_new", [False, True])
def test_a_locked_checkpoint_is_said_to_be_in_use(position, half_done, monkeypatch, lock, is_new):
    monkeypatch.setattr(checkpoint_file, "LOCK_SECONDS", 0.01)
    path = half_done.with_name("new.db") if is_new else half_done
    with contextlib.closing(sqlite3.connect(path)) as other:
        other.execute(f"BEGIN {lock}")
        with pytest.raises(sheepsearch.MalformedError, match="is in use by another program"):
            sheepsearch.solve(position, checkpoint=path, threads=1)
    assert sheepsearch.solve(position, checkpoint=path, threads=1).result == CASE["result"]


def test_a_run_that_finds_a_file_empty_may_be_second_to_fill_it(position, half_done, monkeypatch):
    monkeypatch.setattr(checkpoint.Checkpoint, "_is_empty", lambda _: True)
    with contextlib.closing(checkpoint.Checkpoint(half_done, str(position))) as opened:
        assert opened.of(str(position))


def test_another_positions_checkpoint_is_refused(half_done, cli):
    before = half_done.read_bytes()
    result = cli("solve", "endgame", "--checkpoint", str(half_done))
    assert (result.exit_code, half_done.read_bytes()) == (2, before)
    assert "another position" in result.stderr


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_cluster_finishes_the_proof_when_a_worker_dies(position, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    sheepsearch.solve(position, nodes=50_000)  # fills the compile cache
    settings = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with distributed.LocalCluster(n_workers=0, **settings) as cluster, distributed.Client(cluster) as client:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        command += ["--nthreads=1", "--no-nanny", "--no-dashboard", "--host=127.0.0.1", f"--local-directory={tmp_path}"]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        finish, finished = proof.Proof.finish, []

        def finish_and_kill(tree, node, outcome):
            finished.append(node)
            if len(finished) == 8:
                workers[0].kill()
            finish(tree, node, outcome)

        monkeypatch.setattr(proof.Proof, "finish", finish_and_kill)
        try:
            client.wait_for_workers(2, timeout=60)
            address, path = cluster.scheduler_address, tmp_path / "a.proof"
            found = sheepsearch.solve(position, cluster=address, proof=path, memory=16, time=120)
            assert workers[0].wait(5) == -signal.SIGKILL
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert found.result == CASE["result"]
    assert len(finished) > 16
    assert sheepsearch.verify(path).valid
