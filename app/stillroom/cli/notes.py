"""`note` and `tag`."""

from pathlib import Path
from typing import Annotated

import typer

from stillroom.chat.records import hit
from stillroom.cli.options import Force, Json, require_free
from stillroom.cli.output import report, warn
from stillroom.cli.signing_in import signed_in
from stillroom.core.text import counted

app = typer.Typer(help="Your highlights, notes and saved answers.", no_args_is_help=True)
tags = typer.Typer(help="Your tags on documents.", no_args_is_help=True)
Words = Annotated[str, typer.Option("--with", metavar="WORDS", help="Only those that have all of these.")]
DocumentNames = Annotated[list[str], typer.Argument(help="By name or id.")]


@app.command("list")
def list_notes(words: Words = "", as_json: Json = False) -> None:
    """List them, the latest first."""
    with signed_in() as (workspace, user):
        for note in workspace.notes.all(user, words):
            cited = [
                {"number": c.number, "quote": c.quote, "clause": c.clause, **hit(c.passage)} for c in note.citations
            ]
            record = {"id": note.id, "kind": note.kind, "title": note.title, "text": note.text, "citations": cited}
            report(as_json, record, f"{note.id}  {note.heading}")


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="Ending in .docx, .pdf or .md.")], words: Words = "", force: Force = False
) -> None:
    """Write them as a memo, the oldest first."""
    require_free(file, force=force)
    with signed_in() as (workspace, user):
        workspace.notes.export(user, [each.id for each in workspace.notes.all(user, words)][::-1], file, replace=force)
    warn(f"Wrote {file}, which is not encrypted.")


@tags.command("list")
def list_tags(as_json: Json = False) -> None:
    """List them, each with its documents."""
    with signed_in() as (workspace, user):
        for name, documents in workspace.tags.all(user).items():
            record = {"name": name, "documents": [{"id": each.id, "name": each.name} for each in documents]}
            report(as_json, record, f"{name}: {counted(len(documents), 'document')}")


@tags.command()
def add(tag: str, documents: DocumentNames) -> None:
    """Give documents a tag."""
    with signed_in() as (workspace, user):
        workspace.tags.add(user, tag, documents)


@tags.command()
def remove(tag: str, documents: DocumentNames) -> None:
    """Take a tag off documents."""
    with signed_in() as (workspace, user):
        workspace.tags.remove(user, tag, documents)
