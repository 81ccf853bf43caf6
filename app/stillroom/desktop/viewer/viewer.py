"""The reader: a document, open at a passage or at its beginning, with its outline, find, zoom and Back."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from stillroom.core.citation import Citation, Passage
from stillroom.core.faults import describe
from stillroom.core.structure import PageBox, Section, Span
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import column, label, shortcut, show_text
from stillroom.desktop.viewer.guide import Guide
from stillroom.desktop.viewer.message_list import MessageList
from stillroom.desktop.viewer.page_view import PageView
from stillroom.desktop.viewer.selection_bar import Selected, SelectionBar
from stillroom.desktop.viewer.sheet_view import SheetView
from stillroom.desktop.viewer.text_pages import TextPages
from stillroom.desktop.viewer.tools import ZOOM, ReaderTools
from stillroom.knowledge.mail import Message
from stillroom.knowledge.pages import Standing
from stillroom.notes.records import Note, NoteKind
from stillroom.solvers.question import OpenPage
from stillroom.state.reading import History, Opened, Place, open_document
from stillroom.state.text_parts import TextParts

_GUIDE_WIDTH = 220
_CLOSED = "This document has been deleted or replaced, or is no longer shared with you."
_GONE = {
    Standing.CHANGED: "This document has been changed since. This is the passage as it was cited.",
    Standing.DELETED: "This document has been deleted since. This is the passage as it was cited.",
}

T = TypeVar("T")
View = PageView | TextPages | SheetView


class Viewer(QWidget):
    def __init__(self, backend: Backend, *, is_wide: bool = False) -> None:
        super().__init__()
        self.opened: Opened | None = None
        self._backend, self._history = backend, History()
        self._wanted: object = None
        self._cited: Citation | None = None
        self._found: tuple[str, int] = ("", 0)
        """What was last looked for, and where in the text it ends."""
        self.pages, self.text, self.sheet = PageView(backend), TextPages(), SheetView()
        self.tools, self.guide, self._bar = ReaderTools(), Guide(), SelectionBar(backend)
        self.number, self.finding = self.tools.number, self.tools.finding
        self._views, self._remark, split = QStackedWidget(), label(role="error"), QSplitter(handleWidth=1)
        self.messages, stacked = MessageList(backend), QSplitter(Qt.Orientation.Vertical, handleWidth=1)
        for splitter, parts in ((stacked, (self.messages, self._views)), (split, (self.guide, stacked))):
            for part in parts:
                splitter.addWidget(part)
        stacked.setSizes([2 * _GUIDE_WIDTH, 3 * _GUIDE_WIDTH])
        self._is_wide = is_wide
        split.setStretchFactor(1, 1)
        split.setSizes([_GUIDE_WIDTH, 3 * _GUIDE_WIDTH])
        self.setLayout(layout := column(self.tools, self._remark, split, self._bar))
        layout.setStretchFactor(split, 1)
        self.guide.setVisible(is_wide)
        self.tools.widen.setVisible(not is_wide)
        self._connect()

    @property
    def view(self) -> View:
        shown = self._views.currentWidget()
        return self.pages if shown is self.pages else self.sheet if shown is self.sheet else self.text

    @property
    def open_page(self) -> OpenPage | None:
        if not self.isVisible():
            return None
        if self.opened and self.view is self.pages:
            return OpenPage(self.opened.document.id, self.pages.page)
        if self.opened:
            return OpenPage(self.opened.document.id, start=int(self.view.place))
        passage = self._cited.passage if self._cited else None
        return OpenPage(passage.document_id, start=passage.start) if passage and passage.source_id else None

    def open(self, passage: Passage, spans: Sequence[Span]) -> None:
        """The passage itself shows at once, and stays if its document cannot be had."""
        self._cited, before = Citation(0, passage, tuple(spans)), self.opened
        workspace, user = self._backend.workspace, self._backend.user
        if not (before and before.document.id == passage.document_id):
            self._show_only(passage.text, spans)

        def look() -> Opened | str:
            where = workspace.pages.whereabouts(user, passage)
            if where.standing in _GONE or where.document is None:
                return _GONE[where.standing]
            return (
                before
                if before and before.document == where.document
                else open_document(workspace, user, where.document)
            )

        def show(found: Opened | str) -> None:
            if isinstance(found, str):
                self._show_only(passage.text, spans, found)
            else:
                self._show(found)
                self._go_to(replace(passage, document_id=found.document.id), spans)

        self._wanted = None
        if passage.source_id:
            self._load(look, show)

    def open_document(self, id: str) -> None:
        workspace, user = self._backend.workspace, self._backend.user
        self._cited = None
        self._show_only("")
        self._load(lambda: open_document(workspace, user, workspace.documents.find(user, id)), self._show)

    def _connect(self) -> None:
        tools, backend = self.tools, self._backend
        views: tuple[View, ...] = (self.text, self.pages, self.sheet)
        for view in views:
            self._views.addWidget(view)
            view.moved.connect(self._show_place)
            view.selected.connect(lambda: self._bar.offer(self._selected()))
        self.pages.told.connect(partial(show_text, self._remark))
        self._bar.used.connect(lambda: self.view.unselect())
        tools.turned.connect(lambda page: self.view.turn_to(page) if 1 <= page <= self.view.pages else None)
        tools.zoomed.connect(lambda factor: self.view.zoom(factor))
        tools.back_wanted.connect(self._go_back)
        tools.guide_wanted.connect(lambda: self.guide.setVisible(self.guide.isHidden()))
        tools.text_wanted.connect(self._switch_form)
        tools.width_wanted.connect(
            lambda: backend.reading_wanted.emit(self._cited or (self.opened and self.opened.document.id))
        )
        tools.finding.returnPressed.connect(self._find)
        self.guide.section_chosen.connect(self._go_to_section)
        self.messages.chosen.connect(self._go_to_message)
        self.guide.note_chosen.connect(self._go_to_note)
        backend.notes_changed.connect(self._load_notes)
        for changed in (backend.library_changed, backend.privacy_changed, backend.team_changed):
            changed.connect(self._check_that_it_is_open)
        keys = QKeySequence.StandardKey
        for key, factor in ((keys.ZoomIn, ZOOM), (keys.ZoomOut, 1 / ZOOM)):
            shortcut(self, key, partial(tools.zoomed.emit, factor), local=True)
        shortcut(self, keys.Back, self._go_back, local=True)

    def _load(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        """Only the last one that was asked for is shown."""
        wanted = self._wanted = object()
        self._backend.tasks.run(
            work,
            lambda found: then(found) if wanted is self._wanted else None,
            lambda error: show_text(self._remark, describe(error)) if wanted is self._wanted else None,
            slow=True,
        )

    def _show_only(self, text: str, spans: Sequence[Span] = (), remark: str = "") -> None:
        self.opened, self._history = None, History()
        self._switch_to(self.text)
        self.pages.open(None)
        self.sheet.open(None)
        self.text.open(TextParts(text))
        self.text.show_ranges("highlight", spans)
        self.messages.open(None)
        self.guide.show_sections(())
        self.guide.show_notes(())
        self.tools.hide()
        show_text(self._remark, remark)

    def _show(self, opened: Opened) -> None:
        if opened is self.opened:
            self._leave()
            return
        self.opened, self._history = opened, History()
        self.tools.show()
        self.tools.as_text.setVisible(bool(opened.shapes or opened.sheets))
        self.pages.open(opened)
        self.sheet.open(opened)
        self.text.open(TextParts(""))
        self._switch_to(self.pages if opened.shapes else self.sheet if opened.sheets else self.text)
        if self._is_wide:
            self.messages.open(opened.document)
            self.guide.setVisible(self.messages.isHidden())
        self.guide.show_sections(opened.sections)
        self._load_notes()

    def _switch_to(self, view: View) -> None:
        self.view.unselect()
        self._views.setCurrentWidget(view)
        if view is self.text and (opened := self.opened) and self.text.parts.text is not opened.text:
            self.text.open(TextParts(opened.text, opened.sections, opened.tables, opened.folded))
            self._load_notes()
        self._show_place()

    def _switch_form(self) -> None:
        """Between the pages or the sheets, and the text that has been read of them, at the same place."""
        if not (opened := self.opened):
            return
        workspace, user, view = self._backend.workspace, self._backend.user, self.view
        if view is self.pages:
            on_page = partial(workspace.contents.passages_on, user, opened.document.id, self.pages.page, "")
            self._switch_to(self.text)
            self._load(on_page, lambda found: self.text.go_to(found[0].start) if found else None)
        elif opened.shapes:
            at = partial(workspace.selections.in_text, user, opened.document.id, place := int(view.place), place + 1)
            self._switch_to(self.pages)
            self._load(at, lambda cited: self.pages.turn_to(cited.passage.page or 1))
        else:
            place = int(view.place)
            self._switch_to(self.sheet if view is self.text else self.text)
            self.view.go_to(place)

    def _go_to(self, passage: Passage, spans: Sequence[Span]) -> None:
        assert self.opened
        if self.opened.shapes and passage.page and not passage.part:
            self._switch_to(self.pages)
            self.pages.show_passage(passage, spans)
        elif ranges := self.opened.ranges_of(passage, spans):
            self._show_ranges("highlight", ranges)
        else:
            self._show_only(passage.text, spans)

    def _show_ranges(self, kind: str, ranges: Sequence[Span]) -> None:
        self._switch_to(view := self.sheet if self.sheet.has(ranges[0][0]) else self.text)
        view.show_ranges(kind, ranges)

    def _go_to_section(self, section: Section) -> None:
        if opened := self.opened:
            end = min(section.end, section.start + max(len(section.name), 1))
            cite = partial(self._backend.workspace.selections.in_text, self._backend.user, opened.document.id)
            self._leave()
            self._load(partial(cite, section.start, end), lambda cited: self._go_to(cited.passage, cited.spans))

    def _go_to_message(self, message: Message) -> None:
        def show(opened: Opened) -> None:
            self._show(opened)
            self.text.go_to(message.member.start)

        if self.opened and self.opened.document.id == message.document.id:
            show(self.opened)
        else:
            self._load(partial(open_document, self._backend.workspace, self._backend.user, message.document), show)

    def _go_to_note(self, note: Note) -> None:
        name = self.opened.document.name if self.opened else ""
        cited = next((each for each in note.citations if each.passage.document == name), note.citations[0])
        self.open(cited.passage, cited.spans)

    def _leave(self) -> None:
        self._history.leave(Place(self.view is self.pages, self.view.place))

    def _go_back(self) -> None:
        if place := self._history.back():
            self._switch_to(
                self.pages if place.is_on_a_page else self.sheet if self.sheet.has(int(place.at)) else self.text
            )
            self.view.go_to(place.at)

    def _show_place(self) -> None:
        self._remark.hide()
        self.tools.show_place(self.view.page, self.view.pages)
        self.tools.back.setEnabled(bool(self._history.places))

    def _find(self) -> None:
        words, (before, end) = self.finding.text().strip(), self._found
        if not (words and (opened := self.opened)):
            return
        if words != before:
            self._leave()
        self._found = words, end

        def show(span: Span | None) -> None:
            if span:
                self._found = words, span[1]
                self._show_ranges("tint", [span])
            else:
                show_text(self._remark, "Not found.")

        if self.view is self.pages:
            self.pages.look_for(words, again=words == before)
        else:
            self._load(partial(opened.find, words, end if words == before else int(self.view.place)), show)

    def _selected(self) -> Selected | None:
        if not (opened := self.opened):
            return None
        workspace, given, view = self._backend.workspace, (self._backend.user, opened.document.id), self.view
        if isinstance(view, PageView):
            words, boxes = view.selection.text, view.selection.boxes
            return (
                Selected(lambda: (workspace.selections.on_page(*given, boxes[0][0], words), boxes)) if boxes else None
            )

        def cite(span: Span) -> tuple[Citation, list[PageBox]]:
            cited = workspace.selections.in_text(*given, *span)
            if not (opened.shapes and (page := cited.passage.page) and not cited.passage.part):
                return cited, []
            return cited, [(page, box) for box in workspace.pages.locate(given[0], cited.passage).passage]

        return Selected(partial(cite, view.selection)) if view.selection else None

    def _load_notes(self) -> None:
        def show(notes: list[Note]) -> None:
            if opened and opened is self.opened:
                own = [
                    n
                    for n in notes
                    if n.kind is NoteKind.HIGHLIGHT and n.citations[0].passage.sha256 == opened.document.sha256
                ]
                self.guide.show_notes(notes)
                self.pages.show_marks([box for note in own for box in note.boxes])
                ranges = [(p.start, p.start + len(p.text)) for p in (note.citations[0].passage for note in own)]
                for view in (self.text, self.sheet):
                    view.show_ranges("marked", ranges)

        if opened := self.opened:
            self._backend.tasks.run(
                partial(self._backend.workspace.notes.on, self._backend.user, opened.document), show, bool
            )

    def _check_that_it_is_open(self) -> None:
        if opened := self.opened:
            self._backend.tasks.run(
                partial(self._backend.workspace.documents.among, self._backend.user, [opened.document.id]),
                lambda found: self._show_only("", remark=_CLOSED) if not found and opened is self.opened else None,
                bool,
            )
