"""The limits on a request. Uvicorn has none on the size of the headers or on a slow client, so this stands before it.

It reads a connection's one request head. Only a sound one goes on to Uvicorn, which answers it and closes.
"""

import asyncio
import contextlib
import json
import re
import weakref
from collections.abc import Callable
from http import HTTPStatus
from typing import Any, cast

from uvicorn.protocols.http.auto import AutoHTTPProtocol

MAX_PATH = 4096  # a full game's softserve state has about 700 characters
MAX_HEADERS = 100
MAX_HEAD = 1 << 20  # bytes, of the path and the headers together
MAX_CONNECTIONS = 256
REQUEST_SECONDS = 10.0  # for a whole request to arrive

_LINGER_SECONDS = 2.0
_END_OF_HEAD = re.compile(rb"\n\r?\n")  # a request that is typed into a terminal has bare line feeds
_REQUEST_LINE = re.compile(rb"([A-Za-z]+) ([!-~]+) HTTP/([0-9]\.[0-9])\r?")
_HEADER = re.compile(rb"([\w!#$%&'*+.^`|~-]+):[ \t]*([^\x00-\x08\x0a-\x1f\x7f]*)\r?")


class RefusalError(Exception):
    def __init__(self, status: HTTPStatus, cause: str) -> None:
        self.status = status
        self.data = dict.fromkeys(["error", "log"], cause[:MAX_PATH])  # softserve's web board shows `log`


def gate(on_refusal: Callable[[RefusalError], None]) -> type[asyncio.Protocol]:
    """A class for Uvicorn's setting `http`. Its connections count together."""
    return type("Gate", (_Gate,), {"transports": weakref.WeakSet(), "report": staticmethod(on_refusal)})


class _Gate(asyncio.Protocol):
    transports: weakref.WeakSet[asyncio.Transport]
    report: Callable[[RefusalError], None]

    def __init__(self, **for_uvicorn: Any) -> None:
        self._for_uvicorn = for_uvicorn
        self._uvicorn: asyncio.Protocol | None = None
        self._head = bytearray()
        self._has_line = False
        self._is_read = False  # whether the request has been taken or refused

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._timer = asyncio.get_running_loop().call_later(REQUEST_SECONDS, transport.close)
        self.transports.add(self._transport)
        if sum(not each.is_closing() for each in self.transports) > MAX_CONNECTIONS:
            self._refuse(RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, "busy with other connections; ask again"))

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        if self._uvicorn:
            self._uvicorn.connection_lost(exc)

    def eof_received(self) -> bool:
        """A client may close its half once it has asked, and still wait for the answer."""
        return self._uvicorn is not None

    def data_received(self, data: bytes) -> None:
        if self._is_read:
            return
        searched = max(0, len(self._head) - 2)
        self._head += data
        try:
            if not self._has_line:
                self._has_line = _check_line(self._head)
            end = _END_OF_HEAD.search(self._head, searched)
            if (end.end() if end else len(self._head)) > MAX_HEAD:
                raise RefusalError(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "the headers are too long")
            if self._head.count(b"\n", 0, end.start() if end else None) >= MAX_HEADERS:
                raise RefusalError(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, f"the limit is {MAX_HEADERS} headers")
            if end:
                self._admit(_plain_head(bytes(self._head[: end.start()])))
        except RefusalError as refusal:
            self._refuse(refusal)

    def _admit(self, head: bytes) -> None:
        self._is_read, self._head = True, bytearray()
        self._timer.cancel()
        self._uvicorn = AutoHTTPProtocol(**self._for_uvicorn)
        self._uvicorn.connection_made(self._transport)
        self._uvicorn.data_received(head)

    def _refuse(self, refusal: RefusalError) -> None:
        self.report(refusal)
        body = json.dumps(refusal.data).encode() + b"\n"
        lines = [f"HTTP/1.1 {refusal.status.value} {refusal.status.phrase}", f"Content-Length: {len(body)}"]
        lines += ["Content-Type: application/json", "Allow: GET, OPTIONS", "Connection: close"]
        self._transport.write("\r\n".join([*lines, "", ""]).encode())
        if not self._head.startswith(b"HEAD "):
            self._transport.write(body)
        self._is_read, self._head = True, bytearray()
        # Closing with input unread resets the connection, and a client that is still sending would miss the cause.
        with contextlib.suppress(OSError):
            self._transport.write_eof()
        self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_LINGER_SECONDS, self._transport.close)


def _check_line(head: bytearray) -> bool:
    """Whether the request's first line has come."""
    line, newline, _ = bytes(head[: 2 * MAX_PATH]).partition(b"\n")
    if len(line) == 2 * MAX_PATH or max(map(len, line.split()), default=0) > MAX_PATH:
        cause = f"the path is longer than the limit of {MAX_PATH} characters"
        raise RefusalError(HTTPStatus.REQUEST_URI_TOO_LONG, cause)
    if not newline:
        return False
    if not (found := _REQUEST_LINE.fullmatch(line)):
        raise RefusalError(HTTPStatus.BAD_REQUEST, "Bad request: it does not start as HTTP does")
    if found[3] not in (b"1.0", b"1.1"):
        raise RefusalError(HTTPStatus.BAD_REQUEST, "Bad request: use HTTP version 1.1")
    if found[1] not in (b"GET", b"OPTIONS"):
        raise RefusalError(HTTPStatus.METHOD_NOT_ALLOWED, "use GET")
    return True


def _plain_head(head: bytes) -> bytes:
    """Without cookies. We set none, and those of other programs on this host may be too long for a WebSocket."""
    first, *lines = head.split(b"\n")
    kept, names = [first.rstrip()], set()
    for line in lines:
        if not (header := _HEADER.fullmatch(line)):
            raise RefusalError(HTTPStatus.BAD_REQUEST, "Bad request: a header is malformed")
        name, value = header[1].lower(), header[2].strip()
        if name == b"transfer-encoding" or (name == b"content-length" and value != b"0"):
            raise RefusalError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "a request has no body: all is in its path")
        names.add(name)
        if name not in (b"cookie", b"connection"):
            kept.append(line.rstrip())
    kept.append(b"Connection: Upgrade" if b"sec-websocket-key" in names else b"Connection: close")
    return b"\r\n".join([*kept, b"", b""])
