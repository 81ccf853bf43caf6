"""How a document's state is shown."""

from PySide6.QtGui import QIcon

from stillroom.desktop.icons import icon
from stillroom.desktop.theme import WARNING
from stillroom.knowledge.records import Document, Status


def status_text(document: Document) -> str:
    stage = document.status.capitalize()
    if document.status is Status.FAILED:
        return f"{stage}: {document.error}" + (" The earlier version is still in use." if document.replaces else "")
    if document.status is Status.READY and document.rebuilding:
        return "Ready; being indexed again"
    if document.status is Status.READY:
        stage = "Ready; to be read more closely" if document.due_for_reread else stage
        return f"{stage}. {document.warning}" if document.warning else stage
    if document.replaces:
        return f"{stage} the new version" if document.status is not Status.QUEUED else "New version queued"
    return f"{stage}; keywords ready" if document.status is Status.EMBEDDING else stage


def status_icon(document: Document) -> QIcon:
    return icon("triangle-alert", WARNING) if document.error or document.warning else icon("file-text")
