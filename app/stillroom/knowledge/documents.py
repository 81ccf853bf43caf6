"""List, read, retry and delete the documents of a source."""

import itertools
import re
import threading
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from stillroom.access.rules import Level
from stillroom.core.changes import Changes, Topic
from stillroom.core.citation import Passage
from stillroom.core.errors import Ambiguous, Away, Cancelled, NotFound, StillroomError
from stillroom.core.naming import DocumentName
from stillroom.core.principal import Principal
from stillroom.core.text import one_line, shorten
from stillroom.extract.job import PageKey
from stillroom.extract.ocr.scan import Scan
from stillroom.knowledge.distinct import count, distinct_entries
from stillroom.knowledge.ingest.scheduler import Ingestion
from stillroom.knowledge.journal import DELETED
from stillroom.knowledge.records import TEAM_MARK, Counts, Document, Status
from stillroom.knowledge.sources import Sources
from stillroom.knowledge.standing import Whereabouts, standing
from stillroom.knowledge.store import Store
from stillroom.knowledge.team.notices import LEFT_OUT

_POLL_SECONDS, _TEAM_POLL_SECONDS = 0.05, 0.2
_WATCHED_AT_ONCE = 100
_CANDIDATES_LISTED = 10


class Documents:
    """A `reference` is a document's id, its file name in any letter case, or at least 8 digits of its SHA-256."""

    def __init__(self, sources: Sources, ingestion: Ingestion, changes: Changes) -> None:
        self._sources = sources
        self._ingestion = ingestion
        self._changes = changes

    def in_source(self, principal: Principal, source: str, limit: int = -1, offset: int = 0) -> list[Document]:
        """In order of name."""
        found = self._sources.find(principal, source)
        return self._sources.store_of(found).documents(found.id, limit, offset)

    def kinds(self, principal: Principal, source: str) -> dict[str, int]:
        """How many documents there are of each format, the most frequent first."""
        found = self._sources.find(principal, source)
        return self._sources.store_of(found).kinds(found.id)

    def with_ids(self, principal: Principal, source: str, ids: Sequence[str]) -> list[Document]:
        """Those of them that still exist."""
        found = self._sources.find(principal, source)
        return [each for each in self._sources.store_of(found).with_ids(ids) if each.source_id == found.id]

    def names(self, principal: Principal, sources: Sequence[str] | None = None) -> dict[str, str]:
        """The name of each document, by its id."""
        stores = self._sources.by_store(principal, sources)
        return {id: name for store, ids in stores.items() for source in ids for id, name in store.names(source)}

    def among(
        self, principal: Principal, ids: Sequence[str], sources: Sequence[str] | None = None
    ) -> list[DocumentName]:
        """Those of these documents that are still there, and in these sources, in the order given."""
        found: dict[str, DocumentName] = {}
        for store, source_ids in self._sources.by_store(principal, sources).items() if ids else ():
            with suppress(Away):
                own = (each for each in store.with_ids(list(ids)) if each.source_id in source_ids)
                found |= {each.id: DocumentName(each.id, each.name, each.source_id) for each in own}
        return [found[id] for id in ids if id in found]

    def find(self, principal: Principal, reference: str, sources: Sequence[str] | None = None) -> Document:
        return self._locate(principal, reference, sources)[1]

    def text(self, principal: Principal, reference: str) -> str:
        """All that was extracted."""
        store, document = self.open(principal, reference)
        if (text := store.text(document.id)) is None:
            reason = f"could not be read. {document.error}" if document.error else "has not been read yet."
            raise StillroomError(f"{document.name} {reason}")
        return text

    def original(self, principal: Principal, reference: str) -> bytes:
        """The file as it was added."""
        store, document = self.open(principal, reference)
        return store.original(document.id)

    def password(self, principal: Principal, reference: str) -> str | None:
        """The one that opens the original, if it needs any."""
        store, document = self._locate(principal, reference)
        return store.password(document.id)

    def scans(self, principal: Principal, reference: str) -> dict[PageKey, Scan]:
        """The pages that OCR has read, with the position of each word."""
        store, document = self._locate(principal, reference)
        return store.scans(document.id)

    def preview(self, principal: Principal, reference: str, count: int = 3) -> list[Passage]:
        """Its first chunks."""
        store, document = self._locate(principal, reference)
        with store.database.transaction(write=False):
            return store.index.first_passages(document.id, count)

    def passages_between(self, principal: Principal, reference: str, start: int, end: int) -> tuple[Passage, ...]:
        """The chunks that hold this range of its text."""
        store, document = self.open(principal, reference)
        return tuple(store.index.passages_between(document.id, start, end))

    def sections(self, principal: Principal, reference: str) -> list[tuple[str, str]]:
        """Each heading path with the text under it, in order. Text before the first heading has an empty path."""
        store, document = self.open(principal, reference)
        groups = itertools.groupby(store.index.headed_texts(document.id), lambda chunk: chunk[0])
        return [(heading, "\n\n".join(text for _, text in chunks)) for heading, chunks in groups]

    def standing(
        self, principal: Principal, ids: Collection[str], seen_at: Whereabouts | None = None
    ) -> tuple[set[str], set[str]]:
        """Of documents that the user once saw: those that have been deleted, and those that they may not read now.

        One that has been updated, or is in the trash, is not deleted. Those of a team that is away may not be read.
        """
        return standing(self._sources, principal, ids, seen_at or {})

    def newest(self, principal: Principal, source: str, ids: Sequence[str]) -> dict[str, str]:
        """For each of these documents of a source that has been updated, the id of its newest version."""
        store = self._sources.store_of(found := self._sources.find(principal, source))
        return {id: latest for id, (source_id, latest) in store.trash.latest(ids).items() if source_id == found.id}

    def distinct(self, principal: Principal, sources: Sequence[str]) -> list[Document]:
        """The documents of these sources, with each file once, however many of them it is in."""
        wanted = {entry.id for entry in distinct_entries(self._sources, principal, sources)}
        held = (
            each for source in self._sources.select(principal, sources) for each in self.in_source(principal, source.id)
        )
        return [each for each in held if each.id in wanted and each.replaces is None]

    def count(self, principal: Principal, sources: Sequence[str]) -> Counts:
        """With each file once."""
        return count(distinct_entries(self._sources, principal, sources))

    def withheld_sources(self, principal: Principal) -> set[str]:
        return self._sources.withheld(principal)

    def delete(self, principal: Principal, *references: str) -> None:
        """All or none of each source, with earlier versions, and any newer one that is waiting to replace one."""
        chosen: dict[str, list[Document]] = {}
        for reference in references:
            chosen.setdefault((document := self.find(principal, reference)).source_id, []).append(document)
        for source in [self._sources.find(principal, id, Level.WRITE) for id in chosen]:
            with (store := self._sources.store_of(source)).database.transaction():
                successors = filter(None, (store.successor(document.id) for document in chosen[source.id]))
                store.delete_documents([*successors, *chosen[source.id]])
                for document in chosen[source.id]:
                    self._sources.journal.note(principal, DELETED, source, document=document.name)
        self._changes.publish(Topic.LIBRARY, Topic.DELETIONS)

    def retry(self, principal: Principal, reference: str, password: str | None = None) -> None:
        """Read again what failed, or was read only in part."""
        store, document = self._locate(principal, reference)
        self._sources.find(principal, document.source_id, Level.WRITE)
        if document.status is Status.FAILED or document.warning:
            with store.database.transaction():
                if password:
                    store.set_password(document.id, password)
                store.queue.redo(document.id)
            self._changes.publish(Topic.LIBRARY)
        self._ingestion.wake()

    def wait(
        self, principal: Principal, source: str, ids: Sequence[str], stop: threading.Event | None = None
    ) -> Iterator[tuple[str, Document | None]]:
        """Yield each id, with its document once that is ready or has failed, or with None if it has been deleted."""
        found = self._sources.find(principal, source)
        store, stop, waiting = self._sources.store_of(found), stop or threading.Event(), list(ids)
        self._ingestion.wake()
        while waiting:
            watched = waiting[:_WATCHED_AT_ONCE]
            states = {document.id: document for document in store.with_ids(watched) if document.source_id == found.id}
            settled = [id for id in watched if id not in states or states[id].settled]
            waiting[:_WATCHED_AT_ONCE] = [id for id in watched if id not in settled]
            yield from ((id, states.get(id)) for id in settled)
            if not settled and (problem := self._ingestion.problem_with(found)):
                raise StillroomError(problem)
            if not settled and stop.wait(_TEAM_POLL_SECONDS if found.in_team else _POLL_SECONDS):
                raise Cancelled

    def wait_until_read(self, principal: Principal, ids: Sequence[str], seconds: float, stop: threading.Event) -> None:
        """Until each can be searched or has failed, for so long at most."""
        deadline = time.monotonic() + seconds
        for id in ids:
            with suppress(StillroomError):
                while not ((document := self.find(principal, id)).chunks or document.status.settled):
                    self._ingestion.wake()
                    if self._ingestion.paused or time.monotonic() > deadline or stop.wait(0.2):
                        return

    def open(self, principal: Principal, reference: str) -> tuple[Store, Document]:
        """With its store, for reading what it says. A team's server logs that."""
        store, document = self._locate(principal, reference)
        store.note_use("document read", [document.source_id], document.id)
        return store, document

    def _locate(
        self, principal: Principal, reference: str, sources: Sequence[str] | None = None
    ) -> tuple[Store, Document]:
        reference, selected = one_line(reference), {each.id: each for each in self._sources.select(principal, sources)}
        stores = list(dict.fromkeys(map(self._sources.store_of, selected.values())))
        for store in (each for each in stores if each.in_team == reference.startswith(TEAM_MARK)):
            if (document := store.document(reference)) and document.source_id in selected:
                return store, document
        found = [each for store in stores for each in store.called(reference, list(selected)) if each.replaces is None]
        here = {
            each.sha256 for each in found if not selected[each.source_id].in_team
        }  # It stands for its published copy.
        matches = [(s, each) for each in found if not ((s := selected[each.source_id]).in_team and each.sha256 in here)]
        if not matches:
            away = self._sources.left_out(principal, sources)
            if away and reference.startswith(TEAM_MARK) and re.fullmatch("[0-9a-f]{12}", reference[1:]):
                raise Away(away)
            raise NotFound(
                f"There is no document “{shorten(reference, 80)}”." + (f" {LEFT_OUT} {away}" if away else "")
            )
        if len(matches) > 1:
            listed = "".join(
                f"\n  {d.id}  in {s.label(principal)}, from {d.path or d.name}" for s, d in matches[:_CANDIDATES_LISTED]
            )
            raise Ambiguous(f"{len(matches)} documents are named “{reference}”. Give the id of one:{listed}")
        return self._sources.store_of(matches[0][0]), matches[0][1]
