"""The list of example positions."""

import click

import sheepsearch

from ..console import terminal


@click.command()
def examples() -> None:
    """List the example positions, each with a command to try. Any command takes their names.

    \b
    Example:
      sheepsearch examples
    """
    # A summary starts with the game's name, so this order keeps each game together.
    ordered = sorted(sheepsearch.examples().values(), key=lambda example: example.summary)
    terminal.say("\n\n".join(_entry(example) for example in ordered))


def _entry(example: sheepsearch.Example) -> str:
    lines = [terminal.bold(example.name), f"  {example.summary}"]
    if example.suggestion:
        lines.append(f"  Try: {example.suggestion}")
    return "\n".join(lines)
