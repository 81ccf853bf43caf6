"""The files and images of a chain's message. A remote image is loaded only when the user asks."""

import base64
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QByteArray, QSize, Qt
from PySide6.QtGui import QImageReader, QPixmap
from PySide6.QtWidgets import QFileDialog, QWidget
from shiboken6 import isValid

from stillroom.core.parts import Part, PartType
from stillroom.core.text import shorten, size_in_words
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, column, label, row
from stillroom.storage.files import explaining_writes, writing_whole

_LARGEST = QSize(560, 420)
_FORMATS = (b"png", b"jpeg", b"gif", b"webp")
"""Not SVG, which can refer to files."""


class AttachmentView(QWidget):
    def __init__(self, backend: Backend, part: Part) -> None:
        super().__init__()
        self._backend = backend
        self._part = part
        self.picture = label(shorten(part.url, 600), "muted", selectable=True)
        self.picture.setAccessibleName(part.text or "An image")
        if part.type is PartType.FILE:
            self._action = button(
                f"Save {part.text} ({size_in_words(len(part.base64.rstrip('=')) * 3 // 4)})…",
                self._save,
                icon_name="download",
            )
        else:
            self._action = button("Load the image from this address", self._load, icon_name="globe")
        self.setLayout(column(row(self._action, None), self.picture, gap=4))
        if part.type is PartType.FILE:
            self.picture.hide()
        elif part.base64:
            self._show(base64.b64decode(part.base64))

    def _load(self) -> None:
        backend = self._backend
        backend.wait_for(
            "Loading the image", partial(backend.workspace.pictures.load, backend.user, self._part.url), self._show
        )

    def _show(self, data: bytes) -> None:
        if not isValid(self):  # Another chat has been opened meanwhile.
            return
        self._action.hide()
        (buffer := QBuffer()).setData(QByteArray(data))
        reader = QImageReader(buffer)
        if bytes(reader.format().data()) in _FORMATS:
            reader.setScaledSize(
                reader.size().scaled(_LARGEST.boundedTo(reader.size()), Qt.AspectRatioMode.KeepAspectRatio)
            )
            if not (image := reader.read()).isNull():
                self.picture.setPixmap(QPixmap.fromImage(image))
                return
        self.picture.setText("That is not a PNG, JPEG, GIF or WebP image.")

    def _save(self) -> None:
        backend, part = self._backend, self._part

        def write(path: Path) -> None:
            with (
                backend.workspace.log.recording(backend.user, "export", of="a chain's file"),
                explaining_writes(path),
                writing_whole(path) as file,
            ):
                file.write(base64.b64decode(part.base64))

        if name := QFileDialog.getSaveFileName(self, "Save", part.text)[0]:
            backend.tasks.run(partial(write, Path(name)), lambda _: backend.notices.post("export", f"Saved {name}."))
