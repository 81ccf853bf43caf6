"""`trash`: what Stillroom has replaced or removed by itself."""

from typing import Annotated

import typer

from stillroom.audit.entries import utc
from stillroom.cli.adding import Account
from stillroom.cli.options import Json, SourceFilter, install_embedder
from stillroom.cli.output import report, warn
from stillroom.cli.signing_in import signed_in
from stillroom.core.text import counted

app = typer.Typer(
    help="Documents that were replaced, or whose files have gone. They stay 30 days.", no_args_is_help=True
)


@app.command("list")
def list_trash(sources: SourceFilter = None, as_json: Json = False) -> None:
    """List the trash, the latest first."""
    with signed_in() as (workspace, user):
        names = {source.id: source.label(user) for source in workspace.sources.all(user)}
        for each in (entries := workspace.trash.all(user, sources)):
            source = names.get(each.source_id, "")
            record = {"id": each.id, "name": each.name, "source": source, "path": each.path, "size": each.size}
            record |= {"cause": each.cause, "trashed": utc(each.trashed), "expires": utc(each.expires)}
            report(as_json, record, f"{each.id}  {utc(each.trashed)}  {each.name}, from {source}: {each.why}")
        if not entries:
            warn("The trash is empty.")


@app.command()
def restore(
    documents: Annotated[list[str], typer.Argument(metavar="NAME-OR-ID...", help="A name means its latest version.")],
    sources: SourceFilter = None,
    as_json: Json = False,
) -> None:
    """Put documents back in their source, beside whatever has replaced them."""
    with signed_in() as (workspace, user):
        install_embedder(workspace)
        restored, failed = [workspace.trash.restore(user, each, sources) for each in documents], False
        for source in dict.fromkeys(each.source_id for each in restored):
            account = Account(workspace, user, source, as_json)
            account.wait_for({each.id: each.name for each in restored if each.source_id == source})
            failed |= account.has_failures
    raise typer.Exit(int(failed))


@app.command()
def empty(sources: SourceFilter = None) -> None:
    """Erase what is in the trash, for good."""
    with signed_in() as (workspace, user):
        warn(f"Erased {counted(workspace.trash.empty(user, sources), 'document')}.")
