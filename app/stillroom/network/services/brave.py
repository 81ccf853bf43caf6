"""Brave's web search API."""

import html
from urllib.parse import urlencode

from stillroom.core.errors import InvalidInput
from stillroom.network.api import ApiRequest, list_at, text_at
from stillroom.network.services.results import Asker, Result

URL = "https://api.search.brave.com"
MAX_QUERY, MAX_WORDS = 400, 50
_CAUSES = {422: "refused the key or the query"}


def search(asker: Asker, key: str, query: str, count: int) -> list[Result]:
    if len(query.split()) > MAX_WORDS:
        raise InvalidInput(f"Brave takes at most {MAX_WORDS} words.")
    wanted = urlencode({"q": query, "count": count, "result_filter": "web", "text_decorations": "false"})
    headers = {"Accept": "application/json", "X-Subscription-Token": key}
    reply = asker.ask("Brave", ApiRequest("GET", f"{URL}/res/v1/web/search?{wanted}", headers, "", (key,)), _CAUSES)
    return [
        Result(html.unescape(text_at(each, "title")), text_at(each, "url"), html.unescape(text_at(each, "description")))
        for each in list_at(reply, "web", "results")  # With no results, there is no "web".
    ]
