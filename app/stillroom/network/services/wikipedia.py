"""Wikipedia's action API."""

from importlib.metadata import version
from urllib.parse import urlencode

from stillroom.network.api import ApiRequest, at, list_at, text_at
from stillroom.network.gate import NetworkError
from stillroom.network.services.results import Asker, Result

URL = "https://{language}.wikipedia.org"
MAX_QUERY = 300
_UNNAMED_RATE, _NAMED_RATE = 10, 200
"""Wikimedia's limits on requests in a minute, without and with a contact."""
_CAUSES = {403: "refused the request", 301: "has no edition in that language", 302: "has no edition in that language"}


def search(asker: Asker, language: str, query: str, count: int, contact: str) -> list[Result]:
    """The introduction of each article. `contact` is how Wikimedia can reach the user, and may be empty."""
    if asker.network.requests_within(60, asker.purpose) >= (most := _NAMED_RATE if contact else _UNNAMED_RATE):
        more = "" if contact else " It allows more once you have entered wikipedia-contact in Settings."
        raise NetworkError(f"Wikipedia allows {most} searches a minute. Try again shortly.{more}")
    wanted = {"action": "query", "format": "json", "formatversion": 2, "generator": "search", "gsrsearch": query}
    wanted |= {"gsrlimit": count, "prop": "extracts|info", "exintro": 1, "explaintext": 1, "inprop": "url"}
    headers = {"User-Agent": f"Stillroom/{version('stillroom')}" + (f" ({contact})" if contact else "")}
    url = f"{URL.format(language=language)}/w/api.php?{urlencode(wanted)}"
    reply = asker.ask("Wikipedia", ApiRequest("GET", url, headers), _CAUSES)
    if error := text_at(reply, "error", "info"):  # It comes with HTTP 200.
        raise NetworkError(f"Wikipedia refused the search: {error}")
    pages = sorted(list_at(reply, "query", "pages"), key=lambda page: at(page, "index") or 0)
    return [Result(text_at(page, "title"), text_at(page, "fullurl"), text_at(page, "extract")) for page in pages]
