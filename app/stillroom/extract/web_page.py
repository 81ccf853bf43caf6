"""The clean text of a fetched page. This is the service in a child process."""

import re
import threading
from contextlib import suppress
from urllib.parse import urljoin

import trafilatura

from stillroom.core.text import one_line, printable
from stillroom.extract.encoding import decode
from stillroom.extract.errors import Unreadable
from stillroom.extract.extraction import Extraction
from stillroom.extract.job import Job
from stillroom.extract.reading import extract

_MOST_LINKS = 1000


class PageReader:
    def __init__(self, cancelled: threading.Event) -> None:
        """Cancelling kills the process."""

    def read(self, data: bytes, media_type: str, charset: str | None, limit: int) -> tuple[str, str]:
        """Return the title, which may be empty, and the text, of which a little more than `limit` is enough."""
        if data.startswith(b"%PDF-"):
            return "", _text_of("page.pdf", data, limit)
        if "html" in media_type or not media_type:
            markup = decode(data, charset)
            title = getattr(trafilatura.extract_metadata(markup), "title", None) or ""
            text = trafilatura.extract(markup, include_comments=False) or _text_of("page.html", data, limit)
            return one_line(title), printable(text)[: limit + 1]
        if media_type.startswith("text/") or media_type.endswith(("json", "xml")):
            return "", printable(decode(data, charset))[: limit + 1]
        raise Unreadable(f"It is neither a web page, nor a PDF, nor text ({one_line(media_type)[:60]}).")

    def links(self, data: bytes, media_type: str, charset: str | None) -> list[str]:
        """Those that the page does not ask robots to leave alone."""
        if "html" not in media_type or (page := trafilatura.load_html(decode(data, charset))) is None:
            return []
        if any(re.search("nofollow|none", each, re.I) for each in page.xpath("//meta[@name='robots']/@content")):
            return []
        base = "".join(page.xpath("(//base/@href)[1]"))
        links = [str(each).strip() for each in page.xpath("//a[not(contains(@rel, 'nofollow'))]/@href")[:_MOST_LINKS]]
        with suppress(ValueError):
            return [urljoin(base, link) for link in links]
        return links


def _text_of(name: str, data: bytes, limit: int) -> str:
    extraction = Extraction(Job(thorough=False))
    for _ in extract(name, data, extraction):
        if extraction.length > limit:
            break
    return extraction.text[: limit + 1]
