"""Records from BibTeX and RIS, and as BibTeX."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stillroom.core.bib_record import BibRecord, family_first
from stillroom.core.errors import InvalidInput
from stillroom.core.papers import DOI
from stillroom.core.text import loosely, one_line

_ARXIV = re.compile(r"arxiv(?:\.org/(?:abs|pdf)/|[:.] ?)(\d{4}\.\d{4,5}|[a-z.-]+/\d{7})", re.IGNORECASE)
_RIS = re.compile(r"^TY  - ", re.MULTILINE)
_RIS_TAG = re.compile(r"^([A-Z][A-Z0-9])  ?[-–—](?: |$)", re.MULTILINE)
_SPECIAL = {each: f"\\{each}" for each in "&%$#_"}
_SPECIAL |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_SPECIAL |= {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}


@dataclass(frozen=True)
class Entry:
    record: BibRecord
    files: str = ""
    """The paths of its attachments, as the reference manager has written them."""


def entries_in(text: str) -> tuple[list[Entry], int]:
    """With the count of those that are malformed."""
    text = _RIS_TAG.sub(r"\1  - ", text.replace("\N{NO-BREAK SPACE}", " "))  # As when it is pasted from a page.
    entries, malformed = (list(_from_ris(text)), 0) if _RIS.search(text) else _from_bibtex(text)
    if not entries:
        raise InvalidInput("It has no entry that can be read as BibTeX or RIS.")
    return entries, malformed


def as_bibtex(records: Sequence[BibRecord]) -> str:
    import bibtexparser
    from bibtexparser import model

    library, taken = bibtexparser.Library(), Counter[str]()
    for record in records:
        words = re.findall(r"[a-z0-9]+", loosely(" ".join(record.families[:1]) or record.title))
        taken[key := f"{''.join(words[:3]) or 'anonymous'}{record.year or ''}"] += 1
        is_a_meeting = bool(re.search("proceedings|conference|symposium|workshop", record.venue, re.IGNORECASE))
        authors = (_escaped(each) if "," in each else f"{{{_escaped(each)}}}" for each in record.authors)
        fields = {"author": " and ".join(authors), "title": record.title and f"{{{_escaped(record.title)}}}"}
        fields |= {"booktitle" if is_a_meeting else "journal": _escaped(record.venue), "year": str(record.year or "")}
        fields |= {"doi": record.doi, "eprint": record.arxiv, "archiveprefix": record.arxiv and "arXiv"}
        kind = "inproceedings" if is_a_meeting else "article" if record.venue else "misc"
        given = [model.Field(name, value) for name, value in fields.items() if value]
        library.add(model.Entry(kind, key if taken[key] == 1 else f"{key}-{taken[key]}", given))
    return bibtexparser.write_string(library)


def _escaped(text: str) -> str:
    return "".join(_SPECIAL.get(each, each) for each in text)


def _from_bibtex(text: str) -> tuple[list[Entry], int]:
    import bibtexparser
    from bibtexparser.middlewares.names import split_multiple_persons_names
    from pylatexenc.latex2text import LatexNodes2Text

    def plain(latex: str) -> str:
        latex = latex.replace(_SPECIAL["{"], r"\{").replace(_SPECIAL["}"], r"\}")  # pylatexenc would drop them.
        return one_line(LatexNodes2Text().latex_to_text(re.sub(r"(?<!\\)([%&])", r"\\\1", latex)))

    library, entries = bibtexparser.parse_string(text), []
    for entry in library.entries:
        given = {each.key.lower(): str(each.value) for each in entry.fields}
        names = (each for each in split_multiple_persons_names(given.get("author", "")) if each != "others")
        authors = [plain(each) if re.fullmatch(r"\{[^{}]*\}", each) else family_first(plain(each)) for each in names]
        venue = next(filter(None, map(given.get, ("journal", "journaltitle", "booktitle"))), "")
        is_of_arxiv = "arxiv" in f"{given.get('archiveprefix')} {given.get('eprinttype')}".lower()
        ids = " ".join([*(given.get(each, "") for each in ("doi", "url", "note")), venue]).replace("\\", "")
        ids += f" arXiv:{given.get('eprint')}" if is_of_arxiv else ""
        when = given.get("year") or given.get("date", "")
        entries.append(
            Entry(_record(plain(given.get("title", "")), authors, when, plain(venue), ids), given.get("file", ""))
        )
    return entries, len(library.failed_blocks)


def _from_ris(text: str) -> Iterator[Entry]:
    import rispy

    for given in rispy.loads(text[_RIS.search(text).start() :], skip_unknown_tags=True):  # type: ignore[union-attr]
        title, when, venue = (
            next(filter(None, map(given.get, names)), "")
            for names in (
                ("title", "primary_title"),
                ("year", "publication_year", "date"),
                ("secondary_title", "journal_name", "alternate_title3"),
            )
        )
        authors = given.get("authors") or given.get("first_authors") or []
        ids = " ".join([given.get("doi", ""), *given.get("urls", ()), *given.get("notes", ()), venue])
        yield Entry(_record(title, authors, when, venue, ids), given.get("file_attachments1", ""))


def _record(title: str, authors: Sequence[str], when: str, venue: str, ids: str) -> BibRecord:
    year, doi, arxiv = re.search(r"[12]\d{3}", when), DOI.search(ids), _ARXIV.search(ids)
    found = (int(year[0]) if year else None), one_line(venue), doi[0] if doi else "", arxiv[1] if arxiv else ""
    return BibRecord(one_line(title), tuple(map(one_line, authors)), *found)
