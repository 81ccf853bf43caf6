"""The chat page: header, transcript and composer, beside the Sources and Citations tabs."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from stillroom.agent.events import Answer, Outcome
from stillroom.chat.conversations import Conversation, Turn
from stillroom.chat.jobs import Job
from stillroom.chat.recalculating import swap_input
from stillroom.core.calculation import Figure
from stillroom.core.citation import Passage
from stillroom.core.text import shorten
from stillroom.desktop.backend import Backend
from stillroom.desktop.chat.asking import Asked, Asking
from stillroom.desktop.chat.attachments import AttachmentView
from stillroom.desktop.chat.composer import Composer
from stillroom.desktop.chat.export import export_chat
from stillroom.desktop.chat.header import Header
from stillroom.desktop.chat.jobs import JobRunner, JobStatus
from stillroom.desktop.chat.side_panel import SidePanel
from stillroom.desktop.chat.transcript import Transcript
from stillroom.desktop.chat.turn_view import TurnView
from stillroom.desktop.chat.welcome import Welcome
from stillroom.desktop.controls import centred, column, discard, frame, icon_button, rule, shortcut
from stillroom.desktop.downloads import Downloads
from stillroom.notes.records import Note
from stillroom.solvers.question import OpenPage

_STATE = "chat_page"
_PANEL_WIDTH = 330


class ChatPage(QSplitter):
    opened = Signal()
    wanted = Signal(str)
    """A chat is to be shown, whichever page is open."""
    files_wanted = Signal()
    models_wanted = Signal()

    def __init__(self, backend: Backend, downloads: Downloads, parent: QWidget) -> None:
        super().__init__(parent)
        self.chat_id: str | None = None
        self._backend = backend
        self._asking: Asking | None = None
        self._editing: TurnView | None = None
        self._page_asked_of: OpenPage | None = None
        self._draft = ""
        """What was in the composer before an edit began."""
        self.welcome = Welcome(backend, downloads)
        self.transcript = Transcript()
        self._panel = SidePanel(backend, self)
        self.sources, self.citations = self._panel.sources, self._panel.citations
        self.composer = Composer(backend, lambda: self.sources.ticked)
        self.chosen = self.composer.chosen
        self.jobs = JobRunner(backend)
        self._export = icon_button("download", "Export this chat", self._export_chat)
        toggle = icon_button("panel-right", "Show or hide the side panel", self._panel.toggle)
        self.header = Header(backend, self._export, toggle)
        self.models = self.header.models
        self._body = QStackedWidget()
        self._lay_out()
        self._connect()
        self._refresh()
        backend.recall(_STATE, {"chat": None, "draft": "", "sizes": []}, self._restore)
        self.jobs.look()

    @property
    def busy(self) -> bool:
        return self._asking is not None

    def open(self, id: str | None) -> None:
        """Show a saved chat, or an empty one."""
        self._cancel_edit()
        self.chat_id = id
        self.transcript.show_turns(())
        self.header.setup.show_chat(None, ())
        self._panel.reset()
        self._show_chosen(())
        self._refresh()
        if id:
            self.reload(id)
        self.opened.emit()

    def forget(self, id: str) -> None:
        """The chat has been deleted."""
        if self._asking and self._asking.chat == id:
            self._asking.stop.set()
        if self.chat_id == id:
            self.open(None)

    def give_up_on_approval(self) -> None:
        """Nobody is there to give it."""
        if self._asking and self._asking.view.awaits_approval:
            self._stop()

    def save_state(self) -> None:
        self._backend.remember(
            _STATE, {"chat": self.chat_id, "draft": self.composer.text, "sizes": self._panel.usual_sizes}
        )

    def _lay_out(self) -> None:
        self._body.addWidget(self.welcome)
        self._body.addWidget(self.transcript)
        middle = column(self.header, rule(), self._body, centred(self.composer), gap=0)
        middle.setStretchFactor(self._body, 1)
        self.addWidget(frame(middle))
        self.addWidget(self._panel)
        self.setHandleWidth(1)
        self.setChildrenCollapsible(False)
        self.setStretchFactor(0, 1)
        self.setSizes([2 * _PANEL_WIDTH, _PANEL_WIDTH])

    def _connect(self) -> None:
        self.models.listed.connect(self.welcome.show_models)
        self.models.more_wanted.connect(self.models_wanted)
        self.welcome.models_wanted.connect(self.models_wanted)
        self.welcome.files_wanted.connect(self.files_wanted)
        self.sources.counted.connect(lambda counts: self.welcome.show_counts(counts, self.sources.ready_and_ticked))
        self.sources.document_opened.connect(self._panel.show_document)
        self.sources.tag_chosen.connect(self.chosen.choose)
        self.sources.settled.connect(self.welcome.show_sources)
        self.welcome.question_chosen.connect(lambda question: None if self.busy else self._submit(question))
        self.sources.ticks_changed.connect(self._save_ticks)
        self.sources.document_ticked.connect(lambda id, on: self.chosen.add([id]) if on else self.chosen.remove(id))
        self.chosen.changed.connect(self._save_chosen)
        self.header.setup.chosen.connect(self._save_setup)
        self.transcript.view_added.connect(self._connect_view)
        self.composer.submitted.connect(self._submit)
        self.composer.draft_submitted.connect(lambda draft: self._submit(draft, is_draft=True))
        self.jobs.ended.connect(self._on_job_ended)
        self.composer.stop_wanted.connect(self._stop)
        self.composer.files_wanted.connect(self.files_wanted)
        self.composer.edit_cancelled.connect(self._cancel_edit)
        shortcut(self, "Esc", lambda: self._stop() if self.busy else self._cancel_edit(), local=True)
        autosave = QTimer(self, singleShot=True, interval=1000)
        autosave.timeout.connect(self.save_state)
        self.composer.editor.textChanged.connect(lambda: autosave.start())

    def _connect_view(self, view: TurnView) -> None:
        view.citation_chosen.connect(self._panel.show_citation)
        view.link_clicked.connect(self._offer_link)
        view.edit_wanted.connect(lambda: self._begin_edit(view))
        view.regenerate_wanted.connect(lambda: self._ask(view.question, view, view.images, is_draft=view.is_draft))
        view.further_wanted.connect(lambda: self._look_further(view))
        view.document_chosen.connect(lambda id: self._ask_of(id, view))
        view.comparison_wanted.connect(self._backend.comparing_wanted)
        view.review_wanted.connect(self._backend.reviewing_wanted)
        view.saving_wanted.connect(lambda: self._save_as_note(view))
        view.export_wanted.connect(lambda part: self._export_chat(view.turn, part=part))
        view.swap_wanted.connect(lambda old, new: self._swap_input(view, old, new))
        view.attachments_known.connect(lambda: self._show_attachments(view))
        self._show_attachments(view)
        self._show_job(view)
        view.allow_changes(edit=not self.busy, regenerate=False)

    def _show_attachments(self, view: TurnView) -> None:
        for part in reversed(view.answer.attachments if view.answer else ()):
            view.add_status(AttachmentView(self._backend, part))

    def _show_job(self, view: TurnView) -> None:
        if view.answer and view.answer.outcome is Outcome.UNDER_WAY and view.turn:
            view.add_status(JobStatus(self.jobs, view.turn))

    def _on_job_ended(self, job: Job) -> None:
        if job.chat == self.chat_id:
            self.reload(job.chat)
        else:
            show = {"Show": lambda: self.wanted.emit(job.chat)}
            self._backend.notices.post(f"job {job.turn}", f"“{shorten(job.question, 60)}” has its answer.", show)

    def _restore(self, state: dict[str, Any]) -> None:
        if state["sizes"] and all(state["sizes"]):
            self.setSizes(state["sizes"])
        if state["chat"]:
            self.open(state["chat"])
        self.composer.set_text(self.composer.text or state["draft"])

    def reload(self, id: str) -> None:
        conversations, user = self._backend.workspace.conversations, self._backend.user
        self._backend.tasks.run(
            lambda: (conversations.get(user, id), conversations.turns(user, id)),
            lambda found: self._show_chat(*found),
            lambda _: self.forget(id),
        )

    def _show_chat(self, chat: Conversation, turns: list[Turn]) -> None:
        if chat.id == self.chat_id:
            live = self._asking.view if self._asking and self._asking.chat == chat.id else None
            self.transcript.show_turns(turns, live)
            self.sources.set_ticked(chat.source_ids)
            self._show_chosen(chat.document_ids)
            self.header.setup.show_chat(chat.agent, chat.skills)
            if turns:
                self.citations.show_passages(turns[-1].answer.citations, turns[-1].answer.passages)
            self._refresh()

    def _refresh(self) -> None:
        views = self.transcript.views
        self._body.setCurrentWidget(self.transcript if views or self.chat_id else self.welcome)
        self._export.setEnabled(bool(self.chat_id))
        self.composer.set_busy(self.busy)
        for view in views:
            view.allow_changes(edit=not self.busy, regenerate=not self.busy and view is views[-1])
        if (asking := self._asking) and asking.view.awaits_approval and not self._watching():
            show = {"Show": lambda: self.wanted.emit(asking.chat)}
            self._backend.notices.post("approval", "Another chat is waiting for your approval.", show)
        else:
            self._backend.notices.withdraw("approval")

    def _submit(self, question: str, *, is_draft: bool = False) -> None:
        if self.sources.ticked == []:
            self._backend.notices.error("No source is ticked. Tick at least one under Sources, and send again.")
            return
        replacing, self._editing = self._editing, None
        self.composer.set_text(self._draft if replacing else "")
        images = self.composer.images or (replacing.images if replacing else ())
        self.composer.set_images(())
        self._ask(question, replacing, images, is_draft=is_draft or bool(replacing and replacing.is_draft))

    def _ask(
        self,
        question: str,
        replacing: TurnView | None,
        images: Sequence[bytes] = (),
        *,
        is_draft: bool = False,
        further: bool = False,
    ) -> None:
        self._cancel_edit()
        self._backend.notices.withdraw("error")
        turn = replacing.turn if replacing else None
        if replacing:
            self.transcript.remove_from(self.transcript.views.index(replacing))
        view = TurnView(question, images=images, is_draft=is_draft)
        self.transcript.append(view)
        menus = self.header.setup
        ticks, self._page_asked_of = (self.sources.ticked, self.chosen.ids), self.citations.open_page
        asked = Asked(*ticks, menus.agent, list(menus.skills), turn, self._page_asked_of, further)
        self._asking = Asking(self._backend, view, self.chat_id, asked)
        self._asking.started.connect(self._on_started)
        self._asking.passages_found.connect(self._on_passages)
        self._asking.approval_wanted.connect(self._refresh)
        self._asking.finished.connect(self._on_finished)
        self._asking.refused.connect(self._on_refused)
        self._refresh()

    def _look_further(self, view: TurnView) -> None:
        """The last answer is replaced. For an earlier one the question is asked anew, so that no later turn is lost."""
        self._ask(view.question, view if view is self.transcript.views[-1] else None, further=True)

    def _ask_of(self, document_id: str, view: TurnView) -> None:
        self.chosen.choose([document_id])
        self._ask(view.question, view)

    def _save_as_note(self, view: TurnView) -> None:
        def tell(note: Note) -> None:
            backend.notices.post("note", "Saved to your notes.", {"Show": lambda: backend.note_wanted.emit(note.id)})

        backend = self._backend
        if answer := view.answer:
            backend.tasks.run(lambda: backend.workspace.notes.save_answer(backend.user, view.question, answer), tell)

    def _swap_input(self, view: TurnView, old: Figure, new: Figure) -> None:
        conversations, user = self._backend.workspace.conversations, self._backend.user
        if (chat := self.chat_id) and (turn := view.turn):
            self._backend.tasks.run(lambda: swap_input(conversations, user, chat, turn, old, new), view.revise)

    def _watching(self) -> bool:
        return self._asking is not None and self._asking.view in self.transcript.views

    def _on_started(self) -> None:
        if self._asking and self._watching():
            self.chat_id = self._asking.chat
            self._refresh()
            self.opened.emit()

    def _on_passages(self, passages: tuple[Passage, ...]) -> None:
        if self._watching() and self._page_asked_of is None:  # A page that is open stays so.
            self.citations.show_passages((), passages)

    def _on_finished(self, answer: Answer) -> None:
        if self._watching() and not _is_about(answer, self._page_asked_of):
            self.citations.show_passages(answer.citations, answer.passages)
        if self._asking and answer.outcome is Outcome.UNDER_WAY:
            self._show_job(self._asking.view)
            self.jobs.look()
        self._end_turn()

    def _on_refused(self, reason: str) -> None:
        assert self._asking
        question = self._asking.view.question
        self.composer.set_images(self.composer.images or self._asking.view.images)
        chosen = self.chosen.ids
        self.open(self.chat_id)
        self._show_chosen(chosen)
        self._end_turn()
        self.composer.set_text(self.composer.text or question)
        self._backend.notices.error(reason)

    def _end_turn(self) -> None:
        assert self._asking
        if not self._watching():
            discard(self._asking.view)
        self._asking.deleteLater()
        self._asking = None
        self._refresh()

    def _stop(self) -> None:
        if self._asking:
            self._asking.stop.set()

    def _begin_edit(self, view: TurnView) -> None:
        self._draft = self._draft if self._editing else self.composer.text
        self._editing = view
        self.composer.set_text(view.question, editing=True)
        self.composer.focus()

    def _cancel_edit(self) -> None:
        if self._editing:
            self._editing = None
            self.composer.set_text(self._draft)

    def _save_ticks(self) -> None:
        backend, id, ticked = self._backend, self.chat_id, self.sources.ticked
        if id:
            backend.tasks.run(lambda: backend.workspace.conversations.choose_sources(backend.user, id, ticked))

    def _show_chosen(self, ids: Sequence[str]) -> None:
        self.chosen.show_ids(ids)
        self.sources.show_chosen(ids)

    def _save_chosen(self) -> None:
        backend, id, ids = self._backend, self.chat_id, self.chosen.ids
        self.sources.show_chosen(ids)
        if id:
            backend.tasks.run(lambda: backend.workspace.conversations.choose_documents(backend.user, id, ids))

    def _save_setup(self) -> None:
        backend, id, agent, skills = self._backend, self.chat_id, self.header.setup.agent, self.header.setup.skills
        if id:
            backend.tasks.run(lambda: backend.workspace.conversations.choose_setup(backend.user, id, agent, skills))

    def _offer_link(self, url: QUrl) -> None:
        """A link's words need not say where it goes, and its address can carry text from a document."""
        text = f"Open this address in your browser, which Vault Mode does not cover?\n{shorten(url.toString(), 600)}"
        self._backend.notices.confirm(text, "Open", lambda: QDesktopServices.openUrl(url))

    def _export_chat(self, turn: int | None = None, *, part: str = "") -> None:
        if self.chat_id:
            export_chat(self, self._backend, self.chat_id, turn, part=part)


def _is_about(answer: Answer, page: OpenPage | None) -> bool:
    read = (citation.passage for citation in answer.citations) if answer.citations else answer.passages[:1]
    return page is not None and any((each.document_id, each.page) == (page.document_id, page.page) for each in read)
