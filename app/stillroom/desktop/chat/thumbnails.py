"""Small views of a question's images."""

from collections.abc import Sequence

from PySide6.QtCore import QBuffer, QByteArray, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QImageWriter, QPixmap
from PySide6.QtWidgets import QLabel

from stillroom.desktop.controls import label

_SIZE = QSize(160, 72)


def thumbnails(images: Sequence[bytes]) -> list[QLabel]:
    views = []
    for number, image in enumerate(images, 1):
        views.append(view := label(f"Image {number}", "muted", wrap=False))
        view.setAccessibleName(view.text())
        (buffer := QBuffer()).setData(QByteArray(image))
        reader = QImageReader(buffer)
        reader.setAutoTransform(True)
        reader.setScaledSize(reader.size().scaled(_SIZE * view.devicePixelRatioF(), Qt.AspectRatioMode.KeepAspectRatio))
        if not (small := reader.read()).isNull():
            small.setDevicePixelRatio(view.devicePixelRatioF())
            view.setPixmap(QPixmap.fromImage(small))
    return views


def as_png(image: QImage) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())
