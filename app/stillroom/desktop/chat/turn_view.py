"""One question and its answer."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer, QUrl, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from stillroom.agent.assessment import UNEXPLAINED, Standing, assess
from stillroom.agent.events import (
    AgentEvent,
    Answer,
    Finished,
    Outcome,
    Reasoning,
    Text,
    ToolFinished,
    ToolStarted,
    Written,
)
from stillroom.builtin.checking import COMPARE
from stillroom.builtin.each_document import Proposal, proposal_in
from stillroom.chat.chat import Started
from stillroom.chat.export.answers import as_part
from stillroom.chat.queries import queries_of
from stillroom.core.calculation import Figure
from stillroom.core.citation import Citation
from stillroom.core.text import shorten
from stillroom.desktop.chat.answer_text import AnswerText
from stillroom.desktop.chat.approval_card import ApprovalCard
from stillroom.desktop.chat.chart import Chart, points_of
from stillroom.desktop.chat.fold import TextFold
from stillroom.desktop.chat.inputs import Inputs
from stillroom.desktop.chat.query import query_folds
from stillroom.desktop.chat.thumbnails import thumbnails
from stillroom.desktop.chat.tool_panel import ToolPanel
from stillroom.desktop.clipboard import copy_part
from stillroom.desktop.controls import Part, button, column, discard, frame, icon_button, label, row, show_text, tooltip
from stillroom.desktop.notices import Notice
from stillroom.desktop.theme import GAP
from stillroom.solvers.library import SEARCHES
from stillroom.state.turn import TurnState
from stillroom.tools.approval import Approval, Decision

_REDRAW_MILLISECONDS = 60
_PREVIEWED = 3
_LISTED = 8
_BUBBLE_CHARACTERS = 1500


class TurnView(QWidget):
    citation_chosen = Signal(object, Citation)
    """The answer, and one of its citations."""
    attachments_known = Signal()
    link_clicked = Signal(QUrl)
    edit_wanted = Signal()
    regenerate_wanted = Signal()
    further_wanted = Signal()
    document_chosen = Signal(str)
    """The id of one of those that the question could mean."""
    export_wanted = Signal(str)
    """The ending of the file, if it is of its table or its calculation alone."""
    swap_wanted = Signal(Figure, Figure)
    """An input of its calculation, and what is to take its place."""
    comparison_wanted = Signal(object)
    """The ids of the two documents."""
    review_wanted = Signal(Proposal)
    saving_wanted = Signal()

    def __init__(
        self, question: str, turn: int | None = None, images: Sequence[bytes] = (), *, is_draft: bool = False
    ) -> None:
        super().__init__()
        self.state = TurnState(question, turn, images, is_draft)
        self.question, self.images, self.is_draft = question, images, is_draft
        self.text = AnswerText()
        self.tools = ToolPanel()
        self.thinking = TextFold("Thinking")
        self._found = label(role="muted")
        self._found.hide()
        self._card: ApprovalCard | None = None
        self._foot: QWidget | None = None
        self._redraw = QTimer(self, singleShot=True, interval=_REDRAW_MILLISECONDS)
        self._activity = label(role="muted")
        self._edit = icon_button("pencil", "Edit and resend", self.edit_wanted.emit)
        self._regenerate = icon_button("refresh-cw", "Regenerate", self.regenerate_wanted.emit)
        self._further = button("Look further", self.further_wanted.emit, "quiet", "search")
        self._further.setToolTip(tooltip("Ask again, with a wider reading, and with thinking if the model has it."))
        self._candidates: list[QWidget] = []
        pictures = [row(None, *thumbnails(images))] if images else []
        progress = (self.tools, self.thinking, self._activity, self._found)
        self._layout = column(*pictures, self._question_row(), *progress, self.text, gap=GAP)
        self.setLayout(self._layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

        self._redraw.timeout.connect(lambda: self.text.show_markdown(self.state.text))
        self.text.citation_clicked.connect(self._choose)
        self.text.link_clicked.connect(self.link_clicked)

    @property
    def awaits_approval(self) -> bool:
        return self._card is not None

    @property
    def turn(self) -> int | None:
        return self.state.turn

    @property
    def answer(self) -> Answer | None:
        return self.state.answer

    def follow(self, event: Started | AgentEvent) -> None:
        (state := self.state).apply(event)
        show_text(self._activity, state.activity and f"{state.activity}…")
        show_text(self._found, "\n\n".join(f"{p.place}: {shorten(p.body, 170)}" for p in state.found[:_PREVIEWED]))
        if isinstance(event, Reasoning | Finished):
            self.thinking.set_text(state.reasoning)
        if isinstance(event, ToolStarted | ToolFinished | Finished):
            self.tools.show_state(state)
        if isinstance(event, Text) and not self._redraw.isActive():
            self._redraw.start()
        if isinstance(event, Written | Finished):
            self._redraw.stop()
            self.text.show_markdown(state.text)
        if isinstance(event, Written):
            self._layout.addWidget(self._activity)
        if isinstance(event, Finished):
            self._conclude(event.answer)

    def ask_approval(self, approval: Approval, decide: Callable[[Decision], object]) -> None:
        def answer(decision: Decision) -> None:
            self._drop_card()
            decide(decision)

        self._activity.hide()
        self._found.hide()
        self._card = ApprovalCard(approval, answer)
        self._layout.addWidget(self._card)

    def _drop_card(self) -> None:
        if self._card:
            discard(self._card)
            self._card = None

    def add_status(self, status: QWidget) -> None:
        self._layout.insertWidget(self._layout.indexOf(self.text) + 1, status)

    def finish(self, answer: Answer) -> None:
        self.follow(Finished(answer))

    def _conclude(self, answer: Answer) -> None:
        self._drop_card()
        if not self.state.text.text:
            self.text.hide()
        if answer.attachments:
            self.attachments_known.emit()
        self._foot = self._footer(answer)
        self._layout.addWidget(self._foot)
        self._foot.show()

    def revise(self, answer: Answer) -> None:
        before = self._foot
        self.finish(answer)
        if before:
            discard(before)

    def allow_changes(self, *, edit: bool, regenerate: bool) -> None:
        self._edit.setEnabled(edit)
        if self.answer:
            self._regenerate.setVisible(regenerate)
            self._further.setVisible(edit and _can_look_further(self.answer))
        for candidate in self._candidates:
            candidate.setEnabled(regenerate)

    def _footer(self, answer: Answer) -> QWidget:
        """In one frame, because each widget that is shown by itself has the whole chat laid out again."""
        parts: list[Part] = [*_verdict(answer)]
        if answer.notice:
            parts.append(Notice(answer.notice, caution=answer.outcome is not Outcome.PASSAGES_ONLY))
        if answer.outcome is Outcome.UNCLEAR:
            self._candidates = [
                button(shorten(each.name, 90), partial(self.document_chosen.emit, each.id), "chip")
                for each in answer.documents
            ]
            parts += [row(candidate, None) for candidate in self._candidates]
        elif answer.documents:
            names = shorten(", ".join(each.name for each in answer.documents), 300)
            parts.append(label(f"About {names}", "muted", selectable=True))
        if 0 < len(answer.citations) <= _LISTED:  # More are for the Citations tab.
            parts.append(column(*map(self._citation_button, answer.citations), gap=0))
        if extras := self._extras(answer):
            parts.append(row(*extras, None))
        if answer.coverage and answer.outcome is not Outcome.UNDER_WAY:
            parts.append(label(f"{answer.coverage}.", "muted", selectable=True))
        export = icon_button("download", "Export this answer", lambda: self.export_wanted.emit(""))
        copy = icon_button("copy", "Copy", lambda: copy_part(as_part("", answer)))
        save = icon_button("bookmark", "Save as a note", self.saving_wanted.emit)
        summary = label(_summary(answer), "muted", wrap=False)
        summary.setMinimumWidth(1)
        timing = label(_timing(answer), "muted", selectable=True)
        timing.hide()
        more = icon_button("info", "Where the time went", lambda: timing.setVisible(timing.isHidden()))
        actions = row(copy, save, export, self._regenerate, more, self._further, summary, None, gap=4)
        footer = frame(column(*(folds := self._folds(answer)), *parts, actions, timing))
        for fold in folds:
            fold.show()
        return footer

    def _folds(self, answer: Answer) -> list[QWidget]:
        folds: list[QWidget] = []
        if answer.calculation and answer.calculation.candidates:
            folds.append(Inputs(answer.calculation, self.swap_wanted.emit))
        if answer.table and (points := points_of(answer.table)):
            folds.append(Chart(answer.table, points))
        return [*folds, *(fold for query in queries_of(answer.tools) for fold in query_folds(query))]

    def _extras(self, answer: Answer) -> list[QWidget]:
        compared = [call.documents for call in answer.tools if call.tool_name == COMPARE and call.documents]
        extras: list[QWidget] = [
            button("Show side by side", partial(self.comparison_wanted.emit, ids), icon_name="columns-2")
            for ids in compared
        ]
        if proposal := proposal_in(answer.tools):
            role = "primary" if len(proposal.columns) > 1 else ""
            extras.append(button("Make it a review…", lambda: self.review_wanted.emit(proposal), role, "table"))
        if answer.table:
            extras.append(
                button("Export the table as CSV…", lambda: self.export_wanted.emit(".csv"), icon_name="table")
            )
        if answer.calculation:
            extras.append(button("Export to Excel…", lambda: self.export_wanted.emit(".xlsx"), icon_name="calculator"))
        if len({each.passage.cited_as for each in answer.citations} - {""}) > 1:
            extras.append(button("Export as BibTeX…", lambda: self.export_wanted.emit(".bib"), icon_name="download"))
        return extras

    def _question_row(self) -> QWidget:
        said = f"Check this draft: {shorten(self.question, 80)}" if self.is_draft else self.question
        bubble = label(said, "bubble", selectable=True)
        # A wrapping label prefers to be narrow and tall, so say how wide it should be.
        natural = bubble.fontMetrics().size(0, said[:_BUBBLE_CHARACTERS]).width() + 34
        bubble.setMaximumWidth(natural)
        layout = row(None, self._edit, gap=4)
        layout.setAlignment(self._edit, Qt.AlignmentFlag.AlignVCenter)
        layout.addWidget(bubble, 8)
        return frame(layout)

    def _citation_button(self, citation: Citation) -> QWidget:
        section = shorten(citation.passage.nearest_heading, 50)
        text = "  ·  ".join(filter(None, (f"[{citation.number}]  {citation.place}", section)))
        widget = button(text, lambda: self._choose(citation.number), "cited")
        widget.setToolTip(tooltip(shorten(citation.quote, 400)))
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        widget.setCursor(Qt.CursorShape.PointingHandCursor)
        return widget

    def _choose(self, number: int) -> None:
        if answer := self.answer or self.state.written:
            self.citation_chosen.emit(answer, next(each for each in answer.citations if each.number == number))


def _can_look_further(answer: Answer) -> bool:
    """Not after any other tool than a search, which would be called a second time."""
    only_searched = bool(answer.tools) and all(call.tool_name in SEARCHES for call in answer.tools)
    return only_searched and answer.outcome in (Outcome.ANSWERED, Outcome.NOT_FOUND)


def _verdict(answer: Answer) -> list[QWidget]:
    """One line for the answer. A draft has one for each claim that did not pass."""
    if answer.of_draft:
        flagged = [each for each in answer.marks if each.word][:_LISTED]
        reasons = (f"“{shorten(answer.text[m.start : m.end], 70)}” {m.reason or UNEXPLAINED}" for m in flagged)
        return [Notice("\n".join(reasons), caution=True)] if flagged else []
    if not (whole := assess(answer)) or whole.standing is Standing.REPORTED:
        return []
    if whole.standing is Standing.NOT_CHECKED:
        return [label(str(whole), "muted", selectable=True)]
    sign = "search" if whole.standing is Standing.NOT_FOUND else "circle-check"
    return [Notice(str(whole), caution=bool(whole.reason), sign=sign)]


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
