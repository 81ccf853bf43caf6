"""`show` and `original`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from stillroom.cli.options import Json
from stillroom.cli.output import report
from stillroom.cli.signing_in import signed_in
from stillroom.core.errors import InvalidInput

Reference = Annotated[str, typer.Argument(help="Its file name or id.")]


def show(
    document: Reference,
    outline: Annotated[bool, typer.Option("--outline", help="Only its headings and numbered clauses.")] = False,
    clause: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this clause, such as 12.3(b), or this term's definition.")
    ] = None,
    tables: Annotated[bool, typer.Option("--tables", help="Only its tables. As JSON, with each cell's value.")] = False,
    as_json: Json = False,
) -> None:
    """Print all the text that was extracted from a document, or a part of its structure."""
    with signed_in() as (workspace, user):
        found, contents = workspace.documents.find(user, document), workspace.contents
        if outline:
            for section in contents.outline(user, found.id):
                report(as_json, asdict(section), "  " * (section.level - 1) + section.name)
        elif tables:
            for table in contents.tables(user, found.id):
                cells = contents.cells(user, found.id, table)
                lines = [
                    table.caption,
                    table.units,
                    *(" | ".join(cell.text for cell in row) for row in cells),
                    *table.notes,
                ]
                rows = [
                    [asdict(cell) | {"value": None if cell.value is None else str(cell.value)} for cell in row]
                    for row in cells
                ]
                report(as_json, asdict(table) | {"rows": rows}, "\n".join(filter(None, lines)) + "\n")
        else:
            text = contents.clause(user, found.id, clause) if clause else workspace.documents.text(user, found.id)
            report(as_json, asdict(found) | {"text": text}, text)


def original(document: Reference, file: Annotated[Path, typer.Argument(help="Must not exist yet.")]) -> None:
    """Save a document's file as it was added."""
    if file.exists():
        raise InvalidInput(f"{file} cannot be written: File exists.")
    with signed_in() as (workspace, user):
        workspace.exports.original(user, document, file)
