"""HTML: all the text that a browser would show. An article extractor would drop parts of a contract as boilerplate."""

import re
from typing import Any

import lxml.etree
import lxml.html

from stillroom.extract.encoding import decode
from stillroom.extract.errors import Unreadable
from stillroom.extract.extraction import Extraction
from stillroom.extract.limits import MAX_DEPTH
from stillroom.extract.numerals import numeral
from stillroom.extract.tables.as_text import as_line
from stillroom.extract.tables.cells import in_columns, placed
from stillroom.extract.tables.headers import is_amount

_UNSEEN = {"head", "script", "style", "template", "svg", "s", "strike", "del"}
_ONLY_TYPE = {"font", "b", "i", "u", "span", "strong", "em", "big", "small", "tt", "nobr", "a"}
_NUMERALS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "none": "none"}
_NUMERALS |= {
    f"{case}-{name}": f"{case}{style}"
    for case in ("lower", "upper")
    for name, style in (("alpha", "Letter"), ("latin", "Letter"), ("roman", "Roman"))
}
_LIST_STYLE = re.compile(r"list-style(?:-type)?\s*:\s*([\w-]+)")
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "caption", "dd", "details", "div", "dl", "dt", "fieldset"),
    *("figcaption", "figure", "footer", "form", "header", "hr", "li", "main", "nav", "ol", "p", "pre", "section"),
    *("summary", "table", "td", "th", "tr", "ul", *_HEADINGS),
}
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.IGNORECASE)
_WIDEST_SPAN = 100


def read(data: bytes, extraction: Extraction) -> None:
    if (root := read_markup(decode(data), extraction)) is not None:
        meta = {(tag.get("name") or tag.get("property", "")).lower(): tag.get("content") for tag in root.iter("meta")}
        when = meta.get("date") or meta.get("article:published_time")
        extraction.describe(root.findtext("head/title"), meta.get("author"), when)


def read_markup(markup: str, extraction: Extraction, *, quote_sign: str = "") -> Any:
    """Return the parsed page, or None if it is empty. `quote_sign` goes before each line of a block quotation."""
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root = lxml.etree.fromstring(markup.encode(errors="replace"), parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise Unreadable("Its elements are nested more than 2,000 deep.")
    if root is not None:
        # Old editors open such a tag on each line, and never close it.
        for element in [each for each in root.iter(*_ONLY_TYPE) if not _is_unseen(each)]:
            element.tag = "plain"
        lxml.etree.strip_tags(root, "plain")
        page = _Page(extraction, quote_sign)
        page.visit(root, 0)
        page.end_paragraph()
    return root


class _Page:
    def __init__(self, extraction: Extraction, quote_sign: str = "") -> None:
        self._extraction = extraction
        self._quote_sign = quote_sign
        self._quotes = 0
        self._pieces: list[str] = []
        self._marker = ""
        self._numbers: dict[Any, int] = {}

    def visit(self, element: Any, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise Unreadable(f"Its elements are nested more than {MAX_DEPTH} deep.")
        tag = element.tag
        if _is_unseen(element):
            return
        if tag in _BLOCKS:
            self.end_paragraph()
        if (sign := self._quote_sign * self._quotes) and (tag == "pre" or (tag == "table" and _holds_data(element))):
            lines = element.text_content().split("\n") if tag == "pre" else map(as_line, _rows(element, depth))
            self._extraction.paragraph("\n".join(sign + line for line in lines))
        elif tag in _HEADINGS and not sign:
            self._extraction.heading(_text_inside(element, depth), int(tag[1]))
        elif tag == "pre":
            for line_break in element.iter("br"):
                line_break.tail = "\n" + (line_break.tail or "")
            self._extraction.verbatim(element.text_content().strip())
        elif tag == "table" and _holds_data(element):
            for caption in element.findall("caption"):
                self.visit(caption, depth + 1)
            self._extraction.table(_rows(element, depth), header_rows=len(element.findall("thead/tr")))
        elif tag in ("select", "input"):
            self._pieces.append(f" {_value_of_field(element)} ")
        else:
            self._begin(element)
            self._quotes += tag == "blockquote"
            self.visit_content(element, depth)
            if tag in _BLOCKS:
                self.end_paragraph()
            self._quotes -= tag == "blockquote"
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
            sign = self._quote_sign * self._quotes
            self._extraction.paragraph(sign + self._marker + text.replace("\n", f"\n{sign}"))
            self._marker = ""
        self._pieces.clear()

    def _begin(self, element: Any) -> None:
        if element.tag == "br":
            self._pieces.append("\n")
        elif element.tag == "sup" and re.match(r"[-−+]?\d", element.text or ""):
            self._pieces.append("^")  # Or it would become one more digit of the figure before it.
        elif element.tag == "li" and (parent := element.getparent()).tag == "ol":
            given = (element.get("value"), self._numbers.get(parent), parent.get("start"), 1)
            number = int(next(each for each in map(str, given) if each.isdecimal() and len(each) < 9))
            styles = (_LIST_STYLE.search(each.get("style", "")) for each in (element, parent))
            style = next((found[1] for found in styles if found), element.get("type") or parent.get("type"))
            written = numeral(number, _NUMERALS.get(style, "decimal"))
            self._marker = f"{written}{parent.get('data-sign', '.')} " if written else ""
            self._numbers[parent] = number + 1

    def _write(self, text: str | None) -> None:
        self._pieces.append((text or "").replace("\n", " "))


def _is_unseen(element: Any) -> bool:
    return element.tag in _UNSEEN or "hidden" in element.attrib or bool(_HIDING_STYLE.search(element.get("style", "")))


def _value_of_field(field: Any) -> str:
    if field.tag == "select":
        chosen = field.xpath(".//option[@selected]") or field.xpath("(.//option)[1]")
        return ", ".join(option.text_content() for option in chosen)
    kind = field.get("type", "text").lower()
    if kind in ("checkbox", "radio"):
        return "☒" if "checked" in field.attrib else "☐"
    return str(field.get("value", "")) if kind in ("text", "number", "date", "email", "tel") else ""


def _holds_data(table: Any) -> bool:
    """As opposed to laying out a page, or being too broken to have all of its text in cells."""
    text = "//text()[normalize-space()]"
    all_in_cells = f"count(.{text}) = count(.//tr/td{text} | .//tr/th{text} | caption{text})"
    return bool(table.xpath(f"not(.//table | .//h1 | .//h2 | .//h3) and {all_in_cells}"))


def _rows(table: Any, depth: int) -> list[list[str]]:
    """A label that is merged downwards holds for each of its rows. A column that is empty throughout is dropped."""
    rows: list[dict[int, str]] = []
    covered: dict[int, tuple[int, str]] = {}
    for number, row in enumerate(each for each in table.iter("tr") if not _is_unseen(each)):
        rows.append({at: label for at, (until, label) in covered.items() if until > number and label})
        column = 0
        for cell in row.xpath("td|th"):
            while covered.get(column, (0, ""))[0] > number:
                column += 1
            text, (across, down) = (
                _text_inside(cell, depth),
                (_span(cell.get(each, "")) for each in ("colspan", "rowspan")),
            )
            rows[-1][column] = placed(text, across, down)
            covered |= dict.fromkeys(range(column, column + across), (number + down, ""))
            covered[column] = number + down, "" if is_amount(text) else text
    used = sorted({column for row in rows for column, text in row.items() if text})
    return [in_columns([row.get(column, "") for column in range(max(used, default=0) + 1)], used) for row in rows]


def _span(value: str) -> int:
    return min(max(int(value), 1), _WIDEST_SPAN) if value.isdecimal() and len(value) < 9 else 1


def _text_inside(element: Any, depth: int) -> str:
    inner = Extraction()
    page = _Page(inner)
    page.visit_content(element, depth)
    page.end_paragraph()
    return inner.text
