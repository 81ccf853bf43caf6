"""How a document's state, and the whole queue's, are shown."""

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from stillroom.core.text import counted
from stillroom.desktop.controls import column, label, progress_bar, show_text
from stillroom.desktop.icons import icon
from stillroom.desktop.theme import GAP, WARNING
from stillroom.knowledge.records import Counts, Document, Status


def status_text(document: Document) -> str:
    stage = document.status.capitalize()
    if document.status is Status.FAILED:
        return f"{stage}: {document.error}" + (" The earlier version is still in use." if document.replaces else "")
    if document.status is Status.READY:
        return f"{stage}. {document.warning}" if document.warning else stage
    if document.replaces:
        return f"{stage} the new version" if document.status is not Status.QUEUED else "New version queued"
    return f"{stage}; searchable by keyword" if document.status is Status.EMBEDDING else stage


def status_icon(document: Document) -> QIcon:
    return icon("triangle-alert", WARNING) if document.error or document.warning else icon("file-text")


class IndexingStatus(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._text = label(role="muted")
        self._failures = label(role="error")
        self._bar = progress_bar("Indexing")
        self._settled_before = 0
        self.setLayout(column(self._failures, self._text, self._bar, margin=GAP))
        self.hide()

    def show_counts(self, counts: Counts) -> None:
        settled = counts.ready + counts.failed
        if not counts.indexing or self.isHidden() or self._bar.isHidden():
            self._settled_before = settled
        done = max(0, settled - self._settled_before)
        show_text(self._text, f"Indexing {done + 1:,} of {done + counts.indexing:,}" if counts.indexing else None)
        failures = f"{counted(counts.failed, 'document')} could not be read. The Library says why."
        show_text(self._failures, failures if counts.failed else None)
        self._bar.setRange(0, done + counts.indexing if done else 0)
        self._bar.setValue(done)
        self._bar.setVisible(bool(counts.indexing))
        self.setVisible(bool(counts.indexing or counts.failed))
