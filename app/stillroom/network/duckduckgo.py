"""Search DuckDuckGo, and nothing else. `ddgs.DDGS` would fall back to other engines, and hide a rate limit."""

import threading
from dataclasses import dataclass
from typing import Any

from stillroom.core.text import one_line
from stillroom.network.gate import TIMEOUT_SECONDS, Network, NetworkError

SEARCH_URL = "https://html.duckduckgo.com/html/"
MAX_RESULTS = 8
_RATE_LIMITED = {202, 429}


@dataclass(frozen=True)
class WebResult:
    title: str
    url: str
    snippet: str


def search(network: Network, query: str, stop: threading.Event) -> list[WebResult]:
    return network.wait_for(lambda _: _search(query), stop)


def _search(query: str) -> list[WebResult]:
    from ddgs.engines.duckduckgo import Duckduckgo
    from ddgs.exceptions import DDGSException

    class Engine(Duckduckgo):
        search_url = SEARCH_URL

        def request(self, *args: Any, **kwargs: Any) -> str:
            response = self.http_client.request(*args, follow_redirects=False, **kwargs)
            if response.status_code in _RATE_LIMITED:
                raise NetworkError("DuckDuckGo's rate limit has been reached. Try again in a few minutes.")
            if response.status_code != 200:
                raise NetworkError(f"DuckDuckGo answered HTTP {response.status_code}.")
            return str(response.text)

    try:
        found = Engine(timeout=TIMEOUT_SECONDS).search(query, region="wt-wt") or []
    except DDGSException as error:
        raise NetworkError("DuckDuckGo could not be reached.") from error
    links = (result for result in found if result.href.startswith(("http://", "https://")))
    return [WebResult(*map(one_line, (link.title, link.href, link.body))) for link in links][:MAX_RESULTS]
