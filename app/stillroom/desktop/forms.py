"""Controls that each stand for one value, and a form of them."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QGridLayout, QWidget

from stillroom.desktop.controls import caption, label
from stillroom.desktop.theme import GAP

_WIDTH = 280


class Choice(QComboBox):
    def __init__(self, name: str, options: Mapping[Any, str]) -> None:
        super().__init__()
        self._values: list[Any] = []
        self.setAccessibleName(name)
        self.offer(options)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.edited = self.currentIndexChanged

    def offer(self, options: Mapping[Any, str]) -> None:
        """What is chosen stays so, if it is among them."""
        if list(options) != self._values:
            chosen, self._values = self.get() if self._values else None, list(options)
            with QSignalBlocker(self):
                self.clear()
                self.addItems(list(options.values()))
                self.setCurrentIndex(self._values.index(chosen) if chosen in options else 0)

    def get(self) -> Any:
        return self._values[self.currentIndex()]

    def put(self, value: Any) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(self._values.index(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past a setting must not change it.


class Number(QDoubleSpinBox):
    def __init__(self, name: str, least: float, most: float, step: float, *, zero: str = "") -> None:
        """`zero` is shown in place of the least value."""
        super().__init__(decimals=0 if step >= 1 else 2, minimum=least, maximum=most, singleStep=step)
        self.setAccessibleName(name)
        self.setSpecialValueText(zero)
        self.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.edited = self.valueChanged

    def get(self) -> Any:
        return self.value() if self.decimals() else int(self.value())

    def put(self, value: Any) -> None:
        with QSignalBlocker(self):
            self.setValue(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Switch(QCheckBox):
    def __init__(self, name: str, text: str) -> None:
        super().__init__(caption(text))
        self.setAccessibleName(name)
        self.edited = self.clicked

    def get(self) -> Any:
        return self.isChecked()

    def put(self, value: Any) -> None:
        self.setChecked(value)


class Form(QWidget):
    """A row for each field of a dataclass of settings. `change` is called with the field's name and its new value."""

    def __init__(self, change: Callable[[str, Any], None], /, **controls: Choice | Number | Switch) -> None:
        super().__init__()
        self.controls = controls
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(GAP)
        grid.setColumnStretch(0, 1)
        for number, (name, control) in enumerate(controls.items()):
            if isinstance(control, Switch):
                grid.addWidget(control, number, 0, 1, 2)
            else:
                control.setFixedWidth(_WIDTH)
                grid.addWidget(label(control.accessibleName()), number, 0)
                grid.addWidget(control, number, 1)
            control.edited.connect(lambda *_, name=name: change(name, controls[name].get()))

    def show_values(self, values: Mapping[str, Any]) -> None:
        for name, control in self.controls.items():
            control.put(values[name])
