"""The chunks of one store that a search may return."""

import bisect
import functools
import json
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from stillroom.core.days import midnight
from stillroom.core.structure import PART_SEPARATOR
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
    parts: dict[int, list[range]] = field(default_factory=dict)
    """Of each document that is selected only in some of its members, the ids of their chunks."""

    @functools.cached_property
    def spans(self) -> list[range]:
        return [span for id, whole in self.documents.items() for span in self.parts.get(id, [whole])]

    def has(self, chunk_id: int) -> bool:
        """Of a chunk of one of its documents."""
        return not self.parts or self.document_of(chunk_id) not in self.parts or chunk_id in self._in_parts

    @functools.cached_property
    def _in_parts(self) -> set[int]:
        return {id for spans in self.parts.values() for span in spans for id in span}

    @functools.cached_property
    def size(self) -> int:
        return sum(map(len, self.spans))

    @functools.cached_property
    def mask(self) -> bytes:
        """A byte for each chunk id: 1 if it is selected. It is for a store whose ids lie close together."""
        mask = bytearray(max((span.stop for span in self.documents.values()), default=0) + 1)
        for span in self.spans:
            mask[span.start : span.stop] = b"\1" * len(span)
        return bytes(mask)

    def document_of(self, chunk_id: int) -> int:
        return self._in_order[bisect.bisect(self._in_order, chunk_id, key=lambda id: self.documents[id].start) - 1]

    @functools.cached_property
    def _in_order(self) -> list[int]:
        return sorted(self.documents, key=lambda id: self.documents[id].start)

    def only(self, documents: Iterable[int]) -> "Selection":
        kept = {id: self.documents[id] for id in documents}
        return replace(
            self, documents=kept, parts={id: each for id, each in self.parts.items() if id in kept}, is_whole=False
        )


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
        scope: list[tuple[str, object]] = [(f"documents.source_id {self._database.in_list}", list(source_ids))]
        if filters.documents:
            scope.append((f"documents.id {self._database.in_list}", list(filters.documents)))
        documents: dict[int, range] = {}
        spaces: dict[int, set[str]] = {}
        parts: dict[int, list[range]] = {}
        for id, first, count, space, source, chunks in self._matching(scope, filters):
            documents[id] = range(first, first + count)
            if space is not None:
                spaces.setdefault(space, set()).add(source)
            if chunks is not None:
                parts.setdefault(id, []).extend(range(first + start, first + end) for start, end in json.loads(chunks))
        parts = {id: spans for id, spans in parts.items() if sum(map(len, spans)) < len(documents[id])}
        store_size = self._database.value("SELECT sum(chunk_count) FROM published") or 0
        return Selection(documents, spaces, source_ids, filters == Filters(), int(store_size), parts)

    def _matching(self, scope: list[tuple[str, object]], filters: Filters) -> list[Any]:
        """A row for each document, or if it has members and they are filtered, for each of those."""
        conditions = list(self._conditions(filters))
        chunks = "members.chunks" if conditions or filters.author else "NULL"
        members = "LEFT JOIN members ON members.document_id = documents.id AND NOT staged" if chunks != "NULL" else ""
        author = "coalesce(members.author, documents.author, '')" if filters.author else "''"
        conditions = [*scope, *conditions]
        rows = self._database.run(
            f"SELECT published.id, first_chunk, chunk_count, space_id, documents.source_id, {chunks}, {author}"
            f" FROM documents JOIN published ON published.document_id = documents.id {members}"
            f" WHERE {' AND '.join(str(each[0]) for each in conditions)}",
            *(value for each in conditions for value in each[1:]),
        )
        return [row[:-1] for row in rows if fold(filters.author) in fold(row[-1])]

    def _conditions(self, filters: Filters) -> Iterator[tuple[object, ...]]:
        """Each as SQL, and its values. The columns of `members` are null for a document that has none."""
        if name := fold(printable(filters.name)):
            names = "folded_name || ' ' || coalesce(folded_part, '')"
            yield f"replace({names}, ?, '') != {names}", name
        if kinds := [kind.lower() for kind in filters.kinds]:
            among = self._database.in_list
            yield f"(lower(documents.kind) {among} OR lower(members.kind) {among})", kinds, kinds
        if part := filters.part:
            within = part + PART_SEPARATOR
            yield f"(members.part = ? OR substr(members.part, 1, {len(within)}) = ?)", part, within
        own_day = "coalesce(members.date, documents.date)"
        if day := filters.since:
            yield f"coalesce({own_day} >= ?, added >= ?)", day.isoformat(), midnight(day)
        if day := filters.until:
            yield f"coalesce({own_day} <= ?, added < ?)", day.isoformat(), midnight(day, days_later=1)
