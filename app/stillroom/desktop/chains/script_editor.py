"""Write a script, have the model draft it, and try it."""

import json
import re
import threading
from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QFontDatabase, QTextCursor, QTextFormat
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from stillroom.builtin.script import RUN_JAVASCRIPT
from stillroom.chains.drafting import draft_script
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, column, field, row
from stillroom.desktop.editing import Status, text_box
from stillroom.desktop.theme import colours
from stillroom.tools.tool import Caller, ToolResult, ToolStatus


def code_box(name: str, text: str = "", lines: int = 4, hint: str = "") -> QPlainTextEdit:
    box = text_box(name, text, lines, hint)
    box.document().setDefaultFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    return box


class ScriptEditor(QWidget):
    edited = Signal()

    def __init__(self, backend: Backend, code: str, names: Callable[[], list[str]]) -> None:
        """`names` gives those that the script will have in its state."""
        super().__init__()
        self._backend = backend
        self._names = names
        self.setAccessibleName("code")
        self.code = code_box("Script", code, 8, "return env.state.text.length;")
        self._task = field("What the script should do")
        self._state = field("env.state for a test run, as JSON")
        self._status = Status()
        self._console = code_box("Console and result", lines=4)
        self._console.setReadOnly(True)
        drafting = row(self._task, button("Draft it", self._draft, icon_name="sparkles"))
        trying = row(self._state, button("Test Run", self._try, icon_name="play"))
        self.setLayout(column(self.code, drafting, trying, self._status, self._console))
        self._console.hide()
        self.code.textChanged.connect(self.edited)
        self.code.textChanged.connect(lambda: self.code.setExtraSelections([]))

    def _draft(self) -> None:
        backend, task, names = self._backend, self._task.text(), self._names()

        def write(stop: threading.Event) -> str:
            return draft_script(backend.workspace.finder.model(Caller(backend.user, sources=list)), task, names, stop)

        backend.wait_for("Drafting the script", write, self._insert)

    def _insert(self, code: str) -> None:
        cursor = self.code.textCursor()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(code)
        self._status.say("A model wrote this, so read it and try it. Undo brings back what was there.")

    def _try(self) -> None:
        backend, arguments = (
            self._backend,
            {"code": self.code.toPlainText(), "state": self._state.text().strip() or "{}"},
        )

        def run(stop: threading.Event) -> ToolResult:
            return backend.workspace.toolbox.call(Caller(backend.user, stop=stop), RUN_JAVASCRIPT, arguments)

        backend.wait_for("Running the script", run, self._show)

    def _show(self, result: ToolResult) -> None:
        went_well, told = result.status is ToolStatus.OK, str(result.result.get("error", ""))
        self._status.say(told, "error")
        value = json.dumps(result.result.get("value"), indent=2, ensure_ascii=False)
        self._console.setPlainText(f"{result.result.get('console', '')}→ {value}")
        self._console.setVisible(went_well)
        if line := re.match(r"Line (\d+):", told):
            mark = QTextEdit.ExtraSelection()
            mark.cursor = QTextCursor(self.code.document().findBlockByNumber(int(line[1]) - 1))
            mark.format.setBackground(QColor(colours().wrong))
            mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            self.code.setTextCursor(mark.cursor)
            self.code.setExtraSelections([mark])
