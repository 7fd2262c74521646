"""A tab's proof or review. It goes on while the user looks at other moves."""

import threading
from collections.abc import Callable
from functools import partial

import msgspec

from ..engine.engine import Engine
from ..errors import IllegalError
from ..reviewing.reviewer import review
from . import showing, solving
from .findings import findings_of
from .scheduler import Job, Urgency
from .stored import Findings
from .study import Study
from .tab import Tab


class LongWork:
    def __init__(self, tab: Tab, study: Study, on_review: Callable[[], None]) -> None:
        self._tab, self._study, self._on_review = tab, study, on_review
        self._wanted: object = None  # stands for the work whose results the page may still get
        self._is_busy = False
        self._has_begun = threading.Event()

    def solve(self) -> None:
        if cause := showing.why_no_proof(self._study):
            raise IllegalError(cause)
        node, token = self._study.cursor, object()
        proof = solving.Proof(node.id)

        def report() -> None:
            if self._wanted is token:
                self._tab.send("proof", msgspec.structs.replace(proof))

        self._start(token, partial(solving.solve, node.position, proof, report), report)

    def review(self) -> None:
        """The line through the cursor, to its end."""
        record, nodes = self._study.seen_record(self._study.cursor.end())
        viewer, token = self._study.viewer, object()

        def progress(done: int, total: int) -> None:
            if self._wanted is token:
                self._tab.send("reviewing", {"done": done, "total": total})

        def work(engine: Engine, stop: threading.Event) -> None:
            engine.forget()  # a review has an engine of its own, and both together would pass the memory limit
            try:
                found = review(record, progress=progress, stop=stop, **self._tab.scheduler.resources)
            except IllegalError:  # its own words are about the command line
                why = f", since only {viewer}'s secrets are shown" if viewer else ""
                raise IllegalError(f"this line has no player's choice that can be reviewed{why}") from None
            self._tab.post(partial(keep, findings_of(found, nodes, viewer)))

        def keep(findings: Findings) -> None:
            if self._wanted is token:
                self._tab.send("reviewing", None)
                if findings.judgements:
                    self._study.findings = findings
                    self._on_review()

        self._start(token, work, partial(progress, 0, 0))

    def _start(
        self, token: object, work: Callable[[Engine, threading.Event], None], announce: Callable[[], None]
    ) -> None:
        if self._is_busy:
            raise IllegalError("the engine runs one proof or review at a time: stop this one first")
        has_begun = threading.Event()

        def run(engine: Engine, stop: threading.Event) -> None:
            has_begun.set()
            try:
                work(engine, stop)
            finally:
                if self._wanted is token:
                    self._is_busy = False

        def fail(cause: str) -> None:
            self._clear_page()
            self._tab.refuse(cause)

        self._wanted, self._is_busy, self._has_begun = token, True, has_begun
        announce()
        try:
            self._tab.scheduler.assign(self, Job(Urgency.LONG, run, fail))
        except IllegalError:
            self.drop()
            raise

    def stop(self) -> None:
        """Work that has begun still reports what it found."""
        self._tab.scheduler.assign(self, None)
        if not self._has_begun.is_set():
            self.drop()

    def drop(self) -> None:
        self.close()
        self._clear_page()

    def close(self) -> None:
        self._wanted, self._is_busy = None, False
        self._tab.scheduler.assign(self, None)

    def _clear_page(self) -> None:
        self._tab.send("proof", None)
        self._tab.send("reviewing", None)

    def findings(self, hide: bool) -> Findings | None:
        """The review, if it was made through the same eyes. With `hide`, it lacks the better moves."""
        study, findings = self._study, self._study.findings
        if findings is None or findings.viewer != study.viewer:
            return None
        judgements = [each for each in findings.judgements if each.end in study.tree.nodes]
        if hide:
            judgements = [msgspec.structs.replace(each, better=[], remark="") for each in judgements]
        return msgspec.structs.replace(findings, judgements=judgements) if judgements else None
