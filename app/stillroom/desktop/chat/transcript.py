"""The column of turns. It follows the stream unless the user has scrolled up."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QTimer, Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from stillroom.chat.conversations import Turn
from stillroom.desktop.chat.turn_view import TurnView
from stillroom.desktop.controls import button, centred, column, discard, frame, row, scrolling
from stillroom.desktop.theme import MARGIN

_TURNS_AT_ONCE = 10
_MOST_SHOWN = 15
_NEAR_THE_END = 24


class _Turns(QVBoxLayout):
    """The scroll area grows a moment after a turn does. Meanwhile, a plain layout would squeeze every turn to fit."""

    def setGeometry(self, room: QRect) -> None:
        super().setGeometry(QRect(room.x(), room.y(), room.width(), self.heightForWidth(room.width())))


class Transcript(QWidget):
    view_added = Signal(TurnView)

    def __init__(self) -> None:
        super().__init__()
        self.views: list[TurnView] = []
        self._earlier: list[Turn] = []
        self._turns = _Turns()
        self._turns.setSpacing(MARGIN)
        self._more = frame(row(None, button("Show earlier messages", self._show_earlier), None))
        area = scrolling(centred(frame(column(self._more, self._turns, None)), margin=MARGIN + 8))
        self.setLayout(column(area))
        self._more.hide()
        self._to_build = 0
        self._building = QTimer(self, interval=1)
        self._building.timeout.connect(self._build_one)

        self.bar = area.verticalScrollBar()
        self._from_end: int | None = 0
        """The distance from the end to hold while the content grows, or None to stay put."""
        self.bar.rangeChanged.connect(self._hold_place)
        self.bar.actionTriggered.connect(self._note_scroll)

    def show_turns(self, turns: Sequence[Turn], live: TurnView | None = None) -> None:
        """`live` stands in for the turn that is being answered. A long chat shows only its end at first."""
        self.remove_from(0, keep=live)
        self._earlier = [turn for turn in turns if not (live and turn.id == live.turn)]
        self._show_earlier()
        if live:
            self._place(len(self.views), live)
        self._from_end = 0

    def append(self, view: TurnView) -> None:
        """The oldest are put away, so that a long chat stays as quick as a short one."""
        while len(self.views) >= _MOST_SHOWN and (old := self.views[0]).turn and old.answer:
            self._earlier.append(Turn(old.turn, 0, old.question, old.answer, tuple(old.images)))
            self._turns.removeWidget(self.views.pop(0))
            discard(old)
            self._more.show()
        self._place(len(self.views), view)
        self.view_added.emit(view)
        self._from_end = 0

    def remove_from(self, position: int, keep: TurnView | None = None) -> None:
        """A view whose answer is still coming is only hidden, to be shown again with its chat."""
        for view in self.views[position:]:
            self._turns.removeWidget(view)
            if view is keep or view.answer is None:
                view.hide()
            else:
                discard(view)
        del self.views[position:]

    def _show_earlier(self) -> None:
        """The latest of them at once, and the others one by one, so that the window answers in between."""
        self._from_end = self.bar.maximum() - self.bar.value()
        self._to_build = min(_TURNS_AT_ONCE, len(self._earlier))
        self._more.setVisible(len(self._earlier) > self._to_build)
        self._building.start()
        self._build_one()

    def _build_one(self) -> None:
        if not self._to_build:
            self._building.stop()
            return
        self._to_build -= 1
        turn = self._earlier.pop()
        view = TurnView(turn.question, turn.id, turn.images, is_draft=turn.answer.of_draft)
        view.finish(turn.answer)
        self._place(0, view)
        self.view_added.emit(view)

    def _place(self, position: int, view: TurnView) -> None:
        self.views.insert(position, view)
        self._turns.insertWidget(position, view)
        view.show()

    def _hold_place(self) -> None:
        if self._from_end is not None:
            self.bar.setValue(self.bar.maximum() - self._from_end)

    def _note_scroll(self) -> None:
        self._from_end = 0 if self.bar.maximum() - self.bar.sliderPosition() <= _NEAR_THE_END else None
