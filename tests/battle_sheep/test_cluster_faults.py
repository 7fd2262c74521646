"""A cluster that goes wrong."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import threading

import pytest

import sheepsearch
from tests.conftest import suite

distributed = pytest.importorskip("distributed")

from sheepsearch.engine import dask_link  # noqa: E402
from sheepsearch.games.battle_sheep.solver import cluster  # noqa: E402

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals")

CASE = suite("battle-sheep-hard")[5]  # it takes one job
SCHEDULER = """
import asyncio, distributed

async def main():
    settings = {"host": "127.0.0.1", "port": 0, "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    async with distributed.Scheduler(allowed_failures=0, **settings) as scheduler:
        print(scheduler.address, flush=True)
        await scheduler.finished()

asyncio.run(main())
"""
DYING_WORKER = """
import asyncio, distributed, os, sys

class Dying(distributed.Worker):
    async def execute(self, *arguments, **options):
        os._exit(1)

async def main():
    async with Dying(sys.argv[1], host="127.0.0.1", dashboard_address="127.0.0.1:0", nthreads=1) as worker:
        await worker.finished()

asyncio.run(main())
"""


@contextlib.contextmanager
def running(script, *arguments):
    command = [sys.executable, "-c", script, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def started_scheduler():
    with running(SCHEDULER) as process:
        process.address = process.stdout.readline().strip()
        yield process


@pytest.fixture(scope="module")
def shared_scheduler():
    with started_scheduler() as process:
        yield process


@pytest.fixture
def scheduler(shared_scheduler):
    yield shared_scheduler
    shared_scheduler.send_signal(signal.SIGCONT)


def solve(address, **options):
    return sheepsearch.solve(sheepsearch.parse(CASE["position"]), cluster=address, threads=1, memory=16, **options)


def test_with_no_workers_it_says_so_once(scheduler, caplog):
    stop, notes = threading.Event(), []

    def progress(report):
        notes.append(report.note)
        if notes.count("waiting for a worker") == 2:
            stop.set()

    assert solve(scheduler.address, progress=progress, stop=stop).result == "unknown"
    assert caplog.text.count("has no workers") == 1


def test_a_scheduler_frozen_from_the_start_does_not_hold_up_the_limit(scheduler, caplog):
    scheduler.send_signal(signal.SIGSTOP)
    assert solve(scheduler.address, time=0.2).result == "unknown"
    assert "ended before a Dask scheduler answered" in caplog.text


def test_a_frozen_scheduler_does_not_hold_up_a_stop(scheduler):
    stop, frozen_reports = threading.Event(), []

    def progress(report):
        if report.note == "waiting for a worker":
            scheduler.send_signal(signal.SIGSTOP)
            frozen_reports.append(report)
        if len(frozen_reports) == 4:
            stop.set()

    assert solve(scheduler.address, progress=progress, stop=stop).result == "unknown"


def test_a_scheduler_that_stays_silent_is_lost(scheduler, monkeypatch):
    def progress(report):
        if report.note == "waiting for a worker":
            scheduler.send_signal(signal.SIGSTOP)
            monkeypatch.setattr(dask_link, "SILENCE_SECONDS", 0.1)

    with pytest.raises(sheepsearch.MalformedError, match=r"was lost \(it was silent"):
        solve(scheduler.address, progress=progress)


def test_a_job_whose_workers_die_is_done_here(scheduler, caplog):
    with running(DYING_WORKER, scheduler.address) as worker:
        found = solve(scheduler.address, time=200)
        assert worker.wait(200) == 1
    assert found.result == CASE["result"]
    assert "runs on this machine" in caplog.text


def test_a_lost_scheduler_gets_one_line():
    with started_scheduler() as scheduler:
        command = [sys.executable, "-m", "sheepsearch_cli", "solve", CASE["position"], "--cluster", scheduler.address]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            next(line for line in process.stderr if "has no workers" in line)
            scheduler.kill()
            lines = [line for line in process.stderr if "waiting for" not in line]
    assert process.returncode == 2
    assert len(lines) == 1
    assert "was lost" in lines[0]


def test_an_address_with_no_scheduler_is_refused(monkeypatch):
    monkeypatch.setattr(dask_link, "CONNECT_SECONDS", 0.1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        for address in (f"tcp://127.0.0.1:{port}", f"pigeon://127.0.0.1:{port}"):
            with pytest.raises(sheepsearch.MalformedError, match="no Dask scheduler answers"):
                solve(address)


@pytest.mark.parametrize("part", ["version", "kernels", "weights"])
def test_a_worker_of_another_build_refuses_the_job(part, monkeypatch, tmp_path):
    ours = cluster.this_build()
    job = ("battle-sheep board=2A.1B", 0, 1, None, 100, 16)
    assert cluster.work(ours, *job).move == "a1-b1:1"

    monkeypatch.setattr(cluster, "this_build", cluster.this_build.__wrapped__)
    if part == "version":
        monkeypatch.setattr(cluster, "__version__", "0.0.0")
    elif part == "kernels":
        monkeypatch.setattr(cluster, "source_digest", lambda: "edited")
    else:
        (tmp_path / "other.npz").write_bytes(b"retrained")
        monkeypatch.setattr(cluster.weights.STORE, "shipped", tmp_path / "other.npz")
    with pytest.raises(sheepsearch.MalformedError, match="it has sheepsearch"):
        cluster.work(ours, *job)
