"""A softserve bot: `GET /state/<state>/think` answers `{"action": ..., "log": ...}`."""

import contextlib
import io
import json
import queue
import re
import socket
import socketserver
import sys
import threading
import time
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

import sheepsearch
from sheepsearch import IllegalError, InputError

from ..console.phrases import effort

MAX_PATH = 4096  # a full game's state has about 700 characters
MAX_CONNECTIONS = 32
PATIENCE = 10.0  # seconds, for a turn to search
REQUEST_SECONDS = 10.0  # for a whole request to arrive, and again for its answer to leave

_ROUTE = re.compile(r"/state/([^/?]*)/think/?(\?.*)?")
_LINGER = 2.0  # seconds


class BotServer(socketserver.ThreadingTCPServer):
    allow_reuse_address = sys.platform != "win32"  # there it would let two servers share a port
    daemon_threads = True
    request_queue_size = MAX_CONNECTIONS

    def __init__(self, host: str, port: int, searches: int, limits: dict[str, Any]) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        # One for each search at a time. The last one that was used is the likeliest to know the next position.
        self.engines: queue.LifoQueue[sheepsearch.Engine] = queue.LifoQueue()
        for _ in range(searches):
            self.engines.put(sheepsearch.Engine(**limits))
        self._connections = threading.BoundedSemaphore(MAX_CONNECTIONS)
        super().__init__((host, port), _Handler)

    def process_request(self, request: Any, client_address: Any) -> None:
        self._connections.acquire()  # further clients wait in the system's queue, and cost no thread
        try:
            super().process_request(request, client_address)
        except RuntimeError:  # no thread could start, so none will give the place back
            self._connections.release()
            raise

    def process_request_thread(self, request: Any, client_address: Any) -> None:
        try:
            super().process_request_thread(request, client_address)
        finally:
            self._connections.release()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _TimedInput(io.RawIOBase):
    """A connection's input, with one deadline for all of it. A socket's own timeout starts afresh with each byte."""

    def __init__(self, connection: socket.socket, seconds: float) -> None:
        self._connection = connection
        self._deadline = time.monotonic() + seconds

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        seconds_left = self._deadline - time.monotonic()
        if seconds_left <= 0:
            raise TimeoutError("timed out")
        usual_timeout = self._connection.gettimeout()
        self._connection.settimeout(seconds_left)
        try:
            return self._connection.recv_into(buffer)
        finally:
            self._connection.settimeout(usual_timeout)


class _Handler(BaseHTTPRequestHandler):
    server: BotServer
    server_version, sys_version = f"sheepsearch/{sheepsearch.__version__}", ""
    default_request_version = "HTTP/1.0"  # so that even a garbled request gets a status line
    timeout = REQUEST_SECONDS

    def setup(self) -> None:
        super().setup()
        self.rfile.close()
        self.rfile = io.BufferedReader(_TimedInput(self.connection, REQUEST_SECONDS))  # a connection has one request

    def do_GET(self) -> None:
        if len(self.path) > MAX_PATH:
            self.send_error(HTTPStatus.REQUEST_URI_TOO_LONG)
        elif self.headers.get("Content-Length", "0") != "0" or "Transfer-Encoding" in self.headers:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "a request has no body: the state is in its path")
        elif not (route := _ROUTE.fullmatch(self.path)):
            self.send_error(HTTPStatus.NOT_FOUND, "ask for /state/<state>/think, such as /state/h/think")
        else:
            try:
                self._think(route[1])
            except InputError as error:
                self.send_error(HTTPStatus.BAD_REQUEST, str(error))

    def do_OPTIONS(self) -> None:
        self._reply(HTTPStatus.OK, {})

    def _think(self, text: str) -> None:
        state = sheepsearch.read_softserve(text)
        position = sheepsearch.parse(state.line)
        if position.turn is None:
            raise IllegalError(f"the game is over: {position.outcome}")
        if position.turn != state.turn:  # the engine would move for the other side
            raise IllegalError("the side to move has no move, and there is no pass: send the other side's letter")
        try:
            engine = self.server.engines.get(timeout=PATIENCE)
        except queue.Empty:
            self.send_error(HTTPStatus.SERVICE_UNAVAILABLE, "busy with other searches; ask again")
            return
        try:
            found = engine.best(position)
        finally:
            self.server.engines.put(engine)
        proven = " (proven)" if found.proven else ""
        log = f"win chance {found.win_chance:.1%}{proven}, {effort(found.nodes, found.seconds)}"
        self._reply(HTTPStatus.OK, {"action": state.action(found.move), "log": log})

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        """The base class calls this too, and blames the server for some faults that are the request's."""
        match code:
            case HTTPStatus.NOT_IMPLEMENTED:
                code, message = HTTPStatus.METHOD_NOT_ALLOWED, "use GET"
            case HTTPStatus.HTTP_VERSION_NOT_SUPPORTED:
                code = HTTPStatus.BAD_REQUEST
            case HTTPStatus.REQUEST_URI_TOO_LONG:
                message = f"the path is longer than the limit of {MAX_PATH} characters"
        cause = (explain or message or HTTPStatus(code).phrase)[:MAX_PATH]
        self._reply(code, {"error": cause, "log": cause})  # the web board shows `log`
        self._linger()

    def _linger(self) -> None:
        """Closing with input unread resets the connection, and a client that is still sending would miss the cause."""
        rest = _TimedInput(self.connection, _LINGER)
        with contextlib.suppress(OSError):
            self.connection.shutdown(socket.SHUT_WR)
            while rest.read(1 << 16):
                pass

    def _reply(self, code: int, data: dict[str, str]) -> None:
        self.log_message("%d %s", code, " ".join(filter(None, [data.get("action"), data.get("log")])))
        body = json.dumps(data).encode() + b"\n"
        self.send_response(code)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": str(len(body)),
            "Cache-Control": "no-store",
            "Access-Control-Allow-Origin": "*",
            "Allow": "GET, OPTIONS",
        }.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """`_reply` logs the answer, which says more than the long path."""
