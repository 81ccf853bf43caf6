"""Choose the proxy for each request, from the usual variables or the system's settings."""

from urllib.request import getproxies, proxy_bypass  # noqa: TID251

import httpx2

from stillroom.core.errors import StillroomError
from stillroom.network.addresses import is_loopback

_SCHEMES = {"http": "http", "https": "https", "socks": "socks5", "socks5": "socks5", "socks5h": "socks5h"}
"""As each is written, and as the client knows it. GNOME writes "socks" for version 5."""


def proxy_for(scheme: str, host: str) -> str | None:
    """What is meant for this computer never goes to a proxy, which would read it."""
    proxies = getproxies()
    if not (proxy := proxies.get(scheme) or proxies.get("all")) or is_loopback(host):
        return None
    wildcards = (each.strip() for each in proxies.get("no", "").split(",") if each.strip().startswith("*."))
    if proxy_bypass(host) or any(host.endswith(each[1:]) for each in wildcards):
        return None
    kind, _, place = proxy.partition("://") if "://" in proxy else ("http", "", proxy)
    if kind.lower() not in _SCHEMES:
        raise StillroomError(f"This computer's proxy is of the kind “{kind}”. Stillroom can use HTTP and SOCKS 5.")
    return f"{_SCHEMES[kind.lower()]}://{place}"


def host_named_in(request: httpx2.Request) -> str:
    """Also where the request has been pinned to an address."""
    return str(request.extensions.get("sni_hostname") or request.url.raw_host.decode())


class Routes(httpx2.BaseTransport):
    """The client's own choice of a proxy would go by the pinned address, and fail on any proxy that it cannot use."""

    def __init__(self) -> None:
        self._transports: dict[str | None, httpx2.HTTPTransport] = {}

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        if (proxy := proxy_for(request.url.scheme, host_named_in(request))) not in self._transports:
            self._transports[proxy] = httpx2.HTTPTransport(proxy=proxy)
        return self._transports[proxy].handle_request(request)

    def close(self) -> None:
        for each in self._transports.values():
            each.close()
