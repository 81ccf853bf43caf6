"""Wait for a batch of files to be indexed, and say how it ended."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from stillroom.core.text import counted, shorten
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import Action
from stillroom.desktop.notices import listing
from stillroom.knowledge.ingest.intake import Admission, Receipt
from stillroom.knowledge.records import Document, Status

_GOOD_NEWS_MILLISECONDS = 15_000
_LONGEST_CAUSE = 200


class Batch(QObject):
    def __init__(
        self, backend: Backend, topic: str, source: str, receipts: list[Receipt], reveal: Callable[[Document], object]
    ) -> None:
        super().__init__(backend)
        self._backend = backend
        self._topic = topic
        self._source = source
        self._receipts = receipts
        self._reveal = reveal
        self._ids = [receipt.document_id for receipt in receipts if receipt.document_id]
        self._ended = False
        backend.library_changed.connect(self._look)
        self._look()

    def _look(self) -> None:
        workspace, user = self._backend.workspace, self._backend.user

        def outcome() -> list[Document] | None:
            if not self._ids:
                return []
            waiting = workspace.indexing.unsettled(user, self._source, self._ids)
            return None if waiting else workspace.documents.with_ids(user, self._source, self._ids)

        # An error means that the source has been deleted, and the batch with it.
        self._backend.tasks.run(outcome, self._report, lambda _: self._end())

    def _end(self) -> None:
        if not self._ended:
            self._ended = True
            self._backend.library_changed.disconnect(self._look)
            self.deleteLater()

    def _report(self, documents: list[Document] | None) -> None:
        if documents is None or self._ended:
            return
        self._end()
        notices, topic = self._backend.notices, self._topic
        ready = [document for document in documents if document.status is Status.READY]
        # Failures first, since they are the ones that the user expected to go in.
        troubled = sorted((d for d in documents if d.error or d.warning), key=lambda d: (not d.locked, not d.error))
        left_out = sorted((r for r in self._receipts if r.error), key=lambda r: r.admission is not Admission.FAILED)
        causes = [(d.name, d.error or f"Ready in part. {d.warning}") for d in troubled]
        causes += [(receipt.name, str(receipt.error)) for receipt in left_out]
        heading = f"{len(ready):,} of {len(self._receipts):,} ready."
        if all(receipt.admission is Admission.UNCHANGED for receipt in self._receipts):
            heading = f"Nothing has changed: your library already has {counted(len(self._receipts), 'file')}."
        choices: dict[str, Action] = {}
        if first := next(iter(troubled or ready), None):
            action = "Enter the password" if first.locked else "Show in Library" if troubled else "Preview"
            choices[action] = partial(self._reveal, first)
        if len(causes) > 1:
            choices["Copy the list"] = lambda: QApplication.clipboard().setText("\n".join(map(": ".join, causes)))
        text = listing(heading, [f"{name}: {shorten(cause, _LONGEST_CAUSE)}" for name, cause in causes])
        notices.post(topic, text, choices, caution=bool(causes))
        if not causes:
            QTimer.singleShot(_GOOD_NEWS_MILLISECONDS, notices, lambda: notices.withdraw(topic))
        if ready and not causes:
            self._backend.added.emit(ready[0])
