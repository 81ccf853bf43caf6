"""Save a chat as a Markdown file."""

import re
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from stillroom.chat.conversations import Conversation
from stillroom.chat.export import conversation_markdown
from stillroom.desktop.backend import Backend
from stillroom.storage.files import explaining_writes


def export_chat(parent: QWidget, backend: Backend, id: str) -> None:
    conversations, user = backend.workspace.conversations, backend.user

    def ask_where(chat: Conversation) -> None:
        suggested = re.sub(r"[^\w -]", "", chat.title).strip() or "chat"
        name, _ = QFileDialog.getSaveFileName(parent, "Export chat", f"{suggested}.md", "Markdown (*.md)")
        if name:
            backend.tasks.run(lambda: write(chat, Path(name)), lambda done: backend.notices.post("export", done))

    def write(chat: Conversation, path: Path) -> str:
        backend.workspace.log.note(user, "export", of="a chat")
        with explaining_writes(path):
            path.write_text(conversation_markdown(chat, conversations.turns(user, id)), encoding="utf-8")
        return f"Exported to {path}. That copy is not encrypted."

    backend.tasks.run(lambda: conversations.get(user, id), ask_where)
