import queue

import msgspec
import pytest
from playwright.sync_api import sync_playwright

from sheepsearch.board.scheduler import Scheduler
from sheepsearch.board.session import Session
from sheepsearch.board.store import Store

from .driver import CHROMIUM, PATIENCE, PHONE, Server, User, launch

SMALL_DESKTOP = {"viewport": {"width": 960, "height": 720}}
# To spare the processor, the engine is off until a test asks for advice.
ENGINE_OFF = 'if (location.host) { localStorage.theme = localStorage.overlay = ""; localStorage.engine = "off"; }'


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("games"), "--threads", "1", "--memory", "32") as running:
        yield running


@pytest.fixture(scope="package")  # no longer, since Playwright keeps an event loop running on this thread
def browser():
    if not CHROMIUM:
        pytest.skip("no Chromium or Chrome on the PATH, so the board's page is not tested")
    with sync_playwright() as playwright, launch(playwright) as chromium:
        yield chromium


@pytest.fixture(scope="package")
def idle_users():
    """By whether they have a phone. A new tab costs the browser more than most tests do, so tabs are used again."""
    return {False: [], True: []}


@pytest.fixture
def new_user(browser, idle_users):
    """Gives a blank tab. An error in the page fails the test."""
    users = []

    def make(server, has_phone=False):
        if idle_users[has_phone]:
            user = idle_users[has_phone].pop()
        else:
            device = {**PHONE, "color_scheme": "dark"} if has_phone else SMALL_DESKTOP
            page = browser.new_page(**device, permissions=["clipboard-read", "clipboard-write"])
            page.add_init_script(ENGINE_OFF)
            user = User(page, server.address)
        user.address, user.uses_touch, user.clicks = server.address, has_phone, 0
        user.messages, user.errors = [], []
        users.append(user)
        return user

    yield make
    for user in users:
        if not user.page.is_closed():
            user.page.goto("about:blank")
            idle_users[user.uses_touch].append(user)
    assert [error for user in users for error in user.errors] == []


@pytest.fixture
def user(new_user, server):
    return new_user(server)


class Tab:
    """A session without a server or a browser. It keeps the messages as the page would get them."""

    def __init__(self, store, scheduler):
        self.messages = []
        self._arriving = queue.SimpleQueue()
        self.session = Session(
            lambda kind, data: self._arriving.put((kind, msgspec.to_builtins(data))), store, scheduler
        )

    def send(self, command, **fields):
        """Returns the refusal, if there is one."""
        self.take()
        self.session.receive(msgspec.json.encode({"do": command, **fields})).result()
        return dict(self.take()).get("refusal")

    def do(self, command, **fields):
        assert self.send(command, **fields) is None

    def take(self):
        taken = [self._arriving.get() for _ in range(self._arriving.qsize())]
        self.messages += taken
        return taken

    def last(self, kind):
        return next((data for each, data in reversed(self.messages) if each == kind), None)

    def wait(self, has_happened):
        while not has_happened():
            self.messages.append(self._arriving.get(timeout=PATIENCE / 1000))

    @property
    def shown(self):
        return self.last("game")["shown"]

    def play(self, *moves):
        self.do("play", node=self.shown["node"], moves=moves)


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "games")


@pytest.fixture
def new_tab(store):
    scheduler, tabs = Scheduler(threads=1, memory=32), []

    def make(wants_advice=False):
        tabs.append(Tab(store, scheduler))
        tabs[-1].do("watch", is_visible=True, wants_advice=wants_advice)
        return tabs[-1]

    yield make
    for tab in tabs:
        tab.session.close().result()
    scheduler.close()


@pytest.fixture
def tab(new_tab):
    return new_tab()
