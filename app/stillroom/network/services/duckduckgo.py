"""Search DuckDuckGo, and nothing else. It turns away the handshake of our own client, so that of ddgs sends this.

That client connects from native code, where the gate can neither see nor cut it. So the request is checked and recorded
first, and is then made in a process of its own, which Stop and Vault Mode end.
"""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from stillroom.core.text import one_line
from stillroom.network.addresses import origin_of
from stillroom.network.gate import TIMEOUT_SECONDS, Network, NetworkError
from stillroom.network.services.results import Result
from stillroom.network.tripwire import POLL_SECONDS
from stillroom.workers.process import start_python

SEARCH_URL = "https://html.duckduckgo.com/html/"
MAX_RESULTS = 8
_TURNED_AWAY, _RATE_LIMITED = 202, 429


def search(network: Network, query: str, stop: threading.Event) -> list[Result]:
    from stillroom.network.proxies import proxy_for

    scheme, host, _ = origin_of(SEARCH_URL)
    network.record(host, "web_search", len(urlencode({"q": query})))
    given = {"url": SEARCH_URL, "query": query, "proxy": proxy_for(scheme, host)}
    reply = network.wait_for(lambda abandoned: _ask_a_process(given, abandoned), stop)
    if cause := reply.get("error"):
        raise NetworkError(f"The connection to {host} failed ({cause}).")
    if (status := reply["status"]) == _TURNED_AWAY:
        raise NetworkError("DuckDuckGo took the search for a robot's, and gave no results. Try again later.")
    if status == _RATE_LIMITED:
        raise NetworkError("DuckDuckGo's rate limit has been reached. Try again in a few minutes.")
    if status != 200:
        raise NetworkError(f"DuckDuckGo answered HTTP {status}.")
    links = (Result(*map(one_line, each)) for each in reply["results"])
    return [each for each in links if each.url.startswith(("http://", "https://"))][:MAX_RESULTS]


def _ask_a_process(given: dict[str, Any], abandoned: threading.Event) -> dict[str, Any]:
    request: bytes | None = json.dumps(given).encode()
    with start_python(__name__) as process:
        while not abandoned.is_set():
            with suppress(subprocess.TimeoutExpired):
                said = process.communicate(request, POLL_SECONDS)[0]
                return {"error": "the search stopped unexpectedly"} if process.returncode else dict(json.loads(said))
            request = None
        process.kill()
    return {}


def _send(url: str, query: str, proxy: str | None) -> dict[str, Any]:
    """`ddgs.DDGS` would fall back to other engines, and hide the status."""
    from ddgs.engines.duckduckgo import Duckduckgo
    from ddgs.exceptions import DDGSException

    for name in [each for each in os.environ if each.lower().endswith("_proxy")]:  # It has been chosen already.
        del os.environ[name]
    os.environ.update({} if proxy else {"NO_PROXY": "*"})
    engine = Duckduckgo(proxy, TIMEOUT_SECONDS, verify=os.environ.get("SSL_CERT_FILE") or True)
    payload = engine.build_payload(query, "wt-wt", "moderate", None)
    try:
        response = engine.http_client.post(url, data=payload, follow_redirects=False)
    except DDGSException as error:
        return {"error": type(error.__cause__ or error).__name__}
    has_results = response.status_code == 200 and response.text.strip()
    found = engine.post_extract_results(engine.extract_results(response.text)) if has_results else []
    return {"status": response.status_code, "results": [(each.title, each.href, each.body) for each in found]}


if __name__ == "__main__":
    json.dump(_send(**json.load(sys.stdin)), sys.stdout)
