"""List, restore and empty the trash of the sources that a user may write to."""

from collections.abc import Sequence
from contextlib import suppress

from stillroom.access.rules import Level
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import Away, NotFound
from stillroom.core.principal import Principal
from stillroom.core.text import fold, one_line, shorten
from stillroom.knowledge.ingest.scheduler import Ingestion
from stillroom.knowledge.journal import ADDED
from stillroom.knowledge.sources import Sources
from stillroom.knowledge.store import Store
from stillroom.knowledge.trash.records import Trashed
from stillroom.storage.database import StorageError


class Trash:
    def __init__(self, sources: Sources, ingestion: Ingestion, changes: Changes) -> None:
        self._sources = sources
        self._ingestion = ingestion
        self._changes = changes

    def all(self, principal: Principal, sources: Sequence[str] | None = None) -> list[Trashed]:
        """The latest first. None of `sources` stands for all of them."""
        found: list[Trashed] = []
        for store, ids in self._writable(principal, sources).items():
            with suppress(Away):
                if store.trash.expire(ids):
                    self._changes.publish(Topic.DELETIONS)
                found += store.trash.all(ids)
        return sorted(found, key=lambda entry: entry.trashed, reverse=True)

    def restore(self, principal: Principal, reference: str, sources: Sequence[str] | None = None) -> Trashed:
        """Queue it again, by its id or its name. Of several with that name, the latest is meant.

        Nothing makes way for it: if another document has its path now, it comes back beside that one, without a path.
        """
        wanted, entries = fold(one_line(reference)), self.all(principal, sources)
        if (entry := next((each for each in entries if wanted in (each.id, fold(each.name))), None)) is None:
            raise NotFound(f"There is no “{shorten(reference, 80)}” in the trash.")
        source = self._sources.find(principal, entry.source_id, Level.WRITE)
        with (store := self._sources.store_of(source)).database.transaction():
            if entry not in store.trash.all([source.id]):
                raise NotFound(f"{entry.name} has just left the trash.")
            is_taken = entry.path and store.at_path(source.id, entry.path)
            store.trash.take_out(entry, entry.name, None if is_taken else entry.path)
            self._sources.journal.note(principal, ADDED, source, document=entry.name, out_of="the trash")
        self._changes.publish(Topic.LIBRARY)
        self._ingestion.wake()
        return entry

    def file(self, principal: Principal, entry: Trashed) -> tuple[bytes, str | None]:
        """As it was added, and the password that opens it."""
        store = self._sources.store_of(source := self._sources.find(principal, entry.source_id, Level.WRITE))
        if entry not in store.trash.all([source.id]):
            raise NotFound(f"{entry.name} has left the trash.")
        store.note_use("document read", [source.id], entry.id)
        return store.trash.original(entry.id), store.trash.password(entry.id)

    def empty(self, principal: Principal, sources: Sequence[str] | None = None) -> int:
        """Erase it all for good, and return how many documents that was."""
        count = 0
        for source in self._sources.select(principal, sources):
            if source.level.allows(Level.WRITE):
                with (store := self._sources.store_of(source)).database.transaction():
                    if entries := store.trash.all([source.id]):
                        store.trash.erase(entries)
                        self._sources.journal.note(principal, "trash emptied", source, documents=len(entries))
                count += len(entries)
        self._changes.publish(Topic.LIBRARY, Topic.DELETIONS)
        return count

    def expire(self) -> None:
        """Erase what is due on this computer, whoever it belongs to. A damaged or full store waits for another time."""
        for store in self._sources.stores:
            with suppress(StorageError):
                store.trash.expire([source.id for source in store.sources()])

    def _writable(self, principal: Principal, sources: Sequence[str] | None) -> dict[Store, list[str]]:
        ids: dict[Store, list[str]] = {}
        for source in self._sources.select(principal, sources):
            if source.level.allows(Level.WRITE):
                ids.setdefault(self._sources.store_of(source), []).append(source.id)
        return ids
