"""A file that is in scope twice is one document: in two sources, under two names, or here and as a published copy."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.core.principal import Principal
from stillroom.knowledge.records import Counts, Status
from stillroom.knowledge.sources import Sources


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    status: Status
    has_warning: bool


def distinct_entries(sources: Sources, principal: Principal, references: Sequence[str]) -> list[Entry]:
    """Of several, one that is ready stands for the rest, and otherwise one on this computer, or the oldest."""
    stores = sources.by_store(principal, references)
    here = [id for store, ids in stores.items() if not store.in_team for id in ids]
    chosen: dict[str, Entry] = {}
    for store in sorted(stores, key=lambda store: store.in_team):
        # A published copy may be outdated, so the source that it came from speaks for it.
        copies = sources.team.store.copies_of(here) if store.in_team else set()
        sql = "SELECT sha256, id, status, warning IS NOT NULL FROM documents"
        for sha256, id, status, has_warning in store.database.run(
            f"{sql} WHERE source_id {store.database.in_list} ORDER BY rowid", stores[store]
        ):
            twin = chosen.get(sha256)
            if id not in copies and (twin is None or (status == Status.READY and twin.status is not Status.READY)):
                chosen[sha256] = Entry(id, Status(status), bool(has_warning))
    return list(chosen.values())


def count(entries: Sequence[Entry]) -> Counts:
    statuses = Counter(entry.status for entry in entries)
    ready, failed = statuses[Status.READY], statuses[Status.FAILED]
    partly_read = sum(entry.has_warning for entry in entries if entry.status is Status.READY)
    return Counts(ready, len(entries) - ready - failed, failed, partly_read)
