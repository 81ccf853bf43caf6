"""Write documents and hits out of the library, in the clear."""

import csv
import io
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from stillroom.core.citation import Passage
from stillroom.core.errors import Cancelled
from stillroom.core.principal import Principal
from stillroom.core.text import as_cell, shorten
from stillroom.knowledge.documents import Documents
from stillroom.knowledge.records import Source
from stillroom.knowledge.salvaged import salvaged_files
from stillroom.knowledge.sources import Sources
from stillroom.storage.database import Damaged
from stillroom.storage.files import explaining_writes, exporting, free_path, safe_name, writing_whole
from stillroom.storage.salvage import Salvage


class Exports:
    def __init__(self, sources: Sources, documents: Documents) -> None:
        self._sources = sources
        self._documents = documents

    def original(self, principal: Principal, document: str, path: Path, *, replace: bool = False) -> None:
        found = self._documents.find(principal, document)
        source = self._sources.find(principal, found.source_id)
        with exporting(path, replace=replace) as file:
            self._sources.journal.note(principal, "export", source, document=found.name)
            file.write(self._documents.original(principal, found.id))

    def originals(
        self, principal: Principal, source: str, folder: Path, stop: threading.Event | None = None
    ) -> Iterator[Path]:
        """Yield each file as it is written. None is overwritten: a name that is taken gets a number.

        In a damaged store, all that is intact is written, and then an error names the rest.
        """
        found = self._sources.find(principal, source)
        store = self._sources.store_of(found)
        with suppress(Damaged):
            self._sources.journal.note(principal, "export", found, documents=store.counts([found.id])[found.id].total)
        store.note_use("export", [found.id])
        with explaining_writes(folder):
            folder.mkdir(parents=True, exist_ok=True)
            for name, data in self._files(found):
                if stop and stop.is_set():
                    raise Cancelled
                self._sources.find(principal, found.id)  # Access may have been revoked since the export began.
                with writing_whole(path := free_path(folder / safe_name(name))) as file:
                    file.write(data)
                yield path

    def hits(self, principal: Principal, passages: Iterable[Passage], path: Path, *, replace: bool = False) -> int:
        """As CSV. Return how many there were."""
        count = 0
        with exporting(path, replace=replace) as binary:
            file = io.TextIOWrapper(binary, "utf-8-sig", newline="")  # Without the mark, Excel garbles accents.
            table = csv.writer(file, quoting=csv.QUOTE_ALL)
            table.writerow(["source", "document", "part", "page", "heading", "score", "text"])
            for hit in passages:
                source, document, part, heading, text = map(
                    as_cell, (hit.source, hit.document, hit.part, hit.heading, hit.text)
                )
                table.writerow([source, document, part, hit.page, heading, round(hit.score, 4), text])
                count += 1
            file.detach()
            self._sources.journal.log.note(principal, "export", of="a search's hits", passages=count)
        return count

    def _files(self, source: Source) -> Iterator[tuple[str, bytes]]:
        store, done = self._sources.store_of(source), set[str]()
        with suppress(Damaged):
            for document in store.documents(source.id):
                if len(data := store.original(document.id)) == document.size:  # Or it has been deleted.
                    yield document.name, data
                done.add(document.id)
            return
        database, lost = self._sources.local_store_of(source).database, []
        with closing(Salvage(database.path, database.key)) as salvage:
            for file in salvaged_files(salvage):
                if file.source_id == source.id and file.id not in done:
                    if file.data is None:
                        lost.append(file.name)
                    else:
                        yield file.name, file.data
            lost += ["perhaps others"] if "documents" in salvage.incomplete else []
        if lost:
            raise Damaged(
                f"{database.path} is damaged. All else was written, but not: {shorten(', '.join(lost), 2000)}."
            )
