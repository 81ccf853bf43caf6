"""Cut a line of text out of a picture, level and the right way up, and find the way back."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from stillroom.core.structure import Box

Pixels = NDArray[np.uint8]
Quad = NDArray[np.float32]
"""Four corners, clockwise from the top left of the text as it is read."""


@dataclass(frozen=True)
class Recognised:
    text: str
    confidence: float
    words: list[tuple[str, float, float]]
    """Each with where it starts and ends, as shares of the strip's length."""


def turned(quad: Quad, quarters: int) -> Quad:
    """For text that is turned clockwise by so many right angles."""
    return np.roll(quad, -quarters, axis=0)


def size_of(quad: Quad) -> tuple[float, float]:
    """Its length along the text, and its height."""
    return float(np.linalg.norm(quad[1] - quad[0])), float(np.linalg.norm(quad[3] - quad[0]))


def cut(pixels: Pixels, quad: Quad) -> Pixels:
    length, height = (max(2, round(side)) for side in size_of(quad))
    corners = np.array([[0, 0], [length, 0], [length, height], [0, height]], np.float32)
    transform = cv2.getPerspectiveTransform(quad, corners)
    strip = cv2.warpPerspective(
        pixels, transform, (length, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return np.asarray(strip, np.uint8)


def box_of(quad: Quad, start: float = 0, end: float = 1) -> Box:
    corners = np.array([a + (b - a) * share for a, b in (quad[[0, 1]], quad[[3, 2]]) for share in (start, end)])
    (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    return left, top, right, bottom
