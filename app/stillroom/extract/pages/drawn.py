"""What the page viewer is sent."""

from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.core.structure import Box


@dataclass(frozen=True)
class Drawn:
    width: int
    height: int
    pixels: bytes
    """RGB, row by row."""
    words: Sequence[tuple[str, Box]] = ()
    """In reading order, each in shares of the page."""


@dataclass(frozen=True)
class Highlights:
    """As shares of the width and the height of the page as it is drawn."""

    passage: Sequence[Box] = ()
    support: Sequence[Box] = ()
