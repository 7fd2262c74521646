"""A program that answers position lines with JSON lines, as `best --batch -` does."""

import contextlib
import json
import os
import queue
import signal
import subprocess
import threading

from ..errors import quote
from ..files import MAX_TEXT


class ForfeitError(Exception):
    """A player has broken off the game. The message says how."""


class Program:
    """Started at its first question, and again after each failure."""

    def __init__(self, command: list[str], timeout: float) -> None:
        self._command = command
        self._timeout = timeout
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, position: str) -> str:
        answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        try:
            process = self._process = self._process or self._start()
            threading.Thread(target=_exchange, args=(process, position, answers), daemon=True).start()
            line = answers.get(timeout=self._timeout)
        except OSError as error:
            raise ForfeitError(f"did not start: {error.strerror}") from None
        except queue.Empty:
            raise ForfeitError(f"gave no move in {self._timeout:g} s") from None
        if not line:
            raise ForfeitError("ended without a move")
        with contextlib.suppress(ValueError, KeyError, TypeError, RecursionError):
            if isinstance(move := json.loads(line)["move"], str):
                return move
        raise ForfeitError(f"answered {quote(line.decode(errors='replace').strip())}, not JSON with a move")

    def _start(self) -> "subprocess.Popen[bytes]":
        # A session of its own keeps Ctrl-C from it, and lets `close` end its children too.
        pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
        return subprocess.Popen(self._command, stdin=pipe, stdout=pipe, stderr=quiet, bufsize=0, start_new_session=True)

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError), process:
                if hasattr(os, "killpg"):
                    os.killpg(process.pid, signal.SIGKILL)
                process.kill()


def _exchange(process: "subprocess.Popen[bytes]", position: str, answers: queue.SimpleQueue[bytes]) -> None:
    assert process.stdin
    assert process.stdout
    try:
        process.stdin.write(position.encode() + b"\n")
        answers.put(process.stdout.readline(MAX_TEXT))
    except (OSError, ValueError):
        answers.put(b"")
