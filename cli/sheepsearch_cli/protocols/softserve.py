"""A softserve bot: `GET /state/<state>/think` answers `{"action": ..., "log": ...}`."""

import asyncio
import contextlib
import json
import re
import socket
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from typing import Any

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import Receive, Scope, Send
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

import sheepsearch
from sheepsearch import EngineError, IllegalError, InputError

from ..board.web import WebServer
from ..console import terminal
from ..console.phrases import effort
from .callers import Callers

MAX_PATH = 4096  # a full game's state has about 700 characters
MAX_HEADERS = 100
MAX_HEAD = 1 << 20  # bytes, of the path and the headers together
MAX_CONNECTIONS = 256
PATIENCE = 10.0  # seconds, for a turn to search
REQUEST_SECONDS = 10.0  # for a whole request to arrive

_ROUTE = re.compile(r"/+state/([^/]*)/think/?")
_REQUEST_LINE = re.compile(rb"(\w+) \S+ HTTP/1\.[01]\r?\n")
_LINGER = 2.0  # seconds
_HEADERS = {
    "Server": f"sheepsearch/{sheepsearch.__version__}",
    "Content-Type": "application/json",
    "Cache-Control": "no-store",
    "Vary": "Origin",
    "Allow": "GET, OPTIONS",
    "Connection": "close",
}


def bot_server(listener: socket.socket, searches: int, limits: dict[str, Any], callers: Callers) -> WebServer:
    return WebServer(_Bot(searches, limits, callers), listener, http=_Connection, ws="none")


class _RefusalError(Exception):
    def __init__(self, status: HTTPStatus, cause: str) -> None:
        self.status = status
        self.data = dict.fromkeys(["error", "log"], cause[:MAX_PATH])  # the web board shows `log`


def _logged_body(status: HTTPStatus, data: dict[str, str]) -> bytes:
    terminal.notice(" ".join(filter(None, [str(status.value), data.get("action"), data.get("log")])))
    return json.dumps(data).encode() + b"\n"


class _Bot:
    """The web application."""

    def __init__(self, searches: int, limits: dict[str, Any], callers: Callers) -> None:
        self._callers = callers
        # One for each search at a time. The last one that was used is the likeliest to know the next position.
        self._engines: asyncio.LifoQueue[sheepsearch.Engine] = asyncio.LifoQueue()
        for _ in range(searches):
            self._engines.put_nowait(sheepsearch.Engine(**limits))
        self._threads = ThreadPoolExecutor(searches)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        asked = Headers(scope=scope)
        headers = dict(_HEADERS)
        try:
            if cause := self._callers.objection(asked, scope["server"][0]):
                raise _RefusalError(HTTPStatus.FORBIDDEN, cause)
            headers["Access-Control-Allow-Origin"] = asked.get("origin", "*")
            headers["Access-Control-Allow-Private-Network"] = "true"
            status, data = HTTPStatus.OK, await self._answer(scope["method"], scope["raw_path"].decode())
        except _RefusalError as refusal:
            status, data = refusal.status, refusal.data
        response = Response(_logged_body(status, data), status)
        response.headers.update(headers)
        await response(scope, receive, send)

    async def _answer(self, method: str, path: str) -> dict[str, str]:
        if method == "OPTIONS":
            return {}
        route = _ROUTE.fullmatch(path)
        if not route:
            raise _RefusalError(HTTPStatus.NOT_FOUND, "ask for /state/<state>/think, such as /state/h/think")
        try:
            return await self._think(route[1])
        except InputError as error:
            raise _RefusalError(HTTPStatus.BAD_REQUEST, str(error)) from None
        except EngineError as error:
            raise _RefusalError(HTTPStatus.INTERNAL_SERVER_ERROR, str(error)) from None

    async def _think(self, text: str) -> dict[str, str]:
        state = sheepsearch.read_softserve(text)
        position = sheepsearch.parse(state.line)
        if position.turn is None:
            raise IllegalError(f"the game is over: {position.outcome}")
        if position.turn != state.turn:  # the engine would move for the other side
            raise IllegalError("the side to move has no move, and there is no pass: send the other side's letter")
        try:
            engine = await asyncio.wait_for(self._engines.get(), PATIENCE)
        except TimeoutError:
            raise _RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, "busy with other searches; ask again") from None
        try:
            found = await asyncio.wrap_future(self._threads.submit(engine.best, position))
        finally:
            self._engines.put_nowait(engine)
        proven = " (proven)" if found.proven else ""
        log = f"win chance {found.win_chance:.1%}{proven}, {effort(found.nodes, found.seconds)}"
        return {"action": state.action(found.move), "log": log}


class _Connection(HttpToolsProtocol):
    """Uvicorn's, with limits on a request, and refusals that are JSON like every other answer. It takes one request."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._is_read = False  # whether the request has been taken or refused
        self._head = b""
        self._timer = self.loop.call_later(REQUEST_SECONDS, transport.close)
        if len(self.connections) > MAX_CONNECTIONS:
            self._refuse(_RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, "busy with other connections; ask again"))

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def eof_received(self) -> bool:  # type: ignore[override]
        """A client may close its half once it has asked, and still wait for the answer."""
        return self.cycle is not None

    def data_received(self, data: bytes) -> None:
        if self._is_read:
            return
        self._head += data
        with self._refusing():
            # A request that is typed into a terminal has bare line feeds, which the parser does not take.
            super().data_received(data.replace(b"\r", b"").replace(b"\n", b"\r\n"))
            if not self._is_read and len(self._head) > MAX_HEAD:
                raise _RefusalError(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "the headers are too long")

    def on_url(self, url: bytes) -> None:
        super().on_url(url)
        if len(self.url) > MAX_PATH:
            cause = f"the path is longer than the limit of {MAX_PATH} characters"
            raise _RefusalError(HTTPStatus.REQUEST_URI_TOO_LONG, cause)

    def on_header(self, name: bytes, value: bytes) -> None:
        super().on_header(name, value)
        if len(self.headers) >= MAX_HEADERS:
            raise _RefusalError(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, f"the limit is {MAX_HEADERS} headers")

    def on_headers_complete(self) -> None:
        if self._is_read:
            return
        headers = dict(self.headers)
        if self.parser.get_http_version() == "2.0":
            raise _RefusalError(HTTPStatus.BAD_REQUEST, "Bad request: use HTTP version 1.1")
        if self.parser.get_method() not in (b"GET", b"OPTIONS"):
            raise _RefusalError(HTTPStatus.METHOD_NOT_ALLOWED, "use GET")
        if headers.get(b"content-length", b"0") != b"0" or b"transfer-encoding" in headers:
            cause = "a request has no body: the state is in its path"
            raise _RefusalError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, cause)
        super().on_headers_complete()
        self._is_read = True
        self._timer.cancel()

    def send_400_response(self, msg: str) -> None:
        """Uvicorn calls this while it handles the parser's error, which wraps any that the methods above raise."""
        error = sys.exception()
        if error and isinstance(error.__context__, _RefusalError):
            raise error.__context__
        line = _REQUEST_LINE.match(self._head)
        if line and line[1] not in (b"GET", b"OPTIONS"):  # one that the parser does not know
            raise _RefusalError(HTTPStatus.METHOD_NOT_ALLOWED, "use GET")
        raise _RefusalError(HTTPStatus.BAD_REQUEST, f"Bad request: {error}")

    @contextlib.contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except _RefusalError as refusal:
            if not self._is_read:
                self._refuse(refusal)

    def _refuse(self, refusal: _RefusalError) -> None:
        self._is_read = True
        body = _logged_body(refusal.status, refusal.data)
        lines = [f"HTTP/1.1 {refusal.status.value} {refusal.status.phrase}", f"Content-Length: {len(body)}"]
        lines += [f"{name}: {value}" for name, value in _HEADERS.items()]
        self.transport.write("\r\n".join([*lines, "", ""]).encode())
        if not self._head.startswith(b"HEAD "):
            self.transport.write(body)
        # Closing with input unread resets the connection, and a client that is still sending would miss the cause.
        with contextlib.suppress(OSError):
            self.transport.write_eof()
        self._timer.cancel()
        self._timer = self.loop.call_later(_LINGER, self.transport.close)
