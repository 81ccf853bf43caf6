"""Keep the chat model ready: when the window opens, when its prompts change, and when a question is being typed."""

import threading
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer

from stillroom.desktop.backend import Backend

_AFTER_FIRST_PAINT_MILLISECONDS = 300
_STILL_WARM_MILLISECONDS = 30_000


class Warming(QObject):
    def __init__(
        self,
        backend: Backend,
        is_answering: Callable[[], bool],
        agent: Callable[[], str | None],
        chat: Callable[[], str | None],
    ) -> None:
        super().__init__(backend)
        self._backend = backend
        self._is_answering = is_answering
        self._agent = agent
        self._chat = chat
        self._has_read_ahead = False
        self._soon = QTimer(self, singleShot=True, interval=_AFTER_FIRST_PAINT_MILLISECONDS)
        self._recently = QTimer(self, singleShot=True, interval=_STILL_WARM_MILLISECONDS)
        self._soon.timeout.connect(self._warm)
        for changed in (backend.models_changed, backend.privacy_changed, backend.tools_changed, backend.agents_changed):
            changed.connect(self.warm_soon)
        self.warm_soon()

    def warm_soon(self) -> None:
        self._soon.start()

    def note_new_history(self) -> None:
        self._has_read_ahead = False

    def expect_a_question(self) -> None:
        """The model reads the chat so far. It may also have left the memory after its idle time."""
        if self._is_answering():
            self._has_read_ahead = False
        elif not self._has_read_ahead and (chat := self._chat()):
            self._has_read_ahead, backend = True, self._backend
            self._in_background(partial(backend.workspace.chat.read_ahead, backend.user, chat))
        if not self._recently.isActive():
            self._soon.start()
            self._recently.start()

    def _warm(self) -> None:
        if self._is_answering():  # Opening another model would end that answer.
            self._soon.start()
            return
        backend = self._backend
        self._in_background(partial(backend.workspace.chat.warm, backend.user, agent=self._agent()))

    def _in_background(self, prepare: Callable[[threading.Event], None]) -> None:
        def work(stop: threading.Event) -> tuple[()]:
            prepare(stop)
            return ()

        self._backend.tasks.stream(work, bool, lambda: None)
