"""Ask PyMuPDF's layout model where a page's tables are, and where their rows and columns part."""

from collections.abc import Sequence
from typing import Any

import pymupdf

from stillroom.extract.lines import Line
from stillroom.extract.pages.region import Region

_PAGE_WIDTH, _BORDER = 600, 30


def regions_on(page: pymupdf.Page) -> list[Region]:
    """For a page whose own text is upright."""
    return _regions(page, 1, 0, 0)


def regions_among(lines: Sequence[Line]) -> list[Region]:
    """For recognised, turned or mirrored text. The model is shown a page on which the lines are set straight."""
    left, top = min(line.left for line in lines), min(line.top for line in lines)
    zoom = (_PAGE_WIDTH - 2 * _BORDER) / max(max(line.right for line in lines) - left, 1)
    x, y, font = _BORDER - left * zoom, _BORDER - top * zoom, pymupdf.Font("helv")
    with pymupdf.open() as document:
        page = document.new_page(width=_PAGE_WIDTH, height=max(line.bottom for line in lines) * zoom + y + _BORDER)
        shape = page.new_shape()
        for line in lines:
            text, size = line.text.encode("ascii", "replace").decode().replace("?", "x"), max(line.size * zoom, 1)
            origin = pymupdf.Point(line.left * zoom + x, line.bottom * zoom + y - 0.2 * size)
            stretch = pymupdf.Matrix(line.width * zoom / max(font.text_length(text, size), 1), 1)
            shape.insert_text(origin, text, fontsize=size, morph=(origin, stretch))
        shape.commit()
        return _regions(page, zoom, x, y)


def _regions(page: pymupdf.Page, zoom: float, x: float, y: float) -> list[Region]:

    page.get_layout(return_raw=True)
    regions: list[Region] = []
    parts: Any = page.layout_information
    for found in parts or ():
        if found["class_name"] == "table" and (grid := found.get("table_grid")):
            left, top, right, bottom = map(float, found["group_bbox"])
            box = (left - x) / zoom, (top - y) / zoom, (right - x) / zoom, (bottom - y) / zoom
            rows = [round(box[1] + float(cut) / zoom, 1) for cut in grid.h_lines]
            regions.append(Region(box, rows, [round(box[0] + float(cut) / zoom, 1) for cut in grid.v_lines]))
    return regions
