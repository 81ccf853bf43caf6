"""Extract and chunk a document. This is the service in the reader's child process."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from stillroom.extract.blocks import Extraction
from stillroom.extract.formats import extract
from stillroom.knowledge.chunking import Chunk, Chunker

_CHUNKS_PER_MESSAGE = 200
_FRAME_TOKENS = 2


@dataclass(frozen=True)
class Extracted:
    text: str
    pages: int | None
    warning: str | None


class Reader:
    def __init__(self, cancelled: threading.Event, tokenizer: Path, max_tokens: int) -> None:
        from stillroom.encoders.tokens import Tokens  # The parent imports this module too, for `Extracted`.

        self._chunker = Chunker(Tokens(tokenizer).count, max_tokens - _FRAME_TOKENS)

    def read(self, name: str, data: bytes) -> Iterator[Extracted | list[Chunk] | None]:
        """Yield None as a sign of life while extracting, then the text, and then its chunks."""
        extraction = Extraction()
        yield from extract(name, data, extraction)
        yield Extracted(extraction.text, extraction.pages, extraction.warning)
        batch: list[Chunk] = []
        for chunk in self._chunker.chunks(extraction):
            batch.append(chunk)
            if len(batch) == _CHUNKS_PER_MESSAGE:
                yield batch
                batch = []
        yield batch
