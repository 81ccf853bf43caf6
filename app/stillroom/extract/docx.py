"""Word documents: headings, paragraphs, tables, text boxes, headers, footers and notes."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import docx
import lxml.etree
from docx.oxml.ns import qn

from stillroom.core.text import size_in_words
from stillroom.extract.blocks import Extraction, Unreadable

MAX_EXPANDED_BYTES = 2_000_000_000

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_PARAGRAPH, _TABLE, _ROW, _CELL, _TEXT_BOX = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:txbxContent"))
_TEXTS = {qn("w:t"), qn("m:t")}
_SIGNS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# Deleted and moved-away text, formatting, and the second copy that Word keeps of a drawing for older versions.
_UNSEEN = {
    *map(qn, ("w:del", "w:moveFrom", "w:pPr")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
_SIDE_PARTS = {"header": "Header", "footer": "Footer", "footnotes": "Footnotes", "endnotes": "Endnotes"}


def read(data: bytes, extraction: Extraction) -> None:
    document = _open(data)
    levels = {style.style_id: level for style in document.styles if (level := _heading_level(style)) is not None}
    _read_body(document.element.body, levels, extraction)
    parser = lxml.etree.XMLParser(resolve_entities=False)
    for kind, title in _SIDE_PARTS.items():
        parts = (link.target_part for link in document.part.rels.values() if link.reltype.endswith(f"/{kind}"))
        roots = (lxml.etree.fromstring(part.blob, parser) for part in parts)
        if texts := dict.fromkeys(text for root in roots for text in _paragraph_texts(root) if text.strip()):
            extraction.heading(title, level=-1)
            for text in texts:
                extraction.paragraph(text)


def _open(data: bytes) -> Any:
    if data.startswith(_COMPOUND_FILE):
        raise Unreadable("It has a password, or is in Word's old format. Save it from Word as a plain .docx.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_EXPANDED_BYTES:
                raise Unreadable(f"It expands to more than {size_in_words(MAX_EXPANDED_BYTES)}, which is the limit.")
        return docx.Document(io.BytesIO(data))
    except (zipfile.BadZipFile, KeyError, ValueError, lxml.etree.XMLSyntaxError) as error:
        raise Unreadable("It is damaged, or is not a Word document.") from error


def _heading_level(style: Any) -> int | None:
    for _ in range(10):  # Styles may be based on each other in a loop.
        name = (style.name or "").lower()
        if name == "title":
            return 0
        if numbered := re.fullmatch(r"heading (\d)", name):
            return int(numbered[1])
        if outline := style.element.xpath("w:pPr/w:outlineLvl/@w:val"):
            return int(outline[0]) + 1 if int(outline[0]) < 9 else None
        if (style := getattr(style, "base_style", None)) is None:
            break
    return None


def _read_body(body: Any, levels: dict[str, int], extraction: Extraction) -> None:
    for element in _outermost(body, {_PARAGRAPH, _TABLE}):
        if element.tag == _TABLE:
            rows = (_outermost(row, {_CELL}) for row in _outermost(element, {_ROW}))
            extraction.table([" ".join(_paragraph_texts(cell)) for cell in row] for row in rows)
            continue
        if (level := levels.get(element.style)) is not None:
            extraction.heading(_text(element), level)
        else:
            extraction.paragraph(_text(element))
        for box in _outermost(element, {_TEXT_BOX}):
            _read_body(box, levels, extraction)


def _outermost(element: Any, tags: set[str]) -> Iterator[Any]:
    """Look through wrappers such as content controls and tracked insertions, which python-docx passes over."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _outermost(child, tags)


def _paragraph_texts(element: Any) -> Iterator[str]:
    for paragraph in _outermost(element, {_PARAGRAPH}):
        yield _text(paragraph)
        yield from _paragraph_texts(paragraph)


def _text(paragraph: Any) -> str:
    leaves = _outermost(paragraph, {*_TEXTS, *_SIGNS, _TEXT_BOX})
    return "".join(leaf.text or "" if leaf.tag in _TEXTS else _SIGNS.get(leaf.tag, "") for leaf in leaves)
