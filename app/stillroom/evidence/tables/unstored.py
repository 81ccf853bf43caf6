"""The tables of a document that has not been read again since format 1, and so has none stored."""

import threading
from collections.abc import Iterator
from contextlib import closing

from stillroom.core.structure import Section
from stillroom.evidence.tables.loading import Tables
from stillroom.extract.extraction import Extraction
from stillroom.extract.job import Job
from stillroom.extract.limits import PATIENCE_SECONDS
from stillroom.extract.reading import extract
from stillroom.knowledge.structure import Part, Record, as_records, table_from
from stillroom.workers.worker import Worker


def read_tables(name: str, data: bytes, job: Job, stop: threading.Event) -> Tables:
    with closing(Worker("The table's reader", f"{__name__}:TableReader")) as reader:
        *_, found = reader.stream("read", name, data, job, stop=stop, patience=PATIENCE_SECONDS)
    return as_tables(name, *found)


def as_tables(name: str, text: str, sections: list[Section], records: list[Record]) -> Tables:
    return Tables(
        name,
        [table_from(each.data) for each in records if each.kind is Part.TABLE],
        lambda table: [each.data for each in records if each.kind is Part.ROWS and each.number == table.number],
        lambda: text,
        lambda: sections,
    )


class TableReader:
    """The service in the child process."""

    def __init__(self, cancelled: threading.Event) -> None:
        """Cancelling kills the process."""

    def read(self, name: str, data: bytes, job: Job) -> Iterator[tuple[str, list[Section], list[Record]] | None]:
        yield from extract(name, data, extraction := Extraction(job))
        tables = ((table.outline, table.runs) for table in extraction.tables)
        yield extraction.text, extraction.sections, list(as_records([], [], tables))
