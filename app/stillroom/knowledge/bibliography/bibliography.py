"""Correct what is known of documents, take it over from a reference manager, and write it out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from stillroom.access.rules import Level
from stillroom.core.bib_record import BibRecord, family_first
from stillroom.core.changes import Changes, Topic
from stillroom.core.encoding import text_of
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.papers import DOI
from stillroom.core.principal import Principal
from stillroom.core.text import counted, fold, loosely, one_line, shorten, size_in_words
from stillroom.knowledge.bibliography.formats import Entry, as_bibtex, entries_in
from stillroom.knowledge.documents import Documents
from stillroom.knowledge.records import Document
from stillroom.knowledge.sources import Sources
from stillroom.storage.files import exporting

FORMATS = {".bib": "BibTeX", ".txt": "A list of references"}
_LARGEST_FILE = 50_000_000
_LONGEST_FIELD, _MOST_AUTHORS = 1000, 5000


@dataclass(frozen=True)
class Imported:
    updated: tuple[str, ...]
    """The names of the documents."""
    unmatched: tuple[str, ...]
    """The titles of the entries that fit no document, or fit one that another entry fits too."""
    malformed: int

    def __str__(self) -> str:
        left = f" No single document fits: {shorten('; '.join(self.unmatched), 400)}." if self.unmatched else ""
        faulty = f" Entries that could not be read: {self.malformed:,}." if self.malformed else ""
        return f"Updated the details of {counted(len(self.updated), 'document')}.{left}{faulty}"


class Bibliography:
    def __init__(self, sources: Sources, documents: Documents, changes: Changes) -> None:
        self._sources = sources
        self._documents = documents
        self._changes = changes

    def record(self, principal: Principal, document: str) -> BibRecord:
        """Of any document but a paper, it has the title, the author and the year that the file states."""
        found = self._documents.find(principal, document)
        authors = (found.author,) if found.author else ()
        return found.record or BibRecord(found.title or "", authors, int(found.date[:4]) if found.date else None)

    def correct(self, principal: Principal, document: str, record: BibRecord) -> None:
        """No later reading overwrites it, and a new version of the file inherits it."""
        self._save(principal, [(self._documents.find(principal, document), _checked(record))])

    def take_over(self, principal: Principal, source: str, path: Path) -> Imported:
        """From BibTeX or RIS. An entry fits a document by its DOI, its arXiv id, its file's name or its title."""
        entries, malformed = entries_in(_text_in(path))
        fitting: dict[str, list[Document]] = {}
        for document in self._documents.in_source(principal, source):
            known = document.record or BibRecord(document.title or "")
            for key in _keys(known, [document.name]):
                fitting.setdefault(key, []).append(document)
        claims, unmatched = dict[Document, list[Entry]](), list[Entry]()
        for entry in entries:
            names = re.findall(r"[^/\\:;]+\.\w{3,4}(?=$|[:;])", entry.files)
            found = next(filter(None, map(fitting.get, _keys(entry.record, names))), [])
            is_one_work = len({each.sha256 for each in found}) == 1
            unmatched += [] if is_one_work else [entry]
            for document in found if is_one_work else ():
                claims.setdefault(document, []).append(entry)
        agreed = {document: own[0].record for document, own in claims.items() if len({e.record for e in own}) == 1}
        unmatched += [entry for document, own in claims.items() if document not in agreed for entry in own]
        self._save(principal, [(each, _checked(_filled(record, each.record))) for each, record in agreed.items()])
        return Imported(tuple(each.name for each in agreed), tuple(each.record.title for each in unmatched), malformed)

    def export(self, principal: Principal, documents: Sequence[str], path: Path, *, replace: bool = False) -> int:
        """As BibTeX if the name ends in .bib, and otherwise as a list. Return how many of them have a record."""
        found = (self._documents.find(principal, each) for each in documents)
        if not (records := sorted({each.record for each in found if each.record}, key=lambda each: each.in_full)):
            raise NotFound("None of these documents has authors or a title yet. Give them under Details.")
        is_bibtex = path.suffix.lower() == ".bib"
        with exporting(path, replace=replace) as file:
            self._sources.journal.log.note(principal, "export", of="a bibliography", documents=len(records))
            file.write((as_bibtex(records) if is_bibtex else "".join(f"{e.in_full}\n\n" for e in records)).encode())
        return len(records)

    def _save(self, principal: Principal, records: Sequence[tuple[Document, BibRecord]]) -> None:
        """Of documents of one source."""
        for source in [self._sources.find(principal, each.source_id, Level.WRITE) for each, _ in records[:1]]:
            with (store := self._sources.store_of(source)).database.transaction():
                for document, record in records:
                    store.correct(document, record)
                self._sources.journal.note(principal, "details corrected", source, documents=len(records))
            self._changes.publish(Topic.LIBRARY)


def typed_authors(text: str) -> tuple[str, ...]:
    """With semicolons between them. Braces keep an organisation's name as it is, as in BibTeX."""
    names = filter(None, map(one_line, text.split(";")))
    return tuple(each[1:-1] if each[0] + each[-1] == "{}" else family_first(each) for each in names)


def authors_to_type(authors: Sequence[str]) -> str:
    return "; ".join(each if "," in each or " " not in each else f"{{{each}}}" for each in authors)


def _checked(record: BibRecord) -> BibRecord:
    texts = (record.title, record.venue, record.doi, record.arxiv, *record.authors)
    if max(map(len, texts)) > _LONGEST_FIELD or len(record.authors) > _MOST_AUTHORS:
        raise InvalidInput(f"A field can have {_LONGEST_FIELD:,} characters, and a work {_MOST_AUTHORS:,} authors.")
    if record.year is not None and not 1000 <= record.year <= 2999:
        raise InvalidInput("The year must have four digits, such as 2019.")
    doi, arxiv = DOI.search(record.doi), re.search(r"\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7}", record.arxiv)
    if (record.doi.strip() and not doi) or (record.arxiv.strip() and not arxiv) or re.search("[{}]", record.doi):
        raise InvalidInput("A DOI is written like 10.1000/xyz123, and an arXiv id like 2004.04906.")
    ids = doi[0] if doi else "", arxiv[0] if arxiv else ""
    return BibRecord(
        one_line(record.title), tuple(map(one_line, record.authors)), record.year, one_line(record.venue), *ids
    )


def _filled(record: BibRecord, known: BibRecord | None) -> BibRecord:
    return replace(known, **{name: value for name, value in vars(record).items() if value}) if known else record


def _keys(record: BibRecord, file_names: Sequence[str]) -> list[str]:
    """The surest first."""
    title = "".join(re.findall(r"[^\W_]", loosely(record.title)))
    found = [("doi", record.doi), ("arxiv", record.arxiv), *(("file", each) for each in file_names), ("title", title)]
    return [f"{kind} {fold(value)}" for kind, value in found if value]


def _text_in(path: Path) -> str:
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise InvalidInput(f"{path.name} is larger than {size_in_words(_LARGEST_FILE)}, which is the limit.")
        return text_of(path.read_bytes()) or ""
    except OSError as error:
        raise InvalidInput(f"{path.name} cannot be opened: {error.strerror}.") from error
