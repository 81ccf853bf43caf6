"""Add a web page to a source."""

import re
import threading
from pathlib import Path
from urllib.parse import unquote, urldefrag, urlsplit

from stillroom.audit.log import AuditLog
from stillroom.core.errors import Cancelled, StillroomError
from stillroom.core.principal import Principal
from stillroom.core.text import MAX_NAME, one_line
from stillroom.extract import formats
from stillroom.extract.sniffing import HEAD_BYTES, guess
from stillroom.knowledge.ingest.intake import Admission, Intake, Receipt
from stillroom.knowledge.naming import DEFAULT_SOURCE
from stillroom.knowledge.sources import Sources
from stillroom.network.addresses import host_of
from stillroom.network.fetch import Page, fetch
from stillroom.network.gate import Network

_ADD_URL = "add_url"
_NOT_IN_A_NAME = re.compile(r"[^\w.-]+")


def is_web_address(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


class WebPages:
    def __init__(self, sources: Sources, intake: Intake, network: Network, audit: AuditLog) -> None:
        self._sources = sources
        self._intake = intake
        self._network = network
        self._audit = audit

    def add(
        self, principal: Principal, url: str, source: str = DEFAULT_SOURCE, stop: threading.Event | None = None
    ) -> Receipt:
        """For an address that the user has typed, so its own host may be a private one. One it leads on to may not."""
        url = url.strip()
        try:
            with self._audit.recording(principal, _ADD_URL) as details:
                hosts = {host_of(url): None}
                details.update(host=host_of(url), sent_bytes=len(url.encode()))

                def on_contact(host: str) -> None:
                    details["host"] = " ".join(hosts | {host: None})
                    hosts[host] = None

                page = fetch(self._network, url, _ADD_URL, stop or threading.Event(), on_contact, host_of(url))
        except Cancelled:
            raise
        except StillroomError as error:
            return Receipt(Path(_NOT_IN_A_NAME.sub("_", one_line(url))[:MAX_NAME]), Admission.FAILED, error=str(error))
        target, origin = self._sources.find_or_create(principal, source), urldefrag(url).url
        return self._intake.add_bytes(principal, target.id, _name(origin, page), origin, _self_describing(page))


def _name(url: str, page: Page) -> str:
    """`{domain}_{path}.html`, or the suffix of what the address really serves."""
    parts = urlsplit(url)
    path = _NOT_IN_A_NAME.sub("_", unquote(f"{parts.path} {parts.query}")).strip("_.") or "index"
    format = guess("page.html" if "html" in page.media_type else parts.path, page.data[:HEAD_BYTES]) or formats.HTML
    if (suffix := Path(path).suffix).lower() in format.suffixes:
        path = path.removesuffix(suffix)
    else:
        suffix = format.suffixes[0]
    return f"{parts.hostname}_{path}"[: MAX_NAME - 10] + (".html" if format is formats.HTML else suffix)


def _self_describing(page: Page) -> bytes:
    """The server's word on the encoding would be lost with the connection, so it goes into the page."""
    if "html" in page.media_type and page.charset and re.fullmatch(r"(?!utf)[\w-]+", page.charset, re.IGNORECASE):
        return f'<meta charset="{page.charset}">'.encode() + page.data
    return page.data
