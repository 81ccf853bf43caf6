"""What a user can see of the queue, and do to it: pause, cancel, change the chunking, rebuild."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

from stillroom.core.changes import Changes, Topic
from stillroom.core.principal import Principal
from stillroom.knowledge.ingestion import Ingestion
from stillroom.knowledge.queue import Load, Queue
from stillroom.knowledge.records import Chunking, Status
from stillroom.knowledge.sources import Sources


@dataclass(frozen=True)
class Backlog:
    documents: int
    unread: int
    """The others wait only for their vectors."""
    seconds_left: float | None
    paused: bool


class Indexing:
    def __init__(self, sources: Sources, ingestion: Ingestion, changes: Changes) -> None:
        self._sources = sources
        self._ingestion = ingestion
        self._changes = changes

    def backlog(self, principal: Principal) -> Backlog:
        loads = (Queue(store).load(ids) for store, ids in self._sources.by_store(principal, None).items())
        load = Load(*map(sum, zip(*map(astuple, loads), strict=True)))
        return Backlog(load.documents, load.unread, self._ingestion.pace.seconds_left(load), self._ingestion.paused)

    def unsettled(self, principal: Principal, source: str, ids: Sequence[str]) -> int:
        """How many of these documents are neither ready nor failed yet."""
        return Queue(self._sources.store_of(self._sources.find(principal, source))).unsettled(ids)

    def set_paused(self, principal: Principal, paused: bool) -> None:
        """Until this process ends."""
        self._ingestion.paused = paused
        self._changed()

    def cancel(self, principal: Principal) -> int:
        """New documents fail, and can be retried. A rebuild keeps its old index. Return how many there were."""
        count = sum(Queue(store).cancel(ids) for store, ids in self._sources.by_store(principal, None).items())
        self._ingestion.interrupt()
        self.set_paused(principal, False)
        return count

    def set_chunking(self, principal: Principal, source: str, chunking: Chunking) -> list[str]:
        """Return the ids of the documents that are rebuilt for it."""
        found = self._sources.find(principal, source)
        if chunking == found.chunking:
            return []
        store = self._sources.store_of(found)
        with store.database.transaction():
            store.set_chunking(found.id, chunking)
            ids = self.rebuild(principal, found.id)
        self._changed()
        return ids

    def rebuild(self, principal: Principal, source: str) -> list[str]:
        """Read and index each document again. Its old index serves until the new one is whole. Return their ids."""
        found = self._sources.find(principal, source)
        store = self._sources.store_of(found)
        with store.database.transaction():
            ids = [document.id for document in store.documents(found.id) if document.status is not Status.FAILED]
            for id in ids:
                Queue(store).redo(id)
        self._changed()
        return ids

    def _changed(self) -> None:
        self._changes.publish(Topic.LIBRARY)
        self._ingestion.wake()
