"""The ugi command."""

import click

from ..console import inputs


@click.command()
def ugi() -> None:
    """Speak the Universal Game Interface on standard input and output, for two-player Battle Sheep.

    Tournament runners such as cutegames start this command. `startpos` is the empty table, and `fen` takes a
    position line.

    \b
    Example:
      printf 'position fen battle-sheep seed=7\\ngo movetime 500\\n' | sheepsearch ugi
    """
    from ..protocols.ugi import Session

    Session(click.echo).run(inputs.command_lines())
