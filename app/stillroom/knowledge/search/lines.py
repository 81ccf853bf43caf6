"""Go through the whole text of the documents, line by line, for as long as is allowed."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from stillroom.core.citation import Passage
from stillroom.core.principal import Principal
from stillroom.knowledge.distinct import distinct_entries
from stillroom.knowledge.search.matching import Line
from stillroom.knowledge.sources import Sources
from stillroom.knowledge.store import Store
from stillroom.workers.worker import Worker, WorkerDied

TIME_LIMIT_SECONDS = 10.0
MOST_LINES = 50
_BATCH_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class LineQuery:
    text: str
    regex: bool = False
    before: int = 0
    after: int = 0


@dataclass
class Lines:
    documents: int
    searched: int = 0
    """Fewer than `documents` if time ran out."""
    total: int = 0
    first: list[tuple[Line, Passage]] = field(default_factory=list)


def find_lines(
    sources: Sources, principal: Principal, source_ids: Sequence[str], query: LineQuery, stop: threading.Event
) -> Lines:
    stores = sources.by_store(principal, source_ids)
    once = {entry.id for entry in distinct_entries(sources, principal, source_ids)}
    documents = [(s, id) for s, ids in stores.items() for id in s.index.searchable_documents(ids) if id in once]
    lines, deadline = Lines(len(documents)), time.monotonic() + TIME_LIMIT_SECONDS
    settings = (query.text, query.regex, query.before, query.after)
    with closing(Worker("The search", "stillroom.knowledge.search.matching:LineMatcher", *settings)) as matcher:
        for batch in _batches(documents):
            texts, left = [text for _, _, text in batch], deadline - time.monotonic()
            try:
                results = matcher.call("match", texts, MOST_LINES - len(lines.first), stop=stop, patience=left)
            except WorkerDied:
                break
            lines.searched += len(batch)
            for (store, id, _), (count, found) in zip(batch, results, strict=True):
                lines.total += count
                for line in found:
                    lines.first += [(line, p) for p in store.index.passages_between(id, line.offset, line.offset + 1)]
    return lines


def _batches(documents: list[tuple[Store, str]]) -> Iterator[list[tuple[Store, str, str]]]:
    batch, size = [], 0
    for store, id in documents:
        batch.append((store, id, text := store.text(id) or ""))
        if (size := size + len(text)) > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch
