"""Word documents, as Word shows them with all changes accepted. A note or a comment follows its paragraph."""

from collections import Counter
from collections.abc import Iterator

from stillroom.core.amounts import readings
from stillroom.extract.extraction import Extraction, Reading
from stillroom.extract.office.docx_numbering import Numbering
from stillroom.extract.office.docx_runs import ASIDES, FLOATING, UNSEEN, Runs
from stillroom.extract.office.docx_styles import Styles, setting
from stillroom.extract.office.drawings import add_linked_drawing, read_embedded
from stillroom.extract.package import Element, Package, outermost
from stillroom.extract.reading import extract_member
from stillroom.extract.tables.cells import placed

_LONGEST_HEADING = 200
"""Contracts give whole clauses a heading's style, for its numbering."""
_WIDEST_SPAN = 63


def read(data: bytes, extraction: Extraction) -> Reading:
    package = Package(data, extraction.job)
    yield from _Document(package, package.open_office_document(extraction), extraction).read()


class _Document:
    def __init__(self, package: Package, main: str, extraction: Extraction) -> None:
        self._package = package
        self._main = main
        self._links = package.links(main)
        self._extraction = extraction
        self._styles = Styles(next(self._parts("styles"), None))
        self._runs = Runs(self._styles)
        self._numbering = Numbering(next(self._parts("numbering"), None), self._styles)
        self._asides = {
            (kind, aside.get("id")): aside
            for kind in ASIDES.values()
            for part in self._parts(f"{kind}s")
            for aside in part.findall(kind)
        }
        self._notes_seen: Counter[str] = Counter()

    def read(self) -> Reading:
        yield from self._read_body(self._package.xml(self._main))
        for kind in ("header", "footer"):
            parts = {"".join(part.itertext()).strip(): part for part in self._parts(kind)}
            if any(parts):
                self._extraction.heading(kind.capitalize(), level=-1)
            for part in parts.values():
                yield from self._read_body(part)

    def _parts(self, kind: str) -> Iterator[Element]:
        return (self._package.xml(target) for found, target in self._links.values() if found == kind)

    def _read_body(self, body: Element) -> Reading:
        carried = ""
        for count, element in enumerate(outermost(body, {"p", "tbl", "altChunk"}, UNSEEN), 1):
            if element.tag == "altChunk" and (link := self._links.get(element.get("r_id"))):
                content = self._package.read(link[1])
                yield from extract_member(link[1].rpartition("/")[2], content.__bytes__, self._extraction)
            elif element.tag == "tbl":
                self._add_table(element)
            elif _joins_the_next(element):
                carried += self._runs.text(element)
            else:
                self._add_paragraph(element, carried)
                carried = ""
            for floating in outermost(element, FLOATING, UNSEEN):
                yield from self._read_floating(floating)
            if count % 1000 == 0:
                yield
        self._extraction.paragraph(carried)

    def _add_paragraph(self, paragraph: Element, carried: str) -> None:
        text, level = self._numbered(paragraph, carried), self._styles.heading_level(paragraph)
        if level is not None and len(text) <= _LONGEST_HEADING:
            self._extraction.heading(text, level)
        else:
            self._extraction.paragraph(text)

    def _add_table(self, table: Element) -> None:
        rows = [row for row in outermost(table, {"tr"}, UNSEEN) if row.find("trPr/del") is None]
        marked = [row for row in rows if row.find("trPr/tblHeader") is not None]
        above: dict[int, str] = {}
        cells = [self._cells(row, above) for row in rows]
        self._extraction.table(cells, header_rows=len(marked) if len(marked) < len(rows) else None)

    def _cells(self, row: Element, above: dict[int, str]) -> list[str]:
        """`above` keeps each column's last label, which also holds for the cells that are merged into it."""
        cells = [""] * min(int(setting(row, "trPr/gridBefore") or 0), _WIDEST_SPAN)
        for cell in outermost(row, {"tc"}, UNSEEN):
            span = min(int(setting(cell, "tcPr/gridSpan") or 1), _WIDEST_SPAN)
            text, merged = self._all_text(cell), cell.find("tcPr/vMerge")
            if merged is not None and merged.get("val") != "restart":
                text = text.strip() or above.get(len(cells), "")
            above[len(cells)] = "" if readings(text) else text
            cells += [placed(text, span), *[""] * (span - 1)]
        return cells

    def _read_floating(self, element: Element) -> Reading:
        if element.tag == "txbxContent":
            yield from self._read_body(element)
        elif element.tag == "OLEObject":
            yield from read_embedded(element, self._package, self._links, self._extraction)
        elif element.tag == "blip" and not self._is_in_body(element):
            return  # A letterhead.
        elif element.tag not in ASIDES:
            add_linked_drawing(element, self._package, self._links, self._extraction)
            yield
        elif (aside := self._asides.pop((ASIDES[element.tag], element.get("id")), None)) is not None:
            self._notes_seen[aside.tag] += 1
            name = f"{aside.tag.capitalize()} {self._notes_seen[aside.tag]}"
            if aside.tag == "comment":
                name = f"Comment by {aside.get('author')}" if aside.get("author") else "Comment"
            self._extraction.paragraph(f"{name}: {self._all_text(aside).strip()}")

    def _is_in_body(self, element: Element) -> bool:
        return bool(element.getroottree().getroot().tag == "document")

    def _all_text(self, element: Element) -> str:
        paragraphs = outermost(element, {"p"}, UNSEEN)
        return "".join(
            self._runs.text(each) if _joins_the_next(each) else f"{self._numbered(each)} " for each in paragraphs
        )

    def _numbered(self, paragraph: Element, carried: str = "") -> str:
        label, text = self._numbering.label(paragraph), carried + self._runs.text(paragraph)
        return f"{label} {text}" if label and (text.strip() or label != "•") else text


def _joins_the_next(paragraph: Element) -> bool:
    """Its paragraph mark has been deleted, or moved away."""
    return paragraph.find("pPr/rPr/del") is not None or paragraph.find("pPr/rPr/moveFrom") is not None
