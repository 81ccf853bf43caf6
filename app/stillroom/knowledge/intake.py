"""Take files into a source: decide what each replaces, store its bytes, and queue it."""

import hashlib
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import Ambiguous, Cancelled, InvalidInput
from stillroom.core.principal import Principal
from stillroom.core.text import checked_name, one_line, printable, size_in_words
from stillroom.knowledge.ingestion import Ingestion
from stillroom.knowledge.records import Document, Source, Status
from stillroom.knowledge.sources import DEFAULT_SOURCE, Sources
from stillroom.knowledge.store import Store
from stillroom.knowledge.walk import Found, walk

MAX_FILE_BYTES = 500_000_000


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
    ) -> Iterator[Receipt]:
        """Yield a receipt for each file as soon as it is safely stored. Folders are walked; a new source is created."""
        target = self._sources.find_or_create(principal, source)
        files: list[Found] = []
        for found in walk(paths):
            _check(stop)
            files.append(found)
        batch = {_path_text(found.path) for found in files}
        for found in files:
            _check(stop)
            if found.problem:
                yield Receipt(
                    found.path, Admission.SKIPPED if found.expected else Admission.FAILED, error=found.problem
                )
                continue
            try:
                receipt = self._admit(principal, target, found.path, _read(found.path), on_clash, batch)
            except (InvalidInput, Ambiguous) as error:
                receipt = Receipt(found.path, Admission.FAILED, error=str(error))
            if receipt.admission is Admission.QUEUED:
                self._changes.publish(Topic.LIBRARY)
                self._ingestion.wake()
            yield receipt

    def add_text(
        self, principal: Principal, source: str, name: str, text: str, replacing: Document | None = None
    ) -> str:
        """Queue a document that has no file behind it, and return its id."""
        target, data = self._sources.find(principal, source), printable(text).encode()
        store = self._sources.store_of(target)
        with store.database.transaction():
            old = [d for d in store.with_ids([replacing.id] if replacing else []) if d.source_id == target.id]
            versions = [*old, *filter(None, (store.successor(document.id) for document in old))]
            _, id = _supersede(store, target, versions, checked_name(name, "document"), None, data)
        self._changes.publish(Topic.LIBRARY)
        self._ingestion.wake()
        return id

    def _admit(
        self, principal: Principal, source: Source, path: Path, data: bytes, on_clash: OnClash, batch: set[str]
    ) -> Receipt:
        store, name, origin = self._sources.store_of(source), one_line(path.name), _path_text(path)
        with store.database.transaction():
            self._sources.find(principal, source.id)  # It may have been deleted since the batch began.
            versions = _versions_from(store, source, origin)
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
                versions = [version for newest in namesakes for version in _with_predecessor(store, newest)]
            return Receipt(path, *_supersede(store, source, versions, name, origin, data))


def _versions_from(store: Store, source: Source, origin: str) -> list[Document]:
    """The document last added from this path, after the version that it is to replace."""
    newest = [document for document in store.at_path(source.id, origin) if not store.successor(document.id)]
    return _with_predecessor(store, newest[0]) if newest else []


def _with_predecessor(store: Store, document: Document) -> list[Document]:
    return [*store.with_ids([document.replaces] if document.replaces else []), document]


def _supersede(
    store: Store, source: Source, versions: list[Document], name: str, origin: str | None, data: bytes
) -> tuple[Admission, str]:
    """A ready version goes on serving until the new one is ready too. Any other version is dropped now."""
    sha256 = hashlib.sha256(data).hexdigest()
    same = next((v for v in versions if (v.sha256, v.path) == (sha256, origin) and v.status is not Status.FAILED), None)
    serving = next((version for version in versions if version.status is Status.READY), None)
    for version in versions:
        if version not in (same, serving):
            store.delete_document(version.id)
    if same:
        return Admission.UNCHANGED if same is serving else Admission.QUEUED, same.id
    id = store.insert_document(source.id, name, origin, data, sha256, serving.id if serving else None)
    return Admission.QUEUED, id


def _read(path: Path) -> bytes:
    try:
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise InvalidInput(f"It is {size_in_words(size)}, and the limit is {size_in_words(MAX_FILE_BYTES)}.")
        return path.read_bytes()
    except OSError as error:
        raise InvalidInput(f"It cannot be opened: {error.strerror}.") from error


def _path_text(path: Path) -> str:
    """A name that is not valid UTF-8 stays distinct, and can be stored."""
    return str(path).encode(errors="backslashreplace").decode()


def _check(stop: threading.Event | None) -> None:
    if stop and stop.is_set():
        raise Cancelled
