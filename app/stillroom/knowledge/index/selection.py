"""The chunks of one store that a search may return."""

import bisect
import functools
import itertools
import json
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from stillroom.core.days import midnight
from stillroom.core.mail import Envelope
from stillroom.core.structure import PART_SEPARATOR
from stillroom.core.text import fold, printable
from stillroom.knowledge.filters import Filters
from stillroom.storage.sql import Sql

_REMEMBERED = 4
_FACTS = (
    ", coalesce(members.author, documents.author, ''), coalesce(members.date, documents.date),"
    " members.title, sender, recipients, copied"
)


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
        for id, repeated in self._repeated(scope).items() if not (filters.name or filters.part) else ():
            if id in documents:
                parts[id] = _without(parts.get(id, [documents[id]]), repeated)
        parts = {id: spans for id, spans in parts.items() if sum(map(len, spans)) < len(documents[id])}
        store_size = self._database.value("SELECT sum(chunk_count) FROM published") or 0
        return Selection(documents, spaces, source_ids, filters == Filters(), int(store_size), parts)

    def _matching(self, scope: list[tuple[str, object]], filters: Filters) -> list[Any]:
        """A row for each document, or if it has members and they are filtered, for each of those."""
        conditions = list(self._conditions(filters))
        is_read = bool(filters.author or filters.is_of_mail or filters.season)
        chunks = "members.chunks" if conditions or is_read else "NULL"
        members = "LEFT JOIN members ON members.document_id = documents.id AND NOT staged" if chunks != "NULL" else ""
        conditions = [*scope, *conditions]
        rows = self._database.run(
            f"SELECT published.id, first_chunk, chunk_count, space_id, documents.source_id, {chunks}"
            f"{_FACTS if is_read else ''} FROM documents JOIN published ON published.document_id = documents.id"
            f" {members} WHERE {' AND '.join(str(each[0]) for each in conditions)}",
            *(value for each in conditions for value in each[1:]),
        )
        return [row[:6] for row in rows if _fits(filters, *row[6:])] if is_read else rows

    def _repeated(self, scope: list[tuple[str, object]]) -> dict[int, list[range]]:
        """For each document, the chunks of its quotes and signatures whose original or first copy is in another."""
        in_scope, values = " AND ".join(sql for sql, _ in scope), [value for _, value in scope]
        joined = (
            "JOIN documents ON documents.id = {0}.document_id JOIN published ON published.document_id = documents.id"
        )
        rows = self._database.run(
            f"SELECT published.id, first_chunk, own.chunks FROM members AS own {joined.format('own')}"
            f" WHERE own.role IN ('quote', 'signature') AND own.chunks != '[]' AND NOT own.staged AND {in_scope}"
            f" AND EXISTS (SELECT 1 FROM members AS other {joined.format('other')} WHERE other.digest = own.digest"
            f" AND other.digest != '' AND other.chunks != '[]' AND NOT other.staged AND {in_scope}"
            " AND (other.role = 'message' OR other.document_id < own.document_id))",
            *(values * 2),
        )
        found: dict[int, list[range]] = {}
        for id, first, chunks in rows:
            found.setdefault(id, []).extend(range(first + start, first + end) for start, end in json.loads(chunks))
        return found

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
        if filters.is_of_mail:
            yield ("(members.role != '' OR members.sender != '')",)
        own_day = "coalesce(members.date, documents.date)"
        if day := filters.since:
            yield f"coalesce({own_day} >= ?, added >= ?)", day.isoformat(), midnight(day)
        if day := filters.until:
            yield f"coalesce({own_day} <= ?, added < ?)", day.isoformat(), midnight(day, days_later=1)


def _fits(filters: Filters, author: str, day: str | None, subject: str | None, *people: str) -> bool:
    """By the `_FACTS`, which SQL cannot compare alike in both stores."""
    is_by_author = not filters.author or fold(filters.author) in fold(author)
    is_in_season = not filters.season or filters.admits_day(day)
    return is_by_author and is_in_season and filters.admits_mail(Envelope(*people), subject or "")


def _without(spans: Sequence[range], left_out: Sequence[range]) -> list[range]:
    gone = {id for span in left_out for id in span}
    runs = (list(run) for span in spans for is_gone, run in itertools.groupby(span, gone.__contains__) if not is_gone)
    return [range(run[0], run[-1] + 1) for run in runs]
