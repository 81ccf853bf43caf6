"""Hand out HTTP clients. Nothing else in Stillroom opens a connection."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from stillroom.core.errors import StillroomError

if TYPE_CHECKING:
    import httpx2

TIMEOUT_SECONDS = 30
MAX_REDIRECTS = 5


class NetworkError(StillroomError):
    """A host could not be reached, or broke off."""


class Network:
    @contextmanager
    def client(self, url: str) -> Iterator["httpx2.Client"]:
        """A client for `url` that honours the proxy and certificate variables, and sends no stored credentials."""
        import httpx2

        try:
            with httpx2.Client(
                timeout=TIMEOUT_SECONDS,
                follow_redirects=True,
                max_redirects=MAX_REDIRECTS,
                headers={"User-Agent": "Stillroom"},
            ) as client:
                yield client
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            cause = str(error) or type(error).__name__
            raise NetworkError(f"The connection to {urlsplit(url).hostname} failed ({cause}).") from error
