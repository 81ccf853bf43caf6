"""A person who has no mouse."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.support.window import Person

_MOST_TABS = 150


class Typist(Person):
    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.qtbot.keyClick(QApplication.focusWidget() or self.window, key, modifier)

    def reach(self, widget):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)
        for _ in range(_MOST_TABS):
            if widget.hasFocus():
                return
            self.press(Qt.Key.Key_Tab)
        raise AssertionError(f"Tab does not reach {widget.accessibleName()}, but ends at {QApplication.focusWidget()}")

    def click(self, name):
        self.wait(lambda: self.buttons(name))
        self.reach(self.buttons(name)[-1])
        self.press(Qt.Key.Key_Space)

    def fill(self, texts):
        self.wait(lambda: texts.keys() <= self.fields().keys())
        for name, text in texts.items():
            self.reach(field := self.fields()[name])
            self.press(Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
            self.qtbot.keyClicks(field, text)

    def choose(self, name, option):
        self.wait(lambda: name in self.fields() and self.fields()[name].findText(option) >= 0)
        self._step(box := self.fields()[name], box.findText(option), Qt.Key.Key_Up, Qt.Key.Key_Down)

    def open_tab(self, name):
        self.wait(lambda: self.tab(name))
        self._step(*self.tab(name), Qt.Key.Key_Left, Qt.Key.Key_Right)

    def send(self, question):
        self.fill({"Question": question})
        self.press(Qt.Key.Key_Return)

    def _step(self, widget, index, back, forth):
        self.reach(widget)
        for _ in range(abs(steps := index - widget.currentIndex())):
            self.press(forth if steps > 0 else back)
