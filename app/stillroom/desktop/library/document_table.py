"""A source's documents as a table."""

from datetime import datetime

from stillroom.desktop.library.status import status_icon, status_text
from stillroom.desktop.table import Column, Table
from stillroom.knowledge.records import Document, Status


class DocumentTable(Table):
    def __init__(self) -> None:
        columns = (
            Column("Name", lambda document: document.name, icon=status_icon),
            Column("Title", _title_or_status),
            Column("Date", lambda document: document.shown_date, 96),
            Column("Tags", lambda document: ", ".join(self.tags.get(document.id, ())), 110),
            Column("Pages", lambda document: f"{document.pages:,}" if document.pages else "", 60),
        )
        super().__init__("Documents", columns, _details)
        self.tags: dict[str, list[str]] = {}
        """By a document's id."""


def _title_or_status(document: Document) -> str:
    """A status is told only while there is something to tell."""
    is_plain = document.status is Status.READY and not (document.warning or document.rebuilding)
    return document.full_title if is_plain else status_text(document)


def _details(document: Document) -> str:
    added = f"{document.kind}, added on {datetime.fromtimestamp(document.added):%d %b %Y}"
    return "\n".join([document.path or document.name, added, status_text(document)])
