"""What a user can see of the queue, and do to it: pause, cancel, change how a source is indexed, rebuild."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, astuple, dataclass

from stillroom.access.rules import Level
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import Away, InvalidInput
from stillroom.core.principal import Principal
from stillroom.core.text import on_or_off
from stillroom.encoders.embedder import Embedders
from stillroom.encoders.profile import DEFAULT_MODEL, EmbedderChoice
from stillroom.knowledge.ingest.queue import Load
from stillroom.knowledge.ingest.scheduler import Ingestion
from stillroom.knowledge.language import is_much_not_english
from stillroom.knowledge.records import Chunking, Status
from stillroom.knowledge.sources import Sources

_LANGUAGE_SAMPLES = 12


@dataclass(frozen=True)
class Backlog:
    documents: int
    unread: int
    """The others wait only for their vectors."""
    seconds_left: float | None
    paused: bool
    gives_way: bool
    """To the model or a search, for the moment."""
    rereads: int = 0
    """Further documents, which can be searched and are yet to be read closely."""


class Indexing:
    def __init__(self, sources: Sources, ingestion: Ingestion, embedders: Embedders, changes: Changes) -> None:
        self._embedders = embedders
        self._sources = sources
        self._ingestion = ingestion
        self._changes = changes

    def backlog(self, principal: Principal) -> Backlog:
        """What this computer has to do. A team's documents count if it can take a share of them."""
        workable = (each for each in self._sources.all(principal) if each.level.allows(Level.WRITE) or not each.in_team)
        wanted, loads = [each.id for each in workable if not self._ingestion.is_held_up(each)], []
        for store, ids in self._sources.by_store(principal, wanted).items():
            with suppress(Away):
                loads.append(store.queue.load(ids))
        load = Load(*map(sum, zip(*map(astuple, loads), strict=True)))
        ingestion = self._ingestion
        left = ingestion.pace.seconds_left(load)
        return Backlog(load.documents, load.unread, left, ingestion.paused, ingestion.gives_way, load.rereads)

    def is_busy(self, principal: Principal, *, rereads_too: bool = False) -> bool:
        """Whether this computer is at work on the user's documents, and will come to an end by itself."""
        backlog = self.backlog(principal)
        is_held_up = backlog.paused or self._ingestion.problem
        return bool(backlog.documents or (rereads_too and backlog.rereads)) and not is_held_up

    def unsettled(self, principal: Principal, source: str, ids: Sequence[str]) -> int:
        """How many of these documents are neither ready nor failed yet."""
        return self._sources.store_of(self._sources.find(principal, source)).queue.unsettled(ids)

    def set_paused(self, principal: Principal, paused: bool) -> None:
        """Until this process ends."""
        self._ingestion.paused = paused
        self._changed()

    def cancel(self, principal: Principal) -> int:
        """New documents fail, and can be retried. A rebuild keeps its old index. Return how many there were."""
        writable = [source.id for source in self._sources.all(principal) if source.level.allows(Level.WRITE)]
        count = sum(store.queue.cancel(ids) for store, ids in self._sources.by_store(principal, writable).items())
        self._ingestion.interrupt()
        self.set_paused(principal, False)
        return count

    def set_chunking(self, principal: Principal, source: str, chunking: Chunking) -> list[str]:
        """Return the ids of the documents that are rebuilt for it."""
        found = self._sources.find(principal, source, Level.MANAGE)
        if chunking == found.chunking:
            return []
        store = self._sources.store_of(found)
        with store.database.transaction():
            store.set_chunking(found.id, chunking)
            self._sources.journal.note(principal, "setting", found, **asdict(chunking))
            ids = self.rebuild(principal, found.id)
        self._changed()
        return ids

    def set_embedder(
        self, principal: Principal, source: str, choice: EmbedderChoice, stop: threading.Event | None = None
    ) -> list[str]:
        """It is installed and tried first. Return the ids of the documents that are rebuilt for it."""
        found, stop = self._sources.find(principal, source, Level.MANAGE), stop or threading.Event()
        if choice == found.embedder:
            return []
        if choice.is_remote and found.personal:
            raise InvalidInput("Your vault never leaves this computer, so it cannot have a remote search model.")
        self._embedders.ready(choice, stop).profile(stop)
        store = self._sources.store_of(found)
        with store.database.transaction():
            store.set_embedder(found.id, choice)
            self._sources.journal.note(principal, "setting", found, embedder=choice.model)
            ids = self.rebuild(principal, found.id)
        self._changed()
        return ids

    def suggests_multilingual(self, principal: Principal, source: str) -> bool:
        """Whether the source has the English embedder, and much of its text is in other languages."""
        found = self._sources.find(principal, source)
        samples = self._sources.store_of(found).index.sample_texts(found.id, _LANGUAGE_SAMPLES)
        return found.embedder.model == DEFAULT_MODEL and is_much_not_english(samples)

    def stemming(self, principal: Principal) -> bool:
        return all(store.index.words.stemming for store in self._sources.stores)

    def set_stemming(self, principal: Principal, on: bool) -> None:
        """Fill the keyword indexes again. Each old one serves until its successor is whole."""
        self._sources.rules.require_library_admin(principal)
        for store in self._sources.stores:
            with store.database.transaction():
                store.index.set_stemming(on)
        self._sources.journal.log.note(principal, "setting", stemming=on_or_off(on))
        self._changes.publish(Topic.LIBRARY)

    def rebuild(self, principal: Principal, source: str) -> list[str]:
        """Read and index each document again. Its old index serves until the new one is whole. Return their ids."""
        found = self._sources.find(principal, source, Level.WRITE)
        store = self._sources.store_of(found)
        with store.database.transaction():
            ids = [document.id for document in store.documents(found.id) if document.status is not Status.FAILED]
            for id in ids:
                store.queue.redo(id)
        self._changed()
        return ids

    def _changed(self) -> None:
        self._sources.changed()
        self._ingestion.wake()
