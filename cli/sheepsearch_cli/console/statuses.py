"""Exit statuses, and leaving at once."""

import contextlib
import os
import signal
from typing import NoReturn

FAILED = 1  # through no fault of the input
BAD_INPUT = 2
INTERRUPTED = 130
_SIGNALLED = 128  # a shell reports this plus the signal's number
_STANDARD_ERROR = 2


def leave(status: int, message: str) -> NoReturn:
    """From any thread or signal handler, without waiting for the others."""
    with contextlib.suppress(OSError):
        os.write(_STANDARD_ERROR, f"{message}\n".encode())
    os._exit(status)


def leave_interrupted() -> NoReturn:
    leave(INTERRUPTED, "Interrupted.")


def leave_by(number: int) -> NoReturn:
    """As if this signal had not been caught."""
    with contextlib.suppress(ValueError):  # only the main thread may set a handler
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
    os._exit(_SIGNALLED + number)
