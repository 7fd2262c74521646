"""The perft command."""

from typing import TYPE_CHECKING

import click

import sheepsearch

from ..console.phrases import effort
from ..console.terminal import Status
from .shared import Answer, as_data, counts, threads_option

if TYPE_CHECKING:
    from sheepsearch import Position


@click.command()
@counts
@click.option("--depth", type=int, default=3, show_default=True, metavar="N", help="The length of the sequences.")
@click.option("--divide", is_flag=True, help="Give the count for each first move.")
@click.option("--no-bulk", is_flag=True, help="Play every last move instead of counting them.")
@threads_option
def perft(position: "Position", status: Status, depth: int, divide: bool, no_bulk: bool, threads: int | None) -> Answer:
    """Count the move sequences of one length, to test and time move generation.

    \b
    Examples:
      sheepsearch perft opening --depth 5
      sheepsearch perft opening --depth 4 --divide --no-bulk
    """
    found = sheepsearch.perft(
        position, depth, divide=divide, bulk=not no_bulk, threads=threads, progress=status.progress, stop=status.stop
    )

    def text() -> str:
        lines = [f"{move:<16} {nodes:>15,}" for move, nodes in (found.divide or {}).items()]
        millions = found.nodes / found.seconds / 1e6
        summary = f"{effort(found.nodes, found.seconds)}, {millions:,.1f} million a second"
        if not found.complete:
            summary = f"stopped early, after {summary}"
        return "\n".join([*lines, f"Depth {depth}: {summary}"])

    return Answer(as_data(found), text)
