"""The verify command."""

import dataclasses
import json
from typing import Any

import click

import sheepsearch

from ..console import terminal
from ..console.phrases import effort
from ..console.statuses import INTERRUPTED
from ..console.terminal import Status
from .shared import json_option, threads_option


@click.command()
@click.argument("file", type=click.Path(readable=False))
@click.option("--memory", type=int, default=256, show_default=True, metavar="MIB", help="The most memory to use.")
@threads_option
@click.option("--plain", is_flag=True, help="Run the checker as plain Python, which is far slower.")
@json_option
def verify(file: str, as_json: bool, **settings: Any) -> None:
    """Check a proof that `solve --proof` wrote. The exit status is 0 only if it holds.

    \b
    Examples:
      sheepsearch solve endgame --proof endgame.proof
      sheepsearch verify endgame.proof
    """
    with Status() as status:
        found = sheepsearch.verify(file, progress=status.progress, stop=status.stop, **settings)
    if as_json:
        always = ("position", "result")
        data = {key: value for key, value in dataclasses.asdict(found).items() if value is not None or key in always}
        click.echo(json.dumps(data))
    if found.error and status.stop.is_set():
        terminal.notice("Stopped before the end of the proof.")
        raise click.exceptions.Exit(INTERRUPTED)
    if found.error:
        raise sheepsearch.MalformedError(found.error)
    if not as_json:
        margins = "" if found.margin is None else f", hexes {found.margin:+}, largest flock {found.flock_margin:+}"
        terminal.say(f"{terminal.bold('The proof holds')}: a {found.result} for the player to move{margins}.")
        click.echo(found.position)
        terminal.say(f"Checked {effort(found.nodes, found.seconds)}.")
