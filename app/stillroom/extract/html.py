"""HTML: all the text that a browser would show. An article extractor would drop parts of a contract as boilerplate."""

import re
from typing import Any

import lxml.etree
import lxml.html
from charset_normalizer.utils import any_specified_encoding

from stillroom.extract.blocks import Extraction, Unreadable
from stillroom.extract.encoding import decode

_UNSEEN = {"head", "script", "style", "template", "svg", "select"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "caption", "dd", "details", "div", "dl", "dt", "fieldset"),
    *("figcaption", "figure", "footer", "form", "header", "hr", "li", "main", "nav", "ol", "p", "pre", "section"),
    *("summary", "table", "td", "th", "tr", "ul", *_HEADINGS),
}
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
MAX_DEPTH = 400


def read(data: bytes, extraction: Extraction) -> None:
    declared = any_specified_encoding(data)
    # Browsers read a claim of Latin-1 as Windows-1252, and authors rely on that.
    read_markup(decode(data, "cp1252" if declared in ("latin_1", "ascii") else declared), extraction)


def read_markup(markup: str, extraction: Extraction) -> None:
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root = lxml.etree.fromstring(markup.encode(), parser)
    if root is not None:
        page = _Page(extraction)
        page.visit(root, 0)
        page.end_paragraph()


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
            rows = (row.xpath("td|th") for row in element.iter("tr"))
            self._extraction.table([_text_inside(cell, depth) for cell in row] for row in rows)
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


def _text_inside(element: Any, depth: int) -> str:
    inner = Extraction()
    page = _Page(inner)
    page.visit_content(element, depth)
    page.end_paragraph()
    return inner.text
