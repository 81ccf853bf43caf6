"""Notice when a document that the open chat quotes is deleted, closed to the user, or open again."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from stillroom.desktop.backend import Backend


class Screening(QObject):
    changed = Signal(str)
    """With the chat's id."""

    def __init__(self, backend: Backend, open_chat: Callable[[], str | None]) -> None:
        super().__init__(backend)
        self._backend = backend
        self._open_chat = open_chat
        self._known: tuple[str, set[str]] = ("", set())
        for changed in (backend.library_changed, backend.privacy_changed, backend.team_changed):
            changed.connect(self._look)

    def _look(self) -> None:
        backend = self._backend
        if chat := self._open_chat():
            backend.tasks.run(
                lambda: backend.workspace.conversations.closed_documents(backend.user, chat),
                lambda closed: self._compare(chat, closed),
                bool,
            )

    def _compare(self, chat: str, closed: set[str]) -> None:
        before, self._known = self._known[1] if self._known[0] == chat else set(), (chat, closed)
        if closed != before:
            self.changed.emit(chat)
