"""PDF: paragraphs, tables and headings, told apart by their place and type on the page."""

import functools
import itertools
import re
from collections import Counter
from collections.abc import Iterator

import pymupdf

from stillroom.core.text import counted
from stillroom.extract.blocks import Extraction, Unreadable
from stillroom.extract.pdf_rows import Row, enclose, page_rows

MAX_PAGES = 20_000
_LONGEST_HEADING = 160


def read(data: bytes, extraction: Extraction) -> Iterator[None]:
    with _open(data) as document:
        extraction.pages = document.page_count
        sizes: Counter[float] = Counter()
        scanned = 0
        for number in range(1, document.page_count + 1):
            page = document[number - 1]
            rows = page_rows(page)
            scanned += not rows and bool(page.get_images())
            for row in rows:
                sizes[round(row.size, 1)] += sum(map(len, row.cells))
            for group in _groups(rows):
                _add(group, number, sizes.most_common(1)[0][0], extraction)
            yield
        if scanned:
            extraction.warning = (
                f"{scanned} of its {counted(document.page_count, 'page')} could not be read: "
                "Stillroom does not read scans without a text layer."
            )
        elif document.is_repaired and b"%%EOF" not in data[-2048:]:
            extraction.warning = "The file is cut short, so part of it may be missing."


def _open(data: bytes) -> pymupdf.Document:
    try:
        document = pymupdf.Document(stream=data, filetype="pdf")
    except (pymupdf.FileDataError, pymupdf.mupdf.FzErrorBase) as error:
        raise Unreadable("It is damaged, or is not a PDF.") from error
    if document.needs_pass:
        raise Unreadable("It needs a password. Save a copy without one, and add that.")
    if not document.page_count:
        raise Unreadable("It is damaged or cut short: no pages were found.")
    if document.page_count > MAX_PAGES:
        raise Unreadable(f"It has {document.page_count:,} pages, and the limit is {MAX_PAGES:,}.")
    return document


def _groups(rows: list[Row]) -> list[list[Row]]:
    groups: list[list[Row]] = []
    in_table = False
    for row in rows:
        if groups and _continues(groups[-1][-1], row, in_table):
            groups[-1].append(row)
        else:
            groups.append([row])
            in_table = len(row.cells) > 1
    return groups


def _continues(above: Row, row: Row, in_table: bool) -> bool:
    gap = (row.box[1] - above.box[3]) / max(row.height, 1)
    if in_table:  # A short line close below is a row's label, or a subheading of the table.
        return -1 < gap < 2.5 if len(row.cells) > 1 else -1 < gap < 0.8 and len(row.cells[0]) < 100
    alike = row.bold == above.bold and abs(row.size - above.size) < 0.6
    return len(row.cells) == 1 and alike and row.block == above.block and gap < 0.7


def _add(group: list[Row], page: int, body_size: float, extraction: Extraction) -> None:
    first = group[0]
    box = functools.reduce(enclose, (row.box for row in group))
    if len(first.cells) > 1:
        extraction.table((row.cells for row in group), page, box)
        return
    text = _join_lines(group, box[2] - box[0])
    stands_out = first.size > 1.15 * body_size or (first.bold and first.size > 0.95 * body_size)
    if stands_out and len(text) <= _LONGEST_HEADING and re.search(r"[^\W\d]{2}", text) and text[0] != "(":
        extraction.heading(text, -round(first.size) - 0.5 * text.isupper(), page, box)
    else:
        extraction.paragraph(text, page, box)


def _join_lines(group: list[Row], width: float) -> str:
    text = group[0].cells[0]
    for above, row in itertools.pairwise(group):
        line = row.cells[0]
        if text.endswith("\xad"):
            text = text[:-1] + line
        elif re.search(r"\w-$", text[-2:]):
            text += line
        else:
            text += ("\n" if above.box[2] - above.box[0] < 0.6 * width else " ") + line
    return text
