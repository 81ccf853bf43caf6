"""The chunks of one store that a search may return."""

import bisect
import functools
import json
from collections.abc import Iterable
from dataclasses import dataclass

from stillroom.core.text import fold, printable
from stillroom.knowledge.filters import Filters
from stillroom.storage.database import IN_LIST, Database

_DAY = "coalesce(documents.date, date(added, 'unixepoch', 'localtime'))"
_REMEMBERED = 4


@dataclass(frozen=True)
class Selection:
    """Both indexes test `mask` before they rank, so that filters and permissions come before the top k."""

    documents: dict[int, range]
    """The ids of each document's chunks, by its id in `published`."""
    spaces: dict[int, set[str]]
    """The sources that have vectors in each space."""
    mask: bytes
    """A byte for each chunk id: 1 if it is selected."""
    size: int
    store_size: int

    def document_of(self, chunk_id: int) -> int:
        return self._in_order[bisect.bisect(self._in_order, chunk_id, key=lambda id: self.documents[id].start) - 1]

    @functools.cached_property
    def _in_order(self) -> list[int]:
        return sorted(self.documents, key=lambda id: self.documents[id].start)

    def only(self, documents: Iterable[int]) -> "Selection":
        kept = {id: self.documents[id] for id in documents}
        return Selection(kept, self.spaces, *_mask(kept.values()), self.store_size)


class Selections:
    """Working one out reads a row for each document, so the last few are kept until the index changes."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._recent: dict[tuple[str, tuple[str, ...], Filters], Selection] = {}

    def get(self, source_ids: Iterable[str], filters: Filters) -> Selection:
        """Call it within a transaction."""
        revision = self._database.value("SELECT value FROM settings WHERE name = 'index_revision'")
        key = (revision, tuple(source_ids), filters)
        if (selection := self._recent.get(key)) is None:
            selection = self._read(key[1], filters)
            still_good = [entry for entry in self._recent.items() if entry[0][0] == revision]
            self._recent = dict([*still_good, (key, selection)][-_REMEMBERED:])
        return selection

    def outdate(self) -> None:
        self._database.run("UPDATE settings SET value = value + 1 WHERE name = 'index_revision'")

    def _read(self, source_ids: tuple[str, ...], filters: Filters) -> Selection:
        clauses = {
            f"source_id {IN_LIST}": json.dumps(source_ids),
            "documents.id = ?": filters.document,
            "instr(folded_name, ?)": fold(printable(filters.name)),
            f"lower(kind) {IN_LIST}": json.dumps(filters.kinds).lower() if filters.kinds else "",
            f"{_DAY} >= ?": filters.since.isoformat() if filters.since else "",
            f"{_DAY} <= ?": filters.until.isoformat() if filters.until else "",
        }
        used = {clause: value for clause, value in clauses.items() if value}
        documents: dict[int, range] = {}
        spaces: dict[int, set[str]] = {}
        for id, first, count, space, source in self._database.run(
            "SELECT published.id, first_chunk, chunk_count, space_id, source_id"
            f" FROM documents JOIN published ON document_id = documents.id WHERE {' AND '.join(used)}",
            *used.values(),
        ):
            documents[id] = range(first, first + count)
            if space is not None:
                spaces.setdefault(space, set()).add(source)
        store_size = int(self._database.value("SELECT total(chunk_count) FROM published"))
        return Selection(documents, spaces, *_mask(documents.values()), store_size)


def _mask(spans: Iterable[range]) -> tuple[bytes, int]:
    spans = list(spans)
    mask = bytearray(max((span.stop for span in spans), default=0) + 1)
    for span in spans:
        mask[span.start : span.stop] = b"\1" * len(span)
    return bytes(mask), sum(map(len, spans))
