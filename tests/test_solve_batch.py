"""`solve --batch`."""

import contextlib
import json
import sqlite3
import subprocess
import sys
import time

import pytest

import sheepsearch
from sheepsearch.engine import solving_batch
from sheepsearch_kernels.cores import all_cores
from tests.conftest import suite

CASES = [case for case in suite("battle-sheep-endgames") if case["free"] <= 16][::-4]
LINES = [str(sheepsearch.parse(case["position"])) for case in CASES]
TEXT = "".join(f"{line}\n" for line in LINES)
ENDLESS = "battle-sheep players=4 seed=1"


def answers_of(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def count_answers(path):
    with (
        contextlib.suppress(sqlite3.Error),
        contextlib.closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as db,
    ):
        return db.execute("SELECT count(*) FROM answers").fetchone()[0]
    return 0


@pytest.mark.parametrize("options", [[], ["--parallel", "2"]])
def test_the_answers_name_their_positions_and_keep_their_order(cli, options):
    over = "battle-sheep board=1A1B"
    done = cli("solve", "--batch", "-", *options, input=f"battle-sheep board=x\n{TEXT}{over}\n")
    first, *answers, last = answers_of(done)
    assert [(each["position"], each["result"]) for each in answers] == list(
        zip(LINES, (c["result"] for c in CASES), strict=True)
    )
    assert (first["position"], last["position"], done.exit_code) == ("battle-sheep board=x", over, 2)
    assert "board" in first["error"] and "over" in last["error"]


def test_a_checkpoint_keeps_an_unknown_only_for_the_same_limits(cli, monkeypatch):
    def run(*options):
        return answers_of(cli("solve", "--batch", "-", "--checkpoint", "a.db", *options, input=f"{TEXT}{ENDLESS}\n"))

    first, solved, solve = run("--nodes", "200000"), [], solving_batch.solve
    monkeypatch.setattr(solving_batch, "solve", lambda each, **more: solved.append(each) or solve(each, **more))
    assert first[-1]["result"] == "unknown"
    assert run("--nodes", "200000", "--parallel", "2") == first and not solved
    assert run("--nodes", "100000")[:-1] == first[:-1] and solved == [sheepsearch.parse(ENDLESS)]
    assert all("margin" in each for each in run("--nodes", "200000", "--margin")[:3] if each["result"] != "unknown")
    assert len(solved) == len(LINES) + 2


@pytest.mark.skipif(all_cores() < 2, reason="needs two cores")
def test_a_killed_batch_loses_only_the_positions_in_hand(tmp_path):
    (tmp_path / "in.txt").write_text(f"{ENDLESS}\n{TEXT}")
    command = [
        sys.executable,
        "-m",
        "sheepsearch_cli",
        "solve",
        "--batch",
        "in.txt",
        "--parallel=2",
        "--checkpoint=a.db",
    ]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        deadline = time.monotonic() + 300
        while count_answers(tmp_path / "a.db") < len(LINES) and process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.05)
        process.kill()
        assert not process.stdout.read()  # all wait behind the first
    with sheepsearch.SolveBatch(checkpoint=tmp_path / "a.db", nodes=1) as batch:
        coming = [batch.submit(sheepsearch.parse(line)) for line in LINES]
    assert [each.result().result for each in coming] == [case["result"] for case in CASES]


def test_a_wrong_or_damaged_checkpoint_is_refused_once(cli, tmp_path):
    cli("solve", LINES[0], "--checkpoint", "one.db")
    cli("solve", "--batch", "-", "--checkpoint", "many.db", input=TEXT)
    assert "is of a batch" in cli("solve", LINES[0], "--checkpoint", "many.db").stderr
    with contextlib.closing(sqlite3.connect(tmp_path / "many.db")) as database, database:
        database.execute("UPDATE answers SET answer = replace(answer, 'loss', 'win')")
    for name, words in (("one.db", "of one position"), ("many.db", "damaged")):
        done = cli("solve", "--batch", "-", "--checkpoint", name, input=TEXT)
        assert (done.exit_code, done.stdout) == (2, "") and words in done.stderr


@pytest.mark.parametrize("arguments", [[LINES[0], "--parallel", "2"], ["--batch", "-", "--parallel", "0"]])
def test_a_wrong_parallel_is_refused(cli, arguments):
    done = cli("solve", *arguments, input=TEXT)
    assert (done.exit_code, done.stdout) == (2, "") and "parallel" in done.stderr


def test_a_cluster_solves_a_batch(cli):
    distributed = pytest.importorskip("distributed")
    settings = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, processes=False, protocol="tcp", **settings
    ) as cluster:
        done = cli(
            "solve", "--batch", "-", "--cluster", cluster.scheduler_address, input=f"{TEXT}battle-sheep board=1A1B\n"
        )
    *answers, last = answers_of(done)
    assert [each["result"] for each in answers] == [case["result"] for case in CASES] and "over" in last["error"]
