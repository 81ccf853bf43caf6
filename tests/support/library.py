"""Short ways to put files into a workspace, and to ask it things."""

import time

from stillroom.audit.entries import AuditFilter
from stillroom.core.principal import OWNER, Role
from stillroom.knowledge.ingest.intake import Admission, OnClash
from stillroom.knowledge.search.options import Mode, SearchOptions
from stillroom.storage.unlocking import Credentials
from stillroom.tools.tool import Caller

FIRST_PASSWORD = "given by the admin"


def password_of(name):
    return f"only {name} knows"


def credentials_of(name=OWNER):
    """Once they have a password, which the owner has as soon as there is a colleague."""
    return Credentials(name, password_of(name))


class Library:
    def __init__(self, workspace, folder):
        self.workspace = workspace
        self.owner = workspace.user
        self.folder = folder

    def colleague(self, name, role=Role.MEMBER, organisation=None):
        """One who has not signed in, and so has no personal store. The owner gets a password first, if need be."""
        if not self.workspace.account.key_status(self.owner).has_password:
            self.workspace.account.set_password(self.owner, "", password_of(OWNER))
        return self.workspace.users.add(self.owner, name, FIRST_PASSWORD, organisation, role)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def submit(self, *paths, source="Documents", on_clash=OnClash.KEEP_BOTH):
        return list(self.workspace.intake.add(self.owner, paths, source, on_clash))

    def add(self, *paths, source="Documents", on_clash=OnClash.KEEP_BOTH):
        """Return the receipts once indexing has ended."""
        receipts = self.submit(*paths, source=source, on_clash=on_clash)
        ids = [receipt.document_id for receipt in receipts if receipt.admission is Admission.QUEUED]
        list(self.workspace.documents.wait(self.owner, source, ids))
        return receipts

    def put(self, name, content, source="Documents"):
        (receipt,) = self.add(self.write(name, content), source=source)
        return self.workspace.documents.find(self.owner, receipt.document_id)

    def documents(self, source="Documents"):
        return self.workspace.documents.in_source(self.owner, source)

    def search(self, query, mode=Mode.HYBRID, sources=None, filters=None, top_k=5, **options):
        options = SearchOptions(mode=mode, top_k=top_k, **options)
        return self.workspace.finder.find(Caller(self.owner), query, sources, options, filters).passages

    def texts(self, query, mode=Mode.FULLTEXT, **options):
        return [passage.text for passage in self.search(query, mode, **options)]

    def logged(self, **wanted):
        """Each entry's user, action and status."""
        return [(e.user, e.action, e.status) for e in self.workspace.audit.entries(self.owner, AuditFilter(**wanted))]

    def ask(self, question, **options):
        """Return the chat's id and the answer."""
        events = list(self.workspace.chat.ask(self.owner, question, **options))
        return events[0].chat, events[-1].answer


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
