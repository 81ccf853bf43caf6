"""The audit log of an admin's organisation: filters, a chart, the entries, and Verify."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from stillroom.audit.entries import AuditFilter, Entry, utc
from stillroom.audit.reader import Chart
from stillroom.audit.verifying import Verification
from stillroom.core.errors import InvalidInput
from stillroom.core.faults import describe
from stillroom.desktop.audit.chart import DayBars, ToolBars
from stillroom.desktop.audit.filter_bar import FilterBar
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, card, column, icon_button, label, row, show_text
from stillroom.desktop.forms import Choice
from stillroom.desktop.icons import icon
from stillroom.desktop.table import Column, Table, moment
from stillroom.desktop.theme import ACCENT, MARGIN, WARNING

PAGE = 200
_FORMATS = {"CSV (*.csv)": ".csv", "JSON Lines (*.jsonl)": ".jsonl"}


def _sign(entry: Entry) -> QIcon:
    if entry.status in ("failed", "denied"):
        return icon("triangle-alert", WARNING)
    return icon("circle-check", ACCENT) if entry.status == "ok" else icon("info")


_COLUMNS = (
    Column("Time", lambda entry: moment(entry.time), 176),
    Column("User", lambda entry: entry.user, 110),
    Column("Action", lambda entry: entry.action, 180),
    Column("Status", lambda entry: entry.status, 116, _sign),
    Column("Details", lambda entry: entry.summary),
)


class AuditPage(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._audit = backend.workspace.audit
        self._wanted = AuditFilter()
        self._has_more = False
        self.which = Choice(
            "Which log", {self._audit: "This computer", backend.workspace.team_log: "The team's server"}
        )
        self._verifying = button("Verify", self._verify, icon_name="shield-check")
        self.filters = FilterBar()
        self.by_day, self.by_tool = DayBars("Calls by day"), ToolBars("Calls by tool")
        self.table = Table("Entries", _COLUMNS)
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self._details = label(role="muted", selectable=True)
        self._sum = label(role="muted")
        title = row(
            label("Audit log", "title", wrap=False),
            self.which,
            None,
            icon_button("refresh-cw", "Refresh", self.reload),
            button("Export…", self._export, icon_name="download"),
            self._verifying,
        )
        self._charts = card("", self._sum, row(self.by_day, self.by_tool, gap=2 * MARGIN))
        content = column(title, self.filters, self._charts, self.table, self._details, margin=MARGIN + 8)
        content.setStretchFactor(self.table, 1)
        self.setLayout(content)
        self.which.hide()
        self.which.edited.connect(self.reload)
        self.filters.changed.connect(self.reload)
        self.table.selectionModel().selectionChanged.connect(self._show_details)
        self.table.verticalScrollBar().valueChanged.connect(self._load_more)

    def showEvent(self, event: QShowEvent) -> None:
        self._backend.tasks.run(lambda: self._backend.workspace.team.joined, self._offer_team)
        self.reload()

    def reload(self) -> None:
        try:
            wanted = self._wanted = self.filters.get()
        except InvalidInput as error:
            show_text(self._details, str(error))
            return
        tasks, user, self._has_more = self._backend.tasks, self._backend.user, False
        is_own = (log := self.which.get()) is self._audit
        for part in (self._charts, self._verifying):  # The server's log has no tool calls, and needs no chain.
            part.setVisible(is_own)
        tasks.run(lambda: log.page(user, wanted, PAGE), self._if_still(log, self._show_entries), self._show_problem)
        tasks.run(lambda: log.choices(user), self._if_still(log, lambda found: self.filters.offer(*found)), bool)
        if is_own:
            tasks.run(lambda: self._audit.chart(user, wanted), self._show_chart)

    def _if_still(self, log: object, show: Callable[[Any], None]) -> Callable[[Any], None]:
        return lambda found: show(found) if self.which.get() is log else None

    def _offer_team(self, joined: bool) -> None:
        self.which.setVisible(joined)
        if not joined:
            self.which.setCurrentIndex(0)

    def _show_problem(self, error: Exception) -> None:
        self.table.rows.replace([])
        show_text(self._details, describe(error))

    def _show_entries(self, entries: list[Entry]) -> None:
        self.table.rows.replace(entries)
        self._has_more = len(entries) == PAGE
        self._show_details()

    def _load_more(self, position: int) -> None:
        if self._has_more and position > self.table.verticalScrollBar().maximum() - PAGE // 4:
            wanted, last, self._has_more = self._wanted, self.table.rows.items[-1], False
            log, user = self.which.get(), self._backend.user
            self._backend.tasks.run(lambda: log.page(user, wanted, PAGE, last), self._if_still(log, self._append))

    def _append(self, entries: list[Entry]) -> None:
        self.table.rows.extend(entries)
        self._has_more = len(entries) == PAGE

    def _show_chart(self, chart: Chart) -> None:
        self.by_day.show_values({day.strftime("%d %b"): calls for day, calls in chart.by_day.items()})
        self.by_tool.show_values(chart.by_tool)
        total, failed = (sum(getattr(calls, name) for calls in chart.by_day.values()) for name in ("total", "failed"))
        self._sum.setText(f"Tool calls in these days: {total:,}. Failed or refused, in amber: {failed:,}.")

    def _show_details(self) -> None:
        text = "Select an entry to see all of it." if self.table.rows.items else "No entry fits these filters."
        for entry in self.table.selected():
            facts = f"Entry {entry.number}  ·  {utc(entry.time)}  ·  {entry.user}  ·  {entry.action}  ·  {entry.status}"
            text = f"{facts}  ·  {entry.seconds:.2f} s\n{entry.summary}".strip()
        self._details.setText(text)

    def _verify(self) -> None:
        def show(found: Verification) -> None:
            self._backend.notices.post("verified", found.description, caution=not found.ok)

        self._backend.wait_for("Verifying the log", lambda stop: self._audit.verify(self._backend.user, stop), show)

    def _export(self) -> None:
        name, kind = QFileDialog.getSaveFileName(self, "Export these entries", "audit", ";;".join(_FORMATS))
        if not name:
            return
        backend, wanted, log = self._backend, self._wanted, self.which.get()
        path = Path(name if Path(name).suffix else name + _FORMATS.get(kind, ".csv"))

        def done(count: int) -> None:
            entries = f"{count:,} {'entry' if count == 1 else 'entries'}"
            backend.notices.post("export", f"Exported {entries} to {path}. That copy is not encrypted.")

        backend.wait_for(
            "Exporting", lambda stop: log.export(backend.user, path, wanted, stop, replace=path == Path(name)), done
        )
