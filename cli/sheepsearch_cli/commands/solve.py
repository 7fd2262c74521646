"""The solve command."""

from typing import TYPE_CHECKING, Any

import click

import sheepsearch

from .. import terminal
from ..answering import Answer, answers, as_data, effort, limit_options
from ..terminal import Status

if TYPE_CHECKING:
    from sheepsearch import Position


@click.command()
@answers
@limit_options
@click.option("--margin", is_flag=True, help="Also find the final margins of two-player Battle Sheep.")
@click.option("--all", "all_moves", is_flag=True, help="Solve every move.")
def solve(position: "Position", status: Status, **settings: Any) -> Answer:
    """Prove what the player to move can force against all others. A limit that runs out gives "unknown".

    \b
    Examples:
      sheepsearch solve endgame
      sheepsearch solve endgame --margin --all
    """
    found = sheepsearch.solve(position, progress=status.progress, stop=status.stop, **settings)
    return Answer(as_data(found), lambda: _text(position, found))


def _value(verdict: sheepsearch.Verdict) -> str:
    if verdict.win_chance is not None and verdict.result != "unknown":
        return f"a win chance of exactly {verdict.win_chance:.4%}"
    if verdict.margin is None:
        return verdict.result if verdict.result == "unknown" else f"a {verdict.result}"
    return f"a {verdict.result}, hexes {verdict.margin:+}, largest flock {verdict.flock_margin:+}"


def _text(position: "Position", found: sheepsearch.Solution) -> str:
    lines = [terminal.picture(position, [found.move] if found.move else []), ""]
    if found.result == "unknown":
        lines.append(f"{terminal.bold('Unknown')} for {found.player}: the search ended before a proof.")
    else:
        against = " against all others together" if len(position.players) > 2 else ""
        lines.append(f"Solved for {found.player}{against}: {terminal.bold(_value(found))}.")
    if found.move:
        lines.append(f"Play {found.move}, {position.describe(found.move)}.")
    if len(found.line) > 1:
        lines.append(f"Line: {' '.join(found.line)}")
    if found.candidates:
        lines += ["", *(f"  {each.move:<16} {_value(each).removeprefix('a ')}" for each in found.candidates), ""]
    return "\n".join([*lines, f"Searched {effort(found.nodes, found.seconds)}."])
