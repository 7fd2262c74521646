"""Getting the board's address, with its key, to a browser or a phone."""

import html
import io
import ipaddress
import webbrowser
from pathlib import Path

import ifaddr
import segno

from ..console import outputs, terminal

_HOME_NETWORKS = ipaddress.ip_network("192.168.0.0/16")  # the other private ranges are often a container's or a VPN's
_QUIET_MODULES = 2  # around a QR code


def open_browser(address: str, folder: Path) -> None:
    """By way of a private file, for other users of the machine can read a browser's command line."""
    page, link = folder.resolve() / "open.html", html.escape(address)
    outputs.write(page, f'<meta http-equiv="refresh" content="0; url={link}"><a href="{link}">The board</a>\n', True)
    if not webbrowser.open(page.as_uri()):
        terminal.notice("No browser could be started, so open the address yourself.")


def network_hosts() -> list[str]:
    """This machine's addresses on its networks, the likeliest one for a phone first."""
    hosts = (str(each.ip) for adapter in ifaddr.get_adapters() for each in adapter.ips if each.is_IPv4)
    usable = [ip for ip in map(ipaddress.ip_address, hosts) if not (ip.is_loopback or ip.is_link_local)]
    return [str(ip) for ip in sorted(usable, key=lambda ip: (ip not in _HOME_NETWORKS, not ip.is_private, ip))]


def invite_phones(addresses: list[str]) -> None:
    if not addresses:
        terminal.notice("This machine is on no network, so no phone can reach the board yet.")
        return
    code = io.StringIO()
    segno.make_qr(addresses[0]).terminal(code, border=_QUIET_MODULES, compact=terminal.wants_unicode())
    terminal.notice(f"{code.getvalue()}On a phone in the same network, scan the code or open {' or '.join(addresses)}")
    terminal.notice("The traffic is not encrypted. Others on the network could read it, and take the key.")
