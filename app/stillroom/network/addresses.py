"""Which web addresses a tool may open."""

import ipaddress
import socket
from urllib.parse import urlsplit

from stillroom.core.errors import AccessDenied, InvalidInput, StillroomError
from stillroom.core.text import shorten

MAX_URL = 4000
_PRIVATE_ENDINGS = frozenset("arpa corp home internal intranet lan local localdomain localhost private".split())
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class UnknownHost(StillroomError):
    """No name server of this computer knows it."""


def host_of(url: str) -> str:
    """In lower-case ASCII, as it will be looked up. Anything but a plain HTTP or HTTPS address is refused."""
    import httpx2

    try:
        parsed = httpx2.URL(url)
        host = parsed.raw_host.decode().lower()
        plain = parsed.scheme in ("http", "https") and host and not parsed.userinfo and urlsplit(url).port != 0
    except (httpx2.InvalidURL, ValueError):
        plain = False
    if not plain or len(url) > MAX_URL:
        raise InvalidInput(f"“{shorten(url, 80)}” is not an http:// or https:// address without a user name.")
    return host


def origin_of(url: str) -> tuple[str, str, int]:
    """Its scheme, host and port."""
    host, parts = host_of(url), urlsplit(url)
    return parts.scheme, host, parts.port or (443 if parts.scheme == "https" else 80)


def is_loopback(host: str) -> bool:
    return host.lower() == "localhost" or any(
        ipaddress.ip_address(each).is_loopback for each in literal_addresses(host)
    )


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        inner = ip.ipv4_mapped or ip.sixtofour or (ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None)
        if inner:
            return is_public(str(inner))
        if ip.is_site_local:
            return False
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


def require_public(host: str, addresses: list[str]) -> None:
    if not all(map(is_public, addresses)):
        raise AccessDenied(f"{host} is a private address. To read it, allow that host in Settings.")


def require_provable(url: str) -> None:
    """For a name that only a proxy can look up. Its address stays unknown, so its certificate has to vouch for it.

    Whoever points a name of their own at a private address gets no further than the handshake.
    """
    labels = (host := host_of(url)).rstrip(".").split(".")
    if len(labels) < 2 or labels[-1] in _PRIVATE_ENDINGS or not labels[-1][:1].isalpha():
        raise AccessDenied(f"{host} is a private name. To read it, allow that host in Settings.")
    if urlsplit(url).scheme != "https":
        raise AccessDenied(
            f"Only the proxy can look up {host}, which could thus be a private address."
            " Use https://, or allow that host in Settings."
        )


def literal_addresses(host: str) -> list[str]:
    """The host itself if it is an IP address. This asks no name server."""
    try:
        return [str(ipaddress.ip_address(host))]
    except ValueError:
        return []


def resolve(host: str) -> list[str]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise UnknownHost(f"The host {host} cannot be found.") from error
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))
