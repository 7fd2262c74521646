"""The match command."""

import json
import signal
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import sheepsearch
from sheepsearch import MalformedError, MatchGame, MatchResult

from .. import inputs, terminal
from ..answering import as_data, json_option, limit_options, rules_option

if TYPE_CHECKING:
    from sheepsearch import Position

_DEFAULT_ROUNDS = 50


@click.command()
@click.argument("openings", shell_complete=inputs.complete_position)
@click.argument("players", nargs=-1, required=True)
@click.option(
    "--rounds", type=click.IntRange(1, 100_000), metavar="N", help="Openings to play.  [default: 50, or a file's]"
)
@click.option("--parallel", type=int, metavar="N", help="Games at a time.  [default: as the cores allow]")
@click.option("--sprt", type=(float, float), metavar="ELO0 ELO1", help="Stop when a test accepts one normalised Elo.")
@click.option(
    "--timeout", type=float, default=60, show_default=True, metavar="SECONDS", help="For an outside program's move."
)
@click.option(
    "--records", type=click.Path(path_type=Path), metavar="FOLDER", help="For the games.  [default: a new one]"
)
@limit_options
@rules_option
@json_option
def match(
    openings: str,
    players: tuple[str, ...],
    rounds: int | None,
    records: Path | None,
    rules: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Measure the first of PLAYERS against the others, playing each opening from every seat.

    OPENINGS is a file of position lines, or one line, which is played with seed=1, seed=2 and so on.

    A player is auto, alphabeta or mcts, with settings as in mcts:time=0.1,threads=2; a level (beginner, easy,
    medium, hard, full); a baseline (random, planner in Sheep Collapse, walker in Mont Saint-Michel); or
    run:COMMAND, a program that answers position lines as `best --batch -` does. The limits are for each move, and
    default to 0.05 seconds and one thread.

    \b
    Examples:
      sheepsearch match battle-sheep auto random --rounds 5
      sheepsearch match "battle-sheep players=3" mcts alphabeta --nodes 2000 --rounds 5
    """
    starts = _openings(openings, rounds, inputs.read_file(rules) if rules else None)
    folder = records or Path(time.strftime("match-%Y%m%d-%H%M%S"))
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise MalformedError(f"{folder} is in use: give --records a new or empty folder")
    began, total = time.monotonic(), len(starts) * starts[0].sides if starts else 0

    def on_game(game: MatchGame, result: MatchResult) -> None:
        _save(game, folder)
        if game.forfeit:
            terminal.notice(f"Game {game.number} is forfeited by {game.forfeit}")
        test = "" if result.llr is None else f"   LLR {result.llr:.2f}"
        status.show(
            f"{terminal.bar(result.games, total)} games   score {result.score:.1%}{test}", time.monotonic() - began
        )

    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_IGN)  # a dead opponent's pipe must not end the match
    with terminal.Status() as status:
        result = sheepsearch.match(starts, players, on_game=on_game, stop=status.stop, **settings)
    click.echo(json.dumps(as_data(result) | {"records": str(folder)}) if as_json else _text(players, result, folder))
    if status.stop.is_set():
        raise click.exceptions.Exit(terminal.INTERRUPTED)


def _openings(argument: str, rounds: int | None, rules: str | None) -> "list[Position]":
    if not inputs.is_file(argument):
        fixed = "seed=" in argument or "moves=" in argument
        seeds = range(1, (rounds or _DEFAULT_ROUNDS) + 1)
        return [inputs.read_position(argument, [] if fixed else [f"seed={seed}"], rules) for seed in seeds]
    found = []
    for number, line in enumerate(inputs.batch_lines(argument), 1):
        with inputs.blaming(f"{argument}, opening {number}"):
            found.append(inputs.parse(line, [], rules))
    return [found[index % len(found)] for index in range(rounds)] if rounds and found else found


def _save(game: MatchGame, folder: Path) -> None:
    notes = [f"{letter}: {name}" for letter, name in zip("ABCD", game.seats, strict=False)]
    notes += [f"forfeited by {game.forfeit}"] if game.forfeit else []
    comments = "".join(f"# {' '.join(note.split())}\n" for note in notes)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"game-{game.number:04}.txt").write_text(f"{comments}{game.record}\n", encoding="utf-8")
    except OSError as error:
        raise MalformedError(f"cannot save game {game.number} in {folder}: {error.strerror}") from None


def _text(players: tuple[str, ...], result: MatchResult, folder: Path) -> str:
    lines = [
        f"{terminal.bold(players[0])} against {', '.join(players[1:])}",
        f"Games    {result.games}: {result.wins} won, {result.draws} drawn, {result.losses} lost"
        + f" ({result.forfeits} by forfeit)" * bool(result.forfeits),
        f"Score    {result.score:.1%}  (95%: {result.score_interval[0]:.1%} to {result.score_interval[1]:.1%})",
        f"Elo      {result.elo:+.0f}  (95%: {result.elo_interval[0]:+.0f} to {result.elo_interval[1]:+.0f})",
    ]
    if result.llr is not None:
        verdict = {"H0": "accepts the lower bound", "H1": "accepts the upper bound", None: "undecided"}[result.verdict]
        lines.append(f"Test     LLR {result.llr:.2f} of 2.94 either way: {verdict}")
    return "\n".join([*lines, f"Records  {folder}"])
