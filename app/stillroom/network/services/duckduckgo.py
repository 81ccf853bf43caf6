"""Search DuckDuckGo, and nothing else. ddgs writes the request and reads the page; our own client sends it.

`ddgs.DDGS` would fall back to other engines, hide a rate limit, and connect from native code, past the gate.
"""

import threading
from typing import Any

from stillroom.core.text import one_line
from stillroom.network.gate import Network, NetworkError
from stillroom.network.services.results import Result

SEARCH_URL = "https://html.duckduckgo.com/html/"
MAX_RESULTS = 8
_RATE_LIMITED = {202, 429}
_HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; Stillroom)"}


def search(network: Network, query: str, stop: threading.Event) -> list[Result]:
    return network.wait_for(lambda abandoned: _search(network, query, abandoned), stop)


def _search(network: Network, query: str, abandoned: threading.Event) -> list[Result]:
    from ddgs.engines.duckduckgo import Duckduckgo

    class Engine(Duckduckgo):
        search_url = SEARCH_URL

        def __init__(self) -> None:
            """It makes no client of its own."""

        def request(self, *args: Any, **kwargs: Any) -> str:
            with network.client(SEARCH_URL, "web_search", abandoned) as client:
                response = client.request(*args, headers=_HEADERS, follow_redirects=False, **kwargs)
            if response.status_code in _RATE_LIMITED:
                raise NetworkError("DuckDuckGo's rate limit has been reached. Try again in a few minutes.")
            if response.status_code != 200:
                raise NetworkError(f"DuckDuckGo answered HTTP {response.status_code}.")
            return response.text

    found = Engine().search(query, region="wt-wt") or []
    links = (result for result in found if result.href.startswith(("http://", "https://")))
    return [Result(*map(one_line, (link.title, link.href, link.body))) for link in links][:MAX_RESULTS]
