"""OpenDocument text, spreadsheets and slides. The file stores each cell as it is displayed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from stillroom.extract.errors import Unreadable
from stillroom.extract.extraction import Extraction, Reading
from stillroom.extract.office.odf_numbering import Numbering
from stillroom.extract.package import Element, Package, outermost, resolve, whole_number
from stillroom.extract.tables.as_text import HIDDEN_SHEET
from stillroom.extract.tables.cells import HiddenRow, placed, stored
from stillroom.extract.tables.grid import add_grid
from stillroom.extract.tables.headers import is_amount

_PARAGRAPHS = {"p", "h"}
_FLOATING = {"note", "annotation", "frame", "custom-shape", "notes", "object"}
_UNSEEN = {"tracked-changes", "index-title-template", "note-citation", "ruby-text", "page-number", "forms"}
_SIGNS = {"tab": "\t", "line-break": "\n", "s": " "}
_MOST_COLUMNS, _MOST_ROWS = 16_384, 1_048_576


def read(data: bytes, extraction: Extraction) -> Reading:
    package = Package(data, extraction.job)
    if "META-INF/manifest.xml" in package and b"encryption-data" in package.read("META-INF/manifest.xml"):
        raise Unreadable("It has a password, which Stillroom cannot use on this format. Save a copy without one.")
    if "meta.xml" in package:
        about = package.xml("meta.xml")
        author = about.findtext("meta/initial-creator") or about.findtext("meta/creator")
        extraction.describe(about.findtext("meta/title"), author, about.findtext("meta/creation-date"))
        extraction.about.pages = whole_number(about.xpath("string(meta/document-statistic/@page-count)"))
    yield from _Document(package, extraction).read()


class _Document:
    def __init__(self, package: Package, extraction: Extraction) -> None:
        self._package = package
        self._extraction = extraction
        self._roots = [package.xml("content.xml"), *([package.xml("styles.xml")] if "styles.xml" in package else [])]
        self._numbering = Numbering(self._roots)
        self._hidden_styles = _apply_styles(self._roots)

    def read(self) -> Reading:
        body, extraction = self._roots[0].find("body"), self._extraction
        for sheet in body.findall("spreadsheet/table"):
            is_hidden = sheet.get("style-name") in self._hidden_styles
            extraction.heading(sheet.get("name", "") + (HIDDEN_SHEET if is_hidden else ""), 1)
            add_grid(self._rows(sheet), extraction)
            self._add_floating(sheet)
            yield
        for number, slide in enumerate(body.findall("*/page"), 1):
            extraction.about.pages = number
            extraction.turn_to(number)
            titles = [frame for frame in slide.findall("frame") if frame.get("class") == "title"]
            hidden = " (hidden slide)" if slide.get("style-name") in self._hidden_styles else ""
            extraction.heading((" ".join(map(self._all_text, titles)).strip() or f"Slide {number}") + hidden, 1)
            for title in titles:
                slide.remove(title)
            self._add_body(slide)
            yield
        for text in body.findall("text"):
            self._add_body(text)
            for kind in ("header", "footer"):
                parts = (part for page in self._roots[-1].iter("master-page") for part in page)
                if texts := {self._all_text(part): part for part in parts if part.tag.startswith(kind)}:
                    extraction.heading(kind.capitalize() * any(texts), -1)
                    for part in texts.values():
                        self._add_body(part)

    def _add_body(self, body: Element) -> None:
        for element in outermost(body, {"table", "notes", "annotation", "object", *_PARAGRAPHS}, _UNSEEN):
            if element.tag in _FLOATING:
                self._add_aside(element)
                continue
            if element.tag == "table":
                marked = element.findall("table-header-rows/table-row")
                self._extraction.table(self._rows(element), header_rows=len(marked))
            elif element.tag == "h":
                self._extraction.heading(self._numbered(element), int(element.get("outline-level", 1)))
            else:
                self._extraction.paragraph(self._numbered(element))
            self._add_floating(element)

    def _add_floating(self, anchor: Element) -> None:
        for element in outermost(anchor, _FLOATING, _UNSEEN):
            self._add_aside(element)

    def _add_aside(self, element: Element) -> None:
        names = {
            "note": f"{element.get('note-class', 'note').capitalize()} {element.findtext('note-citation')}",
            "annotation": " by ".join(filter(None, ("Comment", element.findtext("creator")))),
            "notes": "Notes",
        }
        if element.tag in names:
            texts = map(_text, outermost(element, _PARAGRAPHS, _UNSEEN))
            if text := " ".join(texts).strip():
                self._extraction.paragraph(f"{names[element.tag]}: {text}")
        elif element.tag != "object":
            self._add_body(element)
        elif (chart := resolve("", f"{element.get('href')}/content.xml")) in self._package:
            for title in self._package.xml(chart).iterfind("body/chart//title"):
                self._extraction.paragraph(self._all_text(title))

    def _rows(self, table: Element) -> Iterator[list[str]]:
        """A run of like cells or rows is stored once, and the empty ones run to the edge of the sheet."""
        labels: dict[int, tuple[str, int]] = {}
        for row in outermost(table, {"table-row"}, _FLOATING):
            cells: list[str] = HiddenRow() if row.get("visibility") in ("collapse", "filter") else []
            column = 0
            for cell in outermost(row, {"table-cell", "covered-table-cell"}):
                end = min(column + int(cell.get("number-columns-repeated", 1)), _MOST_COLUMNS)
                if text := self._all_text(cell).removeprefix("• "):
                    across, down = (int(cell.get(f"number-{each}-spanned", 1)) for each in ("columns", "rows"))
                    shown = placed(stored(text, _value_of(cell)), across, down)
                    cells += [""] * (column - len(cells)) + [shown] * (end - column)
                    labels[column] = text, 0 if is_amount(text) else down - 1
                elif (above := labels.get(column, ("", 0)))[1]:
                    cells += [""] * (column - len(cells)) + [above[0]]
                    labels[column] = above[0], above[1] - 1
                column = end
            for _ in range(min(int(row.get("number-rows-repeated", 1)), _MOST_ROWS) if cells else 1):
                yield cells

    def _all_text(self, element: Element) -> str:
        floating = _FLOATING if element.tag.endswith("table-cell") else set()
        return " ".join(map(self._numbered, outermost(element, _PARAGRAPHS, _UNSEEN | floating))).strip()

    def _numbered(self, paragraph: Element) -> str:
        label, text = self._numbering.label(paragraph), _text(paragraph)
        return f"{label} {text}" if label and text.strip() else text


def _apply_styles(roots: list[Element]) -> set[str]:
    """Take out what is struck out or hidden, and mark raised figures. Return the styles of hidden sheets and slides."""

    def named(condition: str) -> set[str]:
        return {str(name) for root in roots for name in root.xpath(f".//style[{condition}]/@name")}

    unseen = named("text-properties[@text-line-through-style != 'none' or @display = 'none']")
    raised = named("text-properties[starts-with(@text-position, 'super') or substring-before(@text-position, '%') > 0]")
    for element in roots[0].iter("span", *_PARAGRAPHS):
        if element.get("style-name") in unseen:
            for inner in element.iter():
                inner.text, inner.tail = "", inner.tail if inner is element else ""
        elif element.get("style-name") in raised and re.match(r"[-−+]?\d", element.text or ""):
            element.text = f"^{element.text}"
    return named("table-properties/@display = 'false' or drawing-page-properties/@visibility = 'hidden'")


def _text(element: Element) -> str:
    pieces = [(element.text or "").replace("\n", " ")]
    for child in element:
        if child.tag not in _UNSEEN and child.tag not in _FLOATING:
            pieces.append(_SIGNS.get(child.tag) or _text(child))
        pieces.append((child.tail or "").replace("\n", " "))
    return "".join(pieces)


def _value_of(cell: Element) -> float | datetime | None:
    with suppress(ValueError):
        if value := cell.get("value"):
            return float(value)
        return datetime.fromisoformat(cell.get("date-value", ""))
    return None
