"""Above a mailbox in the reader: its messages, by date or in threads."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from stillroom.core.faults import describe
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import column, label, row, search_field
from stillroom.desktop.forms import Switch
from stillroom.desktop.icons import icon
from stillroom.desktop.table import Column, Table
from stillroom.desktop.theme import GAP
from stillroom.extract.formats import MAILBOXES
from stillroom.knowledge.mail import Message
from stillroom.knowledge.records import Document
from stillroom.state.mailbox import Line, Listing, Mailbox, listing_of

_TYPING_MILLISECONDS = 200
_COLUMNS = (
    Column("Date", lambda line: line.sent, 152),
    Column("From", lambda line: line.sender, 130),
    Column("To", lambda line: line.recipients, 150),
    Column(
        "Subject", lambda line: line.subject, icon=lambda line: icon("file-text") if line.message.attachments else None
    ),
)


class MessageList(QWidget):
    chosen = Signal(Message)

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._mailbox = Mailbox()
        self._documents: set[str] = set()
        self._wanted: object = None
        self.table, self.status = Table("Messages", _COLUMNS, _details), label(role="muted", wrap=False)
        self.query = search_field("Filter the messages")
        self.query.setPlaceholderText("Filter: words, from:ann, to:bob, date:2024-05")
        self.as_threads, typing = (
            Switch("Threads", "Threads"),
            QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS),
        )
        self.as_threads.put(True)
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.setLayout(layout := column(above := row(self.query, self.as_threads, self.status), self.table, gap=4))
        above.setStretch(0, 1)
        layout.setContentsMargins(GAP, 0, GAP, 0)
        self.query.textChanged.connect(lambda: typing.start())
        for changed in (typing.timeout, self.as_threads.edited):
            changed.connect(self._list)
        self.table.selectionModel().selectionChanged.connect(self._choose)
        self.hide()

    def open(self, document: Document | None) -> None:
        """It shows only for a mailbox, and stays as it is for another volume of the same one."""
        if document and document.id in self._documents:
            return
        mail, user, wanted = self._backend.workspace.mail, self._backend.user, object()
        self._mailbox, self._documents, self._wanted = Mailbox(), set(), wanted
        self.table.rows.replace([])
        self.query.clear()
        self.status.setText("Listing the messages…")
        self.setVisible(bool(document and document.kind in MAILBOXES))

        def load(document: Document) -> tuple[list[Document], list[Message]]:
            return (volumes := mail.volumes(user, document)), mail.messages(user, volumes)

        def show(found: tuple[list[Document], list[Message]]) -> None:
            if wanted is self._wanted:
                self._documents, self._mailbox = {each.id for each in found[0]}, Mailbox(found[1])
                self._list()

        if document and document.kind in MAILBOXES:
            self._backend.tasks.run(partial(load, document), show, self._fail, slow=True)

    def _list(self) -> None:
        def show(listing: Listing) -> None:
            if wanted is self._wanted:
                self.table.rows.replace(listing.lines)
                self.status.setText(listing.status)

        if self._documents:
            backend, wanted = self._backend, object()
            given, self._wanted = (backend.workspace, backend.user, self._mailbox, self.query.text()), wanted
            backend.tasks.run(
                partial(listing_of, *given, as_threads=self.as_threads.get()), show, self._fail, slow=True
            )

    def _choose(self) -> None:
        for line in self.table.selected():
            self.chosen.emit(line.message)

    def _fail(self, error: Exception) -> None:
        self.status.setText(describe(error))


def _details(line: Line) -> str:
    envelope = line.message.member.envelope
    facts = {
        "From": envelope.sender,
        "To": envelope.to,
        "Cc": envelope.cc,
        "Attached": ", ".join(line.message.attachments),
    }
    return "\n".join(f"{name}: {value}" for name, value in facts.items() if value)
