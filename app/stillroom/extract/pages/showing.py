"""Draw the pages of a PDF or a picture, and say where words are. This is the service in a child process."""

import math
import threading
from collections.abc import Iterator, Sequence

import pymupdf

from stillroom.core.structure import Box
from stillroom.extract.job import Job
from stillroom.extract.pages import image, pdf
from stillroom.extract.pages.drawn import Drawn, Highlights
from stillroom.extract.pages.locating import PageWords, Word, bare, joined
from stillroom.extract.pages.scanning import Picture

_MOST_PIXELS = 16_000_000
_SLACK = 2.0


class PageShower:
    def __init__(self, cancelled: threading.Event) -> None:
        self._job = Job()

    def open(self, data: bytes, job: Job, is_pdf: bool) -> None:
        self._job = job
        self._pdf = pdf.open_pdf(data, job) if is_pdf else None
        self._image = None if is_pdf else image.open_image(data)

    def shapes(self, pages: int) -> list[float]:
        """Each page's height, in its width. The frames of a picture are taken to be like the first."""
        if self._pdf:
            return [page.rect.height / (page.rect.width or 1) for page in self._pdf.pages()]
        picture = self._picture(1).image
        return [picture.height / picture.width] * pages

    def draw(self, number: int, width: int) -> Drawn:
        if self._pdf:
            page = self._pdf[number - 1]
            zoom = min(width / page.rect.width, math.sqrt(_MOST_PIXELS / max(page.rect.get_area(), 1)))
            pixmap = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), alpha=False)
            pymupdf.TOOLS.store_shrink(50)
            return Drawn(pixmap.width, pixmap.height, pixmap.samples, self._placed_words(number))
        picture = self._picture(number).image
        zoom = min(width / picture.width, math.sqrt(_MOST_PIXELS / (picture.width * picture.height)))
        picture = picture.resize((max(1, round(picture.width * zoom)), max(1, round(picture.height * zoom))))
        return Drawn(picture.width, picture.height, picture.tobytes(), self._placed_words(number))

    def locate(self, number: int, text: str, spans: Sequence[tuple[int, int]], blocks: Sequence[Box]) -> Highlights:
        """`spans` are the supporting ranges of `text`, and `blocks` say which part of the page it is from."""
        words = self._words(number)
        near = [word for word in words if any(_inside(word[1], block) for block in blocks)]
        found = PageWords(near or words).locate(text)
        support = [box for at, boxes in found if any(start <= at < end for start, end in spans) for box in boxes]
        return Highlights(
            self._shares(number, [box for _, boxes in found for box in boxes]), self._shares(number, support)
        )

    def find(self, text: str, numbers: Sequence[int]) -> Iterator[tuple[int, list[Box]]]:
        """For each of these pages in turn, where it has the text."""
        for number in numbers if bare(text) else ():
            boxes = PageWords(self._words(number)).find(text)
            yield number, self._shares(number, boxes) if boxes else []

    def _words(self, number: int) -> list[Word]:
        scan = self._job.scans.get(("", number))
        typed = self._pdf[number - 1].get_text("words", flags=pymupdf.TEXT_MEDIABOX_CLIP) if self._pdf else []
        return [*(scan.words if scan else ()), *((word[4], word[:4]) for word in typed)]

    def _placed_words(self, number: int) -> list[Word]:
        words = self._words(number)
        return list(zip((text for text, _ in words), self._as_shares(number, [box for _, box in words]), strict=True))

    def _shares(self, number: int, boxes: Sequence[Box]) -> list[Box]:
        return [box for box in self._as_shares(number, joined(boxes)) if any(box)]

    def _as_shares(self, number: int, boxes: Sequence[Box]) -> list[Box]:
        if self._pdf:
            page = self._pdf[number - 1]
            to_shares = page.rotation_matrix * pymupdf.Matrix(1 / page.rect.width, 1 / page.rect.height)
        else:
            _, _, width, height = (picture := self._picture(number)).to_page((0, 0, *picture.image.size))
            to_shares = pymupdf.Matrix(1 / width, 1 / height)
        return [(r.x0, r.y0, r.x1, r.y1) for r in (pymupdf.Rect(box) * to_shares for box in boxes)]

    def _picture(self, number: int) -> Picture:
        assert self._image
        return image.picture_of(self._image, number)


def _inside(word: Box, block: Box) -> bool:
    x, y = (word[0] + word[2]) / 2, (word[1] + word[3]) / 2
    return block[0] - _SLACK <= x <= block[2] + _SLACK and block[1] - _SLACK <= y <= block[3] + _SLACK
