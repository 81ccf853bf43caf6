"""The chunks of one store that a search may return."""

import bisect
import functools
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace

from stillroom.core.days import midnight
from stillroom.core.text import fold, printable
from stillroom.knowledge.filters import Filters
from stillroom.storage.sql import Sql

_REMEMBERED = 4


@dataclass(frozen=True)
class Selection:
    """Each index keeps to it before it ranks, so that filters and permissions come before the top k."""

    documents: dict[int, range]
    """The ids of each document's chunks, by its id in `published`."""
    spaces: dict[int, set[str]]
    """The sources that have vectors in each space."""
    source_ids: tuple[str, ...]
    is_whole: bool
    """Whether it is all of those sources."""
    store_size: int

    @functools.cached_property
    def size(self) -> int:
        return sum(map(len, self.documents.values()))

    @functools.cached_property
    def mask(self) -> bytes:
        """A byte for each chunk id: 1 if it is selected. It is for a store whose ids lie close together."""
        mask = bytearray(max((span.stop for span in self.documents.values()), default=0) + 1)
        for span in self.documents.values():
            mask[span.start : span.stop] = b"\1" * len(span)
        return bytes(mask)

    def document_of(self, chunk_id: int) -> int:
        return self._in_order[bisect.bisect(self._in_order, chunk_id, key=lambda id: self.documents[id].start) - 1]

    @functools.cached_property
    def _in_order(self) -> list[int]:
        return sorted(self.documents, key=lambda id: self.documents[id].start)

    def only(self, documents: Iterable[int]) -> "Selection":
        return replace(self, documents={id: self.documents[id] for id in documents}, is_whole=False)


class Selections(ABC):
    """Working one out reads a row for each document, so the last few are kept until the index changes."""

    def __init__(self, database: Sql) -> None:
        self._database = database
        self._recent: dict[tuple[Hashable, tuple[str, ...], Filters], Selection] = {}

    def get(self, source_ids: Iterable[str], filters: Filters) -> Selection:
        """Call it within a transaction."""
        revision = self._revision()
        key = (revision, tuple(source_ids), filters)
        if (selection := self._recent.get(key)) is None:
            selection = self._read(key[1], filters)
            still_good = [entry for entry in self._recent.items() if entry[0][0] == revision]
            self._recent = dict([*still_good, (key, selection)][-_REMEMBERED:])
        return selection

    @abstractmethod
    def _revision(self) -> Hashable:
        """It differs after each change to `published`, or to what a filter looks at."""

    def _read(self, source_ids: tuple[str, ...], filters: Filters) -> Selection:
        clauses, values = [f"documents.source_id {self._database.in_list}"], list[object]([list(source_ids)])
        for clause, *given in self._conditions(filters):
            clauses.append(str(clause))
            values += given
        documents: dict[int, range] = {}
        spaces: dict[int, set[str]] = {}
        for id, first, count, space, source in self._database.run(
            "SELECT published.id, first_chunk, chunk_count, space_id, documents.source_id"
            f" FROM documents JOIN published ON document_id = documents.id WHERE {' AND '.join(clauses)}",
            *values,
        ):
            documents[id] = range(first, first + count)
            if space is not None:
                spaces.setdefault(space, set()).add(source)
        store_size = self._database.value("SELECT sum(chunk_count) FROM published") or 0
        return Selection(documents, spaces, source_ids, filters == Filters(), int(store_size))

    def _conditions(self, filters: Filters) -> Iterator[tuple[object, ...]]:
        """Each as SQL, and its values."""
        if filters.document:
            yield "documents.id = ?", filters.document
        if name := fold(printable(filters.name)):
            yield "replace(folded_name, ?, '') != folded_name", name
        if filters.kinds:
            yield f"lower(kind) {self._database.in_list}", [kind.lower() for kind in filters.kinds]
        if day := filters.since:
            yield "coalesce(documents.date >= ?, added >= ?)", day.isoformat(), midnight(day)
        if day := filters.until:
            yield "coalesce(documents.date <= ?, added < ?)", day.isoformat(), midnight(day, days_later=1)
