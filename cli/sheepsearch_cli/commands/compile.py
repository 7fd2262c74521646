"""The compile command."""

import time

import click

import sheepsearch

from ..console import terminal


@click.command("compile")
@click.argument("games", nargs=-1, type=click.Choice(sheepsearch.GAMES), metavar="[GAME]...")
def compile_games(games: tuple[str, ...]) -> None:
    """Compile everything for this machine now, so that no later command has to wait.

    Use it in a container image or before a tournament. It also clears away the code of other versions that has not
    been used for two weeks.

    \b
    Examples:
      sheepsearch compile
      sheepsearch compile battle-sheep
    """
    began = time.monotonic()

    def progress(done: int, total: int) -> None:
        status.show(f"Compiling {terminal.bar(done, total)} steps", time.monotonic() - began)

    status = terminal.Status()
    try:
        sheepsearch.precompile(games, progress=progress)
    finally:
        terminal.clear_line()
    click.echo(f"Ready in {time.monotonic() - began:.0f} s: {', '.join(dict.fromkeys(games or sheepsearch.GAMES))}.")
