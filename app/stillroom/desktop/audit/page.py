"""The audit log of an admin's organisation: filters, a chart, the entries, and Verify."""

from pathlib import Path

from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from stillroom.audit.entries import AuditFilter, Entry, utc
from stillroom.audit.reader import Chart
from stillroom.audit.verifying import Verification
from stillroom.core.errors import InvalidInput
from stillroom.desktop.audit.chart import DayBars, ToolBars
from stillroom.desktop.audit.filter_bar import FilterBar
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, card, column, icon_button, label, row, show_text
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
        self.filters = FilterBar()
        self.by_day, self.by_tool = DayBars("Calls by day"), ToolBars("Calls by tool")
        self.table = Table("Entries", _COLUMNS)
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self._details = label(role="muted", selectable=True)
        self._sum = label(role="muted")
        title = row(
            label("Audit log", "title", wrap=False),
            None,
            icon_button("refresh-cw", "Refresh", self.reload),
            button("Export…", self._export, icon_name="download"),
            button("Verify", self._verify, icon_name="shield-check"),
        )
        bars = row(self.by_day, self.by_tool, gap=2 * MARGIN)
        content = column(title, self.filters, card("", self._sum, bars), self.table, self._details, margin=MARGIN + 8)
        content.setStretchFactor(self.table, 1)
        self.setLayout(content)
        self.filters.changed.connect(self.reload)
        self.table.selectionModel().selectionChanged.connect(self._show_details)
        self.table.verticalScrollBar().valueChanged.connect(self._load_more)

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()

    def reload(self) -> None:
        try:
            wanted = self._wanted = self.filters.get()
        except InvalidInput as error:
            show_text(self._details, str(error))
            return
        tasks, user, self._has_more = self._backend.tasks, self._backend.user, False
        tasks.run(lambda: self._audit.page(user, wanted, PAGE), self._show_entries)
        tasks.run(lambda: self._audit.chart(user, wanted), self._show_chart)
        tasks.run(lambda: self._audit.choices(user), lambda found: self.filters.offer(*found))

    def _show_entries(self, entries: list[Entry]) -> None:
        self.table.rows.replace(entries)
        self._has_more = len(entries) == PAGE
        self._show_details()

    def _load_more(self, position: int) -> None:
        if self._has_more and position > self.table.verticalScrollBar().maximum() - PAGE // 4:
            wanted, last, self._has_more = self._wanted, self.table.rows.items[-1], False
            self._backend.tasks.run(lambda: self._audit.page(self._backend.user, wanted, PAGE, last), self._append)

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
        backend, wanted = self._backend, self._wanted
        path = Path(name if Path(name).suffix else name + _FORMATS.get(kind, ".csv"))

        def done(count: int) -> None:
            backend.notices.post("export", f"Entries exported to {path}: {count:,}. That copy is not encrypted.")

        backend.wait_for("Exporting", lambda stop: self._audit.export(backend.user, path, wanted, stop), done)
