"""Take files into a source: decide what each replaces, store its bytes, and queue it."""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path

from stillroom.access.rules import Level
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import Ambiguous, Cancelled, InvalidInput
from stillroom.core.principal import Principal
from stillroom.core.text import checked_name, one_line, printable
from stillroom.knowledge.ingest.scheduler import Ingestion
from stillroom.knowledge.ingest.versions import supersede, versions_from, with_predecessor
from stillroom.knowledge.ingest.volumes import take_in_further, volumes_of
from stillroom.knowledge.ingest.walk import Found, path_text, walk
from stillroom.knowledge.naming import DEFAULT_SOURCE
from stillroom.knowledge.records import Document, Source
from stillroom.knowledge.sources import Sources
from stillroom.storage.room import NoRoom


class OnClash(StrEnum):
    """What to do with a file that has the name of a document from somewhere else."""

    KEEP_BOTH = "keep both"
    REPLACE = "replace"
    ASK = "ask"


class Admission(StrEnum):
    QUEUED = "queued"
    UNCHANGED = "unchanged"
    SKIPPED = "skipped"
    FAILED = "failed"
    CLASH = "clash"
    """Not added: the caller is to ask the user, and add it again."""


@dataclass(frozen=True)
class Receipt:
    path: Path
    admission: Admission
    document_id: str | None = None
    error: str | None = None
    namesakes: tuple[Document, ...] = ()

    @property
    def name(self) -> str:
        return one_line(self.path.name)


class Intake:
    def __init__(self, sources: Sources, ingestion: Ingestion, changes: Changes) -> None:
        self._sources = sources
        self._ingestion = ingestion
        self._changes = changes

    def add(
        self,
        principal: Principal,
        paths: Iterable[Path],
        source: str = DEFAULT_SOURCE,
        on_clash: OnClash = OnClash.KEEP_BOTH,
        stop: threading.Event | None = None,
        password: str | None = None,
    ) -> Iterator[Receipt]:
        """Yield a receipt for each file as soon as it is safely stored. Folders are walked; a new source is created."""
        target = self._sources.find_or_create(principal, source)
        files: list[Found] = []
        for found in walk(paths):
            _check(stop)
            files.append(found)
        batch = {path_text(found.path) for found in files}
        for found in files:
            _check(stop)
            if found.problem:
                yield Receipt(
                    found.path, Admission.SKIPPED if found.expected else Admission.FAILED, error=found.problem
                )
                continue
            try:
                for receipt in self._admit_volumes(principal, target, found.path, on_clash, batch, password):
                    if receipt.admission is Admission.QUEUED:
                        self._queued()
                    yield receipt
            except (InvalidInput, Ambiguous, NoRoom) as error:
                yield Receipt(found.path, Admission.FAILED, error=str(error))

    def add_text(
        self, principal: Principal, source: str, name: str, text: str, replacing: Document | None = None
    ) -> str:
        """Queue a document that has no file behind it, and return its id."""
        target, data = self._sources.find(principal, source, Level.WRITE), printable(text).encode()
        store = self._sources.store_of(target)
        with store.database.transaction():
            old = [d for d in store.with_ids([replacing.id] if replacing else []) if d.source_id == target.id]
            versions = [*old, *filter(None, (store.successor(document.id) for document in old))]
            id, _ = supersede(
                store, target, versions, checked_name(name, "document"), None, data, self._note(principal)
            )
        self._queued()
        return id

    def add_bytes(self, principal: Principal, source: str, name: str, origin: str, data: bytes) -> Receipt:
        """Take in what was found at `origin`, in place of what was there before."""
        target = self._sources.find(principal, source, Level.WRITE)
        store = self._sources.store_of(target)
        with store.database.transaction():
            versions = versions_from(store, target, origin)
            id, ready = supersede(store, target, versions, name, origin, data, self._note(principal))
        self._queued()
        return Receipt(Path(name), Admission.UNCHANGED if ready else Admission.QUEUED, id)

    def _note(self, principal: Principal) -> Callable[..., None]:
        return partial(self._sources.journal.note, principal)

    def _queued(self) -> None:
        self._changes.publish(Topic.LIBRARY)
        self._ingestion.wake()

    def _admit_volumes(
        self, principal: Principal, source: Source, path: Path, on_clash: OnClash, batch: set[str], password: str | None
    ) -> Iterator[Receipt]:
        store, volumes = self._sources.store_of(source), volumes_of(path)
        yield (first := self._admit(principal, source, path, next(volumes), on_clash, batch, password))
        if first.admission is not Admission.CLASH:
            further = take_in_further(
                store, source, one_line(path.name), path_text(path), volumes, self._note(principal)
            )
            for name, id, ready in further:
                yield Receipt(path.with_name(name), Admission.UNCHANGED if ready else Admission.QUEUED, id)

    def _admit(
        self,
        principal: Principal,
        source: Source,
        path: Path,
        data: bytes,
        on_clash: OnClash,
        batch: set[str],
        password: str | None,
    ) -> Receipt:
        store, name, origin = self._sources.store_of(source), one_line(path.name), path_text(path)
        with store.database.transaction():
            self._sources.find(principal, source.id, Level.WRITE)  # That may have changed since the batch began.
            versions = versions_from(store, source, origin)
            if not versions and on_clash is not OnClash.KEEP_BOTH:
                # Files that arrive together are different documents, whatever their names.
                namesakes = [
                    d for d in store.named(source.id, name) if d.path not in batch and not store.successor(d.id)
                ]
                if namesakes and on_clash is OnClash.ASK:
                    return Receipt(path, Admission.CLASH, namesakes=tuple(namesakes))
                if len(namesakes) > 1:
                    raise Ambiguous(
                        f"{len(namesakes)} documents have this name, so none was replaced. "
                        "Delete the outdated one, and add this again."
                    )
                versions = [version for newest in namesakes for version in with_predecessor(store, newest)]
            id, ready = supersede(store, source, versions, name, origin, data, self._note(principal))
            if password and (not ready or any(version.locked for version in versions)):
                store.set_password(id, password)
                store.queue.redo(id)
                ready = False
            return Receipt(path, Admission.UNCHANGED if ready else Admission.QUEUED, id)


def _check(stop: threading.Event | None) -> None:
    if stop and stop.is_set():
        raise Cancelled
