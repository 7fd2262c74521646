"""Ctrl-C outside a search. It raises KeyboardInterrupt as usual, except where that would not reach the command."""

import signal
import sys
from types import FrameType

from .statuses import leave_interrupted


def install() -> None:
    sys.unraisablehook = _on_unraisable
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # a background job ignores it
        signal.signal(signal.SIGINT, _on_interrupt)


def _on_interrupt(_: int, frame: FrameType | None) -> None:
    """An import may swallow the exception, or turn it into another: NumPy reports a broken installation."""
    while frame:
        if frame.f_code.co_filename == "<frozen importlib._bootstrap>":
            leave_interrupted()
        frame = frame.f_back
    raise KeyboardInterrupt


def _on_unraisable(unraisable: "sys.UnraisableHookArgs") -> None:
    """In a finaliser or a callback from the compiler, Python would print the exception and go on."""
    if unraisable.exc_type is KeyboardInterrupt:
        leave_interrupted()
    sys.__unraisablehook__(unraisable)
