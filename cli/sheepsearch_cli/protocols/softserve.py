"""A softserve bot: `GET /state/<state>/think` answers `{"action": ..., "log": ...}`."""

import asyncio
import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from typing import Any

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

import sheepsearch
from sheepsearch import EngineError, IllegalError, InputError

from ..board.gate import RefusalError
from ..board.web import WebServer
from ..console import terminal
from ..console.phrases import effort
from .callers import Callers

PATIENCE = 10.0  # seconds, for a turn to search

_ROUTE = re.compile(r"/+state/([^/]*)/think/?")
_HEADERS = {
    "Server": f"sheepsearch/{sheepsearch.__version__}",
    "Content-Type": "application/json",
    "Cache-Control": "no-store",
    "Vary": "Origin",
    "Allow": "GET, OPTIONS",
}


def bot_server(listener: socket.socket, searches: int, limits: dict[str, Any], callers: Callers) -> WebServer:
    return WebServer(_Bot(searches, limits, callers), listener, lambda each: _log(each.status, each.data), ws="none")


def _log(status: HTTPStatus, data: dict[str, str]) -> None:
    terminal.notice(" ".join(filter(None, [str(status.value), data.get("action"), data.get("log")])))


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
                raise RefusalError(HTTPStatus.FORBIDDEN, cause)
            headers["Access-Control-Allow-Origin"] = asked.get("origin", "*")
            headers["Access-Control-Allow-Private-Network"] = "true"
            status, data = HTTPStatus.OK, await self._answer(scope["method"], scope["raw_path"].decode())
        except RefusalError as refusal:
            status, data = refusal.status, refusal.data
        _log(status, data)
        await Response(json.dumps(data) + "\n", status, headers)(scope, receive, send)

    async def _answer(self, method: str, path: str) -> dict[str, str]:
        if method == "OPTIONS":
            return {}
        route = _ROUTE.fullmatch(path)
        if not route:
            raise RefusalError(HTTPStatus.NOT_FOUND, "ask for /state/<state>/think, such as /state/h/think")
        try:
            return await self._think(route[1])
        except InputError as error:
            raise RefusalError(HTTPStatus.BAD_REQUEST, str(error)) from None
        except EngineError as error:
            raise RefusalError(HTTPStatus.INTERNAL_SERVER_ERROR, str(error)) from None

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
            raise RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, "busy with other searches; ask again") from None
        try:
            found = await asyncio.wrap_future(self._threads.submit(engine.best, position))
        finally:
            self._engines.put_nowait(engine)
        proven = " (proven)" if found.proven else ""
        log = f"win chance {found.win_chance:.1%}{proven}, {effort(found.nodes, found.seconds)}"
        return {"action": state.action(found.move), "log": log}
