"""The command, and whom its server answers."""

import contextlib
import http.client
import json
import signal
import subprocess
import sys
from socket import create_connection

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from sheepsearch.board.store import Store
from sheepsearch_cli.board.app import MAX_MESSAGE, MAX_TABS
from sheepsearch_cli.board.gate import MAX_HEAD

from .driver import Server


def get(server, path="/", **headers):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        response.read()
        return response


def tab(server, origin="own", key=None, **options):
    address = f"ws://127.0.0.1:{server.port}/socket?key={server.key if key is None else key}"
    return connect(address, origin=server.origin if origin == "own" else origin, proxy=None, max_size=None, **options)


@pytest.mark.parametrize("key", ["", "0" * 32, "%C3%A9"])
def test_without_the_key_nobody_gets_in(server, key):
    with pytest.raises(InvalidStatus, match="403"):
        tab(server, key=key)


@pytest.mark.skipif(sys.platform == "win32", reason="it reads permissions")
def test_the_key_is_private_and_lasts(server):
    assert (server.games / "key").stat().st_mode & 0o077 == 0
    assert Store(server.games).key() == server.key


def test_other_programs_cookies_break_nothing(server):
    cookie = {"Cookie": f"theirs={'x' * 60_000}"}
    assert get(server, **cookie).status == 200
    with tab(server, additional_headers=cookie) as socket:
        assert json.loads(socket.recv())["kind"] == "catalogue"


def test_unfinished_headers_are_cut_off(server):
    with create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nA: " + b"b" * 2 * MAX_HEAD)
        assert connection.recv(12) == b"HTTP/1.1 431"


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a second loopback address")
def test_the_network_is_let_in_only_when_asked(server, tmp_path, capfd):
    def status_at(board, host):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.2", board.port)) as connection:
            connection.request("GET", "/", headers={"Host": host})
            return connection.getresponse().status

    with pytest.raises(ConnectionRefusedError):
        status_at(server, "127.0.0.2")
    # A second loopback address stands in for the network.
    script = (
        "import sheepsearch_cli.board.inviting as i, sheepsearch_cli.commands.board as b, sheepsearch_cli.main as m\n"
    )
    script += "b._ALL_NETWORKS = '127.0.0.2'; i.network_hosts = lambda: ['127.0.0.2']; m.main()"
    with Server(tmp_path, "--network", program=[sys.executable, "-c", script]) as board:
        assert [status_at(board, host) for host in (f"127.0.0.2:{board.port}", "other.example")] == [200, 403]
        said = ""
        while "not encrypted" not in said:
            said += capfd.readouterr().err
        assert f"http://127.0.0.2:{board.port}/?key={board.key}" in said
        assert "█" in said or "\x1b[7m" in said


def test_only_the_pages_files_are_served(server):
    assert "default-src 'self'" in get(server).getheader("Content-Security-Policy")
    assert get(server, "/main.js", Host=f"localhost:{server.port}").status == 200
    assert [get(server, path).status for path in ("/../app.py", "/%2e%2e%2fapp.py", "/app.py")] == [404] * 3


@pytest.mark.parametrize("headers", [{"Host": "other.example"}, {"Origin": "http://other.example"}, {"Origin": "null"}])
def test_another_site_reads_nothing(server, headers):
    assert get(server, **headers).status == 403


@pytest.mark.parametrize("origin", ["http://other.example", "http://127.0.0.1:1", "null", None])
def test_another_site_drives_nothing(server, origin):
    with pytest.raises(InvalidStatus, match="403"):
        tab(server, origin)


def test_tabs_and_messages_have_limits(server):
    with tab(server) as socket, pytest.raises(ConnectionClosed):
        socket.send("x" * (MAX_MESSAGE + 1))
        while True:
            socket.recv()
    with contextlib.ExitStack() as tabs, pytest.raises(ConnectionClosed, match=f"serves {MAX_TABS} tabs at once"):
        for _ in range(MAX_TABS + 1):
            tabs.enter_context(tab(server)).recv()


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_the_commands_position_opens_and_ctrl_c_ends_it(tmp_path):
    with Server(tmp_path, "opening", "c6-f6:5") as board, tab(board) as socket:
        socket.send('{"do": "hello"}')
        game = next(message["data"] for message in map(json.loads, socket) if message["kind"] == "game")
        assert game["shown"]["last_words"].startswith("A: move 5 sheep from c6")
        board.process.send_signal(signal.SIGINT)
        assert board.process.wait() == 130


@pytest.mark.skipif(sys.platform == "win32", reason="it needs echo")
def test_the_browser_is_sent_to_the_address_without_the_key_on_its_command_line(tmp_path):
    with Server(tmp_path, opens_browser=True, BROWSER="echo opening %s") as board:
        assert board.process.stdout.readline() == f"opening {(tmp_path / 'open.html').as_uri()}\n"
        assert f"url={board.address}" in (tmp_path / "open.html").read_text()


def test_bad_arguments_are_refused(server, cli, monkeypatch, tmp_path):
    monkeypatch.setenv("SHEEPSEARCH_GAMES", str(tmp_path))
    refusals = {
        ("--port", str(server.port)): f"cannot listen on '127.0.0.1', port {server.port}",
        ("--port", "0", "battle-sheep board=x"): "board",
        ("--rules", "rules.toml"): "--rules needs a POSITION",
        ("--memory", "0"): "memory",
    }
    for arguments, words in refusals.items():
        done = cli("board", "--no-browser", *arguments)
        assert (done.exit_code, done.stdout, words in done.stderr) == (2, "", True), done.stderr


def test_no_other_command_imports_the_web_packages():
    script = (
        "import sys, sheepsearch, sheepsearch_cli.main\n"
        "[sheepsearch.parse(game) for game in sheepsearch.GAMES]\n"
        "print(*sorted({'starlette', 'uvicorn', 'websockets', 'msgspec'} & sys.modules.keys()), end='')"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout == b""
