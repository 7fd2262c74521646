"""A program that answers position lines with JSON lines, as `best --batch -` does."""

import contextlib
import json
import os
import queue
import re
import shlex
import signal
import subprocess
import threading
import time

from ..errors import quote
from ..text.files import MAX_TEXT

_POLL_SECONDS = 0.05
_DYING_SECONDS = 1.0  # from the end of a program's output to its exit
_TAIL_BYTES = 1000  # of its standard error
_TAIL_LINES = 5
_QUOTED_OR_ESCAPED = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|\\(?P<name>[\w.])|\\.""", re.DOTALL)


class ForfeitError(Exception):
    """A player has broken off the game. The message says how."""


def _keep_backslash(found: re.Match[str]) -> str:
    """A backslash before a name escapes nothing, so it belongs to a path."""
    return "\\" + found[0] if found["name"] else found[0]


def split_command(text: str, windows: bool = os.name == "nt") -> list[str]:
    """The words of a command, with the backslashes of a Windows path kept. Raises ValueError for an open quote."""
    if not windows:
        return shlex.split(_QUOTED_OR_ESCAPED.sub(_keep_backslash, text))  # for such as `wine C:\bots\bot.exe`
    words = shlex.shlex(text, posix=True)
    words.whitespace_split = True
    words.commenters = ""
    words.escape = ""
    words.quotes = '"'
    return list(words)


class Program:
    """Started at its first question, and again after each failure. Once `stop` is set, it starts no more."""

    def __init__(self, command: list[str], timeout: float, stop: threading.Event) -> None:
        self._command = command
        self._timeout = timeout
        self._stop = stop
        self._lock = threading.Lock()  # `close` may come from another thread than `ask`
        self._child: _Child | None = None

    def ask(self, position: str) -> str:
        child = self._running()
        answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=child.exchange, args=(position, answers), daemon=True).start()
        line = self._await(answers)
        if line is None:
            raise ForfeitError(f"gave no move in {self._timeout:g} s{child.post_mortem(0)}")
        if not line:
            raise ForfeitError(f"ended without a move{child.post_mortem(_DYING_SECONDS)}")
        with contextlib.suppress(ValueError, KeyError, TypeError, RecursionError):
            move = json.loads(line)["move"]
            if isinstance(move, str):
                return move
        answer = quote(line.decode(errors="replace").strip())
        raise ForfeitError(f"answered {answer}, not JSON with a move{child.post_mortem(_POLL_SECONDS)}")

    def _running(self) -> "_Child":
        with self._lock:
            if self._stop.is_set():
                raise ForfeitError("was stopped")
            try:
                self._child = self._child or _Child(self._command)
            except OSError as error:
                raise ForfeitError(f"did not start: {error.strerror}") from None
            return self._child

    def _await(self, answers: queue.SimpleQueue[bytes]) -> bytes | None:
        deadline = time.monotonic() + self._timeout
        while (left := deadline - time.monotonic()) > 0:
            if self._stop.is_set():
                raise ForfeitError("was stopped")
            with contextlib.suppress(queue.Empty):
                return answers.get(timeout=min(left, _POLL_SECONDS))
        return None

    def close(self) -> None:
        with self._lock:
            if self._child:
                self._child.close()
            self._child = None


class _Child:
    """One run of a program."""

    def __init__(self, command: list[str]) -> None:
        # A session of its own keeps Ctrl-C from it, and lets `_kill` end its children too.
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, start_new_session=True
        )
        self._killed = False
        self._tail = b""
        self._listener = threading.Thread(target=self._listen, daemon=True)
        try:
            self._listener.start()
        except RuntimeError:
            self.close()
            raise

    def _listen(self) -> None:
        """Standard error is read all the time, or a talkative program would block on it."""
        assert self._process.stderr
        with contextlib.suppress(OSError, ValueError):
            while chunk := self._process.stderr.read(MAX_TEXT):
                self._tail = (self._tail + chunk)[-_TAIL_BYTES:]

    def exchange(self, position: str, answers: queue.SimpleQueue[bytes]) -> None:
        assert self._process.stdin
        assert self._process.stdout
        try:
            self._process.stdin.write(position.encode() + b"\n")
            answers.put(self._process.stdout.readline(MAX_TEXT))
        except (OSError, ValueError):
            answers.put(b"")

    def post_mortem(self, patience: float) -> str:
        """End the program. Gives the rest of a message: how it exited, if it did so itself, and its last words."""
        try:
            ending = f" ({_ending(self._process.wait(patience))})"
        except subprocess.TimeoutExpired:
            ending = ""
        self._kill()
        self._listener.join(_DYING_SECONDS)
        lines = [line.strip() for line in self._tail.decode(errors="replace").splitlines() if line.strip()]
        tail = " | ".join(lines[-_TAIL_LINES:])
        last_words = "".join(character if character.isprintable() else " " for character in tail)
        return f"{ending}; its standard error ended: {last_words}" if last_words else ending

    def _kill(self) -> None:
        if self._killed:  # its number may be another's by now
            return
        if hasattr(os, "killpg"):
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        with contextlib.suppress(OSError):
            self._process.kill()
        self._killed = True

    def close(self) -> None:
        with contextlib.suppress(OSError), self._process:
            self._kill()


def _ending(status: int) -> str:
    if status >= 0:
        return f"exit status {status}"
    names = {each.value: each.name for each in signal.Signals}
    return f"killed by signal {-status}, {names.get(-status, 'which has no name')}"
