"""Timing a player fairly, although the process may be suspended."""

import contextlib
import threading
import time
from collections.abc import Iterator
from typing import Self

TICK_SECONDS = 0.02
_LONGEST_GAP = 0.25  # seconds between two readings; a longer one means that the process stood still


class Stopwatch:
    """It leaves out the time after Ctrl-Z. To tell that from waiting, it must be read at every tick."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last = time.perf_counter()
        self._seconds = 0.0

    def read(self) -> float:
        with self._lock:
            now = time.perf_counter()
            if now - self._last <= _LONGEST_GAP:
                self._seconds += now - self._last
            self._last = now
            return self._seconds

    @contextlib.contextmanager
    def ticking(self) -> Iterator[Self]:
        """For a caller that is busy. A thread does the reading meanwhile."""
        done = threading.Event()

        def tick() -> None:
            while not done.wait(TICK_SECONDS):
                self.read()

        threading.Thread(target=tick, name="sheepsearch-stopwatch", daemon=True).start()
        try:
            yield self
        finally:
            done.set()
