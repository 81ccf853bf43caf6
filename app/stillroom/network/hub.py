"""Download files from the Hugging Face hub, with resume and a hash check."""

import hashlib
import os
import re
import shutil
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from stillroom.core.errors import Cancelled, StillroomError
from stillroom.core.progress import Progress
from stillroom.core.text import size_in_words
from stillroom.network.gate import DOWNLOAD, Network, NetworkError
from stillroom.network.saving import save_once

RETRY_SECONDS = (1, 2, 5, 10, 20)
_BLOCK = 1 << 20
_REFUSED = {401, 403, 404, 410, 451}


class Unavailable(StillroomError):
    """The hub answered, and will not serve this file."""


@dataclass(frozen=True)
class HubFile:
    repository: str
    name: str
    revision: str = "main"
    sha256: str | None = None
    """Without one, the file is checked against the hash that the hub reports."""


class Hub:
    def __init__(self, network: Network) -> None:
        self._network = network

    def has(self, file: HubFile, stop: threading.Event) -> bool:
        try:
            with self._network.downloading(_url(file)):
                self._describe(file, stop)
        except Unavailable:
            return False
        return True

    def download(self, file: HubFile, target: Path, label: str, stop: threading.Event) -> Iterator[Progress]:
        """`target` comes to exist only when it is whole and checked. Until then the bytes wait in a `.part` file."""
        return save_once(target, self._download(file, target, label, stop), label, stop)

    def _download(self, file: HubFile, target: Path, label: str, stop: threading.Event) -> Iterator[Progress]:
        part = target.with_name(target.name + ".part")
        with self._network.downloading(_url(file)):
            size, digest = self._describe(file, stop)
            yield from self._fetch_patiently(file, part, size, f"Downloading {label}", stop)
        yield from _verify(part, size, digest, label, stop)
        part.replace(target)

    def _describe(self, file: HubFile, stop: threading.Event) -> tuple[int, str]:
        with self._network.client(url := _url(file), DOWNLOAD, stop) as client:
            response = client.head(url, headers={"Accept-Encoding": "identity"})
        _check_status(file, response.status_code)
        # A large file's own hash and size are on the hub's redirect, not on the storage server's reply.
        linked = next((r.headers for r in (*response.history, response) if "x-linked-etag" in r.headers), None)
        reported = linked["x-linked-etag"] if linked else response.headers.get("etag", "")
        digest = file.sha256 or reported.removeprefix("W/").strip('"')
        size = (linked and linked.get("x-linked-size")) or response.headers.get("content-length", "")
        if not (size.isdigit() and re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", digest)):
            raise Unavailable(f"The hub gives no size and hash for {file.name}, so it could not be checked.")
        return int(size), digest

    def _fetch_patiently(
        self, file: HubFile, part: Path, size: int, activity: str, stop: threading.Event
    ) -> Iterator[Progress]:
        """It resumes by itself, and gives up only after several tries that get no further."""
        furthest, pauses = 0, iter(RETRY_SECONDS)
        while True:
            try:
                yield from self._fetch(file, part, size, activity, stop)
                return
            except NetworkError:
                if (done := _size_of(part)) > furthest:
                    furthest, pauses = done, iter(RETRY_SECONDS)
                if (pause := next(pauses, None)) is None:
                    raise
            yield Progress(f"{activity}, which was cut off. Trying again", done, size)
            if stop.wait(pause):
                raise Cancelled

    def _fetch(self, file: HubFile, part: Path, size: int, activity: str, stop: threading.Event) -> Iterator[Progress]:
        done = _size_of(part)
        yield Progress(activity, min(done, size), size)
        if done >= size:
            return
        require_space(part.parent, size - done)
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={done}-"} if done else {})
        with (
            self._network.client(url := _url(file), DOWNLOAD, stop) as client,
            client.stream("GET", url, headers=headers) as response,
        ):
            _check_status(file, response.status_code)
            if response.status_code != 206:
                done = 0
            with part.open("ab" if done else "wb") as output:
                for data in response.iter_bytes():
                    if stop.is_set():
                        raise Cancelled
                    before, done = done, done + output.write(data)
                    if done > size:
                        return
                    if done // _BLOCK > before // _BLOCK:
                        yield Progress(activity, done, size)
        if done < size:
            raise NetworkError(f"The download of {file.name} was cut short. Try again, and it will resume.")


def require_space(folder: Path, size: int) -> None:
    if (free := shutil.disk_usage(folder).free) < size:
        raise StillroomError(f"This needs {size_in_words(size)} in {folder}, and {size_in_words(free)} is free.")


def _size_of(part: Path) -> int:
    return part.stat().st_size if part.exists() else 0


def _url(file: HubFile) -> str:
    endpoint = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
    return f"{endpoint.rstrip('/')}/{file.repository}/resolve/{file.revision}/{file.name}"


def _check_status(file: HubFile, status: int) -> None:
    if status in _REFUSED:
        raise Unavailable(f"The hub does not serve {file.repository}/{file.name} here (HTTP {status}).")
    if status not in (200, 206):
        raise NetworkError(f"The hub answered HTTP {status} for {file.name}. Try again later.")


def _verify(part: Path, size: int, digest: str, label: str, stop: threading.Event) -> Iterator[Progress]:
    # The hub names a small file by its git object id, and a large one by its SHA-256.
    hasher = hashlib.sha256() if len(digest) == 64 else hashlib.sha1(b"blob %d\0" % size)
    with part.open("rb") as file:
        while block := file.read(16 * _BLOCK):
            if stop.is_set():
                raise Cancelled
            hasher.update(block)
            yield Progress(f"Checking {label}", file.tell(), size)
    if hasher.hexdigest() != digest:
        part.unlink()
        raise StillroomError(f"The download of {label} did not match its hash, and was discarded. Try again.")
