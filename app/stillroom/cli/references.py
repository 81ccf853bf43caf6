"""`reference`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from stillroom.cli.documents import Reference
from stillroom.cli.options import Force, Json, SourceFilter, require_free
from stillroom.cli.output import report, warn
from stillroom.cli.signing_in import signed_in
from stillroom.core.text import counted

app = typer.Typer(help="The titles, authors and years of documents.", no_args_is_help=True)
Text = Annotated[str | None, typer.Option(metavar="TEXT")]


@app.command("list")
def list_references(sources: SourceFilter = None, as_json: Json = False) -> None:
    """List the papers, and all else whose details you have given."""
    with signed_in() as (workspace, user):
        ids = [each.id for each in workspace.sources.select(user, sources)]
        for document in workspace.documents.distinct(user, ids):
            if record := document.record:
                known = {"id": document.id, "name": document.name, "cited_as": record.cited_as, **asdict(record)}
                report(as_json, known, f"{document.name}  {record.in_full}")


@app.command("set")
def correct(
    document: Reference,
    title: Text = None,
    authors: Annotated[str | None, typer.Option(metavar="NAMES", help="With semicolons between them.")] = None,
    year: Annotated[int | None, typer.Option(metavar="N")] = None,
    venue: Text = None,
    doi: Text = None,
    arxiv: Text = None,
) -> None:
    """Correct a document's details. What is not given stays."""
    from stillroom.knowledge.bibliography.bibliography import typed_authors

    given: dict[str, Any] = {"title": title, "year": year, "venue": venue, "doi": doi, "arxiv": arxiv}
    given["authors"] = None if authors is None else typed_authors(authors)
    with signed_in() as (workspace, user):
        known = workspace.bibliography.record(user, document)
        workspace.bibliography.correct(
            user, document, replace(known, **{k: v for k, v in given.items() if v is not None})
        )


@app.command("import")
def take_over(
    file: Annotated[Path, typer.Argument(help="BibTeX or RIS.")],
    source: Annotated[str, typer.Option(metavar="NAME", help="The source whose documents it describes.")] = "Documents",
) -> None:
    """Take the details over from a reference manager."""
    with signed_in() as (workspace, user):
        warn(str(workspace.bibliography.take_over(user, source, file)))


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="Ending in .bib for BibTeX. Otherwise it is a list.")],
    sources: SourceFilter = None,
    force: Force = False,
) -> None:
    """Write a bibliography."""
    require_free(file, force=force)
    with signed_in() as (workspace, user):
        documents = workspace.documents.distinct(user, [each.id for each in workspace.sources.select(user, sources)])
        count = workspace.bibliography.export(user, [each.id for each in documents if each.record], file, replace=force)
    warn(f"Wrote {counted(count, 'reference')} to {file}, which is not encrypted.")
