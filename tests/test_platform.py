"""The main commands, and what differs between platforms. `.ci/platforms` runs these under Wine and under QEMU."""

import json
import os
import socket
import struct
import subprocess
import sys
import threading
import time
import urllib.request
from pathlib import Path

import pytest

import sheepsearch
from sheepsearch.engine.child import Child, read_command
from sheepsearch_cli.board.web import WebServer, listen
from sheepsearch_cli.console.phrases import as_argument
from sheepsearch_kernels.files import replace_file, try_writing_in

from .conftest import suite

on_windows = pytest.mark.skipif(os.name != "nt", reason="only Windows behaves so")


def answer(cli, *arguments):
    done = cli(*arguments, "--json")
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("game", sheepsearch.GAMES)
def test_perft(cli, game):
    case = suite(f"{game}-perft")[0]
    assert answer(cli, "perft", case["position"], "--depth", "2")["nodes"] == case["perft"][1]


@pytest.mark.parametrize(
    ("position", "move"),
    [
        ("only-move", "g3-f4:2"),
        ("sheep-collapse phase=buy day=12 sheep=c3,r11 wolf=r12 coins=16,16 houses=6+0,0+7 shop=0,0,0,1", "buy:watch"),
        ("mont-saint-michel tiles=b1:ew,c1:ew,d1:ew pawns=c1,i9 hands=ILLTX,????? phase=walk pips=2", "c1-e1"),
    ],
)
def test_best(cli, position, move):
    assert answer(cli, "best", position, "--nodes", "20000")["move"] == move


def test_a_proof_is_written_and_checked(cli):
    assert answer(cli, "solve", "only-move", "--proof", "won.proof")["result"] == "win"
    assert answer(cli, "verify", "won.proof")["valid"]


def test_plan(cli):
    case = suite("sheep-collapse-plans")[0]
    found = answer(cli, "plan", case["position"])
    assert (found["blocks"], found["coins"]) == (case["blocks"], case["coins"])


WITH_A_WORKER = """
import os, sheepsearch
from sheepsearch_kernels.compiler import workers
workers.all_cores = lambda: 2
workers.start()
workers._collect(wait=True)
moves = sheepsearch.parse("battle-sheep board=3A../..3B").moves()
print(len(moves), len(workers._workers), any(job.is_done() for job in workers._ever_sent))
"""


def test_a_worker_helps_to_compile(tmp_path):
    environment = os.environ | {"SHEEPSEARCH_CACHE": str(tmp_path)}
    done = subprocess.run([sys.executable, "-P", "-c", WITH_A_WORKER], env=environment, capture_output=True, text=True)
    assert done.stdout.split() == ["4", "1", "True"], done.stderr


def test_a_folder_that_cannot_be_written_in_is_refused(tmp_path):
    try_writing_in(tmp_path)
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(FileNotFoundError):
        try_writing_in(tmp_path / "missing")


def test_saving_waits_for_a_reader(tmp_path):
    path = tmp_path / "game.txt"
    path.write_bytes(b"old")
    threading.Timer(0.1, path.open("rb").close).start()
    replace_file(path, b"new")
    assert path.read_bytes() == b"new"


def test_a_suggested_argument_is_quoted_for_this_platform():
    assert as_argument("game.txt") == "game.txt"
    assert as_argument("my game.txt") == ('"my game.txt"' if os.name == "nt" else "'my game.txt'")


def test_aborted_connections_leave_the_server_listening():
    async def app(_scope, _receive, send):
        await send({"type": "http.response.start", "status": 204})
        await send({"type": "http.response.body"})

    with WebServer(app, listen("127.0.0.1", 0)) as server:
        for _ in range(20):
            with socket.create_connection(("127.0.0.1", server.port)) as client:
                client.setsockopt(
                    socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("HH" if os.name == "nt" else "ii", 1, 0)
                )
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"http://127.0.0.1:{server.port}/", timeout=60) as response:
            assert response.status == 204


@on_windows
def test_a_batch_file_starts_without_its_ending_and_ends_with_its_children(tmp_path, monkeypatch):
    import psutil

    monkeypatch.chdir(tmp_path)
    Path("bot.py").write_text("import os, time\nprint(os.getpid(), flush=True)\ntime.sleep(600)\n", encoding="utf-8")
    Path("bot.bat").write_text(f'@"{sys.executable}" bot.py\n', encoding="utf-8")
    child = Child(read_command(r".\bot"))
    pid = int(child.ask("", "number", 60))
    child.close()
    deadline = time.monotonic() + 30
    while psutil.pid_exists(pid) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not psutil.pid_exists(pid)
