"""Drive the real window as a person would."""

import os

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
)

from stillroom.desktop.app import prepare
from stillroom.desktop.window import Window

PATIENCE = int(os.environ.get("STILLROOM_TEST_PATIENCE", 90)) * 1000


def trigger(menu, text):
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == text).trigger()


class Person:
    def __init__(self, qtbot, folders):
        self.qtbot = qtbot
        self.window = Window(folders)
        self.window.show()
        self.window.activateWindow()

    @property
    def view(self):
        return self.window.view

    @property
    def chat(self):
        return self.view.chat

    @property
    def workspace(self):
        return self.view.backend.workspace

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def sees(self, text):
        return any(text in label.text() for label in self.window.findChildren(QLabel) if label.isVisible())

    def seen(self, start):
        return next(each.text() for each in self.window.findChildren(QLabel) if each.text().startswith(start))

    def wait_to_see(self, text):
        self.wait(lambda: self.sees(text))

    def buttons(self, name):
        found = self.window.findChildren(QAbstractButton)
        found = [b for b in found if b.isVisible() and b.isEnabled() and b.accessibleName().startswith(name)]
        return [button for button in found if button.accessibleName() == name] or found

    def click(self, name):
        self.wait(lambda: (found := self.buttons(name)) and found[-1].height())  # None until it is laid out.
        self.qtbot.mouseClick(self.buttons(name)[-1], Qt.MouseButton.LeftButton)

    def fields(self):
        found = (each for kind in (QLineEdit, QPlainTextEdit, QComboBox) for each in self.window.findChildren(kind))
        return {each.accessibleName(): each for each in found if each.isVisible()}

    def fill(self, texts):
        """By the name of each field."""
        self.wait(lambda: texts.keys() <= self.fields().keys())
        for name, text in texts.items():
            field = self.fields()[name]
            (field.setText if isinstance(field, QLineEdit) else field.setPlainText)(text)

    def text_of(self, name):
        field = self.fields().get(name)
        return "" if field is None else field.text() if isinstance(field, QLineEdit) else field.toPlainText()

    def choose(self, name, option):
        self.wait(lambda: name in self.fields() and self.fields()[name].findText(option) >= 0)
        self.fields()[name].setCurrentText(option)

    def open_tab(self, name):
        self.wait(lambda: self.tab(name))
        bar, index = self.tab(name)
        bar.setCurrentIndex(index)

    def tab(self, name):
        bars = (bar for bar in self.window.findChildren(QTabBar) if bar.isVisible())
        return next(((bar, at) for bar in bars for at in range(bar.count()) if bar.tabText(at) == name), None)

    def open_settings(self, tab):
        self.click("Settings")
        self.open_tab(tab)
        return self.view.show_settings()

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
        details = (actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        entering = QDragEnterEvent(QPointF(600, 300), *details)
        QApplication.sendEvent(self.window, entering)
        assert entering.isAccepted()
        dropping = QDropEvent(QPointF(600, 300), *details)
        QApplication.sendEvent(self.window, dropping)
        assert dropping.dropAction() == Qt.DropAction.CopyAction

    def wait_until_ready(self, count):
        def ready():
            counts = self.workspace.sources.counts(self.view.backend.user).values()
            return sum(each.ready for each in counts) == count and not any(each.indexing for each in counts)

        self.wait(ready)
        self.wait(lambda: self.chat.sources.model.rowCount())

    def select_on_page(self, pages, page, first, last):
        """Drag the mouse from one word to another."""
        self.wait(lambda: pages.selection.words.get(page))
        words = pages.selection.words[page]
        boxes = [next(box for text, box in words if text == wanted) for wanted in (first, last)]
        start, end = (pages.area(page, box).center().toPoint() for box in boxes)
        self.qtbot.mousePress(pages.viewport(), Qt.MouseButton.LeftButton, pos=start)
        self.qtbot.mouseMove(pages.viewport(), end)
        self.qtbot.mouseRelease(pages.viewport(), Qt.MouseButton.LeftButton, pos=end)

    def export(self, button, path, monkeypatch, kind=""):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), kind))
        self.click(button) if isinstance(button, str) else button()
        self.wait_to_see(f"Exported to {path}")
        return path.read_bytes()

    def script(self, model):
        self.workspace.models.open = lambda *_: model
        return model

    def send(self, question):
        self.chat.composer.editor.clear()
        self.qtbot.keyClicks(self.chat.composer.editor, question)
        self.qtbot.keyClick(self.chat.composer.editor, Qt.Key.Key_Return)

    def ask(self, question):
        self.send(question)
        return self.answer()

    def answer(self):
        self.wait(lambda: not self.chat.busy)
        return self.chat.transcript.views[-1]


@pytest.fixture(scope="session")
def app(qapp):
    prepare(qapp)
    return qapp


@pytest.fixture
def open_window(app, qtbot, folders):
    people = []

    def open_window(where=folders, *, wait=True, kind=Person):
        people.append(person := kind(qtbot, where))
        if wait:
            person.wait(lambda: person.view or person.buttons("Keep the key in a file"))
            if not person.view:
                person.click("Keep the key in a file")
                person.wait(lambda: person.view)
        return person

    yield open_window
    for person in people:
        person.window.close()
        person.window.deleteLater()


@pytest.fixture
def person(open_window):
    return open_window()
