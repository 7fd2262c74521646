"""The best command."""

from typing import TYPE_CHECKING, Any

import click

import sheepsearch

from ..console import terminal
from ..console.phrases import candidate_lines, effort
from ..console.terminal import Status
from .shared import Answer, answers, as_data, limit_options

if TYPE_CHECKING:
    from sheepsearch import Position


@click.command()
@answers
@limit_options
@click.option("--searcher", type=click.Choice(["auto", "alphabeta", "mcts"]), default="auto", show_default=True)
@click.option("--top", type=int, default=1, metavar="N", help="Compare the N best moves.")
def best(position: "Position", status: Status, **settings: Any) -> Answer:
    """Find the best move. With no limit it thinks for a second; Ctrl-C gives the best so far.

    \b
    Examples:
      sheepsearch best midgame
      sheepsearch best "battle-sheep seed=7" --time 5 --top 3
    """
    found = sheepsearch.best(position, progress=status.progress, stop=status.stop, **settings)

    def text() -> str:
        picture = terminal.picture(position, found.candidates[0].line)
        return f"{picture}\n\n{advice(position, found)}"

    return Answer(as_data(found), text)


def advice(position: "Position", found: sheepsearch.Best) -> str:
    turn = found.candidates[0].line
    lines = [f"Best for {found.player}: {terminal.bold(found.move)}, {position.describe(found.move)}."]
    for done, move in enumerate(turn[1:], 1):
        before = position.play(*turn[:done])
        lines.append(f"  then {move}, {before.describe(move)}.")
    proven = " (proven)" if found.proven else ""
    lines.append(f"{found.player}'s win chance: {found.win_chance:.1%}{proven}")
    if len(found.line) > len(turn):
        lines.append(f"Expected line: {' '.join(found.line)}")
    if len(found.candidates) > 1:
        lines += ["", *candidate_lines(found), ""]
    depth = f", depth {found.depth}" if found.depth else ""
    return "\n".join([*lines, f"Searched {effort(found.nodes, found.seconds)} ({found.searcher}{depth})."])
