"""`vault` and `privacy`."""

from dataclasses import asdict
from typing import Annotated, Literal

import typer

from stillroom.audit.entries import utc
from stillroom.cli.options import Json
from stillroom.cli.output import report, warn
from stillroom.cli.signing_in import signed_in
from stillroom.core.text import counted, on_or_off, size_in_words

app = typer.Typer(help="What has left this computer, and what remains of deleted documents.", no_args_is_help=True)


def vault(
    switch: Literal["on", "off", "status"],
    force: Annotated[bool, typer.Option("--force", help="For admins: for the whole organisation.")] = False,
    as_json: Json = False,
) -> None:
    """Vault Mode, in which nothing uses the network."""
    with signed_in() as (workspace, user):
        switches = workspace.switches
        if switch != "status":
            (switches.force_vault_mode if force else switches.set_vault_mode)(user, switch == "on")
        on = switches.vault_mode(user)
        why = ", forced for the whole organisation" if switches.forced(user) else ""
        report(as_json, {"vault_mode": on} | ({"forced": True} if why else {}), f"Vault Mode is {on_or_off(on)}{why}.")


@app.command()
def hosts(as_json: Json = False) -> None:
    """List every host that was contacted, the latest first."""
    with signed_in() as (workspace, user):
        for each in (contacts := workspace.contacts.all(user)):
            amount = f"{size_in_words(each.sent_bytes)} in {counted(each.requests, 'request')}"
            text = f"{utc(each.time)}  {each.user}  {each.host}  {each.purpose}  {amount}"
            report(as_json, asdict(each) | {"time": utc(each.time)}, text)
        if not contacts:
            warn("No host has been contacted.")


@app.command()
def quotes(
    remove: Annotated[bool, typer.Option("--remove", help="With the answers that rest on them.")] = False,
    as_json: Json = False,
) -> None:
    """Count your saved answers whose quotes of deleted documents are hidden, or erase those quotes."""
    with signed_in() as (workspace, user):
        count = (workspace.conversations.remove_quotes if remove else workspace.conversations.quoting_deleted)(user)
    verb = "were removed from" if remove else "are in"
    text = f"Quotes of deleted documents {verb} {counted(count, 'answer')}."
    report(as_json, {"answers": count, "removed": remove}, text)


@app.command()
def copies(
    remove: Annotated[str | None, typer.Option(metavar="NAME", help="Erase that one for good.")] = None,
    as_json: Json = False,
) -> None:
    """List the old copies in the data folder, which still hold what has been deleted since."""
    with signed_in() as (workspace, user):
        if remove is not None:
            workspace.old_copies.remove(user, remove)
        for each in (found := workspace.old_copies.all(user)):
            record = {
                "name": each.path.name,
                "description": each.description,
                "size": each.size,
                "made": utc(each.made),
            }
            report(as_json, record, f"{each.path.name}  {size_in_words(each.size)}  {each.description}")
        if not found:
            warn("There are no old copies.")
