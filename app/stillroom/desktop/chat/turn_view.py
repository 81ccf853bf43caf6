"""One question and its answer."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, QTimer, QUrl, Signal
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from stillroom.agent.events import Answer, Outcome
from stillroom.chat.export import answer_markdown
from stillroom.core.citation import Citation, Passage
from stillroom.core.text import shorten
from stillroom.desktop.chat.answer_text import AnswerText
from stillroom.desktop.chat.approval_card import ApprovalCard
from stillroom.desktop.chat.fold import TextFold
from stillroom.desktop.chat.thumbnails import thumbnails
from stillroom.desktop.chat.tool_panel import ToolPanel
from stillroom.desktop.controls import button, column, discard, frame, icon_button, label, row, show_text, tooltip
from stillroom.desktop.notices import Notice
from stillroom.desktop.theme import GAP
from stillroom.tools.approval import Approval, Decision

_REDRAW_MILLISECONDS = 60
_PREVIEWED = 3


class TurnView(QWidget):
    citation_chosen = Signal(object, Citation)
    """The answer, and one of its citations."""
    link_clicked = Signal(QUrl)
    edit_wanted = Signal()
    regenerate_wanted = Signal()

    def __init__(self, question: str, turn: int | None = None, images: Sequence[bytes] = ()) -> None:
        super().__init__()
        self.question = question
        self.images = images
        self.turn = turn
        self.answer: Answer | None = None
        self.text = AnswerText()
        self.tools = ToolPanel()
        self.thinking = TextFold("Thinking")
        self._found = label(role="muted")
        self._found.hide()
        self._card: ApprovalCard | None = None
        self._draft = ""
        self._redraw = QTimer(self, singleShot=True, interval=_REDRAW_MILLISECONDS)
        self._activity = label(role="muted")
        self._edit = icon_button("pencil", "Edit and resend", self.edit_wanted.emit)
        self._regenerate = icon_button("refresh-cw", "Regenerate", self.regenerate_wanted.emit)
        pictures = [row(None, *thumbnails(images))] if images else []
        progress = (self.tools, self.thinking, self._activity, self._found)
        self._layout = column(*pictures, self._question_row(), *progress, self.text, gap=GAP)
        self.setLayout(self._layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

        self._redraw.timeout.connect(lambda: self.text.show_markdown(self._draft))
        self.text.citation_clicked.connect(self._choose)
        self.text.link_clicked.connect(self.link_clicked)

    @property
    def awaits_approval(self) -> bool:
        return self._card is not None

    def show_activity(self, activity: str) -> None:
        show_text(self._activity, f"{activity}…")

    def show_found(self, passages: Sequence[Passage]) -> None:
        """Something to read until the answer begins."""
        lines = (f"{each.place}: {shorten(each.body, 170)}" for each in passages[:_PREVIEWED])
        show_text(self._found, "\n\n".join(lines))

    def think(self, text: str) -> None:
        self.show_activity("Thinking")
        self.thinking.append(text)

    def ask_approval(self, approval: Approval, decide: Callable[[Decision], object]) -> None:
        def answer(decision: Decision) -> None:
            self._drop_card()
            decide(decision)

        self._stop_waiting()
        self._card = ApprovalCard(approval, answer)
        self._layout.addWidget(self._card)

    def _drop_card(self) -> None:
        if self._card:
            discard(self._card)
            self._card = None

    def _stop_waiting(self) -> None:
        self._activity.hide()
        self._found.hide()

    def append(self, text: str) -> None:
        self._stop_waiting()
        self._draft += text
        if not self._redraw.isActive():
            self._redraw.start()

    def finish(self, answer: Answer) -> None:
        self.answer = answer
        self._redraw.stop()
        self._drop_card()
        self.tools.finish(answer.tools)
        self.thinking.set_text(answer.reasoning)
        self._stop_waiting()
        self.text.show_markdown(answer.text, [citation.number for citation in answer.citations])
        if not answer.text:
            self.text.hide()
        if answer.notice:
            self._layout.addWidget(Notice(answer.notice, caution=answer.outcome is not Outcome.PASSAGES_ONLY))
        if answer.citations:
            self._layout.addLayout(column(*map(self._citation_button, answer.citations), gap=0))
        copy = icon_button("copy", "Copy", lambda: QApplication.clipboard().setText(answer_markdown(answer)))
        summary = label(_summary(answer), "muted", wrap=False)
        timing = label(_timing(answer), "muted", selectable=True)
        more = icon_button("info", "Where the time went", lambda: timing.setVisible(timing.isHidden()))
        self._layout.addLayout(row(copy, self._regenerate, more, summary, None, gap=4))
        self._layout.addWidget(timing)
        timing.hide()

    def allow_changes(self, *, edit: bool, regenerate: bool) -> None:
        self._edit.setEnabled(edit)
        if self.answer:
            self._regenerate.setVisible(regenerate)

    def _question_row(self) -> QWidget:
        bubble = label(self.question, "bubble", selectable=True)
        # A wrapping label prefers to be narrow and tall, so say how wide it should be.
        natural = bubble.fontMetrics().size(0, self.question[:2000]).width() + 34
        bubble.setMaximumWidth(natural)
        layout = row(None, self._edit, gap=4)
        layout.setAlignment(self._edit, Qt.AlignmentFlag.AlignVCenter)
        layout.addWidget(bubble, 8)
        return frame(layout)

    def _citation_button(self, citation: Citation) -> QWidget:
        passage = citation.passage
        section = shorten(passage.heading.rpartition(" > ")[2], 50)
        text = "  ·  ".join(filter(None, (f"[{citation.number}]  {passage.place}", section)))
        widget = button(text, lambda: self._choose(citation.number), "cited")
        widget.setToolTip(tooltip(shorten(citation.quote, 400)))
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        widget.setCursor(Qt.CursorShape.PointingHandCursor)
        return widget

    def _choose(self, number: int) -> None:
        if self.answer:
            self.citation_chosen.emit(self.answer, self.answer.citations[number - 1])


def _timing(answer: Answer) -> str:
    timing = answer.timing
    lines = ["  ·  ".join(f"{stage} {seconds:.1f} s" for stage, seconds in timing.stages.items())]
    if timing.tokens_written:
        lines.append(
            f"First word after {answer.first_token_seconds:.1f} s. Read {timing.tokens_read:,} tokens and reused "
            f"{timing.tokens_reused:,}; wrote {timing.tokens_written:,}, at {timing.tokens_per_second:.1f} a second."
        )
    return "\n".join(lines)


def _summary(answer: Answer) -> str:
    if answer.outcome is Outcome.STOPPED:
        return "Stopped"
    return f"{answer.model}  ·  {answer.seconds:.1f} s" if answer.outcome is Outcome.ANSWERED else ""
