"""Find the documents that are most like one document."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stillroom.core.errors import StillroomError
from stillroom.core.naming import DocumentName
from stillroom.core.principal import Principal
from stillroom.encoders.profile import Profile
from stillroom.knowledge.filters import Filters
from stillroom.knowledge.index.index import Published
from stillroom.knowledge.index.parts import Space
from stillroom.knowledge.index.selection import Selection
from stillroom.knowledge.records import Document
from stillroom.knowledge.sources import Sources
from stillroom.knowledge.store import Store

_MOST = 5
_READ_AT_ONCE = 200


def related_documents(
    sources: Sources, principal: Principal, document: Document, source_ids: Sequence[str]
) -> list[tuple[Document, float]]:
    """Among those with the same embedder, by the cosine of their nearest chunk to the centre of this one."""
    home = sources.store_of(source := sources.find(principal, document.source_id))
    if (place := _centre(home, document.id)) is None:
        raise StillroomError(f"{document.name} is not ready: its status is {document.status}.")
    published, own, centre = place
    profile, found = Profile(own.probe), list[tuple[Document, float]]()
    for store, ids in sources.by_store(principal, source_ids).items():
        if store.in_team and source.personal:  # Not even a vector of the vault's leaves this computer.
            continue
        with store.database.transaction(write=False):
            selection = store.index.selections.get(ids, Filters())
            others = selection.only(selection.documents.keys() - ({published.id} if store is home else set()))
            for space in store.index.vectors.spaces():
                if space.embedder == own.embedder and profile.made(space.probe):
                    found += _nearest(store, space.id, centre, profile, others)
    return sorted(found, key=lambda entry: entry[1], reverse=True)[:_MOST]


def likeness(sources: Sources, principal: Principal, documents: Sequence[DocumentName]) -> float | None:
    """The cosine between the centres of two documents. None if their vectors are not in, or cannot be compared."""
    from stillroom.encoders.closeness import similarities

    first, second = (_centre(sources.store_of(sources.find(principal, each.source_id)), each.id) for each in documents)
    if not (first and second) or first.space.embedder != second.space.embedder:
        return None
    return similarities(first.vector, [second.vector], Profile(first.space.probe))[0]


class _Centre(NamedTuple):
    published: Published
    space: Space
    vector: bytes


def _centre(store: Store, document_id: str) -> _Centre | None:
    from stillroom.encoders.closeness import as_matrix

    with store.database.transaction(write=False):
        if (published := store.index.published(document_id)) is None or published.space_id is None:
            return None
        space = next(each for each in store.index.vectors.spaces() if each.id == published.space_id)
        vectors = list(store.index.vectors.read(space.id, published.chunk_ids).values())
    return _Centre(published, space, as_matrix(vectors).mean(axis=0).tobytes()) if vectors else None


def _nearest(
    store: Store, space: int, centre: bytes, profile: Profile, selection: Selection
) -> Iterator[tuple[Document, float]]:
    from stillroom.encoders.closeness import similarities

    index, best = store.index, dict[str, float]()
    # One long document can fill a whole result, so ask again without those already found.
    while len(best) < _MOST and (near := index.vectors.likely_nearest(space, [centre], selection, _READ_AT_ONCE)):
        vectors, passages = index.vectors.read(space, near), index.passages(near)
        for id, cosine in zip(vectors, similarities(centre, list(vectors.values()), profile), strict=True):
            best[passages[id].document_id] = max(cosine, best.get(passages[id].document_id, -1))
        if not vectors:
            break
        seen = {published.id for published in map(index.published, best) if published}
        selection = selection.only(selection.documents.keys() - seen)
    return ((other, best[other.id]) for other in store.with_ids(list(best)))
