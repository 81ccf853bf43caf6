"""Tavily's search and extraction APIs."""

from typing import Any

from stillroom.network.api import list_at, posting, text_at
from stillroom.network.services.results import Asker, Result

URL = "https://api.tavily.com"
MAX_QUERY = 400
MAX_URLS = 20
_CAUSES = {432: "says that your plan's limit has been reached", 433: "says that your spending limit has been reached"}


def search(asker: Asker, key: str, query: str, count: int) -> list[Result]:
    found = list_at(_post(asker, key, "search", {"query": query, "max_results": count}), "results")
    return [Result(text_at(each, "title"), text_at(each, "url"), text_at(each, "content")) for each in found]


def extract(asker: Asker, key: str, urls: list[str]) -> tuple[list[Result], dict[str, str]]:
    """The pages, and why each of the others could not be read."""
    reply = _post(asker, key, "extract", {"urls": urls, "format": "text"})
    pages = list_at(reply, "results")
    return (
        [Result(text_at(each, "title"), text_at(each, "url"), text_at(each, "raw_content")) for each in pages],
        {text_at(each, "url"): text_at(each, "error") for each in list_at(reply, "failed_results")},
    )


def _post(asker: Asker, key: str, path: str, data: dict[str, Any]) -> dict[str, Any]:
    return asker.ask("Tavily", posting(f"{URL}/{path}", data, {"Authorization": f"Bearer {key}"}, key), _CAUSES)
