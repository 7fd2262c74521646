"""`solve --batch`. Positions are read while others are being solved, and the answers keep their order."""

import json
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import click

import sheepsearch
from sheepsearch import EngineError, InputError

from ..console.statuses import BAD_INPUT, FAILED
from .shared import as_data, with_action

if TYPE_CHECKING:
    from sheepsearch import Position, Solution

_MOST_WAITING = 10_000  # answers, behind a position that takes long


def solve_batch(texts: Iterable[str], parse: Callable[[str], "Position"], settings: dict[str, Any]) -> int:
    """Returns the exit status."""
    del settings["proof"]
    waiting, status = deque[Future[int]](), 0
    with ThreadPoolExecutor(1) as printer, sheepsearch.SolveBatch(**settings) as batch:
        for text in texts:
            try:
                position = parse(text)
            except InputError as error:
                waiting.append(printer.submit(_print_error, text.strip(), error))
            else:
                waiting.append(printer.submit(_print_answer, position, batch.submit(position)))
            while waiting and (waiting[0].done() or len(waiting) > _MOST_WAITING):
                status = max(status, waiting.popleft().result())
        statuses = [each.result() for each in waiting]
    return max([status, *statuses])


def _print_error(position: str, error: Exception) -> int:
    click.echo(json.dumps({"position": position, "error": str(error)}))
    return BAD_INPUT if isinstance(error, InputError) else FAILED


def _print_answer(position: "Position", coming: "Future[Solution | None]") -> int:
    try:
        found = coming.result()
    except CancelledError:
        return 0
    except (InputError, EngineError) as error:
        return _print_error(str(position), error)
    if found:
        click.echo(json.dumps({"position": str(position), **with_action(as_data(found), position)}))
    return 0
