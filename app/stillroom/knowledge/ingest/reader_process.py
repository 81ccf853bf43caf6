"""Extract and chunk a document. This is the service in the reader's child process."""

import gc
import itertools
import json
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from stillroom.extract.errors import NoText
from stillroom.extract.extraction import About, Extraction
from stillroom.extract.job import Job, PageKey
from stillroom.extract.ocr.scan import Scan
from stillroom.extract.pages.region import Region
from stillroom.extract.reading import extract
from stillroom.knowledge.index.index import ChunkRow, as_row
from stillroom.knowledge.ingest.chunking import Chunker
from stillroom.knowledge.records import Chunking
from stillroom.knowledge.structure import Record, StoredMember, as_records

_CHUNKS_PER_MESSAGE, _RECORDS_PER_MESSAGE = 200, 20
_FRAME_TOKENS = 2
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""At Python's own 700, collecting takes a third of the time for a large sheet."""


@dataclass(frozen=True)
class Advance:
    """A sign of life, with the slow work that has been done since the last."""

    share: float
    """Of the pages, or 0 if there are none."""
    scans: dict[PageKey, Scan]
    regions: dict[PageKey, list[Region]]


@dataclass(frozen=True)
class Extracted:
    text: str
    about: About
    warning: str | None
    locked: bool
    used_password: bool
    has_put_off: bool = False
    lacks_a_program: bool = False
    """These two are as in a `Job`."""


@dataclass(frozen=True)
class Pieces:
    """What is stored of a document besides its text, or some of that."""

    chunks: list[ChunkRow] = field(default_factory=list)
    structure: list[Record] = field(default_factory=list)
    members: list[StoredMember] = field(default_factory=list)

    def add(self, more: "Pieces") -> None:
        self.chunks.extend(more.chunks)
        self.structure.extend(more.structure)
        self.members.extend(more.members)


class Reader:
    def __init__(self, cancelled: threading.Event, tokenizer: Path, max_tokens: int) -> None:
        from stillroom.encoders.tokens import Tokens  # The parent imports this module too, for its messages.

        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        self._tokens = Tokens(tokenizer)
        self._words = frozenset(dict(json.loads(tokenizer.read_bytes())["model"]["vocab"]))  # It may list pairs.
        self._max_tokens = max_tokens - _FRAME_TOKENS

    def read(self, name: str, data: bytes, job: Job, chunking: Chunking) -> Iterator[Advance | Extracted | Pieces]:
        """Yield each advance while extracting, then the text, and then its pieces."""
        job.known_words = self._words
        try:
            yield from _advances(name, data, extraction := Extraction(job))
        except NoText:
            if not job.has_put_off:
                raise
            job.thorough, job.has_put_off, job.pictures_seen = True, False, set()  # Its pictures are all that it has.
            yield from _advances(name, data, extraction := Extraction(job))
        facts = job.locked, job.used_password, job.has_put_off, job.lacks_a_program
        yield Extracted(extraction.text, extraction.about, extraction.warning, *facts)
        tables = ((table.outline, table.runs) for table in extraction.tables)
        records = as_records(extraction.sections, extraction.definitions, tables)
        while batch := list(itertools.islice(records, _RECORDS_PER_MESSAGE)):
            yield Pieces(structure=batch)
        pieces, parts = Pieces(), []
        for chunk in Chunker(self._tokens.count, self._max_tokens, chunking).chunks(extraction):
            if chunk:
                pieces.chunks.append(as_row(chunk))
                parts.append(chunk.place.part)
            if chunk is None or len(pieces.chunks) == _CHUNKS_PER_MESSAGE:
                yield pieces
                pieces = Pieces()
        yield Pieces(pieces.chunks, members=_members(extraction, parts))


def _advances(name: str, data: bytes, extraction: Extraction) -> Iterator[Advance]:
    job = extraction.job
    for _ in extract(name, data, extraction):
        pages = None if extraction.depth else extraction.about.pages
        yield Advance((extraction.place.page or 0) / pages if pages else 0, job.new_scans, job.new_regions)
        job.new_scans, job.new_regions = {}, {}


def _members(extraction: Extraction, parts: list[str]) -> list[StoredMember]:
    """`parts` has each chunk's."""
    runs: dict[str, list[tuple[int, int]]] = {}
    at = 0
    for part, alike in itertools.groupby(parts):
        runs.setdefault(part, []).append((at, at := at + len(list(alike))))
    return [StoredMember(member, runs.get(member.part, [])) for member in extraction.members]
