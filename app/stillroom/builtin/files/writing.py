"""Tools that write in granted folders. Replacing a file is asked about every time."""

import csv
import io
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from stillroom.builtin.files.grants import GrantedFolders, explaining, is_plain, shown
from stillroom.builtin.files.reading import file_tool
from stillroom.core.errors import InvalidInput
from stillroom.core.text import as_cell, counted, size_in_words
from stillroom.storage.files import writing_whole
from stillroom.tools.arguments import parameters, text
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool


def writing_file_tools(grants: GrantedFolders) -> list[Tool]:
    def write_file(caller: Caller, arguments: dict[str, Any]) -> Step:
        content = arguments["content"]
        amount = size_in_words(len(content.encode()))
        return writing(grants, caller, arguments["path"], content, content.encode(), _receipt(amount))

    def write_csv(caller: Caller, arguments: dict[str, Any]) -> Step:
        columns, rows = arguments["columns"], arguments["rows"]
        if wrong := [number for number, row in enumerate(rows, 1) if len(row) != len(columns)]:
            raise InvalidInput(f"Row {wrong[0]} does not have {counted(len(columns), 'cell')}, one for each column.")
        table = as_csv([columns, *rows])
        receipt = _receipt(counted(len(rows), "row"))
        return writing(grants, caller, arguments["path"], table, table.encode("utf-8-sig"), receipt)

    path, cells = text("The file's path"), {"type": "array", "items": {"type": "string"}}
    plain = parameters({"path": path, "content": {"type": "string", "description": "The whole text"}})
    rows = {"type": "array", "items": cells, "description": "Each row's cells"}
    table = parameters({"path": path, "columns": cells | {"minItems": 1, "description": "The headings"}, "rows": rows})
    text_tool = file_tool(
        grants, "write_file", "Write a text file to a folder on disk", plain, write_file, Effect.WRITES
    )
    return [
        replace(text_tool, takes_exact_text=True),
        file_tool(grants, "write_csv", "Write rows to a CSV file on disk", table, write_csv, Effect.WRITES),
    ]


def as_csv(rows: Iterable[Sequence[str]]) -> str:
    csv.writer(table := io.StringIO()).writerows(map(as_cell, row) for row in rows)
    return table.getvalue()


def writing(
    grants: GrantedFolders, caller: Caller, given: str, shown_text: str, data: bytes, output: Callable[[Path], Output]
) -> Step:
    path = grants.resolve(caller.principal, given)
    replaces = is_replaced(path)

    def run() -> Output:
        require_unchanged(grants, caller, path, replaces)
        with explaining(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            mode = path.stat().st_mode if is_plain(path) else None
            with writing_whole(path) as file:
                file.write(data)
            if mode:
                path.chmod(mode)
        return output(path)

    return Step(f"{'replace' if replaces else 'write'} {shown(path)}", run, shown_text, always_ask=replaces)


def is_replaced(path: Path) -> bool:
    if (exists := os.path.lexists(path)) and not is_plain(path):
        raise InvalidInput(f"{shown(path)} exists, and is not a file.")
    return exists


def require_unchanged(grants: GrantedFolders, caller: Caller, path: Path, replaces: bool) -> None:
    """An approval can take minutes, in which a file, a link or a grant may have come or gone."""
    if grants.resolve(caller.principal, path) != path or (is_replaced(path) and not replaces):
        raise InvalidInput(f"{shown(path)} has changed meanwhile. Ask again.")


def _receipt(amount: str) -> Callable[[Path], Output]:
    return lambda path: Output(f"Wrote {amount} to {shown(path)}.", {"path": shown(path)})
