"""A real board and a real browser, for the tests and the benchmark."""

import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import Browser, Locator, Page, Playwright, expect

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
PROGRAM = (sys.executable, "-m", "sheepsearch_cli")
DESKTOP = {"viewport": {"width": 1360, "height": 860}}
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
# In milliseconds. On a first run, a step may have to wait for the compiler.
PATIENCE = int(os.environ.get("BOARD_TEST_PATIENCE", 120_000))
# What the browser logs, by the moment at which a test takes the server away
SERVER_GONE = ("WebSocket", "ERR_CONNECTION", "ERR_SOCKET_NOT_CONNECTED")

# A shell's background job ignores Ctrl-C, and so would a server that it starts.
_HEEDING = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)} if os.name == "posix" else {}

expect.set_options(timeout=PATIENCE)


class Server:
    """`sheepsearch board` in a process of its own."""

    def __init__(
        self,
        games: Path,
        *arguments: str,
        port: int = 0,
        program: Sequence[object] = PROGRAM,
        opens_browser: bool = False,
        **environment: str,
    ) -> None:
        self.games = games
        command = [*map(str, program), "board", "--port", str(port), *arguments]
        command += [] if opens_browser else ["--no-browser"]
        environment = {**os.environ, "SHEEPSEARCH_GAMES": str(games), **environment}
        self.process = subprocess.Popen(
            command, cwd=games.parent, env=environment, stdout=subprocess.PIPE, text=True, **_HEEDING
        )
        self.address = self.process.stdout.readline().strip()
        assert self.address.startswith("http://127.0.0.1:"), f"the board printed {self.address!r}"
        self.origin, _, self.key = self.address.partition("/?key=")
        self.port = int(self.origin.rpartition(":")[2])

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


def launch(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


class User:
    """Somebody at a tab. They find things by their labels, and wait for the page as a person would."""

    def __init__(self, page: Page, address: str, keeps_messages: bool = True) -> None:
        self.page, self.address = page, address
        self.uses_touch = False
        self.clicks = 0
        self.errors: list[str] = []
        self.messages: list[dict] = []  # all that the server has sent
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda line: self._hear(line.type, line.text))
        if keeps_messages:
            page.on("websocket", lambda socket: socket.on("framereceived", self._keep))

    def _keep(self, text: str) -> None:
        self.messages.append(json.loads(text))

    def _hear(self, kind: str, text: str) -> None:
        if kind == "error" and not any(words in text for words in SERVER_GONE):
            self.errors.append(text)

    def last(self, kind: str) -> dict:
        return next(message["data"] for message in reversed(self.messages) if message["kind"] == kind)

    # ---- Finding

    def find(self, selector: str) -> Locator:
        return self.page.locator(selector)

    def button(self, name: str, within: str = "body") -> Locator:
        return self.find(within).get_by_role("button", name=name, exact=True)

    def cell(self, name: str) -> Locator:
        return self.find(f'.board [data-cell="{name}"]')

    def piece(self, kind: str, cell: str) -> Locator:
        return self.find(f'.board .piece.{kind}[data-at="{cell}"]')

    def lit(self) -> set[str]:
        self.settle()
        return set(self.find(".target").evaluate_all("(all) => all.map((each) => each.dataset.at)"))

    def moves(self) -> list[str]:
        """Those of the list, variations included."""
        self.settle()
        return self.find(".move-list button").all_text_contents()

    def position(self) -> str:
        return self.last("game")["shown"]["position"]

    def settle(self) -> None:
        """Wait until what has happened is drawn."""
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    # ---- Acting

    def visit(self, fragment: str = "home") -> None:
        """The first visit brings the key."""
        plain = self.address.partition("?")[0]
        self.page.goto(
            f"{plain if self.page.url.startswith(f'{plain}#') else self.address}#{fragment}", wait_until="commit"
        )

    def open(self, text: str) -> None:
        if self.find("main.game").count():  # or the wait below would end at once
            self.visit()
            expect(self.find(".kinds")).to_be_visible()
        self.visit(urlencode({"open": text}))
        expect(self.find("main.game")).to_be_visible()

    def set_up(self, title: str) -> None:
        self.visit()
        self.click(self.page.get_by_role("region", name=title).get_by_role("link", name="Set up a position"))
        expect(self.find("main.editor")).to_be_visible()

    def start(self, title: str, how: str, **choices: str) -> None:
        """The keys of `choices` are labels, with underscores for spaces."""
        self.visit()
        self.click(self.button(how, within=f'[aria-label="{title}"]'))
        for label, value in choices.items():
            self.page.get_by_label(label.replace("_", " "), exact=True).select_option(value)
        self.press("Start")
        expect(self.find("main.game")).to_be_visible()

    def click(self, target: Locator) -> None:
        self.clicks += 1
        if self.uses_touch:
            target.tap()
        else:
            target.click()

    def press(self, name: str, within: str = "body") -> None:
        self.click(self.button(name, within))

    def stamp(self, tool: str, *cells: str, choice: str = "") -> None:
        if self.button(tool).get_attribute("aria-pressed") != "true":
            self.press(tool)
            expect(self.button(tool)).to_have_attribute("aria-pressed", "true")
        for cell in cells:
            before = self.find("main").get_attribute("data-at")
            self.click(self.cell(cell))
            if choice:
                self.press(choice, within=".chooser")
            expect(self.find("main")).not_to_have_attribute("data-at", before)

    def set(self, key: str, value: str) -> None:
        before, field = self.find("main").get_attribute("data-at"), self.find(f'[name="{key}"]')
        if field.get_attribute("type") == "number":
            field.fill(value)
            field.blur()
        else:
            field.select_option(value)
        expect(self.find("main")).not_to_have_attribute("data-at", before)

    def node(self) -> str:
        return self.find("main.game").get_attribute("data-node")

    def move(self, *cells: str, choice: str = "") -> None:
        """Click the cells, then the button of the move `choice` if there is one, and wait for the next position."""
        before = self.node()
        for cell in cells:
            self.click(self.cell(cell))
        if choice:
            self.click(self.find(f'[data-move="{choice}"]'))
        self.wait_to_leave(before)

    def step(self, name: str, within: str = "body") -> None:
        """Press a button that leads to another position."""
        before = self.node()
        self.press(name, within)
        self.wait_to_leave(before)

    def key(self, key: str) -> None:
        """Press a key that leads to another position."""
        before = self.node()
        self.page.keyboard.press(key)
        self.wait_to_leave(before)

    def type(self, text: str) -> None:
        self.page.get_by_label("Type a move").fill(text)
        self.key("Enter")
        self.page.keyboard.press("Escape")

    def wait_to_leave(self, node: str) -> None:
        expect(self.find("main.game")).not_to_have_attribute("data-node", node)

    def wait_for_advice(self) -> None:
        self.page.get_by_label("Engine", exact=True).check()
        expect(self.find(".line").first).to_be_visible()

    def download(self, name: str) -> str:
        with self.page.expect_download() as coming:
            self.press(name)
        return Path(coming.value.path()).read_text(encoding="utf-8")


def lay_out_pasture(user: User) -> str:
    """From the first screen to advice, on a pasture that has all three shapes of tile. Returns its position line."""
    user.set_up("Battle Sheep")
    user.stamp("Tile leaning left", "-2,-2", "0,-2", "-4,2")
    user.stamp("Upright tile", "3,-2", "-1,0")
    user.stamp("Tile leaning right", "1,1", "-1,3", "-4,0")
    user.stamp("A's stack", "-2,-2", choice="16")
    user.stamp("B's stack", "0,3", choice="16")
    user.press("Analyse")
    user.wait_for_advice()
    return "battle-sheep board=---16A...-./---....../-..-.--./..-..-../-...-../-..-.16B/---.."
