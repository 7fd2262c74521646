"""Standard error, colour and Ctrl-C."""

import contextlib
import logging
import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from . import layout

if TYPE_CHECKING:
    from sheepsearch import Position, Progress

BAD_INPUT = 2
INTERRUPTED = 130
_PATIENCE = 1.5  # seconds from Ctrl-C to giving up on an answer; the compiler cannot be interrupted
_LOG_SECONDS = 10  # between lines of progress, where they cannot overwrite each other
_BAR_WIDTH = 20
_CLEAR_LINE = "\r\x1b[K"


def _is_live() -> bool:
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def wants_unicode() -> bool:
    return (sys.stdout.encoding or "").lower().replace("-", "").startswith("utf")


def picture(position: "Position", marked: Sequence[str] = ()) -> str:
    drawn = position.picture(marked, colour=wants_colour(), unicode=wants_unicode(), width=layout.columns())
    return layout.in_strips(drawn)


def say(text: str) -> None:
    click.echo(layout.wrap(text))


def bold(text: str) -> str:
    return click.style(text, bold=True) if wants_colour() else text


def bar(done: int, total: int) -> str:
    filled = _BAR_WIDTH * done // max(1, total)
    return f"[{'#' * filled}{'.' * (_BAR_WIDTH - filled)}] {done}/{total}"


def notice(text: str) -> None:
    click.echo(_CLEAR_LINE * _is_live() + text, err=True)


class _Notices(logging.Handler):
    """Shows each warning once, and the first word of compiling."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        compiling = record.name == "sheepsearch.compile" and record.levelno == logging.INFO
        text = (
            "Compiling for this machine. It happens once, and takes up to half a minute."
            if compiling
            else record.getMessage()
        )
        if text not in self._shown:
            self._shown.add(text)
            notice(text)


@contextlib.contextmanager
def notices() -> Iterator[None]:
    log, handler = logging.getLogger("sheepsearch"), _Notices()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)


class Status:
    """A line on standard error that shows how a long job stands, and the flag that Ctrl-C sets meanwhile."""

    def __init__(self) -> None:
        self.stop = threading.Event()
        self._logged = 0.0
        self._give_up = threading.Timer(_PATIENCE, os._exit, [INTERRUPTED])
        self._give_up.daemon = True

    def __enter__(self) -> "Status":
        self._previous = signal.signal(signal.SIGINT, self._interrupt)
        return self

    def __exit__(self, *_: object) -> None:
        signal.signal(signal.SIGINT, self._previous)
        self._give_up.cancel()
        if _is_live():
            click.echo(_CLEAR_LINE, err=True, nl=False)

    def _interrupt(self, *_: object) -> None:
        if not self.stop.is_set():
            self.stop.set()
            self._give_up.start()

    def show(self, text: str, seconds: float) -> None:
        if _is_live():
            click.echo(_CLEAR_LINE + text[: shutil.get_terminal_size().columns - 1], err=True, nl=False)
        elif seconds >= self._logged + _LOG_SECONDS:
            self._logged = seconds
            click.echo(text, err=True)

    def progress(self, progress: "Progress") -> None:
        parts = [f"{progress.seconds:.0f} s", f"{progress.nodes:,} nodes" if progress.nodes else ""]
        parts += [f"depth {progress.depth}" if progress.depth else "", progress.move or ""]
        parts += ["" if progress.win_chance is None else f"{progress.win_chance:.1%}", progress.note]
        self.show("   ".join(filter(None, parts)), progress.seconds)
