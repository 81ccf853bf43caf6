"""Which document a new file takes the place of. Each function is a step of a transaction that the caller holds."""

import hashlib
from collections.abc import Callable

from stillroom.knowledge.journal import ADDED
from stillroom.knowledge.records import Document, Source, Status
from stillroom.knowledge.store import Store


def versions_from(store: Store, source: Source, origin: str) -> list[Document]:
    """The document last added from this path, after the version that it is to replace."""
    newest = [document for document in store.at_path(source.id, origin) if not store.successor(document.id)]
    return with_predecessor(store, newest[0]) if newest else []


def with_predecessor(store: Store, document: Document) -> list[Document]:
    return [*store.with_ids([document.replaces] if document.replaces else []), document]


def supersede(
    store: Store,
    source: Source,
    versions: list[Document],
    name: str,
    origin: str | None,
    data: bytes,
    note: Callable[..., None],
) -> tuple[str, bool]:
    """Return the document's id, and whether it is ready already.

    A ready version goes on serving until the new one is ready too. Any other version goes to the trash now. `note` is
    `Journal.note`, with its principal given.
    """
    sha256 = hashlib.sha256(data).hexdigest()
    same = next((v for v in versions if (v.sha256, v.path) == (sha256, origin) and v.status is not Status.FAILED), None)
    serving = next((version for version in versions if version.status is Status.READY), None)
    password = next(filter(None, (store.password(version.id) for version in versions)), None)
    returned = store.trash.gone_with(source.id, origin, sha256) if origin and not versions else None
    if same:
        id = same.id
    elif returned and returned.sha256 == sha256:
        store.trash.take_out(returned, name, origin)
        id = returned.id
        note(ADDED, source, document=name, out_of="the trash")
    else:
        id = store.insert_document(source.id, name, origin, data, sha256, serving.id if serving else None)
        note(ADDED, source, document=name, **({"replacing": "an earlier version"} if versions else {}))
        if returned:
            store.trash.continue_as(returned.id, id)
            password = store.trash.password(returned.id)
        if password:
            store.set_password(id, password)
    for version in versions:
        if version not in (same, serving):
            store.trash.put(version, store.document(id))
    return id, same is not None and same is serving
