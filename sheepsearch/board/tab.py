"""What the screens of one browser tab share."""

import contextlib
import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from ..errors import InputError
from ..text.words import sentence
from .scheduler import Scheduler
from .store import Store

Send = Callable[[str, Any], None]  # a kind of message, and its data; any thread may call it


class Tab:
    def __init__(self, send: Send, store: Store, scheduler: Scheduler) -> None:
        self.send, self.store, self.scheduler = send, store, scheduler
        self.is_visible = True
        self.wants_advice = True
        self._thread = ThreadPoolExecutor(1, "sheepsearch-board-tab")

    def post(self, work: Callable[[], None]) -> Future[None]:
        """A tab's state changes only on its own thread, one piece of work after another."""
        with contextlib.suppress(RuntimeError):  # a search may end after its tab has closed
            return self._thread.submit(self._guarded, work)
        dropped: Future[None] = Future()
        dropped.set_result(None)
        return dropped

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            work()
        except InputError as error:
            self.refuse(str(error))
        except Exception as error:  # the page must hear of it, and the game is still saved
            logging.getLogger("sheepsearch").exception("The board failed.")
            self.refuse(f"the board failed: {error!r}")

    def refuse(self, cause: str) -> None:
        self.send("refusal", sentence(cause))

    def warn(self, words: str | None) -> None:
        if words:
            self.send("notice", words)

    def close(self) -> None:
        self._thread.shutdown(wait=False)
