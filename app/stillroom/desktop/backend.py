"""What every page is given: the workspace, who is using it, and word of what has changed."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QFileDialog

from stillroom.core.changes import Topic
from stillroom.core.faults import describe
from stillroom.core.principal import Principal
from stillroom.desktop.notices import Notices
from stillroom.desktop.tasks import Tasks
from stillroom.knowledge.ingest.controls import Backlog
from stillroom.knowledge.records import Document
from stillroom.storage.database import Damaged
from stillroom.workspace import Workspace

T = TypeVar("T")
_GATHER_MILLISECONDS = {Topic.LIBRARY: 250, Topic.CHATS: 20, Topic.MODELS: 0, Topic.PRIVACY: 0, Topic.CONTACTS: 250}
_GATHER_MILLISECONDS |= {
    Topic.TOOLS: 0,
    Topic.AGENTS: 0,
    Topic.CHAINS: 50,
    Topic.TEAM: 0,
    Topic.REVIEWS: 0,
    Topic.NOTES: 0,
}


class Backend(QObject):
    """Pages call `workspace` only inside a task."""

    library_changed = Signal()
    chats_changed = Signal()
    models_changed = Signal()
    privacy_changed = Signal()
    contacts_changed = Signal()
    tools_changed = Signal()
    agents_changed = Signal()
    chains_changed = Signal()
    team_changed = Signal()
    reviews_changed = Signal()
    notes_changed = Signal()
    reading_wanted = Signal(object)
    """At full width: a citation, or a document's id."""
    asking_wanted = Signal(object, str)
    """The ids of the documents that a chat is to be about, and how its next question begins."""
    reviewing_wanted = Signal(object)
    """A `Proposal`."""
    comparing_wanted = Signal(object)
    """The ids of one or two documents, or of versions in the trash."""
    note_wanted = Signal(str)
    closing = Signal()
    """The last moment to save what is being typed."""
    locking_wanted = Signal()
    restoring_wanted = Signal(Path)
    vault_mode_known = Signal(bool, bool)
    """Whether it is on, and whether an admin has forced it."""
    added = Signal(Document)
    """The first of a batch that has become ready."""
    backlog_known = Signal(Backlog, int)
    """With how many documents have been finished since the queue was last empty."""

    def __init__(self, parent: QObject, workspace: Workspace, user: Principal, tasks: Tasks) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.user = user
        self.tasks = tasks
        self.notices = Notices()
        tasks.failed.connect(self.report)
        signals = {
            Topic.LIBRARY: self.library_changed,
            Topic.CHATS: self.chats_changed,
            Topic.MODELS: self.models_changed,
            Topic.PRIVACY: self.privacy_changed,
            Topic.CONTACTS: self.contacts_changed,
            Topic.TOOLS: self.tools_changed,
            Topic.AGENTS: self.agents_changed,
            Topic.CHAINS: self.chains_changed,
            Topic.TEAM: self.team_changed,
            Topic.REVIEWS: self.reviews_changed,
            Topic.NOTES: self.notes_changed,
        }
        self._timers = {
            topic: QTimer(self, singleShot=True, interval=interval) for topic, interval in _GATHER_MILLISECONDS.items()
        }
        for topic, timer in self._timers.items():
            timer.timeout.connect(signals[topic])
        workspace.changes.subscribe(lambda topic: tasks.post(lambda: self._gather(topic)))
        for changed in (self.privacy_changed, self.library_changed):  # Another process's writes come as the latter.
            changed.connect(self.read_vault_mode)
        self.library_changed.connect(self.read_backlog)
        self.privacy_changed.connect(self.models_changed)  # Vault Mode sets a remote model aside.
        self._waiting = self._finished = 0

    def report(self, error: BaseException) -> None:
        choices = {"Rescue what is intact…": self._rescue} if isinstance(error, Damaged) else None
        self.notices.post("error", describe(error), choices, caution=True)

    def read_backlog(self) -> None:
        self.tasks.run(lambda: self.workspace.indexing.backlog(self.user), self._on_backlog)

    def read_vault_mode(self) -> None:
        switches, user = self.workspace.switches, self.user
        self.tasks.run(
            lambda: (switches.vault_mode(user), switches.forced(user)), lambda f: self.vault_mode_known.emit(*f)
        )

    def measure_speed(self) -> None:
        """`models_changed` follows, if it was not known."""
        self.tasks.run(lambda: self.workspace.models.measure_speed(self.user), slow=True)

    def wait_for(self, activity: str, work: Callable[[threading.Event], T], then: Callable[[T], object]) -> None:
        """Meanwhile, a notice says what is happening, and offers to cancel it."""
        stop = self.tasks.stream(lambda stop: [work(stop)], then, lambda: self.notices.withdraw(activity))
        self.notices.post(activity, f"{activity}…", {"Cancel": stop.set})

    def remember(self, name: str, value: object) -> None:
        self.tasks.run(lambda: self.workspace.preferences(self.user).set(name, value))

    def recall(self, name: str, default: T, then: Callable[[T], object]) -> None:
        self.tasks.run(lambda: self.workspace.preferences(self.user).get(name, default), then)

    def _rescue(self) -> None:
        def work(stop: threading.Event) -> str:
            from stillroom.rescue.rescue import rescue_unlocked

            data = self.workspace.data
            return rescue_unlocked(data.path, data.user, data.keys, data.store, Path(name), stop).description

        if name := QFileDialog.getExistingDirectory(self.notices, "Rescue into a folder"):
            self.wait_for("Rescuing", work, lambda done: self.notices.post("rescue", done))

    def _on_backlog(self, backlog: Backlog) -> None:
        self._finished = self._finished + max(0, self._waiting - backlog.documents) if backlog.documents else 0
        self._waiting = backlog.documents
        self.backlog_known.emit(backlog, self._finished)

    def _gather(self, topic: Topic) -> None:
        """Ingestion writes hundreds of times a second, which a view need not follow."""
        if topic in self._timers and not self._timers[topic].isActive():
            self._timers[topic].start()
