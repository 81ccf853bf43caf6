"""Open a document's file in another program, or save it."""

from pathlib import Path, PurePath

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QWidget

from stillroom.core.errors import InvalidInput
from stillroom.desktop.backend import Backend
from stillroom.extract import formats
from stillroom.knowledge.records import Document


def open_original(backend: Backend, document: Document) -> None:
    workspace = backend.workspace

    def hand_over() -> Path:
        return workspace.handover.write(
            _name_to_open(document), workspace.documents.original(backend.user, document.id)
        )

    def launch(path: Path) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            backend.notices.error(f"No program on this computer opens {path.suffix} files. Save the file instead.")

    backend.tasks.run(hand_over, launch, slow=True)


def save_original(backend: Backend, document: Document, parent: QWidget) -> None:
    name, _ = QFileDialog.getSaveFileName(parent, "Save the original", PurePath(document.name).name)

    def save() -> None:
        data = backend.workspace.documents.original(backend.user, document.id)
        try:
            Path(name).write_bytes(data)
        except OSError as error:
            raise InvalidInput(f"{name} cannot be written: {error.strerror}.") from error

    if name:
        backend.tasks.run(save, slow=True)


def _name_to_open(document: Document) -> str:
    """The system chooses the program by the suffix, and would run a script rather than show it."""
    kinds = (format for format in formats.FORMATS if format.name == document.kind and format is not formats.CODE)
    suffixes = next(kinds, formats.TEXT).suffixes
    return document.name if PurePath(document.name).suffix.lower() in suffixes else document.name + suffixes[0]
