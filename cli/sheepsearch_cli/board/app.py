"""The board's web application: the page's files, which anyone may have, and a WebSocket for each tab with the key."""

import asyncio
import contextlib
import logging
import re
import secrets
from collections.abc import Iterator
from http import HTTPStatus
from importlib import resources
from pathlib import PurePath
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from sheepsearch import MAX_TEXT
from sheepsearch.board.scheduler import Scheduler
from sheepsearch.board.session import Session, catalogue
from sheepsearch.board.store import Store

HOST = "127.0.0.1"
MAX_TABS = 8
MAX_MESSAGE = 3 * MAX_TEXT  # bytes: a position and a rules file, in Base64
SERVER_SETTINGS: dict[str, Any] = {
    "ws": "websockets-sansio",
    "ws_max_size": MAX_MESSAGE,
    "ws_per_message_deflate": False,
}

_HOST = re.compile(r"([\w.]+)(:[0-9]{1,5})?")  # with any port, for a tunnel may change it
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


class _OwnPageOnly:
    """Refuses other sites. A foreign Host is a name that was pointed at this machine, to get past the browser."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        is_socket = scope["type"] == "websocket"
        is_own_origin = origin == f"http://{host}" or (origin is None and not is_socket)
        named = _HOST.fullmatch(host)
        if named and named[1] in (HOST, "localhost", scope["server"][0]) and is_own_origin:
            await self._app(scope, receive, send)
        elif is_socket:
            await WebSocket(scope, receive, send).close()  # before it is accepted, that answers 403
        else:
            refusal = "The board answers only its own page, at the address that it printed.\n"
            await PlainTextResponse(refusal, HTTPStatus.FORBIDDEN)(scope, receive, send)


class _Outbox:
    """A message replaces any unsent one of its kind, so a page that falls behind costs no memory."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._unsent: dict[str, str] = {}
        self._has_mail = asyncio.Event()

    def put(self, kind: str, data: Any) -> None:
        """From any thread."""
        text = msgspec.json.encode({"kind": kind, "data": data}).decode()
        with contextlib.suppress(RuntimeError):  # the server has stopped
            self._loop.call_soon_threadsafe(self._keep, kind, text)

    def _keep(self, kind: str, text: str) -> None:
        self._unsent.pop(kind, None)
        self._unsent[kind] = text
        self._has_mail.set()

    async def deliver(self, socket: WebSocket) -> None:
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):
            while await self._has_mail.wait():
                self._has_mail.clear()
                while self._unsent:
                    await socket.send_text(self._unsent.pop(next(iter(self._unsent))))


class Board(logging.Handler):
    """As a handler, it hears when a kernel starts to compile and when it is done."""

    def __init__(self, store: Store, scheduler: Scheduler, first_game: str | None) -> None:
        super().__init__()
        self._store, self._scheduler, self._first_game = store, scheduler, first_game
        self.key = store.key()
        self._catalogue = catalogue()
        self._outboxes: list[_Outbox] = []
        self._is_compiling = False
        # The files are read once, here, so that no request can name a path.
        page = resources.files(__package__) / "page"
        self._files = {
            file.name: file.read_bytes() for file in page.iterdir() if PurePath(file.name).suffix in _MEDIA_TYPES
        }
        routes = [
            Route("/", self._file),
            WebSocketRoute("/socket", self._visit),
            Route("/key", self._check_key),
            Route("/{name}", self._file),
        ]
        self.app = Starlette(routes=routes, middleware=[Middleware(_OwnPageOnly)])

    @contextlib.contextmanager
    def announcing_compiles(self) -> Iterator[None]:
        log = logging.getLogger("sheepsearch.compile")
        log.setLevel(logging.DEBUG)
        log.addHandler(self)
        try:
            yield
        finally:
            log.removeHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        self._is_compiling = bool(record.msg)  # an empty message ends a kernel's progress
        for outbox in list(self._outboxes):
            outbox.put("compiling", self._is_compiling)

    async def _file(self, request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in self._files:
            return PlainTextResponse("The board has no such page.\n", HTTPStatus.NOT_FOUND)
        return Response(self._files[name], media_type=_MEDIA_TYPES[PurePath(name).suffix], headers=_HEADERS)

    def _has_key(self, connection: HTTPConnection) -> bool:
        return secrets.compare_digest(connection.query_params.get("key", "").encode(), self.key.encode())

    async def _check_key(self, request: Request) -> Response:
        """A browser does not tell a page why its socket was refused."""
        return JSONResponse(self._has_key(request), headers=_HEADERS)

    async def _visit(self, socket: WebSocket) -> None:
        if not self._has_key(socket):
            await socket.close()
            return
        await socket.accept()
        if len(self._outboxes) >= MAX_TABS:
            await socket.close(1013, f"The board serves {MAX_TABS} tabs at once. Close one, and this one will connect.")
            return
        outbox = _Outbox()
        self._outboxes.append(outbox)
        session = Session(outbox.put, self._store, self._scheduler, self._first_game)
        delivery = asyncio.create_task(outbox.deliver(socket))
        outbox.put("catalogue", self._catalogue)
        outbox.put("compiling", self._is_compiling)
        try:
            while (message := await socket.receive())["type"] == "websocket.receive":
                await asyncio.wrap_future(session.receive(message.get("text") or message.get("bytes") or ""))
        finally:
            self._outboxes.remove(outbox)
            delivery.cancel()
            session.close()
