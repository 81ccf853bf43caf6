"""`source list`, `create` and `documents`."""

from dataclasses import asdict
from typing import Annotated

import typer

from stillroom.cli.options import Json, signed_in
from stillroom.cli.output import report
from stillroom.core.text import counted

app = typer.Typer(help="Sources: named collections of documents.", no_args_is_help=True)


@app.command("list")
def list_sources(as_json: Json = False) -> None:
    """List the sources, with how many documents each has."""
    with signed_in() as (workspace, user):
        for source, counts in workspace.sources.counts(user).items():
            text = f"{source.id}  {source.name} ({counted(counts.total, 'document')})  {source.description}"
            report(as_json, asdict(source) | asdict(counts), text.rstrip())


@app.command()
def create(
    name: str, description: Annotated[str, typer.Option(help="What it holds.")] = "", as_json: Json = False
) -> None:
    """Create an empty source."""
    with signed_in() as (workspace, user):
        source = workspace.sources.create(user, name, description)
        report(as_json, asdict(source), f"{source.id}  {source.name}")


@app.command()
def documents(source: Annotated[str, typer.Argument(help="Its name or id.")], as_json: Json = False) -> None:
    """List a source's documents, with their status."""
    with signed_in() as (workspace, user):
        for document in workspace.documents.in_source(user, source):
            text = f"{document.id}  {document.status:<10}  {document.name}  {document.error or document.warning or ''}"
            report(as_json, asdict(document), text.rstrip())
