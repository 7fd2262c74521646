"""Whom a server answers. Any web page can send it requests, and any site can point its name at this machine."""

import ipaddress
import socket
from collections.abc import Iterable, Mapping
from urllib.parse import urlsplit

from sheepsearch import MalformedError

_DEFAULT_PORTS = {"http": 80, "https": 443}

Origin = tuple[str, str, int]  # the scheme, the host and the port


def _origin_of(url: str) -> Origin | None:
    try:
        parts = urlsplit(url)
        if parts.scheme in _DEFAULT_PORTS and parts.hostname and parts.username is None:
            return parts.scheme, parts.hostname, parts.port or _DEFAULT_PORTS[parts.scheme]
    except ValueError:
        pass
    return None


def _host_in(header: str) -> str | None:
    origin = _origin_of(f"http://{header}")
    return origin and origin[1]


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Callers:
    def __init__(self, address: str = "localhost", hosts: Iterable[str] = (), origins: Iterable[str] = ()) -> None:
        """`address` is where the server listens. `hosts` are further names for it, and `origins` further pages."""
        self._hosts = {address.lower()}
        if not _is_loopback(address):
            name = socket.gethostname().lower()
            self._hosts |= {name, f"{name}.local"}
        for typed in hosts:
            if "/" in typed or not (host := _host_in(typed)):
                raise MalformedError(f"--allow-host {typed[:100]!r} is not a name such as sheep.example.org")
            self._hosts.add(host)
        self._origins = set()
        for typed in origins:
            if not (origin := _origin_of(typed)):
                raise MalformedError(f"--origin {typed[:100]!r} is not a page's address, such as https://example.org")
            self._origins.add(origin)

    def objection(self, headers: Mapping[str, str], local_address: str) -> str | None:
        """Why a request is refused. One with none of these headers comes from no browser."""
        if "host" in headers:
            host = _host_in(headers["host"]) or ""
            if not (_is_loopback(host) or host == local_address or host in self._hosts):
                return f"this server is not {headers['host']!r}; if it is, start it with --allow-host"
        page = headers.get("origin", headers.get("referer"))
        if page is None:
            return (
                "a page that hides its origin is not served" if headers.get("sec-fetch-site") == "cross-site" else None
            )
        origin = _origin_of(page)
        if origin and (_is_loopback(origin[1]) or origin in self._origins):
            return None
        return f"the page {page!r} is not served; to allow it, start the server with --origin"
