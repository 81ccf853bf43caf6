"""What a user has typed about documents, in damaged stores: the details that were corrected, and their tags."""

from collections.abc import Sequence

from stillroom.core.bib_record import BibRecord, record_from
from stillroom.core.table import Table
from stillroom.rescue.chats import IsOpen
from stillroom.storage.salvage import Row, Salvage

_HEADERS = ("Document", "Tags", "Title", "Authors", "Year", "Venue", "DOI", "arXiv id")


def salvaged_details(library: Salvage, stores: Sequence[Salvage], is_open: IsOpen) -> Table | None:
    """`stores` are copies of one personal store, the present one first. None if nothing of the kind is intact."""
    tags: dict[str, dict[str, str]] = {}
    for store in (each for each in stores[::-1] if not each.lacks("tags")):
        for row in (row for row in store.rows("tags") if row.is_sure):
            tags.setdefault(row["document_id"], {})[row["folded_name"]] = row["name"]
    documents = {row["id"]: row for store in (library, *stores[::-1]) for row in store.rows("documents") if row.is_sure}
    lines = (
        _line(row, sorted(tags.get(id, {}).values()))
        for id, row in documents.items()
        if (id in tags or row["is_corrected"]) and is_open(id, None)
    )
    return Table(_HEADERS, found) if (found := tuple(sorted(lines))) else None


def _line(document: Row, tags: Sequence[str]) -> tuple[str, ...]:
    record = record_from(document["record"]) or BibRecord("")
    details = (record.title, "; ".join(record.authors), str(record.year or ""), record.venue, record.doi, record.arxiv)
    return (document["name"], "; ".join(tags), *details)
