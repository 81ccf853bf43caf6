"""The tool that merges a folder's CSV files, and sums up their columns."""

from collections import Counter
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from stillroom.builtin.files.grants import GrantedFolders, is_plain, read_bytes, shown
from stillroom.builtin.files.reading import FOLDER, file_tool
from stillroom.builtin.files.writing import as_csv, writing
from stillroom.core.errors import Cancelled, InvalidInput, NotFound, StillroomError
from stillroom.core.text import bullets, counted, fold, one_line, printable, shorten
from stillroom.extract.tables.values import values_of
from stillroom.extract.text.delimited import rows_of
from stillroom.tools.arguments import parameters, text
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool

MAX_CELLS = 5_000_000
MAX_COLUMNS = 1000
_ORIGIN = "source_file"
_ROWS_SHOWN, _VALUES_SHOWN = 20, 5


def merging_tool(grants: GrantedFolders) -> Tool:
    def prepare(caller: Caller, arguments: dict[str, Any]) -> Step:
        folder = grants.folder(caller.principal, arguments.get("path", ""))
        target = grants.resolve(caller.principal, arguments["output"]) if "output" in arguments else None
        files = [path for path, _ in grants.walk(folder, 1) if path.suffix.lower() == ".csv" and path != target]
        if not files:
            raise NotFound(f"{shown(folder)} holds no CSV file.")
        merged = _Merged()
        for path in files:
            if caller.stop.is_set():
                raise Cancelled
            merged.add(path)
        output = merged.output()
        if target is None:
            return Step(f"merge the CSV files in {shown(folder)}", lambda: replace(output, changed_nothing=True))
        output = replace(output, summary=f"{output.summary} Wrote them to {shown(target)}.")
        table = as_csv(merged.table())
        return writing(grants, caller, str(target), table[:2000], table.encode("utf-8-sig"), lambda _: output)

    schema = parameters(None, {"path": FOLDER, "output": text("A file for the merged rows, if the user names one")})
    job = "Merge the CSV logs in a folder on disk, and sum up their columns"
    return file_tool(grants, "csv_log_analyzer", job, schema, prepare, Effect.WRITES)


class _Merged:
    """Columns are matched by their headings, whatever their order and case."""

    def __init__(self) -> None:
        self._headings: dict[tuple[str, int], str] = {("", -1): _ORIGIN}
        self._rows: list[dict[int, str]] = []
        self._counts: dict[str, int] = {}
        self._unread: list[str] = []

    def add(self, path: Path) -> None:
        try:
            if not is_plain(path):
                raise InvalidInput("It is a link, or not a file.")
            rows = (row for row in rows_of(read_bytes(path)) if any(row))
        except StillroomError as error:
            self._unread.append(f"{shown(path.name)} was left out. {error}")
            return
        headings, before, name = next(rows, []), len(self._rows), shown(path.name)
        if headings[:1] == [_ORIGIN]:
            self._unread.append(f"{name} was left out. It is an earlier merge.")
            return
        places = self._places(headings)
        for row in rows:
            if len(row) > len(places):
                places = self._places(headings := headings + [""] * (len(row) - len(headings)))
            self._rows.append({0: name, **dict(zip(places, map(printable, row), strict=False))})
            if len(self._rows) * len(self._headings) > MAX_CELLS:
                raise InvalidInput(f"Together the files have more than {MAX_CELLS:,} cells, which is the limit.")
        self._counts[name] = len(self._rows) - before

    def table(self, most: int | None = None) -> list[list[str]]:
        places = range(len(self._headings))
        return [list(self._headings.values()), *([row.get(at, "") for at in places] for row in self._rows[:most])]

    def output(self) -> Output:
        headings, *rows = self.table(_ROWS_SHOWN)
        facts = [{"column": heading, **self._facts(at)} for at, heading in enumerate(headings) if at]
        summary = f"Merged {counted(len(self._rows), 'row')} from {counted(len(self._counts), 'CSV file')}."
        result = {"files": self._counts, "row_count": len(self._rows), "columns": headings, "statistics": facts}
        listing = bullets(map(_in_words, facts))
        return Output(
            summary, result | {"first_rows": rows, "left_out": self._unread}, (), listing, True, tuple(self._unread)
        )

    def _places(self, headings: list[str]) -> list[int]:
        if len(headings) > MAX_COLUMNS:
            raise InvalidInput(f"A file has more than {MAX_COLUMNS:,} columns, which is the limit.")
        seen, keys = Counter[str](), []
        for number, heading in enumerate(headings, 1):
            name = one_line(heading) or f"column {number}"
            keys.append((fold(name), seen[fold(name)]))
            seen[fold(name)] += 1
            self._headings.setdefault(keys[-1], name)
        places = {key: at for at, key in enumerate(self._headings)}
        return [places[key] for key in keys]

    def _facts(self, at: int) -> dict[str, Any]:
        values = [value for row in self._rows if (value := row.get(at, "").strip())]
        found = values_of(values, None, None)
        amounts = list(filter(None, found.amounts))
        if values and len(amounts) == len(values) and not found.doubt and len({each.unit for each in amounts}) == 1:
            numbers = [each.value for each in amounts]
            figures = {"sum": sum(numbers, Decimal(0)), "min": min(numbers), "max": max(numbers)}
            return {"filled": len(values), **{name: f"{figure:f}" for name, figure in figures.items()}}
        counts = Counter(values)
        return {"filled": len(values), "distinct": len(counts), "commonest": dict(counts.most_common(_VALUES_SHOWN))}


def _in_words(facts: dict[str, Any]) -> str:
    if "sum" in facts:
        return f"{facts['column']}: sum {facts['sum']}, from {facts['min']} to {facts['max']}"
    common = ", ".join(f"{shorten(value, 40)} ({count:,})" for value, count in facts["commonest"].items())
    return f"{facts['column']}: {counted(facts['distinct'], 'value')}. {common}"
