"""Commands that search nothing: show, moves and examples."""

import shutil
import textwrap
from typing import TYPE_CHECKING

import click

import sheepsearch

from .. import terminal
from ..answering import Answer, answers
from ..terminal import Status

if TYPE_CHECKING:
    from sheepsearch import Position


def standing(position: "Position") -> str:
    if position.winners is None:
        return "Chance moves next." if position.turn == "chance" else f"{position.turn} to move."
    return f"The game is over: {position.outcome}."


@click.command()
@answers
@click.option("--view", metavar="PLAYER", help="Show only what this player knows.")
def show(position: "Position", status: Status, view: str | None) -> Answer:
    """Draw a position. The drawing can be saved, edited and read back.

    \b
    Examples:
      sheepsearch show opening
      sheepsearch show "battle-sheep seed=7" > game.txt
      sheepsearch show game.txt --json
    """
    shown = position.view(view) if view else position
    data = {"position": str(shown), "turn": shown.turn, "winners": shown.winners}
    return Answer(data, lambda: f"{terminal.picture(shown)}\n# {standing(shown)}")


@click.command()
@answers
def moves(position: "Position", status: Status) -> Answer:
    """List the legal moves, with their probabilities on chance's turn.

    \b
    Examples:
      sheepsearch moves endgame
      sheepsearch moves battle-sheep d4+e4+d5+e5
    """
    legal, probabilities = position.moves(), position.probabilities()

    def text() -> str:
        if not legal:
            return standing(position)
        if probabilities:
            return "\n".join(f"{move:<16}{chance:7.2%}" for move, chance in zip(legal, probabilities, strict=True))
        listing = textwrap.fill("  ".join(legal), shutil.get_terminal_size().columns - 1, break_on_hyphens=False)
        return f"{position.turn} has {len(legal)} move{'s' * (len(legal) > 1)}:\n{listing}"

    return Answer({"moves": legal} | ({"probabilities": probabilities} if probabilities else {}), text)


@click.command()
def examples() -> None:
    """List the example positions. Any command takes their names.

    \b
    Example:
      sheepsearch examples
    """
    found = sheepsearch.examples()
    for example in sorted(found.values(), key=lambda example: example.summary):
        click.echo(f"{example.name:<{max(map(len, found))}}  {example.summary}")
