"""`source share` and `source export`: the ways in which a source reaches others."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from stillroom.cli.options import Json, SourceName
from stillroom.cli.output import report, warn
from stillroom.cli.signing_in import signed_in
from stillroom.core.text import counted


def share(
    source: SourceName,
    users: Annotated[list[str] | None, typer.Option("--user", metavar="NAME", help="May be repeated.")] = None,
    everyone: Annotated[bool, typer.Option("--everyone", help="Your whole organisation.")] = False,
    access: Annotated[Literal["read", "write", "none"], typer.Option(help="none revokes.")] = "read",
    as_json: Json = False,
) -> None:
    """Show with whom a source is shared, or change that."""
    from stillroom.access.rules import EVERYONE, Level

    if not all(name.strip() for name in users or ()):
        raise typer.BadParameter("--user needs a name.")
    with signed_in() as (workspace, user):
        for name in [*(users or ()), *[EVERYONE] * everyone]:
            workspace.sharing.share(user, source, name, Level(access))
        for name, level in (grants := workspace.sharing.grants(user, source)).items():
            report(as_json, {"user": name or None, "access": level}, f"{level:<6} {name or 'the whole organisation'}")
        if not grants:
            warn("It is not shared.")


def export(source: SourceName, folder: Annotated[Path, typer.Argument(help="Nothing in it is overwritten.")]) -> None:
    """Save all of a source's files as they were added."""
    with signed_in() as (workspace, user):
        count = sum(1 for _ in workspace.exports.originals(user, source, folder))
    warn(f"Wrote {counted(count, 'file')} to {folder}. They are not encrypted.")
