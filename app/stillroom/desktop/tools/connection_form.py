"""The fields of one connection."""

import shlex
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from stillroom.connectors.mcp.importing import split_command
from stillroom.connectors.records import MAX_SECONDS, STDIO, STYLES, Connection
from stillroom.connectors.wording import PARAMETER_FORM, parameter_line, read_pairs, read_parameter
from stillroom.desktop.controls import column, field, row
from stillroom.desktop.editing import text_box, titled
from stillroom.desktop.forms import Choice, Number
from stillroom.desktop.theme import GAP
from stillroom.tools.tool import Origin

_STYLE_TITLES = {Origin.MCP: "Transport", Origin.A2A: "Format", Origin.HTTP: "Method"}
_STYLE_NAMES = {
    "auto": "Find out",
    "http": "Streamable HTTP",
    "sse": "SSE",
    STDIO: "A program (stdio)",
    "google": "Google (standard)",
    "microsoft": "Microsoft",
}
_KEPT = "Values are kept as credentials, and never shown again. Leave one empty to keep it."
_ABOUT_PARAMETERS = (
    f"One to a line: {PARAMETER_FORM}. Mark its place in the address, a header or the body with {{{{ NAME }}}}."
)


class ConnectionForm(QWidget):
    def __init__(self, connection: Connection, *, is_saved: bool, is_admin: bool) -> None:
        super().__init__()
        self._connection = connection
        styles = [each for each in STYLES[connection.kind] if each != STDIO or is_admin or connection.command]
        self.name = field("Name", connection.name)
        self.name.setReadOnly(is_saved)
        self.way = Choice(_STYLE_TITLES[connection.kind], {each: _STYLE_NAMES.get(each, each) for each in styles})
        self.way.put(connection.style)
        self.seconds = Number("Seconds allowed", 1, MAX_SECONDS, 1)
        self.seconds.put(connection.seconds)
        self.url = field("Address", connection.url)
        self.command = field("Command", shlex.join(connection.command))
        known = list(connection.secrets)
        self.headers = text_box(
            "Headers", "\n".join(f"{n}: " for n in known if connection.url), 2, "Authorization: Bearer …"
        )
        self.variables = text_box(
            "Environment", "\n".join(f"{n}=" for n in known if connection.command), 2, "API_KEY=…"
        )
        self.description = field("What it does, for the model", connection.description)
        self.body = text_box("Body", connection.body, 5)
        lines = "\n".join(map(parameter_line, connection.parameters))
        self.parameters = text_box("Parameters", lines, 3, "city The city's name\ndays:integer=3 How many days")
        warning = "It runs with your rights on this computer, and Stillroom cannot see what it sends."
        self._remote = (titled(self.url), titled(self.headers, _KEPT))
        self._local = (titled(self.command, warning), titled(self.variables, _KEPT))
        layout = column(
            row(titled(self.name), titled(self.way), titled(self.seconds)), *self._remote, *self._local, gap=GAP + 4
        )
        if connection.kind is Origin.HTTP:
            for part in (titled(self.description), titled(self.parameters, _ABOUT_PARAMETERS), titled(self.body)):
                layout.addWidget(part)
        self.setLayout(layout)
        self.setFocusProxy(self.name)
        self.way.edited.connect(self._show_fields)
        self._show_fields()

    def get(self) -> Connection:
        start = replace(
            self._connection, name=self.name.text().strip(), style=self.way.get(), seconds=self.seconds.get()
        )
        if start.style == STDIO:
            variables = read_pairs(self.variables.toPlainText().splitlines(), "=")
            command = tuple(split_command(self.command.text()))
            return replace(start, url="", command=command, folder=start.folder or str(Path.home()), secrets=variables)
        return replace(
            start,
            url=self.url.text().strip(),
            command=(),
            folder="",
            secrets=read_pairs(self.headers.toPlainText().splitlines(), ":"),
            description=self.description.text(),
            body=self.body.toPlainText(),
            parameters=tuple(
                read_parameter(each) for each in self.parameters.toPlainText().splitlines() if each.strip()
            ),
        )

    def _show_fields(self) -> None:
        for part in (*self._remote, *self._local):
            part.setVisible((part in self._local) == (self.way.get() == STDIO))
