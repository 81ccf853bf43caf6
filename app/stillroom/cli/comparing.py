"""`compare`."""

from pathlib import Path
from typing import Annotated

import typer

from stillroom.cli.options import Force, Json, require_free
from stillroom.cli.output import report, warn
from stillroom.cli.signing_in import signed_in

Version = Annotated[str, typer.Argument(help="A document, or the id of a version in the trash.")]


def compare(
    first: Version,
    second: Version,
    redline: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a .docx with tracked changes.")] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """List what has changed from the first document to the second."""
    from stillroom.evidence.comparing import wording

    if redline:
        require_free(redline, force=force)
    with signed_in() as (workspace, user):
        found = workspace.comparisons.between(user, first, second)
        report(
            as_json, wording.as_record(found), "\n".join([wording.count_in_words(found.pairs), *wording.lines(found)])
        )
        if redline:
            workspace.comparisons.write_redline(user, found, redline, replace=force)
            warn(f"Wrote {redline}, which is not encrypted.")
