"""The completion command."""

import click


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print a script that makes Tab complete commands, options, games, examples and legal moves.

    \b
    Examples:
      eval "$(sheepsearch completion bash)"
      sheepsearch completion fish | source
    """
    from click.shell_completion import shell_complete

    main = context.find_root().command
    status = shell_complete(main, {}, "sheepsearch", "_SHEEPSEARCH_COMPLETE", f"{shell}_source")
    context.exit(status)
