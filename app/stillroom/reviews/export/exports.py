"""Write a review to a file, or give its cells as records."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from stillroom.audit.log import AuditLog
from stillroom.core.errors import InvalidInput
from stillroom.core.principal import Principal
from stillroom.reviews.export.entries import as_grid, entries
from stillroom.reviews.export.report import as_report
from stillroom.reviews.reviews import Reviews
from stillroom.storage.files import exporting

FORMATS = {".xlsx": "Excel", ".docx": "Word", ".csv": "CSV"}


class ReviewExports:
    def __init__(self, reviews: Reviews, log: AuditLog) -> None:
        self._reviews = reviews
        self._log = log

    def records(self, principal: Principal, reference: str) -> Iterator[dict[str, Any]]:
        """One for each cell, row by row."""
        table = self._reviews.table(principal, reference)
        return (each.as_record() for each in entries(table, self._reviews.store(principal).value))

    def write(self, principal: Principal, reference: str, path: Path, *, replace: bool = False) -> None:
        """The name's ending says the format."""
        with exporting(path, replace=replace) as file:
            file.write(self.as_bytes(principal, reference, path.suffix.lower()))

    def as_bytes(self, principal: Principal, reference: str, suffix: str) -> bytes:
        if suffix not in FORMATS:
            raise InvalidInput(f"The file's name must end in one of {', '.join(FORMATS)}.")
        table = self._reviews.table(principal, reference)
        cells = entries(table, self._reviews.store(principal).value)
        self._log.note(principal, "export", of="a review", format=FORMATS[suffix])
        if suffix == ".xlsx":
            from stillroom.reviews.export.workbook import as_xlsx

            return as_xlsx(table, cells)
        if suffix == ".docx":
            from stillroom.chat.export.docx import as_docx

            return as_docx(as_report(table, cells), table.review.name)
        return as_grid(table).as_csv()
