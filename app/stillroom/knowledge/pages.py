"""Show a cited passage where it stands: on the page of a PDF or a scan, or else in the document's text."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from enum import Enum, auto

from stillroom.core.citation import Passage
from stillroom.core.principal import Principal
from stillroom.core.structure import Box
from stillroom.extract import formats
from stillroom.extract.job import Job
from stillroom.extract.pages.drawn import Drawn, Highlights
from stillroom.knowledge.documents import Documents
from stillroom.knowledge.records import Document
from stillroom.knowledge.sources import Sources
from stillroom.workers.worker import Worker

_PATIENCE_SECONDS = 30


class Standing(Enum):
    THERE = auto()
    CHANGED = auto()
    DELETED = auto()


@dataclass(frozen=True)
class Whereabouts:
    standing: Standing
    document: Document | None = None
    """The one that was cited, or else the version that has taken its place."""


class Pages:
    def __init__(self, sources: Sources, documents: Documents, new_job: Callable[[], Job]) -> None:
        self._sources = sources
        self._documents = documents
        self._new_job = new_job
        self._worker = Worker("The page viewer", "stillroom.extract.pages.showing:PageShower")
        self._open: tuple[str, int | None] | None = None
        """Which document is open, and in which process."""
        self._turn = threading.Lock()

    def whereabouts(self, principal: Principal, passage: Passage) -> Whereabouts:
        if not any(source.id == passage.source_id for source in self._sources.all(principal)):
            return Whereabouts(Standing.DELETED)
        store = self._sources.store_of(self._sources.find(principal, passage.source_id))
        namesakes = store.named(passage.source_id, passage.document)
        same = (each for each in namesakes if each.sha256 == passage.sha256 and each.chunks)
        if document := store.document(passage.document_id) or next(same, None):
            return Whereabouts(Standing.THERE, document)
        return Whereabouts(Standing.CHANGED, namesakes[-1]) if namesakes else Whereabouts(Standing.DELETED)

    def shapes(self, principal: Principal, document: Document) -> list[float]:
        """Each page's height, in its width."""
        with self._opened(principal, document.id) as worker:
            return list(worker.call("shapes", document.pages or 1, patience=_PATIENCE_SECONDS))

    def draw(self, principal: Principal, document: str, page: int, width: int) -> Drawn:
        with self._opened(principal, document) as worker:
            drawn: Drawn = worker.call("draw", page, width, patience=_PATIENCE_SECONDS)
        return drawn

    def locate(self, principal: Principal, passage: Passage, spans: Sequence[tuple[int, int]] = ()) -> Highlights:
        """On the passage's own page. What it repeats of the chunk before is left out."""
        index = self._sources.store_of(self._sources.find(principal, passage.source_id)).index
        own = " " * passage.lead + passage.text[passage.lead :]
        with self._opened(principal, passage.document_id) as worker:
            found: Highlights = worker.call(
                "locate", passage.page, own, spans, index.boxes(passage), patience=_PATIENCE_SECONDS
            )
        return found

    def find(
        self, principal: Principal, document: str, text: str, pages: Sequence[int], stop: threading.Event
    ) -> tuple[int, list[Box]] | None:
        """The first of these pages that has the text, and where."""
        with (
            self._opened(principal, document) as worker,
            closing(worker.stream("find", text, pages, stop=stop, patience=_PATIENCE_SECONDS)) as results,
        ):
            return next(((page, boxes) for page, boxes in results if boxes), None)

    def rest(self) -> None:
        """Let go of the open document."""
        self._worker.rest()

    def close(self) -> None:
        self._worker.close()

    @contextmanager
    def _opened(self, principal: Principal, id: str) -> Iterator[Worker]:
        documents, document = self._documents, self._documents.find(principal, id)
        with self._turn:
            if self._open != (document.id, self._worker.pid):
                job, self._open = self._new_job(), None
                job.password, job.scans = documents.password(principal, id), documents.scans(principal, id)
                given = (documents.original(principal, id), job, document.kind == formats.PDF.name)
                self._worker.call("open", *given, patience=_PATIENCE_SECONDS)
                self._open = document.id, self._worker.pid
            yield self._worker
