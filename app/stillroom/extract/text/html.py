"""HTML: all the text that a browser would show. An article extractor would drop parts of a contract as boilerplate."""

import re
from typing import Any

import lxml.etree
import lxml.html

from stillroom.extract.blocks import Extraction
from stillroom.extract.encoding import decode
from stillroom.extract.errors import Unreadable
from stillroom.extract.limits import MAX_DEPTH

_UNSEEN = {"head", "script", "style", "template", "svg", "select"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "caption", "dd", "details", "div", "dl", "dt", "fieldset"),
    *("figcaption", "figure", "footer", "form", "header", "hr", "li", "main", "nav", "ol", "p", "pre", "section"),
    *("summary", "table", "td", "th", "tr", "ul", *_HEADINGS),
}
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_DECLARED = re.compile(rb"<(?:meta|\?xml)[^>]*?(?:charset|encoding)\s*=[\s\"']*([\w:-]+)", re.IGNORECASE)
_WIDEST_SPAN = 100


def read(data: bytes, extraction: Extraction) -> None:
    if (root := read_markup(decode_page(data), extraction)) is not None:
        meta = {(tag.get("name") or tag.get("property", "")).lower(): tag.get("content") for tag in root.iter("meta")}
        when = meta.get("date") or meta.get("article:published_time")
        extraction.describe(root.findtext("head/title"), meta.get("author"), when)


def decode_page(data: bytes, charset: str | None = None) -> str:
    """`charset` is the word of the server or the message that brought the page."""
    declared = _DECLARED.search(data[:65536])
    return decode(data, charset or (declared[1].decode() if declared else None))


def read_markup(markup: str, extraction: Extraction) -> Any:
    """Return the parsed page, or None if it is empty."""
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root = lxml.etree.fromstring(markup.encode(errors="replace"), parser)
    if root is not None:
        page = _Page(extraction)
        page.visit(root, 0)
        page.end_paragraph()
    return root


class _Page:
    def __init__(self, extraction: Extraction) -> None:
        self._extraction = extraction
        self._pieces: list[str] = []
        self._marker = ""
        self._numbers: dict[Any, int] = {}

    def visit(self, element: Any, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise Unreadable(f"Its elements are nested more than {MAX_DEPTH} deep.")
        tag = element.tag
        if tag in _UNSEEN or "hidden" in element.attrib or _HIDING_STYLE.search(element.get("style", "")):
            return
        if tag in _BLOCKS:
            self.end_paragraph()
        if tag in _HEADINGS:
            self._extraction.heading(_text_inside(element, depth), int(tag[1]))
        elif tag == "pre":
            for line_break in element.iter("br"):
                line_break.tail = "\n" + (line_break.tail or "")
            self._extraction.paragraph(element.text_content())
        elif tag == "table" and _holds_data(element):
            for caption in element.findall("caption"):
                self.visit(caption, depth + 1)
            self._extraction.table(_rows(element, depth), header_rows=len(element.findall("thead/tr")))
        else:
            self._begin(element)
            self.visit_content(element, depth)
            if tag in _BLOCKS:
                self.end_paragraph()
            if tag == "li":
                self._marker = ""

    def visit_content(self, element: Any, depth: int) -> None:
        self._write(element.text)
        for child in element:
            self.visit(child, depth + 1)
            self._write(child.tail)

    def end_paragraph(self) -> None:
        lines = (" ".join(line.split()) for line in "".join(self._pieces).split("\n"))
        if text := "\n".join(filter(None, lines)):
            self._extraction.paragraph(self._marker + text)
            self._marker = ""
        self._pieces.clear()

    def _begin(self, element: Any) -> None:
        if element.tag == "br":
            self._pieces.append("\n")
        elif element.tag == "li" and (parent := element.getparent()).tag == "ol":
            start = parent.get("start", "")
            number = self._numbers.get(parent, int(start) if start.isdecimal() else 1)
            self._marker, self._numbers[parent] = f"{number}. ", number + 1

    def _write(self, text: str | None) -> None:
        self._pieces.append((text or "").replace("\n", " "))


def _holds_data(table: Any) -> bool:
    """As opposed to laying out a page, or being too broken to have all of its text in cells."""
    text = "//text()[normalize-space()]"
    all_in_cells = f"count(.{text}) = count(.//tr/td{text} | .//tr/th{text} | caption{text})"
    return bool(table.xpath(f"not(.//table | .//h1 | .//h2 | .//h3) and {all_in_cells}"))


def _rows(table: Any, depth: int) -> list[list[str]]:
    """A merged cell leaves empty ones where it reaches, and a column that is empty throughout is dropped."""
    rows: list[dict[int, str]] = []
    covered_until: dict[int, int] = {}
    for number, row in enumerate(table.iter("tr")):
        rows.append({})
        column = 0
        for cell in row.xpath("td|th"):
            while covered_until.get(column, 0) > number:
                column += 1
            rows[-1][column] = _text_inside(cell, depth)
            across, down = (_span(cell.get(name, "")) for name in ("colspan", "rowspan"))
            covered_until |= dict.fromkeys(range(column, column + across), number + down)
    used = sorted({column for row in rows for column, text in row.items() if text})
    return [[row.get(column, "") for column in used] for row in rows]


def _span(value: str) -> int:
    return min(max(int(value), 1), _WIDEST_SPAN) if value.isdecimal() and len(value) < 9 else 1


def _text_inside(element: Any, depth: int) -> str:
    inner = Extraction()
    page = _Page(inner)
    page.visit_content(element, depth)
    page.end_paragraph()
    return inner.text
