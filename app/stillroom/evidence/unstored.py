"""Read a file whose structure is not stored: a version in the trash, or a document of format 1."""

import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

from stillroom.core.structure import Section, TableOutline
from stillroom.evidence.tables.loading import Tables
from stillroom.extract.extraction import Extraction
from stillroom.extract.job import Job
from stillroom.extract.limits import PATIENCE_SECONDS
from stillroom.extract.reading import extract
from stillroom.knowledge.structure import Part, Record, as_records, table_from
from stillroom.workers.worker import Worker


@dataclass(frozen=True)
class Read:
    text: str
    sections: list[Section]
    records: list[Record]
    """Of its tables and their rows."""

    @property
    def outlines(self) -> list[TableOutline]:
        return [table_from(each.data) for each in self.records if each.kind is Part.TABLE]

    def as_tables(self, name: str) -> Tables:
        def rows(table: TableOutline) -> list[str]:
            return [each.data for each in self.records if each.kind is Part.ROWS and each.number == table.number]

        return Tables(name, self.outlines, rows, lambda: self.text, lambda: self.sections)


def read_file(name: str, data: bytes, job: Job, stop: threading.Event) -> Read:
    with closing(Worker("The file's reader", f"{__name__}:FileReader")) as reader:
        *_, found = reader.stream("read", name, data, job, stop=stop, patience=PATIENCE_SECONDS)
    assert isinstance(found, Read)
    return found


class FileReader:
    """The service in the child process."""

    def __init__(self, cancelled: threading.Event) -> None:
        """Cancelling kills the process."""

    def read(self, name: str, data: bytes, job: Job) -> Iterator[Read | None]:
        yield from extract(name, data, extraction := Extraction(job))
        tables = ((table.outline, table.runs) for table in extraction.tables)
        yield Read(extraction.text, extraction.sections, list(as_records([], [], tables)))
