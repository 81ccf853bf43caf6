"""Read lines in further languages with the Tesseract engine that is part of PyMuPDF."""

import bisect
import itertools
import re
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
_WORD_GAP = _HEIGHT / 4
_HANGUL = re.compile(r"[\uac00-\ud7af]")

_Word = tuple[str, float, float]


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
    rows: list[list[_Word]] = [[] for _ in strips]
    with pymupdf.open(stream=recognised) as document:
        zoom = sheet.shape[1] / document[0].rect.width
        for left, top, right, bottom, word, *_ in document[0].get_text("words"):
            row = min(max(0, int(((top + bottom) / 2 * zoom - _MARGIN / 2) // _PITCH)), len(strips) - 1)
            rows[row].append((word, left * zoom - _MARGIN, right * zoom - _MARGIN))
    lines = []
    for row, (words, length) in enumerate(zip(rows, lengths, strict=True)):
        words.sort(key=lambda word: word[1])
        if any(_HANGUL.search(word) for word, _, _ in words):
            words = _respaced(words, sheet[_MARGIN + row * _PITCH :, _MARGIN:][:_HEIGHT, :length])
        shares = [(word, left / length, right / length) for word, left, right in words]
        lines.append(Recognised(" ".join(word for word, _, _ in words), 1, shares))
    return lines


def _respaced(words: list[_Word], strip: Pixels) -> list[_Word]:
    """The engine breaks Korean into words almost at random, so take the spaces from the gaps in the ink."""
    ink = np.flatnonzero(strip.min(axis=0) < 128).tolist()
    gaps = [(before + after) / 2 for before, after in itertools.pairwise(ink) if after - before > _WORD_GAP]
    letters = [
        (letter, left + (right - left) * n / len(word), left + (right - left) * (n + 1) / len(word))
        for word, left, right in words
        for n, letter in enumerate(word)
    ]
    runs = (list(run) for _, run in itertools.groupby(letters, lambda x: bisect.bisect(gaps, (x[1] + x[2]) / 2)))
    return [("".join(letter for letter, _, _ in run), run[0][1], run[-1][2]) for run in runs]


def _black_on_white(strip: cv2.typing.MatLike) -> Pixels:
    grey = cv2.cvtColor(strip, cv2.COLOR_BGR2GRAY).astype(np.float32)
    ink = np.abs(grey - np.median(grey))
    return np.asarray(255 - 255 * ink / max(float(ink.max()), 1), np.uint8)
