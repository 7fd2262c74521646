"""What the library raises."""

import difflib
from collections.abc import Iterable

_QUOTE_LENGTH = 60


class InputError(ValueError):
    """Input that the engine refuses. The message names the place and the cause."""


class MalformedError(InputError):
    """Text or a setting that cannot be read, or that is past a stated limit."""


class IllegalError(InputError):
    """A move, position or request that can be read, but that the rules do not allow."""


class EngineError(RuntimeError):
    """The input is sound, but the engine cannot answer: it is busy or closed, or its proof has failed a check."""


class ContradictionError(EngineError):
    """Two proven bounds have crossed, so one of them is false."""


def quote(text: str) -> str:
    """A user's word for a message: short, and with no control characters."""
    return repr(text if len(text) <= _QUOTE_LENGTH else text[:_QUOTE_LENGTH] + "...")


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the likely one, or else all."""
    options = list(known)
    close = difflib.get_close_matches(word[:_QUOTE_LENGTH], options, n=1)
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(options)}"


def wrong_mover(piece: str, owner: str, mover: str) -> str:
    """Why another player's piece cannot be moved. Most often the position has the wrong player to move."""
    return f"{piece} is {owner}'s, and {mover} is to move (turn={owner} in a position gives {owner} the move)"
