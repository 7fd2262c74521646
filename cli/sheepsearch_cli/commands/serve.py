"""The serve command."""

from typing import Any

import click

from sheepsearch import MalformedError

from ..console import terminal
from .shared import limit_options


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="Where to listen.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="[default: 8000; 0 for any]")
@click.option("--searches", type=click.IntRange(1, 32), default=1, metavar="N", help="Searches at once.  [default: 1]")
@click.option("--origin", multiple=True, metavar="URL", help="Also serve this site's pages. It may be repeated.")
@click.option("--allow-host", multiple=True, metavar="NAME", help="Also answer to this name, as behind a proxy.")
@limit_options
def serve(
    host: str, port: int, searches: int, origin: tuple[str, ...], allow_host: tuple[str, ...], **limits: Any
) -> None:
    """Play two-player Battle Sheep as a softserve bot, over HTTP. With no limit it thinks for a second a move.

    \b
    Example:
      sheepsearch serve --time 2
      curl http://127.0.0.1:8000/state/h/think
    """
    from ..board.web import listen, outlive_clients
    from ..protocols.callers import Callers
    from ..protocols.softserve import bot_server
    from ..protocols.warming import warm_up

    if not host.strip():  # to a socket, that would mean every interface
        raise MalformedError("--host is empty; give an address, such as 127.0.0.1")
    callers = Callers(host, allow_host, origin)
    with listen(host, port) as listener:
        server = bot_server(listener, searches, limits, callers)
        warm_up(with_depth=limits["depth"] is not None)
        outlive_clients()
        address = f"[{host}]" if ":" in host else host
        with server:
            terminal.notice(f"Serving http://{address}:{server.port}/state/<state>/think; Ctrl-C ends it.")
            server.wait_for_interrupt()
