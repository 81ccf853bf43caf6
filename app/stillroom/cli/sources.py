"""`source`: list and create sources, set how they are indexed, and have them follow a folder."""

import threading
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from stillroom.cli import sharing
from stillroom.cli.adding import Account, telling_of_the_trash
from stillroom.cli.options import InTeam, Json, SourceName, install_embedder
from stillroom.cli.output import report, show_progress, warn
from stillroom.cli.signing_in import signed_in
from stillroom.core.principal import Principal
from stillroom.core.text import counted
from stillroom.encoders.profile import Distance, EmbedderChoice

if TYPE_CHECKING:
    from stillroom.workspace import Workspace

app = typer.Typer(help="Sources: named collections of documents.", no_args_is_help=True)
app.command()(sharing.share)
app.command()(sharing.export)


@app.command("list")
def list_sources(as_json: Json = False) -> None:
    """List the sources, with how many documents each has."""
    with signed_in() as (workspace, user):
        watches = workspace.watches.all(user)
        for source, counts in workspace.sources.counts(user).items():
            folder = str(watches[source].folder) if source in watches else None
            more = {"kinds": workspace.documents.kinds(user, source.id), "folder": folder, "team": source.in_team}
            text = f"{source.id}  {source.label(user)} ({counted(counts.total, 'document')})  {source.description}"
            report(as_json, asdict(source) | asdict(counts) | more, text.rstrip())
        if away := workspace.sources.left_out(user, None):
            warn(f"Team sources were left out. {away}")


@app.command()
def create(
    name: str,
    description: Annotated[str, typer.Option(help="What it holds.")] = "",
    team: InTeam = False,
    as_json: Json = False,
) -> None:
    """Create an empty source."""
    with signed_in() as (workspace, user):
        source = workspace.sources.create(user, name, description, in_team=team)
        report(as_json, asdict(source), f"{source.id}  {source.name}")


@app.command()
def documents(source: SourceName, as_json: Json = False) -> None:
    """List a source's documents, with their status."""
    with signed_in() as (workspace, user):
        for document in workspace.documents.in_source(user, source):
            text = f"{document.id}  {document.status:<10}  {document.name}  {document.error or document.warning or ''}"
            report(as_json, asdict(document), text.rstrip())


@app.command()
def chunking(
    source: SourceName,
    method: Annotated[Literal["structural", "fixed"] | None, typer.Option(help="Brings its usual sizes.")] = None,
    size: Annotated[int | None, typer.Option(help="In characters.")] = None,
    overlap: Annotated[int | None, typer.Option(help="In characters.")] = None,
    as_json: Json = False,
) -> None:
    """Show how a source's documents are cut, or change that and index them again."""
    from stillroom.knowledge.records import Chunking, Method

    with signed_in() as (workspace, user):
        now = workspace.sources.find(user, source).chunking
        base = now if method in (None, now.method) else Chunking.usual(Method(str(method)))
        new = Chunking(base.method, base.size if size is None else size, base.overlap if overlap is None else overlap)
        for _ in workspace.documents.wait(user, source, workspace.indexing.set_chunking(user, source, new)):
            pass
        report(as_json, asdict(new), f"{new.method}, {new.size:,} characters, overlap {new.overlap:,}")


@app.command()
def embedder(
    source: SourceName,
    model: Annotated[
        str | None, typer.Argument(help="english, multilingual, remote:NAME, or a sentence-transformers model.")
    ] = None,
    query_prefix: Annotated[str, typer.Option(metavar="TEXT", help="If the model needs one.")] = "",
    passage_prefix: Annotated[str, typer.Option(metavar="TEXT", help="If the model needs one.")] = "",
    distance: Annotated[Distance | None, typer.Option(help="By default, the one that the model names.")] = None,
    as_json: Json = False,
) -> None:
    """Show which model makes a source's vectors, or change that and index it again."""
    if model is None and (query_prefix or passage_prefix or distance):
        raise typer.BadParameter("Give the model too.")
    with signed_in() as (workspace, user):
        choice = workspace.sources.find(user, source).embedder
        if model:
            choice = EmbedderChoice(model, query_prefix, passage_prefix, distance)
            show_progress(workspace.embedders[choice].install(threading.Event()))
            for _ in workspace.documents.wait(user, source, workspace.indexing.set_embedder(user, source, choice)):
                pass
        report(as_json, asdict(choice), choice.model)


@app.command()
def rebuild(source: SourceName, as_json: Json = False) -> None:
    """Read and index a source's documents again."""
    with signed_in() as (workspace, user):
        workspace.indexing.rebuild(user, source)
        _account_for(workspace, user, source, as_json, settled_before=set())


@app.command()
def watch(
    source: SourceName,
    folder: Annotated[Path | None, typer.Argument(help="Without one, catch up with the present folder.")] = None,
    gone: Annotated[Literal["keep", "delete"] | None, typer.Option(help="If many files have gone at once.")] = None,
    as_json: Json = False,
) -> None:
    """Have a source follow a folder, and catch up with it now. The window follows it live."""
    with signed_in() as (workspace, user), telling_of_the_trash(workspace):
        found = workspace.watches.follow(user, source, folder) if folder else workspace.sources.find(user, source)
        before = {document.id for document in workspace.documents.in_source(user, found.id) if document.settled}
        workspace.watches.update(user, found.id)
        if gone:
            workspace.watches.settle(user, found.id, delete=gone == "delete")
        state = workspace.watches.all(user)[found]
        warn(state.description + (" Decide with --gone keep or --gone delete." if state.gone else ""))
        for path, cause in workspace.watches.left_out(user, found.id).items():
            warn(f"Left out {path}: {cause}")
        _account_for(workspace, user, found.id, as_json, before)


@app.command()
def unwatch(source: SourceName) -> None:
    """Stop following the folder. The documents stay."""
    with signed_in() as (workspace, user):
        workspace.watches.unfollow(user, source)


def _account_for(workspace: "Workspace", user: Principal, source: str, as_json: bool, settled_before: set[str]) -> None:
    install_embedder(workspace)
    account, documents = Account(workspace, user, source, as_json), workspace.documents.in_source(user, source)
    account.wait_for({document.id: document.name for document in documents if document.id not in settled_before})
    account.close()
