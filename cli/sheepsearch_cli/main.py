"""The group of commands, and how each way of ending becomes an exit status."""

import importlib
import pkgutil
import re
from typing import Any

import click

import sheepsearch

from . import commands, terminal
from .terminal import BAD_INPUT, INTERRUPTED


class _Group(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A softserve state may start with a minus sign. A space before it keeps it from being taken as an option."""
        return super().parse_args(ctx, [" " * bool(re.match("-[0-9]+,", word)) + word for word in args])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with terminal.notices():
                return super().invoke(ctx)
        except sheepsearch.InputError as error:
            terminal.notice(f"Error: {error}")
            ctx.exit(BAD_INPUT)
        except MemoryError:
            terminal.notice("Error: this machine has not that much memory to give: lower --memory")
            ctx.exit(BAD_INPUT)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(sheepsearch.__version__)
def main() -> None:
    """Solve positions, find the best move and benchmark move generation in Battle Sheep, Sheep Collapse and
    Mont Saint-Michel.

    A POSITION is a position line, a file, - for standard input, or the name of an example.

    \b
    Examples:
      sheepsearch examples
      sheepsearch best midgame
      sheepsearch show "battle-sheep seed=7"
      sheepsearch play battle-sheep seed=7
    """


for module in pkgutil.iter_modules(commands.__path__):
    for command in vars(importlib.import_module(f"{commands.__name__}.{module.name}")).values():
        if isinstance(command, click.Command):
            main.add_command(command)
