"""`audit list`, `verify` and `export`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from stillroom.audit.entries import AuditFilter, utc
from stillroom.cli.options import Force, InTeam, Json, require_free
from stillroom.cli.output import report, warn
from stillroom.cli.signing_in import signed_in
from stillroom.core.text import fold

app = typer.Typer(help="The record of what was done in your organisation. For admins.", no_args_is_help=True)
User = Annotated[str, typer.Option("--user", metavar="NAME")]
Action = Annotated[str, typer.Option(metavar="NAME", help="A tool's name, or such as sign-in.")]
Status = Annotated[Literal["ok", "failed", "denied", "cancelled", "started"] | None, typer.Option()]
Day = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="That day included.")]


@app.command("list")
def list_entries(
    by: User = "",
    action: Action = "",
    status: Status = None,
    since: Day = None,
    until: Day = None,
    team: InTeam = False,
    as_json: Json = False,
) -> None:
    """List the entries, oldest first."""
    with signed_in() as (workspace, user):
        for entry in (workspace.team_log if team else workspace.audit).entries(
            user, _filter(by, action, status, since, until)
        ):
            text = f"{utc(entry.time)}  {entry.user}  {entry.action:<22} {entry.status:<9} {entry.seconds:6.2f} s"
            report(as_json, entry.details | entry.as_record(), f"{text}  {entry.summary}".rstrip())


@app.command()
def verify(as_json: Json = False) -> None:
    """Check that no entry has been changed, inserted, removed or cut off."""
    with signed_in() as (workspace, user):
        found = workspace.audit.verify(user)
    report(as_json, {"ok": found.ok, "first_bad": found.first_bad, "detail": found.description}, found.description)
    raise typer.Exit(int(not found.ok))


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="CSV if it ends in .csv, and otherwise JSON Lines.")],
    by: User = "",
    action: Action = "",
    status: Status = None,
    since: Day = None,
    until: Day = None,
    team: InTeam = False,
    force: Force = False,
) -> None:
    """Write the entries to a file."""
    require_free(file, force=force)
    with signed_in() as (workspace, user):
        count = (workspace.team_log if team else workspace.audit).export(
            user, file, _filter(by, action, status, since, until), replace=force
        )
    warn(f"Wrote {count:,} {'entry' if count == 1 else 'entries'} to {file}, which is not encrypted.")


def _filter(user: str, action: str, status: str | None, since: datetime | None, until: datetime | None) -> AuditFilter:
    return AuditFilter(
        fold(user), action, status or "", since.date() if since else None, until.date() if until else None
    )
