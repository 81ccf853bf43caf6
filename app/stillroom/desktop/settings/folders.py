"""The card on which a user grants folders to the file tools."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame

from stillroom.core.text import printable
from stillroom.desktop.adding import choose_folder
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, card_layout, clear, column, frame, label, row, styled

_ABOUT = "The model may read files and add new ones in these folders, and nowhere else. It asks before it replaces one."


class FoldersCard(QFrame):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._granted = column(gap=4)
        grant = row(button("Grant a folder…", self._grant, icon_name="folder-plus"), None)
        styled(self, "card").setLayout(
            card_layout("Folders for the file tools", label(_ABOUT, "muted"), self._granted, grant)
        )
        backend.tools_changed.connect(self._reload)
        self._reload()

    def _reload(self) -> None:
        self._backend.tasks.run(lambda: self._backend.workspace.granted_folders.all(self._backend.user), self._show)

    def _show(self, folders: list[Path]) -> None:
        clear(self._granted)
        for folder in folders:
            line = row(label(printable(str(folder))), button("Take back", partial(self._revoke, folder)))
            line.setStretch(0, 1)
            self._granted.addWidget(frame(line))

    def _grant(self) -> None:
        backend = self._backend
        for folder in choose_folder(self, "Grant a folder"):
            backend.tasks.run(partial(backend.workspace.granted_folders.grant, backend.user, folder))

    def _revoke(self, folder: Path) -> None:
        self._backend.tasks.run(partial(self._backend.workspace.granted_folders.revoke, self._backend.user, folder))
