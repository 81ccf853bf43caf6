"""Find the documents that are most like one document."""

from collections.abc import Iterator, Sequence

from stillroom.core.errors import StillroomError
from stillroom.core.principal import Principal
from stillroom.encoders.profile import Profile
from stillroom.knowledge.filters import Filters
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
    from stillroom.encoders.closeness import as_matrix

    home = sources.store_of(source := sources.find(principal, document.source_id))
    with home.database.transaction(write=False):
        if (published := home.index.published(document.id)) is None or published.space_id is None:
            raise StillroomError(f"{document.name} is not ready: its status is {document.status}.")
        own = next(space for space in home.index.vectors.spaces() if space.id == published.space_id)
        centre = as_matrix(list(home.index.vectors.read(own.id, published.chunk_ids).values())).mean(axis=0).tobytes()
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
