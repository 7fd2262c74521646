"""The review command."""

import dataclasses
import json
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import sheepsearch

from ..console import inputs, layout, outputs, terminal
from .shared import json_option, limit_options, position_arguments

if TYPE_CHECKING:
    from sheepsearch import Review

_CHART_ROWS = 10
_CHART_COLUMNS = 72
_AXIS = len("100% |")


@click.command()
@position_arguments
@click.option("--html", type=outputs.FILE, metavar="FILE", help="Also write a page that steps through the game.")
@outputs.force_option
@json_option
@limit_options
def review(
    position: str,
    words: tuple[str, ...],
    rules: str | None,
    html: Path | None,
    force: bool,
    as_json: bool,
    **limits: Any,
) -> None:
    """Go over a record: what each move cost in win chance, the better moves, and where the game was decided.

    A move that costs 5, 10 or 15 points is an inaccuracy, a mistake or a blunder. It is judged by what its player
    knew, and luck is counted apart. The limits are for each search, of which a move needs a few.

    \b
    Examples:
      sheepsearch review short-game
      sheepsearch review game.txt --time 1 --html game.html
    """
    record = inputs.read_position(position, words, inputs.read_file(rules) if rules else None)
    if html:
        outputs.claim(html, force)
    began = time.monotonic()

    def progress(done: int, total: int) -> None:
        status.show(f"{terminal.bar(done, total)} moves", time.monotonic() - began)

    with terminal.Status() as status:
        found = sheepsearch.review(record, progress=progress, stop=status.stop, **limits)
    if as_json:
        click.echo(json.dumps(dataclasses.asdict(found) | {"position": record.record()}))
    else:
        terminal.say("\n".join([*_moves(found), "", *_chart(found), "", *_summary(found)]))
    if html:
        outputs.write(html, found.html(Path(position).name if inputs.is_file(position) and position != "-" else ""))
    if not found.complete:
        raise click.exceptions.Exit(terminal.INTERRUPTED)


def _moves(found: "Review") -> list[str]:
    played = [" ".join(move.played) for move in found.moves]
    width = max(map(len, ["Move", *played]))
    lines = [f"No.  By  {'Move':<{width}}  Chance  Cost"]
    for move, text in zip(found.moves, played, strict=True):
        line = f"{move.number:>3}  {move.player:<2}  {text:<{width}}  {move.win_chance:6.0%}  {100 * move.cost:4.0f}"
        lines.append(f"{line}  {terminal.bold(move.remark) if move.mark else move.remark}".rstrip())
    return lines


def _chart(found: "Review") -> list[str]:
    """Each player's letter at the height of their chance, with * where letters meet."""
    if not found.moves:
        return []
    room = min(_CHART_COLUMNS, (layout.columns() or _CHART_COLUMNS) - _AXIS)
    width = min(room, len(found.moves) * max(1, min(2, room // len(found.moves))))
    columns: list[dict[str, float]] = [{} for _ in range(width)]
    for index, move in enumerate(found.moves):
        columns[index * width // len(found.moves)] |= move.chances
    lines = ["Win chance"]
    for row in range(_CHART_ROWS, -1, -1):
        here = ([each for each, chance in column.items() if round(chance * _CHART_ROWS) == row] for column in columns)
        blank = "." if 2 * row == _CHART_ROWS else " "
        plot = "".join("*" if len(letters) > 1 else letters[0] if letters else blank for letters in here)
        lines.append(f"{f'{row / _CHART_ROWS:.0%}' * (2 * row % _CHART_ROWS == 0):>4} |{plot}".rstrip())
    return [*lines, f"{'':{_AXIS}}1{f' move {len(found.moves)}':>{width - 1}}"]


def _summary(found: "Review") -> list[str]:
    has_luck = any(move.luck for move in found.moves)
    lines = [
        f"{player}: inaccuracies {each.inaccuracies}, mistakes {each.mistakes}, blunders {each.blunders}; "
        f"{100 * each.cost:.0f} points lost in {each.decisions} moves{f'; luck {100 * each.luck:+.0f}' * has_luck}"
        for player, each in found.players.items()
        if each.decisions
    ]
    return [*lines, f"{found.position.standing} {found.verdict}" if found.complete else "The review was stopped early."]
