"""Commands that search nothing: show and moves."""

import shutil
import textwrap
from typing import TYPE_CHECKING

import click

from ..console import terminal
from ..console.terminal import Status
from .shared import Answer, answers, counts

if TYPE_CHECKING:
    from sheepsearch import Position


@click.command()
@answers
@click.option("--view", metavar="PLAYER", help="Show only what this player knows.")
@click.option(
    "--format",
    "notation",
    type=click.Choice(["line", "record", "softserve", "solver"]),
    help="Write it as one line, as its start and moves, or for another program.",
)
def show(position: "Position", status: Status, view: str | None, notation: str | None) -> Answer:
    """Draw a position. The drawing can be saved, edited and read back.

    \b
    Examples:
      sheepsearch show opening
      sheepsearch show "battle-sheep seed=7" > game.txt
      sheepsearch show game.txt --json
      sheepsearch show midgame --svg midgame.svg
      sheepsearch show midgame --format softserve
    """
    shown = position.view(view) if view else position
    data = {"position": str(shown), "turn": shown.turn, "winners": shown.winners}
    if notation:
        written = (
            str(shown) if notation == "line" else shown.record() if notation == "record" else shown.write(notation)
        )
        return Answer(data | {notation: written}, lambda: written, shown, verbatim=True)
    return Answer(data, lambda: f"{terminal.picture(shown)}\n# {shown.standing}", shown)


@click.command()
@counts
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
            return position.standing
        if probabilities:
            return "\n".join(f"{move:<16}{chance:7.2%}" for move, chance in zip(legal, probabilities, strict=True))
        listing = textwrap.fill("  ".join(legal), shutil.get_terminal_size().columns - 1, break_on_hyphens=False)
        return f"{position.turn} has {len(legal)} move{'s' * (len(legal) > 1)}:\n{listing}"

    return Answer({"moves": legal} | ({"probabilities": probabilities} if probabilities else {}), text)
