"""The text of a sizeable picture within a typed document, by OCR."""

import hashlib
from collections.abc import Callable
from functools import partial

from stillroom.extract.errors import Unreadable
from stillroom.extract.extraction import Extraction
from stillroom.extract.lines import Line
from stillroom.extract.pages.hyphens import Joiner
from stillroom.extract.pages.pieces import pieces_of
from stillroom.extract.pages.scanning import Picture, scan_of
from stillroom.extract.tables.as_text import as_line

LABEL = "In a picture:"
_LEAST_WIDTH, _LEAST_HEIGHT, _LEAST_PIXELS = 200, 40, 30_000
_LEAST_LETTERS = 4
_LEAST_BYTES_OF_A_DRAWING = 8000


def is_sizeable(width: float, height: float) -> bool:
    """In pixels. A smaller one is a logo, a signature or an icon."""
    return width >= _LEAST_WIDTH and height >= _LEAST_HEIGHT and width * height >= _LEAST_PIXELS


def picture_lines(name: str, render: Callable[[], Picture], extraction: Extraction) -> list[Line]:
    """A picture that comes again, such as a letterhead, is read only the first time. `name` tells pictures apart."""
    job, key = extraction.job, (f"{extraction.place.part}#{name}", 0)
    if key in job.pictures_seen:
        return []
    job.pictures_seen.add(key)
    if key not in job.scans and not job.thorough:
        job.has_put_off = True
        return []
    return scan_of(key, render, job).lines


def as_paragraph(lines: list[Line], extraction: Extraction) -> str:
    """Empty for a photograph, in which OCR makes out a stray letter at most."""
    if sum(len(line.text) for line in lines) < _LEAST_LETTERS:
        return ""
    pieces = pieces_of(lines, Joiner(extraction.job.known_words), None)
    return "\n".join([LABEL, *(piece.text or "\n".join(map(as_line, piece.rows)) for piece in pieces)])


def add_picture(name: str, data: bytes, extraction: Extraction) -> None:
    """Of an Office file, in which it is stored under this name."""
    from stillroom.extract.pages.image import open_image, picture_of

    try:
        with open_image(data) as image:
            if is_sizeable(image.width, image.height):
                lines = picture_lines(hashlib.sha256(data).hexdigest()[:16], partial(picture_of, image, 1), extraction)
                extraction.paragraph(as_paragraph(lines, extraction))
    except (Unreadable, OSError):
        if len(data) >= _LEAST_BYTES_OF_A_DRAWING:
            extraction.warn(f"A picture ({name.rpartition('/')[2]}) is of a kind that cannot be read.")
