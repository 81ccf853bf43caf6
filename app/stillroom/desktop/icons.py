"""The icon set, in any colour."""

import functools

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from stillroom.core.paths import RESOURCES
from stillroom.desktop.theme import ICON_COLOUR

_SIZES = (16, 32, 64, 128)


@functools.cache
def icon(name: str, colour: str = ICON_COLOUR) -> QIcon:
    drawing = QSvgRenderer((RESOURCES / "icons" / f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode()))
    result = QIcon()
    for size in _SIZES:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            drawing.render(painter)
        result.addPixmap(pixmap)
    return result
