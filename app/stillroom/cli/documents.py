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


def show(document: Reference, as_json: Json = False) -> None:
    """Print all the text that was extracted from a document."""
    with signed_in() as (workspace, user):
        found = workspace.documents.find(user, document)
        text = workspace.documents.text(user, found.id)
        report(as_json, asdict(found) | {"text": text}, text)


def original(document: Reference, file: Annotated[Path, typer.Argument(help="Must not exist yet.")]) -> None:
    """Save a document's file as it was added."""
    if file.exists():
        raise InvalidInput(f"{file} cannot be written: File exists.")
    with signed_in() as (workspace, user):
        workspace.exports.original(user, document, file)
