"""The tabs of a chain's versions and of its runs."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from stillroom.chains.definition import Chain
from stillroom.chains.files import as_yaml
from stillroom.chains.runs import Run
from stillroom.chains.store import Version
from stillroom.desktop.backend import Backend
from stillroom.desktop.chains.run_view import RunView
from stillroom.desktop.chains.script_editor import code_box
from stillroom.desktop.controls import button, column, frame, label, row
from stillroom.desktop.table import Column, Table, moment

_RUN_COLUMNS = (
    Column("When", lambda run: moment(run.started)),
    Column("Version", lambda run: str(run.version or "Draft"), 90),
    Column("Status", lambda run: run.status, 100),
    Column("Time", lambda run: f"{run.seconds:.1f} s", 90),
)


class VersionsTab(QWidget):
    def __init__(self, backend: Backend, name: str, edit: Callable[[Chain], None]) -> None:
        super().__init__()
        self._backend = backend
        self._name = name
        self._live: int | None = None
        columns = (Column("Version", self._title), Column("Deployed", lambda each: moment(each.deployed), 200))
        self.table = Table("Versions", columns)
        self.table.setFixedHeight(170)
        self._about = label(role="muted")
        self._text = code_box("This version", lines=12)
        self._text.setReadOnly(True)
        copy = button("Edit from this version", lambda: edit(self._chosen().chain))
        self._parts = frame(
            column(self.table, row(button("Promote", self._promote, "primary"), copy, None), self._text)
        )
        self.setLayout(column(self._about, self._parts))
        self._parts.hide()
        self.table.selectionModel().currentRowChanged.connect(
            lambda at: self._text.setPlainText(as_yaml(self._chosen().chain)) if at.isValid() else None
        )
        backend.tools_changed.connect(lambda: self._reload() if self.isVisible() else None)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _title(self, version: Version) -> str:
        marks = ["live"] * (version.number == self._live) + ["latest"] * (version is self.table.rows.items[0])
        return "  ·  ".join([str(version.number), *marks])

    def _chosen(self) -> Version:
        version: Version = self.table.rows.items[self.table.currentIndex().row()]
        return version

    def _reload(self) -> None:
        chains, user, name = self._backend.workspace.chains, self._backend.user, self._name
        self._backend.tasks.run(
            lambda: (
                chains.versions(user, name),
                next((each.live for each in chains.all(user) if each.name == name), None),
            ),
            lambda found: self._show(*found),
        )

    def _show(self, versions: list[Version], live: int | None) -> None:
        self._live = live
        self.table.rows.replace(versions)
        self.table.selectRow(0)
        self._parts.setVisible(bool(versions))
        state = (
            f"Agents use version {live}. Promote an older one to roll back."
            if live
            else "Promote one, and agents can use it."
        )
        self._about.setText(state if versions else "Deploy the draft, and it becomes version 1, which never changes.")

    def _promote(self) -> None:
        backend, reference = self._backend, f"{self._name}@{self._chosen().number}"
        backend.tasks.run(lambda: backend.workspace.chains.promote(backend.user, reference))


class RunsTab(QWidget):
    def __init__(self, backend: Backend, name: str) -> None:
        super().__init__()
        self._backend = backend
        self._name = name
        self.table, self.run_view = Table("Runs", _RUN_COLUMNS), RunView()
        self.table.setFixedHeight(220)
        self._empty = label("It has not been run yet.", "muted")
        self._parts = frame(
            column(self.table, self.run_view, row(button("Delete these runs…", self._ask_to_clear), None))
        )
        self.setLayout(column(self._empty, self._parts))
        self._parts.hide()
        self.table.selectionModel().currentRowChanged.connect(lambda at: self._open(at.row()))
        backend.chains_changed.connect(lambda: self._reload() if self.isVisible() else None)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        backend = self._backend
        backend.tasks.run(lambda: backend.workspace.chains.runs.all(backend.user, self._name), self._show)

    def _show(self, runs: list[Run]) -> None:
        self.table.rows.replace(runs)
        self.table.selectRow(0)
        self._parts.setVisible(bool(runs))
        self._empty.setVisible(not runs)

    def _open(self, number: int) -> None:
        if number >= 0:
            backend, id = self._backend, self.table.rows.items[number].id
            backend.tasks.run(lambda: backend.workspace.chains.runs.get(backend.user, id), self.run_view.show_run)

    def _ask_to_clear(self) -> None:
        backend = self._backend

        def clear() -> None:
            backend.tasks.run(lambda: backend.workspace.chains.runs.clear(backend.user, self._name))

        backend.notices.confirm(f"Delete the record of every run of {self._name}?", "Delete", clear)
