"""Extract and chunk a document. This is the service in the reader's child process."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from stillroom.extract.blocks import About, Extraction
from stillroom.extract.job import Job, PageKey
from stillroom.extract.ocr.scan import Scan
from stillroom.extract.reading import extract
from stillroom.knowledge.chunking import Chunk, Chunker
from stillroom.knowledge.records import Chunking

_CHUNKS_PER_MESSAGE = 200
_FRAME_TOKENS = 2


@dataclass(frozen=True)
class Advance:
    """A sign of life."""

    share: float
    """Of the pages, or 0 if there are none."""
    scans: dict[PageKey, Scan]


@dataclass(frozen=True)
class Extracted:
    text: str
    about: About
    warning: str | None
    locked: bool
    used_password: bool


class Reader:
    def __init__(self, cancelled: threading.Event, tokenizer: Path, max_tokens: int) -> None:
        from stillroom.encoders.tokens import Tokens  # The parent imports this module too, for its messages.

        self._tokens = Tokens(tokenizer)
        self._max_tokens = max_tokens - _FRAME_TOKENS

    def read(self, name: str, data: bytes, job: Job, chunking: Chunking) -> Iterator[Advance | Extracted | list[Chunk]]:
        """Yield each advance while extracting, then the text, and then its chunks."""
        extraction = Extraction(job)
        for _ in extract(name, data, extraction):
            pages = None if extraction.depth else extraction.about.pages
            scans, job.new_scans = job.new_scans, {}
            yield Advance((extraction.place.page or 0) / pages if pages else 0, scans)
        yield Extracted(extraction.text, extraction.about, extraction.warning, job.locked, job.used_password)
        batch: list[Chunk] = []
        for chunk in Chunker(self._tokens.count, self._max_tokens, chunking).chunks(extraction):
            batch.append(chunk)
            if len(batch) == _CHUNKS_PER_MESSAGE:
                yield batch
                batch = []
        yield batch
