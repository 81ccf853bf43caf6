"""Labels, buttons and layouts. Qt would read a label's or a tooltip's text as HTML; these never do."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QStyle,
    QStyleOptionButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from stillroom.desktop.icons import icon
from stillroom.desktop.theme import COLUMN_WIDTH, GAP, ICON_COLOUR, MARGIN, ON_ACCENT

Action = Callable[[], object]
Part = QWidget | QLayout | None
"""None takes up the spare room."""

FINDING = "finding"
"""The name of a field that the key for Find goes to, if it is in view."""

W = TypeVar("W", bound=QWidget)
L = TypeVar("L", bound=QBoxLayout)


def styled(widget: W, role: str) -> W:
    """`role` is a selector of the theme."""
    widget.setProperty("role", role)
    return widget


def label(text: str = "", role: str = "", *, wrap: bool = True, selectable: bool = False) -> QLabel:
    widget = styled(QLabel(), role)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    if wrap:
        widget.setMinimumWidth(1)  # Or one long word, such as a path, would widen the window.
    if selectable:
        widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return widget


def show_text(widget: QLabel, text: str | None) -> None:
    """A label with nothing to say takes no room."""
    widget.setText(text or "")
    widget.setVisible(bool(text))


def tooltip(text: str) -> str:
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def caption(text: str) -> str:
    """For buttons, which take `&` to mark a shortcut."""
    return text.replace("&", "&&")


class _Button(QPushButton):
    """Where there is no room for all of its text, it ends in an ellipsis."""

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionButton()
        self.initStyleOption(option)
        if (lacking := self.sizeHint().width() - self.width()) > 0:
            metrics, flags = self.fontMetrics(), Qt.TextFlag.TextShowMnemonic
            room = metrics.size(flags, self.text()).width() - lacking
            option.text = metrics.elidedText(self.text(), Qt.TextElideMode.ElideRight, room, flags)
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButton, option, painter, self)


def button(text: str, action: Action, role: str = "", icon_name: str = "") -> QPushButton:
    widget = styled(_Button(caption(f" {text}" if icon_name else text)), role)
    widget.setAccessibleName(text)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setAutoDefault(True)  # So that Enter presses it.
    if icon_name:
        widget.setIcon(icon(icon_name, ON_ACCENT if role == "primary" else ICON_COLOUR))
    widget.clicked.connect(lambda: action())
    return widget


def icon_button(icon_name: str, name: str, action: Action) -> QToolButton:
    widget = QToolButton()
    widget.setIcon(icon(icon_name))
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip(name))
    widget.clicked.connect(lambda: action())
    return widget


def field(name: str, text: str = "") -> QLineEdit:
    widget = QLineEdit(text)
    widget.setPlaceholderText(name)
    widget.setAccessibleName(name)
    return widget


def search_field(name: str) -> QLineEdit:
    widget = field(name)
    widget.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
    widget.setClearButtonEnabled(True)
    return widget


def progress_bar(name: str) -> QProgressBar:
    widget = QProgressBar()
    widget.setTextVisible(False)
    widget.setAccessibleName(name)
    return widget


def shortcut(owner: QWidget, keys: str | QKeySequence.StandardKey, action: Action, *, local: bool = False) -> None:
    """A `local` one works only while the focus is within `owner`."""
    key = QShortcut(QKeySequence(keys), owner)
    key.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut if local else Qt.ShortcutContext.WindowShortcut)
    key.activated.connect(action)


def row(*parts: Part, margin: int = 0, gap: int = GAP) -> QHBoxLayout:
    return _fill(QHBoxLayout(), parts, margin, gap)


def column(*parts: Part, margin: int = 0, gap: int = GAP) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, margin, gap)


def frame(layout: QLayout, role: str = "") -> QFrame:
    widget = styled(QFrame(), role)
    widget.setLayout(layout)
    return widget


def card_layout(title: str, *parts: Part) -> QVBoxLayout:
    return column(*([label(title, "heading")] if title else []), *parts, margin=MARGIN)


def card(title: str, *parts: Part) -> QFrame:
    return frame(card_layout(title, *parts), "card")


def cards(*parts: QWidget) -> QScrollArea:
    content = frame(column(*parts, None, gap=MARGIN - 4))
    content.setContentsMargins(0, MARGIN - 4, GAP, 0)
    content.setMaximumWidth(COLUMN_WIDTH)
    return scrolling(content)


def rule() -> QFrame:
    return styled(QFrame(), "rule")


def centred(content: QWidget, margin: int = MARGIN) -> QWidget:
    """A column of readable width."""
    content.setMaximumWidth(COLUMN_WIDTH)
    layout = row(margin=margin, gap=0)
    layout.addStretch(1)
    layout.addWidget(content, 1000)
    layout.addStretch(1)
    return frame(layout)


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
    area.setWidget(content)
    return area


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            discard(widget)


def _fill(layout: L, parts: tuple[Part, ...], margin: int, gap: int) -> L:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
