"""Recognise a page: find its lines and which way they run, and read each with the engine that knows its script."""

import functools
import math
import re
import statistics
from pathlib import Path

import numpy as np
from PIL.Image import Image

from stillroom.extract.lines import Line, top_down
from stillroom.extract.ocr import tesseract
from stillroom.extract.ocr.languages import COMPANION, installed_in
from stillroom.extract.ocr.rapid import Rapid
from stillroom.extract.ocr.scan import Scan
from stillroom.extract.ocr.strips import Pixels, Quad, Recognised, box_of, cut, size_of, turned

_SURE, _NOISE = 0.85, 0.5
_MOST_DOUBT = 0.2
"""The share of a page's text, by length, that may be doubtful: signatures, stamps and logos."""
_LOGO_LENGTH = 8
"""In line heights. No more than this, in all, is an icon or a logo rather than text that was missed."""
_SAMPLED = 4
_TYPE_HEIGHT = 0.7
"""Of a line's box."""
_OTHER_SCRIPT = re.compile(r"[\u0370-\u0e7f\uac00-\ud7af]")

_rapid = functools.cache(Rapid)


def recognise(image: Image, languages: Path | None) -> Scan:
    pixels = np.ascontiguousarray(np.asarray(image, np.uint8)[:, :, ::-1])
    quads, codes = _rapid().find(pixels), installed_in(languages)
    if not quads:
        return Scan([], [], True, codes)
    quarters = _quarters_turned(pixels, quads)
    quads = [turned(quad, quarters) for quad in quads]
    strips = [cut(pixels, _along_its_length(quad)) for quad in quads]
    lines = _rapid().read(strips)
    doubts = [_is_doubtful(line, strip) for line, strip in zip(lines, strips, strict=True)]
    if languages and codes and _share(doubts, strips) > _MOST_DOUBT / 4:
        for at, second in enumerate(tesseract.read(strips, languages, [*codes, COMPANION])):
            if len(_OTHER_SCRIPT.findall(second.text)) > (0.2 if doubts[at] else 0.6) * len(second.text):
                lines[at], doubts[at] = second, False
    kept = [(line, quad) for line, quad in zip(lines, quads, strict=True) if line.text and line.confidence >= _NOISE]
    angle = _slope(quads)
    return Scan(
        top_down(_level(line.text, quad, angle) for line, quad in kept),
        [(word, box_of(_along_its_length(quad), start, end)) for line, quad in kept for word, start, end in line.words],
        _share(doubts, strips) <= _MOST_DOUBT or sum(s.shape[1] / s.shape[0] for s in strips) < _LOGO_LENGTH,
        codes,
    )


def _quarters_turned(pixels: Pixels, quads: list[Quad]) -> int:
    """Vertical Chinese and Japanese count as turned once, which also puts their columns in order."""
    sizes = [size_of(quad) for quad in quads]
    sideways = int(sum(height - length for length, height in sizes) > 0)
    candidates = sorted((turned(quad, sideways) for quad in quads), key=lambda quad: -size_of(quad)[0])
    strips = [cut(pixels, quad) for quad in candidates[:_SAMPLED]]
    samples = [strip[:, : 10 * strip.shape[0]] for strip in strips]
    as_is, upside_down = (
        statistics.fmean(line.confidence for line in _rapid().read([sample[::way, ::way].copy() for sample in samples]))
        for way in (1, -1)
    )
    return sideways + 2 * (upside_down > max(as_is, _SURE))


def _along_its_length(quad: Quad) -> Quad:
    """For a line that runs across the others, such as a vertical heading."""
    length, height = size_of(quad)
    return turned(quad, 1) if height > 2.5 * length else quad


def _is_doubtful(line: Recognised, strip: Pixels) -> bool:
    """The model passes over a script that it does not know, and may be sure of the few digits in between."""
    room = strip.shape[1] / strip.shape[0]
    return line.confidence < _SURE or (room > 3 and sum(end - start for _, start, end in line.words) < 0.4)


def _share(chosen: list[bool], strips: list[Pixels]) -> float:
    return float(np.average(chosen, weights=[strip.shape[1] for strip in strips]))


def _slope(quads: list[Quad]) -> float:
    """The direction of the text, in radians. A sheet seldom lies straight in the scanner."""
    longest = max(size_of(quad)[0] for quad in quads)
    x, y = np.median([(q[1] - q[0]) / size_of(q)[0] for q in quads if size_of(q)[0] >= longest / 3], axis=0)
    return math.atan2(y, x)


def _level(text: str, quad: Quad, angle: float) -> Line:
    (x, y), (length, height), cos, sin = quad.mean(axis=0).tolist(), size_of(quad), math.cos(angle), math.sin(angle)
    along, across, half = x * cos + y * sin, y * cos - x * sin, _TYPE_HEIGHT * height / 2
    reach = max(length / 2 - (height / 2 - half), 1)
    return Line(text, along - reach, across - half, along + reach, across + half, box_of(quad))
