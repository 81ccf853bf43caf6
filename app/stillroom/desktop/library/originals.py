"""Open a document's file in another program, or save it, or all of a source's."""

import threading
from functools import partial
from pathlib import Path, PurePath

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QWidget

from stillroom.core.text import counted
from stillroom.desktop.adding import choose_folder
from stillroom.desktop.backend import Backend
from stillroom.extract import formats
from stillroom.knowledge.records import Document, Source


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

    if name:
        backend.tasks.run(
            lambda: backend.workspace.exports.original(backend.user, document.id, Path(name), replace=True), slow=True
        )


def export_originals(backend: Backend, source: Source, parent: QWidget) -> None:
    def export(folder: Path, stop: threading.Event) -> str:
        count = sum(1 for _ in backend.workspace.exports.originals(backend.user, source.id, folder, stop))
        return f"Wrote {counted(count, 'file')} to {folder}. They are not encrypted."

    for folder in choose_folder(parent, f"Export the files of {source.name}"):
        backend.wait_for("Exporting", partial(export, folder), lambda done: backend.notices.post("export", done))


def _name_to_open(document: Document) -> str:
    """The system chooses the program by the suffix, and would run a script rather than show it."""
    kinds = (format for format in formats.FORMATS if format.name == document.kind and format is not formats.CODE)
    suffixes = next(kinds, formats.TEXT).suffixes
    return document.name if PurePath(document.name).suffix.lower() in suffixes else document.name + suffixes[0]
