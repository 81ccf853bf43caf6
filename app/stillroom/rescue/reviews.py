"""The reviews in a damaged personal store, without the rows of documents that are deleted or closed to the user."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from stillroom.core.table import Table
from stillroom.evidence.values import Value, value_from
from stillroom.rescue.chats import IsOpen
from stillroom.reviews.records import NOT_FOUND
from stillroom.storage.salvage import Row, Salvage

_HEADERS = ("Document", "Question", "Value", "Quote", "Note", "Verified by", "Verified on")


def salvaged_reviews(stores: Sequence[Salvage], is_open: IsOpen) -> Iterator[tuple[str, Table]]:
    """Each one's name, and its intact cells. `stores` are copies of one personal store, the present one first."""

    def by_key(table: str, *names: str) -> dict[tuple[object, ...], Row]:
        intact = (row for store in stores[::-1] if not store.lacks(table) for row in store.rows(table) if row.is_sure)
        return {tuple(row[name] for name in names): row for row in intact}

    rows, columns = by_key("review_rows", "id"), by_key("review_columns", "id")
    evidence, lines = by_key("review_evidence", "row_id", "column_id"), dict[str, list[tuple[str, ...]]]()
    for place, cell in sorted(by_key("review_cells", "row_id", "column_id").items()):
        row, column = rows.get(place[:1]), columns.get(place[1:])
        if row and column and is_open(row["document_id"], None):
            value = value_from(evidence[place]["value"]) if place in evidence else Value(None)
            at = datetime.fromtimestamp(cell["verified_at"]).isoformat(" ", "minutes") if cell["verified_at"] else ""
            texts = (cell["text"] or (NOT_FOUND if cell["wording"] else ""), value.quote, cell["note"])
            line = (row["name"], column["question"], *texts, cell["verified_by"] or "", at)
            lines.setdefault(cell["review_id"], []).append(line)
    reviews = by_key("reviews", "id")
    for id, own in lines.items():
        yield reviews[id,]["name"] if (id,) in reviews else "A review whose name is lost", Table(_HEADERS, tuple(own))
