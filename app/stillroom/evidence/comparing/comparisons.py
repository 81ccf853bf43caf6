"""Compare two documents, either of which may be a version in the trash."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from stillroom.audit.log import AuditLog
from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.core.principal import Principal
from stillroom.evidence.comparing.aligning import Pair, are_versions, compare
from stillroom.evidence.comparing.units import Unit, units_of
from stillroom.evidence.unstored import Read, read_file
from stillroom.extract.job import Job
from stillroom.knowledge.contents import Contents
from stillroom.knowledge.documents import Documents
from stillroom.knowledge.records import READER
from stillroom.knowledge.trash.trash import Trash
from stillroom.storage.files import exporting


@dataclass(frozen=True)
class Comparison:
    ids: tuple[str, str]
    names: tuple[str, str]
    pairs: list[Pair]
    are_versions: bool


@dataclass(frozen=True)
class Comparisons:
    documents: Documents
    contents: Contents
    trash: Trash
    log: AuditLog
    new_job: Callable[[], Job]

    def between(self, principal: Principal, first: str, second: str, stop: threading.Event | None = None) -> Comparison:
        """Each is a document's name or id, or the id of one in the trash."""
        stop = stop or threading.Event()
        ids, names, units = zip(*(self._read(principal, each, stop) for each in (first, second)), strict=True)
        if ids[0] == ids[1]:
            raise InvalidInput(f"Both are {names[0]}. Give two different documents.")
        return Comparison(ids, names, compare(*units), are_versions(*units))

    def write_redline(self, principal: Principal, comparison: Comparison, path: Path, *, replace: bool = False) -> None:
        from stillroom.evidence.comparing.redline import as_redline

        if path.suffix.lower() != ".docx":
            raise InvalidInput("A redline's name must end in .docx.")
        if any(self.documents.standing(principal, comparison.ids)):
            raise InvalidInput("One of the two has been deleted, or is no longer shared with you.")
        with exporting(path, replace=replace) as file:
            self.log.note(principal, "export", of="a redline")
            file.write(as_redline(comparison.pairs, " compared with ".join(comparison.names[::-1]), principal.user))

    def _read(self, principal: Principal, reference: str, stop: threading.Event) -> tuple[str, str, list[Unit]]:
        job = self.new_job()
        if entry := next((each for each in self.trash.all(principal) if each.id == reference), None):
            data, job.password = self.trash.file(principal, entry)
            return entry.id, entry.label, _units(read_file(entry.name, data, job, stop))
        document = self.documents.find(principal, reference)
        given = principal, document.id
        if not document.chunks:
            raise StillroomError(f"{document.name} has not been read: its status is {document.status}.")
        if document.reader < READER or document.due_for_reread:  # Both must be read alike.
            job.password, job.scans = self.documents.password(*given), self.documents.scans(*given)
            return (
                document.id,
                document.name,
                _units(read_file(document.name, self.documents.original(*given), job, stop)),
            )
        tables = [(each.start, each.end) for each in self.contents.tables(*given)]
        return document.id, document.name, units_of(self.documents.text(*given), self.contents.outline(*given), tables)


def _units(read: Read) -> list[Unit]:
    return units_of(read.text, read.sections, [(each.start, each.end) for each in read.outlines])
