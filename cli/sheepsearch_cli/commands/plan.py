"""The plan command."""

from typing import TYPE_CHECKING, Any

import click

import sheepsearch

from ..console import terminal
from ..console.terminal import Status
from .shared import Answer, answers, as_data

if TYPE_CHECKING:
    from sheepsearch import Plan, Position

_ROUNDS = 4


@click.command()
@answers
@click.option("--block-value", type=int, metavar="COINS", help="What a block is worth.  [default: more than any coins]")
@click.option("--home/--no-home", default=True, help="Whether the route must end on the base line.  [default: home]")
@click.option("--time", type=float, default=10, show_default=True, metavar="SECONDS", help="Stop after this long.")
def plan(position: "Position", status: Status, **settings: Any) -> Answer:
    """Find the best route for the rest of a Sheep Collapse day, if nobody else moves.

    \b
    Examples:
      sheepsearch plan dawn
      sheepsearch plan dawn --block-value 5 --no-home
    """
    found = sheepsearch.plan(position, progress=status.progress, stop=status.stop, **settings)
    return Answer(as_data(found), lambda: _text(position, found, settings["home"]))


def _text(position: "Position", found: "Plan", wants_home: bool) -> str:
    blocks = "1 block" if found.blocks == 1 else f"{found.blocks} blocks"
    coins = "1 coin" if found.coins == 1 else f"{found.coins} coins"
    haul = f"{blocks} and {coins}"
    ending = "ending at home" if found.home else "ending away from home"
    lines = [found.picture(position, colour=terminal.wants_colour(), unicode=terminal.wants_unicode()), ""]
    if wants_home and not found.home:
        lines.append("No route gets home.")
    lines.append(f"Best route for {found.player}: {terminal.bold(haul)}, {ending}.")
    first_round = _ROUNDS - len(found.moves) + 1
    for number, turn in enumerate(found.moves, first_round):
        lines.append(f"  Round {number}: {' '.join(turn)}")
    verdict = "Proven best" if found.proven else "Not proven: the search was stopped, and a better route may exist"
    return "\n".join([*lines, f"{verdict} ({found.seconds * 1000:.1f} ms)."])
