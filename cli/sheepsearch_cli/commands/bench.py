"""The bench command."""

import json

import click

import sheepsearch

from .shared import as_data, json_option


@click.command()
@click.argument("games", nargs=-1, type=click.Choice(sheepsearch.GAMES), metavar="[GAME]...")
@click.option("--threads", type=int, default=1, show_default=True, metavar="N", help="With more, the signature varies.")
@json_option
def bench(games: tuple[str, ...], threads: int, as_json: bool) -> None:
    """Time move generation, random games and both searchers on fixed work.

    The signature is a node count that changes only when the search does.

    \b
    Examples:
      sheepsearch bench
      sheepsearch bench battle-sheep --json
    """
    results = []
    for game in games or sheepsearch.GAMES:
        speeds = sheepsearch.bench(game, threads=threads)
        results.append(speeds)
        if not as_json:
            click.echo(
                f"{game}\n"
                f"  moves, each played {speeds.moves_per_second:>16,.0f} a second\n"
                f"  random games       {speeds.playouts_per_second:>16,.0f} a second\n"
                f"  alpha-beta nodes   {speeds.alphabeta_nodes_per_second:>16,.0f} a second\n"
                f"  MCTS simulations   {speeds.mcts_simulations_per_second:>16,.0f} a second"
            )
    signature = sum(speeds.nodes for speeds in results)
    if as_json:
        click.echo(json.dumps({"games": [*map(as_data, results)], "nodes": signature}))
    else:
        click.echo(f"Signature: {signature} nodes")
