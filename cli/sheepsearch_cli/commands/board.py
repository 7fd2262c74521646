"""The board command."""

import gc
import os
import socket
import threading
from typing import TYPE_CHECKING

import click

from sheepsearch import MalformedError

from ..console import inputs, terminal
from .shared import rules_option

if TYPE_CHECKING:
    from sheepsearch.board.store import Store

USUAL_PORT = 7433
_ALL_NETWORKS = "0.0.0.0"


@click.command()
@click.argument("position", required=False, shell_complete=inputs.complete_position)
@click.argument("words", nargs=-1, metavar="[MOVE]...", shell_complete=inputs.complete_move)
@rules_option
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help=f"[default: {USUAL_PORT} if it is free; 0 for any]"
)
@click.option("--network", is_flag=True, help="Also let in a phone on the local network, without encryption.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--memory", type=int, default=256, show_default=True, metavar="MIB", help="Memory for tables.")
@click.option("--threads", type=int, metavar="N", help="Threads to search with.  [default: all cores but one]")
def board(
    position: str | None,
    words: tuple[str, ...],
    rules: str | None,
    port: int | None,
    network: bool,
    no_browser: bool,
    memory: int,
    threads: int | None,
) -> None:
    """Open an analysis board in the browser, to set up, play, analyse and review any of the games.

    Its address holds a secret key. It saves every game as you go.

    \b
    Examples:
      sheepsearch board
      sheepsearch board midgame
      sheepsearch board --network
      sheepsearch board game.txt --port 8080 --no-browser
    """
    from sheepsearch.board.scheduler import Scheduler, spare_threads
    from sheepsearch.board.store import Store, default_folder

    from ..board import inviting
    from ..board.app import HOST, SERVER_SETTINGS, Board
    from ..board.web import WebServer, outlive_clients

    if rules and position is None:
        raise click.UsageError("--rules needs a POSITION, which may be just a game's name")
    scheduler = Scheduler(memory=memory, threads=spare_threads() if threads is None else threads)
    with _listen(_ALL_NETWORKS if network else HOST, port) as listener:
        store, first_game = Store(default_folder()), None
        if position is not None:
            first_game = _save(position, words, inputs.read_file(rules) if rules else None, store)
        site = Board(store, scheduler, first_game)
        gc.freeze()  # a full collection of Numba's objects would hold up a click
        outlive_clients()
        with site.announcing_compiles(), WebServer(site.app, listener, **SERVER_SETTINGS) as server:
            hosts = [HOST, *(inviting.network_hosts() if network else [])]
            address, *others = (f"http://{host}:{server.port}/?key={site.key}" for host in hosts)
            click.echo(address)
            terminal.notice(f"The board is at that address until Ctrl-C. Its games are saved in {store.folder}.")
            if network:
                inviting.invite_phones(others)
            if not no_browser:  # a browser in the terminal does not return until it is closed
                threading.Thread(target=inviting.open_browser, args=[address, store.folder], daemon=True).start()
            server.wait_for_interrupt()


def _listen(host: str, port: int | None) -> socket.socket:
    """On the usual port, a tab from an earlier run finds its way back."""
    from ..board.web import listen

    if port is not None:
        return listen(host, port)
    try:
        return listen(host, USUAL_PORT)
    except MalformedError:
        return listen(host, 0)


def _save(position: str, words: tuple[str, ...], rules: str | None, store: "Store") -> str:
    """The name of the game to open. It is one that was saved before, if that is the same."""
    from sheepsearch.board import opening

    text = inputs.read_file(position) if os.path.isfile(position) else position  # noqa: PTH113
    if opening.is_boards_own(text) and not words:
        document = opening.document_of(text, lambda line: inputs.parse(line, (), rules), store)
    else:
        document = opening.document_of_record(inputs.read_position(position, words, rules), text)
    return opening.saved_as(document, store) or store.save(None, document)
