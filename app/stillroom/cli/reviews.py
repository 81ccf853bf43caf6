"""`review`."""

import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stillroom.cli.models import pull_model
from stillroom.cli.options import Force, Json, Tag, install_checker, install_embedder, require_free, with_tagged
from stillroom.cli.output import emit, report, say, warn
from stillroom.cli.signing_in import signed_in
from stillroom.core.column import ValueKind, parsed_column
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.text import counted

if TYPE_CHECKING:
    from stillroom.workspace import Workspace

app = typer.Typer(help="Put many questions to many documents, in one table.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(help="The review's name.")]
Model = Annotated[str | None, typer.Option(metavar="ID-or-GGUF", help="An id is installed if it is missing.")]
_SECONDS_BETWEEN_LINES = 15


@app.command()
def create(
    name: Name,
    sources: Annotated[list[str], typer.Option("--source", metavar="NAME", help="May be repeated.")],
    documents: Annotated[
        list[str] | None, typer.Option("--document", metavar="NAME", help="Only this one. May be repeated.")
    ] = None,
    tag: Tag = None,
    model: Model = None,
    template: Annotated[str | None, typer.Option(metavar="NAME", help="Begin with its columns.")] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option("--column", metavar="KIND:QUESTION", help=f"May be repeated. Kinds: {', '.join(ValueKind)}."),
    ] = None,
) -> None:
    """Create a review, fill it, and return when it is done."""
    own = [parsed_column(each) for each in columns or ()]
    if not (own or template):
        raise InvalidInput("Give --template, or at least one --column KIND:QUESTION.")
    with signed_in() as (workspace, user):
        shared = workspace.review_templates.find(user, template).columns if template else ()
        workspace.sources.ids_of(user, sources)
        documents = with_tagged(workspace, tag, sources, documents)
        _get_ready(workspace, model)
        _fill(workspace, workspace.reviews.create(user, name, sources, [*shared, *own], documents or ()).id, model)


@app.command()
def resume(name: Name, model: Model = None) -> None:
    """Fill what is missing or out of date, also for documents that are new."""
    with signed_in() as (workspace, user):
        review = workspace.reviews.find(user, name)
        _get_ready(workspace, model)
        workspace.reviews.fill_all(user, review.id)
        _fill(workspace, review.id, model)


@app.command("list")
def list_reviews(as_json: Json = False) -> None:
    """List your reviews."""
    with signed_in() as (workspace, user):
        for review in workspace.reviews.all(user):
            record = (table := workspace.reviews.table(user, review.id)).as_record()
            size = f"{counted(len(table.rows), 'row')}, {counted(len(table.columns), 'column')}"
            report(
                as_json, record, f"{review.name}: {size}; {record['due']:,} to fill, {record['verified']:,} verified"
            )


@app.command()
def show(name: Name, as_json: Json = False) -> None:
    """Print each cell."""
    with signed_in() as (workspace, user):
        heading = None
        for cell in workspace.review_exports.records(user, name):
            if as_json:
                emit(cell)
                continue
            if heading != (heading := (cell["document_id"], cell["part"])):
                say(", ".join(filter(None, (cell["document"], cell["part"]))))
            facts = ", ".join(filter(None, (cell["state"], cell["page"] and f"page {cell['page']}")))
            say(f"    {cell['title']}  {cell['value'] or '—'}  ({facts})")


@app.command()
def export(
    name: Name, file: Annotated[Path, typer.Argument(help="Ending in .xlsx, .docx or .csv.")], force: Force = False
) -> None:
    """Write a review as a workbook, a Word report or CSV."""
    require_free(file, force=force)
    with signed_in() as (workspace, user):
        workspace.review_exports.write(user, name, file, replace=force)
    warn(f"Wrote {file}, which is not encrypted.")


@app.command()
def delete(name: Name) -> None:
    """Delete a review, with all that has been verified in it. The documents stay."""
    with signed_in() as (workspace, user):
        workspace.reviews.delete(user, name)


@app.command()
def templates(as_json: Json = False) -> None:
    """List the templates, with their columns."""
    with signed_in() as (workspace, user):
        for each in workspace.review_templates.all(user):
            columns = list(map(str, each.columns))
            report(
                as_json,
                {"name": each.name, "own": each.is_own, "columns": columns},
                "\n    ".join([each.name, *columns]),
            )


def _get_ready(workspace: "Workspace", model: str | None) -> None:
    if model:
        pull_model(workspace, workspace.user, model)
    elif workspace.models.current(workspace.user) is None:
        raise NotFound("A review needs a chat model. Give one with --model; `stillroom model list` names them.")
    install_embedder(workspace)
    install_checker(workspace)


def _fill(workspace: "Workspace", id: str, model: str | None) -> None:
    warn("If this is interrupted, it goes on with: stillroom review resume NAME")
    due = 0.0
    for progress in workspace.filling.fill(workspace.user, id, threading.Event(), model):
        if time.monotonic() >= due:
            warn(f"{progress.activity}.")
            due = time.monotonic() + _SECONDS_BETWEEN_LINES
    table = workspace.reviews.table(workspace.user, id)
    say(f"{table.review.name}: {table.account()}.")
