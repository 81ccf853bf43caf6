"""Privacy: Vault Mode, every host that was contacted, and what remains of deleted documents."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from stillroom.core.principal import Role
from stillroom.core.text import size_in_words
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, card, cards, column, label, row
from stillroom.desktop.forms import Switch
from stillroom.desktop.privacy.old_copies import OldCopiesCard
from stillroom.desktop.privacy.quotes import ABOUT_DELETING, about_quotes, ask_to_remove_quotes
from stillroom.desktop.table import Column, Table, moment
from stillroom.desktop.theme import MARGIN, ROW_HEIGHT
from stillroom.network.contacts import Contact
from stillroom.network.probe import children_are_denied

_ROWS_SHOWN = 8
_COLUMNS = (
    Column("Host", lambda contact: contact.host),
    Column("When", lambda contact: moment(contact.time), 176),
    Column("By", lambda contact: contact.purpose, 116),
    Column("User", lambda contact: contact.user, 84),
    Column("Sent", lambda contact: size_in_words(contact.sent_bytes), 104),
)


class PrivacyPage(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        switches, user, is_admin = backend.workspace.switches, backend.user, backend.user.role is Role.ADMIN
        self.vault = Switch("Vault Mode for me", "Cut all network use: tools, downloads and calls under way")
        self.forced = Switch("Force Vault Mode", f"Force it on for everyone in the organisation “{user.organisation}”")
        self._isolation = label(role="muted")
        self.contacts = Table("Hosts contacted", _COLUMNS, lambda contact: f"Requests: {contact.requests}")
        self._about_contacts = label(role="muted")
        self._quotes = label()
        self._remove = button("Remove the quotes…", lambda: ask_to_remove_quotes(backend))
        self.old_copies = OldCopiesCard(backend)
        quotes = row(self._quotes, self._remove)
        quotes.setStretch(0, 1)
        parts = [
            card("Vault Mode", self.vault, self.forced, self._isolation),
            card("Hosts contacted", self._about_contacts, self.contacts),
            card("Deleted documents", label(ABOUT_DELETING, "muted"), quotes),
            self.old_copies,
        ]
        self.setLayout(column(label("Privacy", "title"), cards(*parts), margin=MARGIN + 4))
        self.forced.setVisible(is_admin)
        self.vault.edited.connect(lambda on: backend.tasks.run(lambda: switches.set_vault_mode(user, on)))
        self.forced.edited.connect(lambda on: backend.tasks.run(lambda: switches.force_vault_mode(user, on)))
        backend.vault_mode_known.connect(self._show_vault_mode)
        for changed in (backend.contacts_changed, backend.chats_changed):
            changed.connect(lambda: self._reload() if self.isVisible() else None)
        backend.tasks.run(children_are_denied, lambda found: self._isolation.setText(found[1]), slow=True)

    def showEvent(self, event: QShowEvent) -> None:
        self._backend.read_vault_mode()
        self._reload()

    def _reload(self) -> None:
        workspace, user, tasks = self._backend.workspace, self._backend.user, self._backend.tasks
        tasks.run(lambda: workspace.contacts.all(user), self._show_contacts)
        tasks.run(lambda: workspace.conversations.quoting_deleted(user), self._show_quotes)
        self.old_copies.reload()

    def _show_vault_mode(self, on: bool, forced: bool) -> None:
        self.vault.put(on)
        self.vault.setEnabled(not forced)
        self.forced.put(forced)

    def _show_contacts(self, contacts: list[Contact]) -> None:
        self.contacts.rows.replace(contacts)
        self.contacts.setVisible(bool(contacts))
        self.contacts.setFixedHeight((ROW_HEIGHT + 2) * (min(len(contacts), _ROWS_SHOWN) + 1))
        self._about_contacts.setText(
            "Each request is recorded before it leaves. The sizes include its headers."
            if contacts
            else "None. Any request would be recorded here before it left."
        )

    def _show_quotes(self, count: int) -> None:
        self._quotes.setText(about_quotes(count))
        self._remove.setVisible(bool(count))
