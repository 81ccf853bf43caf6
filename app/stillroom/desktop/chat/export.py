"""Save a chat, an answer, or its table or calculation as a file."""

from functools import partial

from PySide6.QtWidgets import QWidget

from stillroom.chat.export.exports import FORMATS, OF_A_PART
from stillroom.desktop.backend import Backend
from stillroom.desktop.saving import export_file


def export_chat(parent: QWidget, backend: Backend, id: str, turn: int | None = None, *, part: str = "") -> None:
    """`part` is the ending of the one format that is offered."""
    workspace, user = backend.workspace, backend.user
    offered = {
        suffix: name for suffix, name in FORMATS.items() if (suffix == part if part else suffix not in OF_A_PART)
    }
    write = partial(workspace.chat_exports.write, user, id, turn=turn)
    backend.tasks.run(
        lambda: workspace.conversations.get(user, id),
        lambda chat: export_file(parent, backend, chat.title, offered, write, with_appendix=not part),
    )
