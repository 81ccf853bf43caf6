"""Write documents and hits out of the library, in the clear."""

import csv
import itertools
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path

from stillroom.core.citation import Passage
from stillroom.core.errors import Cancelled
from stillroom.core.principal import Principal
from stillroom.core.text import as_cell
from stillroom.knowledge.documents import Documents
from stillroom.knowledge.sources import Sources
from stillroom.storage.files import explaining_writes, safe_name, writing_whole


class Exports:
    def __init__(self, sources: Sources, documents: Documents) -> None:
        self._sources = sources
        self._documents = documents

    def original(self, principal: Principal, document: str, path: Path) -> None:
        found = self._documents.find(principal, document)
        source = self._sources.find(principal, found.source_id)
        self._sources.journal.note(principal, "export", source, document=found.name)
        with explaining_writes(path), writing_whole(path) as file:
            file.write(self._documents.original(principal, found.id))

    def originals(
        self, principal: Principal, source: str, folder: Path, stop: threading.Event | None = None
    ) -> Iterator[Path]:
        """Yield each file as it is written. None is overwritten: a name that is taken gets a number."""
        found = self._sources.find(principal, source)
        store = self._sources.store_of(found)
        documents = store.documents(found.id)
        self._sources.journal.note(principal, "export", found, documents=len(documents))
        store.note_use("export", [found.id])
        with explaining_writes(folder):
            folder.mkdir(parents=True, exist_ok=True)
            for document in documents:
                if stop and stop.is_set():
                    raise Cancelled
                self._sources.find(principal, found.id)  # Access may have been revoked since the export began.
                if len(data := store.original(document.id)) == document.size:  # Or it has been deleted.
                    with writing_whole(path := _free(folder / safe_name(document.name))) as file:
                        file.write(data)
                    yield path

    def hits(self, principal: Principal, passages: Iterable[Passage], path: Path) -> int:
        """As CSV. Return how many there were."""
        count = 0
        # Without the mark, Excel garbles accents.
        with explaining_writes(path), path.open("w", encoding="utf-8-sig", newline="") as file:
            table = csv.writer(file, quoting=csv.QUOTE_ALL)
            table.writerow(["source", "document", "part", "page", "heading", "score", "text"])
            for hit in passages:
                source, document, part, heading, text = map(
                    as_cell, (hit.source, hit.document, hit.part, hit.heading, hit.text)
                )
                table.writerow([source, document, part, hit.page, heading, round(hit.score, 4), text])
                count += 1
        self._sources.journal.log.note(principal, "export", of="a search's hits", passages=count)
        return count


def _free(path: Path) -> Path:
    numbered = (path.with_stem(f"{path.stem} ({number})") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not each.exists())
