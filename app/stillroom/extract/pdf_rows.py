"""Gather the text of a PDF page into rows: what stands side by side on one line."""

import re
from dataclasses import dataclass
from typing import Any

import pymupdf

from stillroom.extract.blocks import Box

_BULLET = re.compile(r"[^\w\s]|\(?\w{1,3}[.)]|(Item|Note|Section|Article) [\w.]+", re.IGNORECASE)
_CURRENCY = {"$", "€", "£", "¥", "("}
_CLOSERS = {"%", ")", ")%", "%)"}


@dataclass
class Row:
    cells: list[str]
    box: Box
    size: float
    bold: bool
    block: int
    """MuPDF's guess at the paragraph."""

    @property
    def height(self) -> float:
        return self.box[3] - self.box[1]


def page_rows(page: pymupdf.Page) -> list[Row]:
    rows: list[Row] = []
    # No other flag, so ligatures are spelled out and images are not decoded.
    for number, block in enumerate(page.get_text("dict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]):
        for line in block["lines"]:
            if (row := _row(line, number)) is None:
                continue
            if rows and _stands_beside(rows[-1], row):
                _extend(rows[-1], row)
            else:
                rows.append(row)
    return rows


def enclose(first: Box, second: Box) -> Box:
    return min(first[0], second[0]), min(first[1], second[1]), max(first[2], second[2]), max(first[3], second[3])


def _row(line: dict[str, Any], block: int) -> Row | None:
    spans = [span for span in line["spans"] if span["text"].strip()]
    if not spans:
        return None
    text = " ".join("".join(span["text"] for span in line["spans"]).split())
    size = max(spans, key=lambda span: len(span["text"]))["size"]
    return Row([text], line["bbox"], size, all(span["flags"] & pymupdf.TEXT_FONT_BOLD for span in spans), block)


def _stands_beside(row: Row, following: Row) -> bool:
    overlap = min(row.box[3], following.box[3]) - max(row.box[1], following.box[1])
    return overlap > 0.4 * min(row.height, following.height) and following.box[0] > row.box[2] - following.size


def _extend(row: Row, following: Row) -> None:
    last, text = row.cells[-1], following.cells[0]
    if last in _CURRENCY or text in _CLOSERS:
        row.cells[-1] += text
    elif text not in _CURRENCY and (
        following.box[0] - row.box[2] < 0.4 * row.size or (len(row.cells) == 1 and _BULLET.fullmatch(last))
    ):
        row.cells[-1] += " " + text
    else:
        row.cells.append(text)
    row.box = enclose(row.box, following.box)
    row.bold = row.bold and following.bold
