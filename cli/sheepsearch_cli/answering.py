"""What the commands that take a POSITION share: their options, and answering as text, JSON or a batch."""

import dataclasses
import functools
import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from sheepsearch import InputError

from . import inputs
from .terminal import BAD_INPUT, INTERRUPTED, Status

if TYPE_CHECKING:
    from sheepsearch import Position

Command = Callable[..., Any]


class Answer(NamedTuple):
    data: dict[str, Any]  # for --json
    text: Callable[[], str]  # for people; a batch never pays for it


def as_data(result: Any) -> dict[str, Any]:
    """A result's fields. Those that are None were not asked for, except for a `move`."""
    return dataclasses.asdict(
        result, dict_factory=lambda items: {key: value for key, value in items if value is not None or key == "move"}
    )


def options(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several Click options as one, in the order of --help."""
    return lambda command: functools.reduce(lambda inner, decorate: decorate(inner), reversed(decorators), command)


threads_option = click.option("--threads", type=int, metavar="N", help="Threads to use.  [default: all cores]")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
rules_option = click.option("--rules", metavar="FILE", help="A TOML file that replaces house rulings.")
limit_options = options(
    click.option("--time", type=float, metavar="SECONDS", help="Stop after this long."),
    click.option("--nodes", type=int, metavar="N", help="Stop after this many nodes."),
    click.option("--depth", type=int, metavar="N", help="Look no further ahead."),
    click.option("--memory", type=int, default=256, show_default=True, metavar="MIB", help="Memory for tables."),
    threads_option,
    click.option("--seed", type=int, default=0, metavar="N", help="Seed for the search's random choices."),
)


def answers(question: Callable[..., Answer]) -> Command:
    """Make a command of `question(position, status, **options)`."""

    def ask(position: "Position", settings: dict[str, Any], as_json: bool) -> None:
        with Status() as status:
            answer = question(position, status, **settings)
        click.echo(json.dumps(answer.data) if as_json else answer.text())
        if status.stop.is_set():
            raise click.exceptions.Exit(INTERRUPTED)

    @options(
        click.argument("position"),
        click.argument("words", nargs=-1, metavar="[MOVE]..."),
        rules_option,
        json_option,
        click.option("--batch", is_flag=True, help="POSITION holds a position on each line; print JSON for each."),
    )
    @functools.wraps(question)
    def command(
        position: str, words: tuple[str, ...], rules: str | None, as_json: bool, batch: bool, **settings: Any
    ) -> None:
        rules_text = inputs.read_file(rules) if rules else None
        if not batch:
            ask(inputs.read_position(position, words, rules_text), settings, as_json)
            return
        failed = False
        for line in inputs.batch_lines(position):
            try:
                ask(inputs.parse(line, words, rules_text), settings, as_json=True)
            except InputError as error:
                click.echo(json.dumps({"error": str(error)}))
                failed = True
        if failed:
            raise click.exceptions.Exit(BAD_INPUT)

    return command


def effort(nodes: int, seconds: float) -> str:
    return f"{nodes:,} node{'s' * (nodes != 1)} in {seconds:.{2 if seconds >= 0.1 else 4}f} s"
