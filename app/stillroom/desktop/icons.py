"""The icon set, in any colour."""

import functools

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from stillroom.core.paths import RESOURCES
from stillroom.desktop.theme import ICON_COLOUR

_FOLDER = RESOURCES / "icons"
_SIZES = (16, 32, 64, 128)


def icon(name: str, colour: str = ICON_COLOUR) -> QIcon:
    return _drawn(name, colour)


def draw_all() -> None:
    """While there is time, so that building a page takes less."""
    for file in _FOLDER.glob("*.svg"):
        icon(file.stem)


@functools.cache
def _drawn(name: str, colour: str) -> QIcon:
    drawing = QSvgRenderer((_FOLDER / f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode()))
    result = QIcon()
    for size in _SIZES:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            drawing.render(painter)
        result.addPixmap(pixmap)
    return result
