"""Save a chat, an answer, or its table or calculation as a file."""

import re
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from stillroom.chat.conversations import Conversation
from stillroom.chat.export.exports import FORMATS, OF_A_PART
from stillroom.desktop.backend import Backend


def export_chat(parent: QWidget, backend: Backend, id: str, turn: int | None = None, *, part: str = "") -> None:
    """`part` is the ending of the one format that is offered."""
    workspace, user = backend.workspace, backend.user
    offered = [part] if part else [suffix for suffix in FORMATS if suffix not in OF_A_PART]
    kinds = {f"{FORMATS[suffix]} (*{suffix})": suffix for suffix in offered}

    def ask_where(chat: Conversation) -> None:
        suggested = re.sub(r"[^\w -]", "", chat.title).strip() or "chat"
        name, kind = QFileDialog.getSaveFileName(parent, "Export", suggested, ";;".join(kinds))
        if name:
            ending = "" if Path(name).suffix.lower() in FORMATS else kinds.get(kind, next(iter(kinds.values())))
            backend.tasks.run(
                lambda: write(Path(name + ending), replace=not ending),
                lambda done: backend.notices.post("export", done),
                slow=True,
            )

    def write(path: Path, *, replace: bool) -> str:
        """The dialog has asked about a file of the name that was typed, and not about one with an added ending."""
        workspace.chat_exports.write(user, id, path, turn, replace=replace)
        return f"Exported to {path}. That copy is not encrypted."

    backend.tasks.run(lambda: workspace.conversations.get(user, id), ask_where)
