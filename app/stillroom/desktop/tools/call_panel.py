"""Run one call of a tool from a form, and show the reply and its time."""

import json
import threading
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from stillroom.core.text import shorten
from stillroom.desktop.backend import Backend
from stillroom.desktop.chat.approval_card import Approvals
from stillroom.desktop.controls import button, column, field, row
from stillroom.desktop.editing import Status, text_box, titled
from stillroom.desktop.forms import Choice
from stillroom.tools.approval import Approval, Decision
from stillroom.tools.capping import capped
from stillroom.tools.tool import Caller, Tool, ToolResult, ToolStatus

_SHOWN_CHARACTERS = 20_000
_LONG_TEXTS = ("content", "body", "json")


class CallPanel(QWidget):
    def __init__(self, backend: Backend, tool: Tool, *, is_saved: bool = True) -> None:
        super().__init__()
        self._backend = backend
        self._tool = tool
        self._is_saved = is_saved
        self._stop = threading.Event()
        self._schemas: dict[str, dict[str, Any]] = tool.parameters.get("properties", {})
        self.inputs = {name: self._input(name, schema) for name, schema in self._schemas.items()}
        self._run = button("Run", self._start, icon_name="play")
        self._cancel = button("Stop the call", lambda: self._stop.set())
        self._approval = Approvals(backend.tasks)
        self.status = Status()
        self.reply = text_box("Reply", lines=9)
        self.reply.setReadOnly(True)
        fields = [titled(each, self._schemas[name].get("description", "")) for name, each in self.inputs.items()]
        self.setLayout(column(*fields, row(self._run, self._cancel, None), self._approval, self.status, self.reply))
        self.reply.hide()
        self._cancel.hide()

    def _input(self, name: str, schema: dict[str, Any]) -> QLineEdit | QPlainTextEdit | Choice:
        is_required = name in self._tool.parameters.get("required", ())
        title = name if is_required else f"{name} (optional)"
        if values := schema.get("enum") or ([True, False] if schema.get("type") == "boolean" else None):
            options = {json.dumps(each): str(each) if isinstance(each, str) else json.dumps(each) for each in values}
            return Choice(title, options if is_required else {"": "Not given"} | options)
        if name in _LONG_TEXTS:
            return text_box(title, lines=3)
        (line := field(title)).setPlaceholderText("" if schema.get("type") == "string" else f"{_kind(schema)}, as JSON")
        line.returnPressed.connect(self._run_if_idle)
        return line

    def _arguments(self) -> dict[str, Any]:
        """The gate says what is wrong with them."""
        arguments = {}
        for name, control in self.inputs.items():
            is_choice = isinstance(control, Choice)
            text = (
                control.get()
                if isinstance(control, Choice)
                else control.text()
                if isinstance(control, QLineEdit)
                else control.toPlainText()
            )
            if text:
                try:
                    arguments[name] = (
                        json.loads(text) if is_choice or "string" not in _kind(self._schemas[name]) else text
                    )
                except (ValueError, RecursionError):
                    arguments[name] = text
        return arguments

    def _run_if_idle(self) -> None:
        self._run.click()

    def _start(self) -> None:
        backend, tool, arguments = self._backend, self._tool, self._arguments()
        toolbox, thinking = backend.workspace.toolbox, 0.0

        def approve(stop: threading.Event, approval: Approval) -> Decision:
            """To press Run is to approve sending what the form shows, unless the tool asks every time."""
            nonlocal thinking
            if Decision.ALWAYS in approval.choices and approval.tool_name == tool.name and not tool.changes_data:
                return Decision.ONCE
            asked = time.monotonic()
            decision = self._approval.ask(stop, approval)
            thinking += time.monotonic() - asked
            return decision

        def call(stop: threading.Event) -> Iterator[tuple[ToolResult, float]]:
            caller, started = Caller(backend.user, partial(approve, stop), stop), time.monotonic()
            result = (
                toolbox.call(caller, tool.name, arguments)
                if self._is_saved
                else toolbox.try_out(caller, tool, arguments)
            )
            yield result, time.monotonic() - started - thinking

        self._set_busy(True)
        self.status.say("Running…")
        self._stop = backend.tasks.stream(call, lambda done: self._show(*done), lambda: self._set_busy(False))

    def _set_busy(self, busy: bool) -> None:
        self._run.setEnabled(not busy)
        self._cancel.setVisible(busy)
        self._approval.clear()

    def _show(self, result: ToolResult, seconds: float) -> None:
        went_well = result.status is ToolStatus.OK
        words = [
            f"{result.status.capitalize()} in {seconds * 1000:,.0f} ms.",
            shorten(result.summary, 600),
            *result.notices,
        ]
        self.status.say(" ".join(words), "" if went_well else "error")
        self.reply.setPlainText(json.dumps(capped(result.result, _SHOWN_CHARACTERS), indent=2, ensure_ascii=False))
        self.reply.setVisible(went_well)


def _kind(schema: dict[str, Any]) -> str:
    kinds = [each.get("type", "any value") for each in schema.get("anyOf", [schema])]
    return " or ".join(" or ".join(kind) if isinstance(kind, list) else kind for kind in kinds)
