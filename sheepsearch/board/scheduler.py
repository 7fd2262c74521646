"""The board's one engine, and the order in which it works for the tabs."""

import logging
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Unpack

from sheepsearch_kernels.cores import all_cores

from ..engine.engine import Engine
from ..engine.run import Limits, Resources
from ..errors import EngineError, IllegalError, InputError


def spare_threads() -> int:
    """One core is left for the browser."""
    return max(1, all_cores() - 1)


class Urgency(IntEnum):
    ANALYSIS = 0  # it gives way to any other job, and starts again afterwards
    LONG = 1  # a proof or a review
    MOVE = 2


@dataclass(eq=False)
class Job:
    urgency: Urgency
    work: Callable[[Engine, threading.Event], None]  # it returns soon after the event is set
    on_failure: Callable[[str], object]
    on_wait: Callable[[], None] = lambda: None  # called when another job has the engine
    stop: threading.Event = field(default_factory=threading.Event)


class Scheduler:
    """Runs one job at a time, on a thread of its own. Each owner has at most one job."""

    def __init__(self, **resources: Unpack[Resources]) -> None:
        self.limits = Limits(**resources)
        self._engine = Engine(**resources)
        self._changed = threading.Condition()
        self._jobs: dict[Hashable, Job] = {}  # the newest last; the running one is among them unless it was cancelled
        self._running: Job | None = None
        self._is_closed = False
        self._thread = threading.Thread(target=self._run, name="sheepsearch-board-engine", daemon=True)
        self._thread.start()

    def assign(self, owner: Hashable, job: Job | None) -> None:
        """Replace the owner's job. The old one is stopped."""
        with self._changed:
            others = [each for key, each in self._jobs.items() if key != owner]
            if job and job.urgency == Urgency.LONG and any(each.urgency == Urgency.LONG for each in others):
                raise IllegalError("the engine runs one proof or review at a time, and another tab has one: stop that")
            if old := self._jobs.pop(owner, None):
                old.stop.set()
            if job:
                self._jobs[owner] = job
                running = self._running
                if running and running.urgency == Urgency.ANALYSIS:
                    running.stop.set()
                elif running and not running.stop.is_set():
                    job.on_wait()
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            if self._running:
                self._running.stop.set()
            self._changed.notify()
        self._thread.join()
        self._engine.close()

    def _run(self) -> None:
        while job := self._next():
            has_failed = not self._attempt(job)
            with self._changed:
                self._running = None
                if has_failed or not job.stop.is_set():
                    self._jobs = {owner: each for owner, each in self._jobs.items() if each is not job}

    def _next(self) -> Job | None:
        """The most urgent, and of those the newest."""
        with self._changed:
            self._changed.wait_for(lambda: self._jobs or self._is_closed)
            if self._is_closed:
                return None
            job = self._running = max(reversed(self._jobs.values()), key=lambda each: each.urgency)
            job.stop.clear()
            for other in self._jobs.values():
                if other is not job:
                    other.on_wait()
            return job

    def _attempt(self, job: Job) -> bool:
        try:
            job.work(self._engine, job.stop)
        except (InputError, EngineError) as error:
            job.on_failure(str(error))
        except MemoryError:
            job.on_failure("this machine has not that much memory to give: start the board with a lower --memory")
        except Exception as error:  # the other tabs still need the engine
            logging.getLogger("sheepsearch").exception("A search failed.")
            job.on_failure(f"the search failed: {error!r}")
        else:
            return True
        return False
