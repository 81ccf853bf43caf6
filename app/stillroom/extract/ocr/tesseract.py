"""Read lines in further languages with the Tesseract engine that is part of PyMuPDF."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import pymupdf

from stillroom.extract.ocr.strips import Pixels, Recognised

_HEIGHT, _MARGIN = 48, 24
_PITCH = _HEIGHT + _MARGIN
_STRIPS_AT_ONCE = 100
_LONGEST = 8000
_DOTS_PER_INCH = 288


def read(strips: Sequence[Pixels], folder: Path, codes: Sequence[str]) -> list[Recognised]:
    """The engine is slow to start, so it is shown many strips as one page."""
    groups = (strips[at : at + _STRIPS_AT_ONCE] for at in range(0, len(strips), _STRIPS_AT_ONCE))
    return [line for group in groups for line in _read_together(group, folder, codes)]


def _read_together(strips: Sequence[Pixels], folder: Path, codes: Sequence[str]) -> list[Recognised]:
    lengths = [min(_LONGEST, max(1, strip.shape[1] * _HEIGHT // strip.shape[0])) for strip in strips]
    sheet = np.full((len(strips) * _PITCH + _MARGIN, max(lengths) + 2 * _MARGIN), 255, np.uint8)
    for row, (strip, length) in enumerate(zip(strips, lengths, strict=True)):
        top = _MARGIN + row * _PITCH
        sheet[top : top + _HEIGHT, _MARGIN : _MARGIN + length] = _black_on_white(cv2.resize(strip, (length, _HEIGHT)))
    pixmap = pymupdf.Pixmap(pymupdf.csRGB, sheet.shape[1], sheet.shape[0], sheet.repeat(3).tobytes(), False)
    pixmap.set_dpi(_DOTS_PER_INCH, _DOTS_PER_INCH)
    recognised = pixmap.pdfocr_tobytes(compress=False, language="+".join(codes), tessdata=str(folder))
    words: list[list[tuple[str, float, float]]] = [[] for _ in strips]
    with pymupdf.open(stream=recognised) as document:
        zoom = sheet.shape[1] / document[0].rect.width
        for left, top, right, bottom, word, *_ in document[0].get_text("words"):
            row = min(max(0, int(((top + bottom) / 2 * zoom - _MARGIN / 2) // _PITCH)), len(strips) - 1)
            words[row].append((word, (left * zoom - _MARGIN) / lengths[row], (right * zoom - _MARGIN) / lengths[row]))
    ordered = (sorted(line, key=lambda word: word[1]) for line in words)
    return [Recognised(" ".join(word for word, _, _ in line), 1, line) for line in ordered]


def _black_on_white(strip: cv2.typing.MatLike) -> Pixels:
    grey = cv2.cvtColor(strip, cv2.COLOR_BGR2GRAY).astype(np.float32)
    ink = np.abs(grey - np.median(grey))
    return np.asarray(255 - 255 * ink / max(float(ink.max()), 1), np.uint8)
