import contextlib
import json
import random
import re
import select
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import takewhile
from urllib.parse import quote

import pytest

import sheepsearch
from sheepsearch_cli.board import gate
from sheepsearch_cli.board.web import listen
from sheepsearch_cli.protocols import softserve
from sheepsearch_cli.protocols.callers import Callers

LOOPBACK = "127.0.0.1"
CALLERS = Callers(LOOPBACK, ["Bot.example.invalid"], ["https://board.example.invalid/play/"])


@pytest.fixture(scope="module")
def port():
    with softserve.bot_server(listen(LOOPBACK, 0), 2, {"nodes": 50, "threads": 1}, CALLERS) as server:
        yield server.port


def exchange(port, request):
    """The head and the JSON."""
    with socket.create_connection((LOOPBACK, port), timeout=200) as connection:
        connection.sendall(request.encode("latin-1"))
        reply = connection.makefile("rb")
        return b"".join(takewhile(bytes.strip, reply)).decode().lower(), json.loads(reply.readline())


def send(port, request):
    """The status and the JSON."""
    head, answer = exchange(port, request)
    return int(head.split()[1]), answer


def asking(state):
    return f"GET /state/{quote(state, safe=',')}/think HTTP/1.1\r\n\r\n"


def test_a_whole_game_in_the_callers_coordinates(port):
    hexes, stacks, side = ["-7,-3", "-6,-3", "-7,-2", "-6,-2"], {}, "t"
    position = sheepsearch.parse("battle-sheep moves=d4+e4+d5+e5")
    while position.turn:
        side = "ht"[position.turn == "B"]
        state = "|".join([*hexes, *(f"{cell}{owner}{sheep}" for cell, (owner, sheep) in stacks.items()), side])
        assert sheepsearch.parse(state) == position
        status, answer = send(port, asking(state))
        assert status == 200
        assert "win chance" in answer["log"]
        position = position.play(sheepsearch.read_softserve(state).move(answer["action"]))
        match answer["action"].split("|"):
            case [cell]:
                stacks[cell] = side, 16
            case [origin, sheep, target]:
                stacks[origin], stacks[target] = (side, stacks[origin][1] - int(sheep)), (side, int(sheep))
            case tile:
                hexes += tile
    assert len(hexes) == 32
    assert len(stacks) > 2


@pytest.mark.parametrize(
    ("request_text", "status", "cause"),
    [
        (asking("x"), 400, "ends with the side to move"),
        (asking("0,0|0,0|h"), 400, "repeats a hex"),
        (asking("0,0|1,0|0,0h1|1,0t1|h"), 400, "the game is over"),
        (asking("0,0|1,0|2,0|0,0h1|1,0t2|h"), 400, "no pass"),
        (asking("0,0|" * 2000 + "h"), 414, "limit of 4096"),
        (asking("x" * 10_000_000), 414, "limit of 4096"),
        ("GET / HTTP/1.1\r\n\r\n", 404, "/state/h/think"),
        ("POST /state/h/think HTTP/1.1\r\n\r\n", 405, "use GET"),
        ("GET /state/h/think HTTP/1.1\r\nContent-Length: 9999999\r\n\r\n" + "x" * 9_999_999, 413, "no body"),
        ("GET /state/h/think HTTP/1.1\r\n" + "A: b\r\n" * 101, 431, "100 headers"),
        ("BREW /state/h/think HTTP/1.1\r\n\r\n", 405, "use GET"),
        ("GET /state/h/think HTTP/1.1\r\nA: " + "b" * 3_000_000, 431, "too long"),
        ("GET /state/h/think HTTP/2.0\r\n\r\n", 400, "version"),
        ("GET /state/h/think HTTP/7.0\r\n", 400, "version"),
        ("\xff\x00\r\n", 400, "Bad request"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_requests_get_the_cause(port, request_text, status, cause):
    found, answer = send(port, request_text)
    assert found == status
    assert cause in answer["error"]
    assert send(port, asking("h"))[0] == 200


@pytest.mark.parametrize(
    "request_text",
    [
        "GET /state/h/think HTTP/1.0\n\n",
        "GET /state/h/think/?t=1 HTTP/1.1\r\nHost: localhost:8000\r\n\r\n",
        "OPTIONS /anything HTTP/1.1\r\n\r\n",
        asking("h") * 2,
    ],
)
def test_other_ways_to_ask(port, request_text):
    assert send(port, request_text)[0] == 200


@pytest.mark.parametrize(
    "origin", ["http://localhost:5173", "http://127.0.0.1", "http://[::1]:80", "https://board.example.invalid"]
)
def test_a_page_from_loopback_or_a_named_origin_may_read_the_answer(port, origin):
    head, answer = exchange(
        port, f"GET /state/h/think HTTP/1.1\r\nHost: bot.example.invalid\r\nOrigin: {origin}\r\n\r\n"
    )
    assert f"access-control-allow-origin: {origin}\r" in head
    assert "action" in answer


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("Host: example.invalid", "--allow-host"),
        ("Host: localhost.example.invalid", "--allow-host"),
        ("Host: example.invalid@localhost", "--allow-host"),
        ("Host: 192.0.2.1:8000", "--allow-host"),
        ("Origin: https://example.invalid", "--origin"),
        ("Origin: http://board.example.invalid", "--origin"),
        ("Origin: https://board.example.invalid:444", "--origin"),
        ("Origin: null", "--origin"),
        ("Referer: https://example.invalid/picture", "--origin"),
        ("Sec-Fetch-Site: cross-site", "hides its origin"),
    ],
)
@pytest.mark.parametrize("method", ["GET", "OPTIONS"])
def test_other_hosts_and_pages_are_refused(port, method, header, cause):
    head, answer = exchange(port, f"{method} /state/h/think HTTP/1.1\r\n{header}\r\n\r\n")
    assert " 403 " in head and "access-control" not in head
    assert cause in answer["error"]


def test_a_client_that_has_closed_its_half_is_answered(port):
    with socket.create_connection((LOOPBACK, port), timeout=200) as connection:
        connection.sendall(asking("h").encode())
        connection.shutdown(socket.SHUT_WR)
        assert b'"action"' in connection.makefile("rb").read()


def test_connections_are_bounded(port, monkeypatch):
    monkeypatch.setattr(gate, "MAX_CONNECTIONS", 0)
    assert send(port, asking("h"))[0] == 503


def test_edited_states_are_answered_or_refused(port):
    rng = random.Random(1)
    state = sheepsearch.parse(sheepsearch.examples()["midgame"].text).write("softserve")
    statuses = set()
    for _ in range(150):
        place = rng.randrange(len(state))
        edit = rng.choice(["", "|", ",", "-", "h", "t9", "1", "99999", "%", "é", "\0"])
        statuses.add(send(port, asking(state[:place] + edit + state[place + rng.randrange(3) :]))[0])
    assert statuses == {200, 400}


def test_searches_at_once_are_bounded(port, monkeypatch):
    best, started, finish = sheepsearch.Engine.best, threading.Semaphore(0), threading.Event()

    def held(*arguments, **limits):
        started.release()
        finish.wait()
        return best(*arguments, **limits)

    monkeypatch.setattr(sheepsearch.Engine, "best", held)
    monkeypatch.setattr(softserve, "PATIENCE", 0.01)
    with ThreadPoolExecutor() as pool:
        try:
            first = [pool.submit(send, port, asking("h")) for _ in range(2)]
            assert all(started.acquire(timeout=200) for _ in first)
            assert send(port, asking("h"))[0] == 503
        finally:
            finish.set()
    assert [each.result()[0] for each in first] == [200, 200]
    assert send(port, asking("h"))[0] == 200


@pytest.mark.parametrize("start", ["GET /state/", "GET /state/h/think HTTP/1.1\r\nA: "], ids=["path", "headers"])
def test_a_request_that_trickles_in_is_dropped(port, monkeypatch, start):
    with monkeypatch.context() as patch:
        patch.setattr(gate, "REQUEST_SECONDS", 0.2)
        with socket.create_connection((LOOPBACK, port), timeout=200) as slow, contextlib.suppress(ConnectionError):
            slow.sendall(start.encode())
            for _ in range(2000):
                if select.select([slow], [], [], 0.01)[0]:
                    break
                slow.sendall(b"x")
            else:
                pytest.fail("the server still listens")
            assert slow.recv(1) == b""
    assert send(port, asking("h"))[0] == 200


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_the_command_listens_on_loopback_and_outlives_clients_that_leave():
    command = [sys.executable, "-m", "sheepsearch_cli", "serve", "--port", "0", "--time", "0.02", "--threads", "1"]
    heed_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a shell's background job ignores them
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed_interrupts) as process:
        try:
            line = next(line for line in process.stderr if line.startswith("Serving"))
            port = int(re.search(r"http://127\.0\.0\.1:(\d+)/", line)[1])
            for _ in range(3):
                with socket.create_connection((LOOPBACK, port)) as connection:
                    connection.sendall(asking("h").encode())
            assert send(port, asking("h"))[0] == 200
            process.send_signal(signal.SIGINT)
            assert process.wait(200) == 130
            assert "Traceback" not in process.stderr.read()
        finally:
            process.kill()


def test_bad_settings_are_refused_at_the_start(cli, port):
    for options, cause in [
        (["--port", str(port)], "cannot listen"),
        (["--port", "0", "--time", "-1"], "time must be"),
        (["--port", "0", "--origin", "example.invalid"], "such as https://"),
        (["--port", "0", "--allow-host", "http://example.invalid"], "not a name"),
    ]:
        result = cli("serve", *options)
        assert result.exit_code == 2
        assert cause in result.stderr
