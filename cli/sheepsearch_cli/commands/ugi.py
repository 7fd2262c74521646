"""The ugi command."""

import click

from ..console import inputs


@click.command()
def ugi() -> None:
    """Speak the Universal Game Interface on standard input and output, for two-player Battle Sheep.

    Tournament runners such as cutegames start this command. `startpos` is the empty table, and `fen` takes a
    position line. To try it, type `position fen battle-sheep seed=7`, and then `go movetime 500`.

    \b
    Example:
      sheepsearch ugi
    """
    from ..protocols.ugi import Session

    Session(click.echo).run(inputs.command_lines())
