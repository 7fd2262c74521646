"""One short game in Firefox. It is driven over WebDriver BiDi, which needs no driver program."""

import contextlib
import itertools
import json
import shutil
import subprocess
import time

import pytest
from websockets.sync.client import connect

from .driver import PATIENCE, Server

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids = socket, itertools.count(1)
        self.ask("session.new", capabilities={})
        self._context = self.ask("browsingContext.getTree")["contexts"][0]["context"]

    def ask(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        answer = next(each for each in map(json.loads, self._socket) if each.get("id") == number)
        assert answer["type"] == "success", answer
        return answer["result"]

    def visit(self, url):
        self.ask("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def wait_for(self, expression):
        """Its value, once that is not null."""
        deadline = time.monotonic() + PATIENCE / 1000
        script = {"expression": f"JSON.stringify(({expression}) ?? null)", "awaitPromise": False}
        while True:
            value = json.loads(
                self.ask("script.evaluate", target={"context": self._context}, **script)["result"]["value"]
            )
            if value is not None:
                return value
            assert time.monotonic() < deadline, expression
            time.sleep(0.02)

    def find(self, selector, member="tagName"):
        return self.wait_for(f"document.querySelector({selector!r})?.{member}")

    def click(self, selector):
        box = self.find(selector, "getBoundingClientRect()")
        middle = {"x": int(box["x"] + box["width"] / 2), "y": int(box["y"] + box["height"] / 2)}
        steps = [
            {"type": "pointerMove", **middle},
            *({"type": each, "button": 0} for each in ("pointerDown", "pointerUp")),
        ]
        self.ask(
            "input.performActions", context=self._context, actions=[{"type": "pointer", "id": "m", "actions": steps}]
        )


@pytest.fixture
def firefox(tmp_path_factory):
    if not FIREFOX:
        pytest.skip("no Firefox on the PATH, so the board is not tested in it")
    command = [FIREFOX, "--headless", "--remote-debugging-port=0", "--profile", tmp_path_factory.mktemp("profile")]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "BiDi listening" in line)
            with connect(f"{address}/session", proxy=None) as socket:
                browser = Firefox(socket)
                yield browser
                with contextlib.suppress(Exception):
                    browser.ask("browser.close")
        finally:
            process.kill()


def test_a_short_game_with_a_restart_of_the_server(firefox, tmp_path):
    with Server(tmp_path, "battle-sheep board=2A./-/3B..") as first:
        firefox.visit(first.address)
        firefox.click('[data-cell="a1"]')
        firefox.find(".clicked .frame")
        assert firefox.wait_for("getComputedStyle(document.querySelector('.clicked .frame')).strokeWidth") == "6px"
        firefox.click('[data-cell="b1"]')
        firefox.find('main[data-turn="B"]')
    firefox.find(".banner.offline")
    with Server(tmp_path, port=first.port):
        firefox.find(".screen:not([inert])")
        firefox.click('[data-cell="a3"]')
        firefox.click('[data-cell="c3"]')
        firefox.click('[data-move="a3-c3:1"]')
        firefox.find('main[data-node="2"]')
        firefox.click('[data-cell="a3"]')
        firefox.click('[data-cell="b3"]')
        assert "B won" in firefox.find(".status.over", "textContent")
