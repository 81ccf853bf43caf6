"""Serper's API for Google's results."""

from typing import Any

from stillroom.network.api import list_at, posting, text_at
from stillroom.network.services.results import Asker, Result

URL = "https://google.serper.dev"
KINDS = {
    "web": ("search", "organic", ("date", "snippet")),
    "news": ("news", "news", ("source", "date", "snippet")),
    "images": ("images", "images", ("title", "imageUrl")),
    "places": ("places", "places", ("title", "category", "address", "phoneNumber")),
}
"""For each, its path, the key of its results, and what is told of a result."""
_CAUSES = {400: "refused the request"}  # Also when the credits have run out.


def search(asker: Asker, key: str, query: str, count: int, kind: str) -> list[Result]:
    path, results, facts = KINDS[kind]
    reply = asker.ask("Serper", posting(f"{URL}/{path}", {"q": query, "num": count}, {"X-API-KEY": key}, key), _CAUSES)
    return [_result(each, facts) for each in list_at(reply, results)[:count]]


def _result(found: Any, facts: tuple[str, ...]) -> Result:
    told = [text_at(found, fact) for fact in facts]
    told += [f"rated {rating}"] if (rating := text_at(found, "rating")) else []
    on_the_map = f"https://maps.google.com/?cid={text_at(found, 'cid')}"  # A place need not have a site.
    url = text_at(found, "link") or text_at(found, "website") or on_the_map
    return Result(text_at(found, "title"), url, ", ".join(filter(None, told)))
