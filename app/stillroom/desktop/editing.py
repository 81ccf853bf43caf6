"""The parts of a page on which things are listed and edited."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import (
    QLabel,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QStackedWidget,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from stillroom.core.faults import describe
from stillroom.desktop.controls import Part, column, frame, label, row, scrolling, show_text, styled, tooltip
from stillroom.desktop.icons import icon
from stillroom.desktop.theme import GAP, MARGIN

_VALUE = Qt.ItemDataRole.UserRole
_LIST_WIDTH, _EDITOR_WIDTH = 240, 760
NEW = "\nnew"


def page_of_tabs(title: str, tabs: QTabWidget, pages: Mapping[str, QWidget]) -> QVBoxLayout:
    for name, page in pages.items():
        tabs.addTab(page, name)
    return column(label(title, "title"), styled(tabs, "compact"), margin=MARGIN + 4)


def text_box(name: str, text: str = "", lines: int = 4, hint: str = "") -> QPlainTextEdit:
    box = styled(QPlainTextEdit(tabChangesFocus=True, placeholderText=hint), "exact")
    box.setPlainText(text)
    box.setAccessibleName(name)
    box.setFixedHeight(lines * (box.fontMetrics().lineSpacing() + 1) + 20)
    return box


def titled(control: QWidget, about: str = "") -> QWidget:
    """Under its accessible name."""
    below = [label(about, "muted")] if about else []
    return frame(column(label(control.accessibleName(), "heading", wrap=False), control, *below, gap=4))


class Status(QLabel):
    """How the latest action in an editor went."""

    def __init__(self) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setMinimumWidth(1)
        self.hide()

    def say(self, text: str | None, role: str = "muted") -> None:
        styled(self, role).style().polish(self)
        show_text(self, text)

    def fail(self, error: Exception) -> None:
        self.say(describe(error), "error")


class Checklist(QListWidget):
    def __init__(self, name: str, options: Mapping[str, str], ticked: Collection[str], height: int = 170) -> None:
        """`options` gives each value's text. A ticked value that is not among them is shown too, and so is not lost."""
        super().__init__()
        styled(self, "exact").setAccessibleName(name)
        self.setFixedHeight(height)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for value in dict.fromkeys([*ticked, *options]):
            item = QListWidgetItem(options.get(value, value), self)
            item.setData(_VALUE, value)
            item.setToolTip(tooltip(item.text()))
            item.setCheckState(Qt.CheckState.Checked if value in ticked else Qt.CheckState.Unchecked)

    def get(self) -> tuple[str, ...]:
        items = map(self.item, range(self.count()))
        return tuple(item.data(_VALUE) for item in items if item.checkState() == Qt.CheckState.Checked)


@dataclass(frozen=True)
class Entry:
    key: str
    text: str
    icon: str
    value: Any
    setting: Any = None
    """Whatever else its editor shows. That is made anew when any of this changes."""


class ListAndEditor(QWidget):
    """Each editor lives on while another is shown, so that what has been typed into it is not lost."""

    def __init__(self, name: str, new_editor: Callable[[Any], QWidget], empty: str, *above: Part) -> None:
        super().__init__()
        self.list = QListWidget()
        self.list.setAccessibleName(name)
        self.list.setIconSize(QSize(16, 16))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._new_editor = new_editor
        self._entries: dict[str, Entry] = {}
        self._open: dict[str, QWidget] = {}
        self._wanted: str | None = None
        self._stack = QStackedWidget()
        self._stack.addWidget(frame(column(label(empty, "muted"), None, margin=MARGIN)))
        left = frame(column(*above, self.list))
        left.setFixedWidth(_LIST_WIDTH)
        self.setLayout(row(left, self._stack, gap=MARGIN))
        self.setContentsMargins(0, GAP + 4, 0, 0)
        self.list.currentItemChanged.connect(lambda item, _: self.choose(item.data(_VALUE)) if item else None)

    def show_entries(self, entries: Sequence[Entry]) -> None:
        before, self._entries = self._entries, {entry.key: entry for entry in entries}
        for key in [key for key in self._open if key != NEW and self._entries.get(key) != before.get(key)]:
            self._close(key)
        with QSignalBlocker(self.list):
            self.list.clear()
            for entry in entries:
                QListWidgetItem(icon(entry.icon), entry.text, self.list).setData(_VALUE, entry.key)
        if self._wanted != NEW:
            self.choose(self._wanted if self._wanted in self._entries else next(iter(self._entries), None))

    def choose(self, key: str | None) -> None:
        """One that is not listed yet is shown once it is."""
        self._wanted = key
        if key in self._entries and key not in self._open:
            self._add(key, self._entries[key].value)
        if key in self._open:
            self._stack.setCurrentWidget(self._open[key])
        with QSignalBlocker(self.list):
            self.list.setCurrentRow(list(self._entries).index(key) if key in self._entries else -1)

    def begin(self, value: Any) -> None:
        """Edit a new one."""
        self._close(NEW)
        self._add(NEW, value).setFocus()
        self.choose(NEW)

    def saved(self, key: str) -> None:
        if self._wanted == NEW:
            self._close(NEW)
        self.choose(key)

    def _add(self, key: str, value: Any) -> QWidget:
        (editor := self._new_editor(value)).setMaximumWidth(_EDITOR_WIDTH)
        editor.setContentsMargins(0, 0, GAP, 0)
        self._stack.addWidget(self._open.setdefault(key, scrolling(editor)))
        return editor

    def _close(self, key: str) -> None:
        if self._open.pop(key, None):  # A task may yet report to it, so it is deleted only with its page.
            self._stack.setCurrentIndex(0)
