"""Read the pages of one site, breadth first, as its robots.txt allows."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urldefrag, urljoin

from stillroom.core.errors import AccessDenied, Cancelled, InvalidInput, StillroomError
from stillroom.network.addresses import origin_of
from stillroom.network.fetch import BadStatus, Page, fetch
from stillroom.network.gate import Network, NetworkError

if TYPE_CHECKING:
    from protego import Protego

MAX_PAGES, MAX_DEPTH, MAX_SECONDS = 50, 3, 120
PAUSE_SECONDS = 0.25
PURPOSE = "crawl_site"
_AGENT = "Stillroom"
_ROBOTS_BYTES, _MOST_WAITING = 512_000, 2000


@dataclass(frozen=True)
class Visit:
    url: str
    title: str = ""
    text: str = ""
    problem: str = ""


Reader = Callable[[Page], tuple[str, str, list[str]]]
"""Gives a page's title, text and links."""


def crawl(network: Network, start: str, pages: int, depth: int, read: Reader, stop: threading.Event) -> Iterator[Visit]:
    """A page that fails counts too. Nothing is asked of another origin, not even after a redirect."""
    site, deadline = origin_of(start), time.monotonic() + MAX_SECONDS

    def require_site(url: str) -> None:
        if origin_of(url) != site:
            raise InvalidInput(f"It leads to another site, {origin_of(url)[0]}://{origin_of(url)[1]}.")

    def require_welcome(url: str) -> None:
        require_site(url)
        if not robots.can_fetch(url, _AGENT):
            raise InvalidInput("The site's robots.txt does not allow it.")

    robots = _robots(network, start, require_site, stop)
    pause = max(PAUSE_SECONDS, robots.crawl_delay(_AGENT) or 0)
    waiting, seen = deque([(start := urldefrag(start).url, 0)]), {start}
    require_welcome(start)
    for number in range(pages):
        if not waiting or (number and time.monotonic() + pause > deadline):
            return
        if stop.wait(pause if number else 0):
            raise Cancelled
        url, level = waiting.popleft()
        try:
            page = fetch(network, url, PURPOSE, stop, admit=require_welcome)
            title, text, links = read(page)
        except (Cancelled, AccessDenied):
            raise
        except StillroomError as error:
            yield Visit(url, problem=str(error))
            continue
        seen.add(page.url)
        yield Visit(page.url, title, text)
        for link in links if level < depth else ():
            with suppress(InvalidInput, ValueError):
                if (found := urldefrag(urljoin(page.url, link)).url) not in seen and len(waiting) < _MOST_WAITING:
                    seen.add(found)
                    require_welcome(found)
                    waiting.append((found, level + 1))


def _robots(network: Network, start: str, admit: Callable[[str], None], stop: threading.Event) -> "Protego":
    """As RFC 9309 has it: with none, all is allowed, and with a server's error, nothing."""
    from protego import Protego

    try:
        rules = fetch(network, urljoin(start, "/robots.txt"), PURPOSE, stop, admit=admit).data[:_ROBOTS_BYTES]
    except BadStatus as error:
        if error.status >= 500 or error.status == 429:
            raise NetworkError(f"The site's robots.txt cannot be read. {error}") from None
        rules = b""
    return Protego.parse(rules.decode("utf-8-sig", errors="replace"))
