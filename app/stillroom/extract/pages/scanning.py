"""Recognise a document's pages, each only once, and own up to those that could not be made out."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from stillroom.core.structure import Box
from stillroom.extract.extraction import Extraction
from stillroom.extract.job import Job, PageKey
from stillroom.extract.lines import Line
from stillroom.extract.ocr.languages import installed_in
from stillroom.extract.ocr.scan import Scan
from stillroom.extract.pages.layout import Layout, PageContent

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_PIXELS = 12_000_000
"""A larger picture is scaled down."""
_PAGES_NAMED = 8


@dataclass(frozen=True)
class Picture:
    image: "Image"
    to_page: Callable[[Box], Box]


class Scanner:
    def __init__(self, extraction: Extraction) -> None:
        self._extraction = extraction
        self._illegible: list[int] = []

    def lines(self, render: Callable[[], Picture]) -> list[Line]:
        """Of the page that the extraction has turned to."""
        place = self._extraction.place
        scan = scan_of(key := (place.part, place.page or 1), render, self._extraction.job)
        if not scan.legible:
            self._illegible.append(key[1])
        return scan.lines

    def own_up(self) -> None:
        if self._illegible:
            self._extraction.warn(
                f"Some text on {name_pages(self._illegible)} could not be made out. "
                "If it is in another language, install that in Settings, and retry."
            )


def scan_of(key: PageKey, render: Callable[[], Picture], job: Job) -> Scan:
    scan = job.scans.get(key)
    if scan is None or not (scan.legible or scan.languages == installed_in(job.languages)):
        from stillroom.extract.ocr.engine import recognise  # It takes a second to load.

        picture = render()
        scan = job.new_scans[key] = _on_page(recognise(picture.image, job.languages), picture.to_page)
    return scan


def add_recognised(number: int, render: Callable[[], Picture], extraction: Extraction) -> None:
    scanner = Scanner(extraction)
    extraction.turn_to(number)
    (layout := Layout(extraction)).add(PageContent([scanner.lines(render)]))
    layout.finish()
    scanner.own_up()


def name_pages(numbers: list[int]) -> str:
    more = f" and {len(numbers) - _PAGES_NAMED:,} more" if len(numbers) > _PAGES_NAMED else ""
    return f"page{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:_PAGES_NAMED]))}{more}"


def _on_page(scan: Scan, to_page: Callable[[Box], Box]) -> Scan:
    lines = [dataclasses.replace(line, box=to_page(line.box)) for line in scan.lines]
    return dataclasses.replace(scan, lines=lines, words=[(word, to_page(box)) for word, box in scan.words])
