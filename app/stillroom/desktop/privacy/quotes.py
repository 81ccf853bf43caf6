"""Delete documents, say what remains of them, and offer to remove the quotes."""

from collections.abc import Callable

from stillroom.core.text import counted
from stillroom.desktop.backend import Backend

ABOUT_DELETING = (
    "Deleting a document erases its file, text, vectors and earlier versions. Backups keep it. "
    "Answers that quote it are hidden at once, and each user can erase their own."
)


def about_quotes(count: int) -> str:
    return f"Deleted documents are quoted in {counted(count, 'answer') if count else 'none'} of your chats."


def confirm_deletion(backend: Backend, what: str, delete: Callable[[], None]) -> None:
    def work() -> int:
        delete()
        return backend.workspace.conversations.quoting_deleted(backend.user)

    def offer(count: int) -> None:
        if count:
            backend.notices.post(
                "quotes", about_quotes(count), {"Remove the quotes…": lambda: ask_to_remove_quotes(backend)}
            )

    text = f"Delete {what} from your library? Your own files and your backups stay. Answers that quote it are hidden."
    backend.notices.confirm(text, "Delete", lambda: backend.tasks.run(work, offer, slow=True))


def ask_to_remove_quotes(backend: Backend) -> None:
    def done(count: int) -> None:
        backend.notices.post("quotes", f"The quotes were removed from {counted(count, 'answer')}.")

    def remove() -> None:
        backend.tasks.run(lambda: backend.workspace.conversations.remove_quotes(backend.user), done, slow=True)

    text = "An answer that rests on a deleted document goes too, since it may repeat its words. Your questions stay."
    backend.notices.confirm(text, "Remove", remove)
