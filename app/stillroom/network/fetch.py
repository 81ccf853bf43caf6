"""Fetch one web page, within limits, and never from a private address that the user has not allowed."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from stillroom.core.text import size_in_words
from stillroom.network import addresses
from stillroom.network.gate import MAX_REDIRECTS, Network, NetworkError

if TYPE_CHECKING:
    import httpx2

MAX_BYTES = 25_000_000

OnContact = Callable[[str], object]


class BadStatus(NetworkError):
    status = 0


@dataclass(frozen=True)
class Page:
    url: str
    media_type: str
    charset: str | None
    data: bytes


def check_address(network: Network, url: str) -> str:
    """Refuse what can be refused without sending anything, not even a name to look up. Return the host."""
    host = addresses.host_of(url)
    if not network.may_be_private(host):
        addresses.require_public(host, addresses.literal_addresses(host))
    return host


def fetch(
    network: Network,
    url: str,
    purpose: str,
    stop: threading.Event,
    on_contact: OnContact = bool,
    trusted: str = "",
    admit: Callable[[str], object] = bool,
) -> Page:
    """`on_contact` is told each host that a request goes to. The host `trusted` may be a private one.

    `admit` is shown each address first, also that of a redirect, and may raise.
    """

    def follow(abandoned: threading.Event) -> Page:
        location = url
        for _ in range(MAX_REDIRECTS + 1):
            admit(location)
            with opened(
                network, "GET", location, purpose, abandoned, on_contact=on_contact, trusted=trusted
            ) as response:
                if not response.has_redirect_location:
                    return _read(location, response)
                location = urljoin(location, response.headers["location"])
        raise NetworkError(f"The address redirects more than {MAX_REDIRECTS} times.")

    return network.wait_for(follow, stop)


@contextmanager
def opened(
    network: Network,
    method: str,
    url: str,
    purpose: str,
    abandoned: threading.Event,
    headers: Mapping[bytes, bytes] | None = None,
    content: bytes | None = None,
    on_contact: OnContact = bool,
    trusted: str = "",
) -> Iterator["httpx2.Response"]:
    """The reply to one request, whose address has been checked after its name was looked up."""
    import httpx2

    host = addresses.host_of(url)
    network.require_open()  # Looking a name up is traffic too.
    candidates = _checked_addresses(url, may_be_private=host == trusted or network.may_be_private(host))
    named = httpx2.URL(url)
    # Connect to the address that was checked, since a second look-up could give another. Without compression, the
    # limit on size holds for memory too.
    headers = {**(headers or {}), b"Host": named.netloc, b"Accept-Encoding": b"identity"}
    on_contact(host)
    with network.client(url, purpose, abandoned) as client:
        for address in candidates:
            pinned = named.copy_with(host=address)
            try:
                with client.stream(
                    method,
                    pinned,
                    headers=headers,
                    content=content,
                    extensions={"sni_hostname": host},
                    follow_redirects=False,
                ) as response:
                    yield response
                    return
            except (httpx2.ConnectError, httpx2.ProxyError):
                if address == candidates[-1]:
                    raise
    raise NetworkError(f"The host {host} has no address.")


def _checked_addresses(url: str, *, may_be_private: bool) -> list[str]:
    """Or the name itself, in an office where only the proxy can look up what is outside."""
    from stillroom.network.proxies import proxy_for

    scheme, host, _ = addresses.origin_of(url)
    try:
        found = addresses.literal_addresses(host) or addresses.resolve(host)
    except addresses.UnknownHost:
        if not proxy_for(scheme, host):
            raise
        if not may_be_private:
            addresses.require_provable(url)
        return [host]
    if not may_be_private:
        addresses.require_public(host, found)
    return found


def _read(url: str, response: "httpx2.Response") -> Page:
    if not response.is_success:
        error = BadStatus(f"The server answered HTTP {response.status_code}.")
        error.status = response.status_code
        raise error
    media_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    return Page(url, media_type, response.charset_encoding, body_of(response, "page"))


def body_of(response: "httpx2.Response", noun: str) -> bytes:
    data = bytearray()
    for part in response.iter_bytes():
        data += part
        if len(data) > MAX_BYTES:
            raise too_large(noun)
    return bytes(data)


def too_large(noun: str) -> NetworkError:
    return NetworkError(f"The {noun} is larger than {size_in_words(MAX_BYTES)}, which is the limit.")
